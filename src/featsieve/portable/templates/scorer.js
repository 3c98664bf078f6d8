// A model exported by featsieve. NOTICE
// predict(x) and probabilities(x) take one text, or one row as an object or a Map. Run this file to check it.
"use strict";

const MODEL = {};

const CLASSES = MODEL.classes, COLUMNS = MODEL.columns.map(([name]) => name);
const { head: HEAD, text: TEXT } = MODEL;
for (const step of MODEL.steps.filter((each) => typeof each.weights === "string")) {
  // The characters from "(" on stand for 0, -1, 1, -2, ...
  const whole = codePoints(step.weights).map((c) => ((c - 40) >> 1) ^ -(c & 1)), width = step.bias.length;
  step.weights = TEXT.terms.map((_, term) => whole.slice(term * width, (term + 1) * width));
}

/** The class, the number, or an array of labels. */
function predict(x) {
  const outputs = outputsOf(x);
  if (MODEL.target === "number") return outputs[0];
  const leads = outputs.map((output, at) => output - HEAD.thresholds[at]);
  const best = leads.indexOf(Math.max(...leads));
  if (MODEL.target === "classes") return CLASSES[best];
  return CLASSES.filter((_, at) => leads[at] > 0 || (at === best && HEAD.atLeastOne));
}

/** One for each of CLASSES. */
function probabilities(x) {
  if (MODEL.target === "number") throw new Error("this model predicts a number, so it has no probabilities.");
  if (MODEL.target === "classes") return calibrated(outputsOf(x), HEAD.calibrations[0]);
  return outputsOf(x).map((output, at) => calibrated([0, output], HEAD.calibrations[at])[1]);
}

/** Throw unless the made-up cases get the answers that featsieve gave. */
function check() {
  for (const [x, label, numbers] of MODEL.cases) {
    const found = CLASSES.length ? probabilities(x) : [predict(x)];
    const isClose = numbers.every((n, at) => Math.abs(found[at] - n) <= Math.max(1e-6, 1e-9 * Math.abs(n)));
    const isSame = !CLASSES.length || JSON.stringify(predict(x)) === JSON.stringify(label);
    if (!isClose || !isSame) throw new Error(`wrong answer for ${JSON.stringify(x)}`);
  }
}

function calibrated(outputs, { scale, linear, logarithmic, bias, mixing }) {
  const most = Math.max(...outputs), gaps = outputs.map((each) => Math.min(most - each, 1e12) / scale);
  const logits = gaps.map((gap, at) => bias[at] - linear * gap - logarithmic * Math.log1p(gap));
  mixing.forEach((row, at) => addTo(logits, Math.log1p(gaps[at]), row));
  const highest = Math.max(...logits), odds = logits.map((each) => Math.exp(each - highest));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((each) => each / total);
}

// The model's steps

function outputsOf(x) {
  if (typeof x === "string" && (COLUMNS.length || !TEXT)) throw new Error(`this model reads a row with the columns ${COLUMNS}.`);
  const cells = COLUMNS.map((name, at) => cell(name, READERS[at], x));
  const terms = TEXT && weightedTerms(x, cells);
  const isNew = (value, at) => value < 0 && READERS[at].typical.length > 0;
  if (!cells.some(isNew)) return run(cells, terms);
  // Trees score a new category as the mean over typical ones.
  const draws = READERS[cells.findIndex(isNew)].typical.length, mean = MODEL.outputs.map(() => 0);
  for (let draw = 0; draw < draws; draw++) {
    addTo(mean, 1 / draws, run(cells.map((value, at) => (isNew(value, at) ? READERS[at].typical[draw] : value))));
  }
  return mean;
}

/** A step reads earlier values and appends its own. One with no inputs reads the terms. */
function run(values, terms) {
  for (const step of MODEL.steps) {
    const x = step.inputs.map((at) => values[at]);
    for (const value of STEPS[step.op](step, x, terms)) values.push(value);
  }
  return MODEL.outputs.map((at) => values[at]);
}

const STEPS = {
  linear({ weights, scale, bias }, x, terms) {
    const sums = new Array(bias.length).fill(0);
    if (x.length) x.forEach((value, at) => addTo(sums, value, weights[at]));
    else terms.found.forEach((term, at) => addTo(sums, terms.values[at], weights[term]));
    return sums.map((sum, at) => sum * scale[at] + bias[at]);
  },
  trees({ roots, nodes, leaves }, x) {
    const sums = leaves[0].map(() => 0);
    for (let at of roots) {
      while (at >= 0) {
        const [input, test, left, right, missing] = nodes[at], value = x[input];
        at = Number.isNaN(value) ? missing : (Array.isArray(test) ? test.includes(value) : value <= test) ? left : right;
      }
      addTo(sums, 1, leaves[~at]);
    }
    return sums;
  },
  encode: ({ rules }, x) => x.map((value, at) => encoded(value, rules[at])),
  weigh: ({ idf }, x) => toLengthOne(x.map((value, at) => sublinear(value || 0) * idf[at])),
  kernel: ({ vectors, gamma, stretch }, x) =>
    vectors.map((row) => Math.exp(-gamma * x.reduce((sum, value, at) => sum + (value * stretch[at] - row[at]) ** 2, 0))),
  clip: ({ low, high }, x) => x.map((value) => Math.min(Math.max(value, low), high)),
  exp: (_, x) => x.map(Math.exp),
};

const sublinear = (count) => (count > 1 ? 1 + Math.log(count) : count);

function toLengthOne(weights) {
  const norm = Math.sqrt(weights.reduce((sum, each) => sum + each * each, 0)) || 1;
  return weights.map((each) => each / norm);
}

function addTo(sums, weight, row) {
  for (let at = 0; at < sums.length; at++) sums[at] += weight * row[at];
}

function encoded(value, [kind, fill, low, high, mean, scale]) {
  const filled = Number.isNaN(value) ? fill : value;
  if (kind === "number") return (Math.min(Math.max(filled, low), high) - mean) / scale;
  return Number(kind === "missing" ? Number.isNaN(value) : kind === "=" ? filled === low : filled >= low);
}

// Cells

const SHARED = MODEL.readers.map((each) => ({ ...each, words: new Map(each.words), loose: new Map(each.loose) }));
const READERS = MODEL.columns.map(([, reader]) => SHARED[reader]);
const BLANKS = /[\p{White_Space}\x1c-\x1f]+/gu;
const strip = (text) => text.replace(BLANKS, (run, at) => (at === 0 || at + run.length === text.length ? "" : run));
const asText = (value) => (value == null || Number.isNaN(value) ? "" : value.toISOString?.() ?? strip(String(value)));

function given(row, name) {
  if (row instanceof Map ? row.has(name) : Object.hasOwn(row, name)) return row instanceof Map ? row.get(name) : row[name];
  if (!MODEL.sparse) throw new Error(`the row lacks the column '${name}'.`);
}

/** A number, days since 1970 or a category's code. NaN is a missing cell, and -1 a new category. */
function cell(name, reader, row) {
  const raw = given(row, name), text = asText(raw), { words, loose, kind } = reader;
  if (words.has(text)) return words.get(text);
  const plain = strip(text.normalize("NFKC")).replace(BLANKS, " ");
  const value = typeof raw === "number" && kind !== "date" ? raw : parsed(plain.replaceAll("−", "-"), reader);
  const folded = plain.toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ");
  if (kind === "categorical") return loose.get(folded) ?? loose.get(value) ?? -1;
  if (value === undefined || Math.abs(value) > 3.4028234663852886e38) {
    throw new Error(`column '${name}' cannot be '${text}'. Write it as in 1234.5 or 2024-01-31.`);
  }
  return loose.get(value) ?? value;
}

function parsed(text, reader) {
  const [isNumber, before, whole, fraction = "", exponent = "", after] = text.match(`^${reader.number}$`) ?? [];
  const shape = isNumber && reader.shapes[`${before}#${after}`.replaceAll(" ", "")]; // such as $# or #kg
  if (shape) return (Number(`0${whole.replace(/[.,]/g, "")}.${fraction}${exponent}`) * shape[0]) / shape[1];
  const parts = text.match(`^${reader.moment}$`)?.slice(1).map((each) => Number(each ?? 0));
  if (!parts) return undefined;
  const [hours, minutes, seconds] = parts.slice(-3);
  if (reader.kind !== "date") return hours + minutes / 60 + seconds / 3600;
  const [year, month, day] = [..."ymd"].map((each) => parts[(parts[0] > 99 ? "ymd" : reader.order).indexOf(each)]);
  const date = new Date(Date.UTC(year + (year > 99 ? 0 : year >= 69 ? 1900 : 2000), month - 1, day));
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) return undefined;
  return (date / 1000 + hours * 3600 + minutes * 60 + seconds) / 86400;
}

// Text

const [OTHER, BLANK, HAN, APOSTROPHE, DIGIT, LETTER] = [0, 1, 2, 3, 4, 5];
const REMOVED = -1, SPACE = 0x2423, N_POINTS = 0x110000;
const KINDS = new Uint8Array(TEXT ? N_POINTS : 0), FOLDS = new Int32Array(KINDS.length); // 0: a character stays
const WORDS = new Map(), ENTITIES = new Map();
const SETS = new Map(TEXT?.sets), spelledOut = (pattern) => pattern.replace(/<\d+>/g, (name) => SETS.get(name));
const RULES = TEXT?.rules.map(([pattern, ...rest]) => [new RegExp(spelledOut(pattern), "gmu"), ...rest]);
const REPLACED = new RegExp(TEXT?.replacements.map(([old]) => old).join("|"));
const IDF = TEXT?.idf[1].map((level) => TEXT.idf[0][level]);
const TWO_LINES = /[^\p{White_Space}\x1f][\p{White_Space}\x1f]*?\n[\p{White_Space}\x1f]*[^\p{White_Space}\x1f]/u;
const ENTITY = new RegExp(TEXT?.entity, "g"), COUNTS = new Int32Array(TEXT?.terms.length);

// A prefix tree of the terms. Each unit is a node, and the node after a node and a unit is in a hash table.
const SLOTS = 2 ** Math.ceil(Math.log2(TEXT ? 8 * TEXT.terms.join(" ").split(" ").length : 1));
const EDGES = new Int32Array(3 * SLOTS), NODE_OF = new Int32Array(KINDS.length), TERM_AT = [-1];

function slotOf(node, unit) {
  let slot = (Math.imul(node, 0x9e3779b1) + Math.imul(unit, 0x85ebca6b)) >>> 7;
  while (EDGES[3 * (slot &= SLOTS - 1)] && (EDGES[3 * slot] !== node || EDGES[3 * slot + 1] !== unit)) slot++;
  return 3 * slot;
}

if (TEXT) {
  const fill = (table, edges, value) => edges.forEach((edge, at) => at % 2 && table.fill(value, edges[at - 1], edge));
  fill(KINDS, TEXT.letters, LETTER), fill(KINDS, TEXT.han, HAN), fill(KINDS, [48, 58], DIGIT);
  KINDS[10] = KINDS[32] = BLANK, KINDS[39] = KINDS[0x2019] = APOSTROPHE;
  fill(FOLDS, TEXT.removed, REMOVED), fill(FOLDS, TEXT.blank, 32), FOLDS[32] = 0;
  const [from, to] = TEXT.folds.map(codePoints);
  from.forEach((point, at) => (FOLDS[point] = to[at]));
  TEXT.entities.split(" ").forEach((meaning, at, all) => at % 2 && ENTITIES.set(all[at - 1], meaning));
  const newNode = () => TERM_AT.push(-1) - 1;
  TEXT.terms.forEach((name, term) => {
    let node = 0;
    for (const piece of name.split(" ").filter(Boolean)) {
      const points = codePoints(piece), isWord = points.some((point) => KINDS[point] === LETTER);
      if (isWord && !WORDS.has(piece)) WORDS.set(piece, newNode());
      const unit = isWord ? WORDS.get(piece) : (NODE_OF[points[0]] ||= newNode()), slot = slotOf(node, unit);
      if (node && !EDGES[slot]) EDGES.set([node, unit, newNode()], slot);
      node = node ? EDGES[slot + 2] : unit;
    }
    TERM_AT[node] = term;
  });
}

function codePoints(text) {
  return Array.from(text, (character) => character.codePointAt(0));
}

function weightedTerms(x, cells) {
  const isText = typeof x === "string";
  if (!isText && !(x && TEXT.columns.length)) throw new Error("this model reads a text.");
  const text = isText ? x : TEXT.columns.map((name) => asText(given(x, name))).filter(Boolean).join("\n\n");
  const units = unitsOf(cleaned(text)), found = [];
  for (const [term, column, rule] of TEXT.indicators) if (encoded(cells[column], rule)) found.push(term), COUNTS[term]++;
  for (let start = 0; start < units.length; start++) {
    for (let at = start, node = units[at]; node; node = ++at < units.length && units[at] ? EDGES[slotOf(node, units[at]) + 2] : 0) {
      if (TERM_AT[node] >= 0 && COUNTS[TERM_AT[node]]++ === 0) found.push(TERM_AT[node]);
    }
  }
  const values = toLengthOne(found.map((term) => sublinear(COUNTS[term]) * IDF[term]));
  for (const term of found) COUNTS[term] = 0;
  return { found, values };
}

function cleaned(text) {
  if (REPLACED.test(text)) for (const [old, replacement] of TEXT.replacements) text = text.replaceAll(old, replacement);
  const hasLines = RULES.length && TWO_LINES.test(text);
  for (const [pattern, replacement, needsLines] of RULES) if (hasLines || !needsLines) text = text.replace(pattern, replacement);
  if (text.includes("&")) text = text.replace(ENTITY, resolved);
  let folded = "", done = 0, isComposed = true;
  for (let at = 0; at < text.length; ) {
    const point = text.codePointAt(at), start = at;
    at += point > 0xffff ? 2 : 1;
    isComposed &&= isStable(FOLDS[point] || point);
    if (!FOLDS[point]) continue;
    folded += text.slice(done, start) + (FOLDS[point] === REMOVED ? "" : String.fromCodePoint(FOLDS[point]));
    done = at;
  }
  folded += text.slice(done);
  return isComposed ? folded : folded.normalize("NFC");
}

/** Common characters that NFC never changes, nor joins to the one before. */
const isStable = (c) => c < 0x300 || (c >= 0x4e00 && c < 0xa000) || (c >= 0x3001 && c < 0x3020) || (c >= 0x2010 && c < 0x2028);

function resolved(entity, name) {
  if (name[0] !== "#") return ENTITIES.get(name) ?? entity;
  const point = /x/i.test(name) ? parseInt(name.slice(2), 16) : parseInt(name.slice(1), 10);
  const isValid = point < 0xd800 || (point > 0xdfff && point < N_POINTS);
  return ENTITIES.get(`#${point}`) ?? (isValid ? String.fromCodePoint(point) : "\ufffd");
}

/** The nodes of words of spaced scripts, and of single characters. A space counts unless it touches a word or wraps Chinese. */
function unitsOf(text) {
  const kindAt = (at) => (at < text.length ? KINDS[text.codePointAt(at)] : OTHER), units = [];
  let afterWord = true, afterHan = false, afterSpace = -1;
  for (let start = 0, stop; start < text.length; start = stop) {
    const point = text.codePointAt(start), kind = KINDS[point];
    let isWord = kind === LETTER;
    stop = start + (point > 0xffff ? 2 : 1);
    if (kind === BLANK) {
      while (kindAt(stop) === BLANK) stop++;
      const isWrap = point === 10 && stop === start + 1 && afterHan && kindAt(stop) === HAN;
      if (!afterWord && !isWrap && stop < text.length) units.push(NODE_OF[SPACE]), (afterSpace = stop);
    } else if (kind < DIGIT) {
      units.push(NODE_OF[point]);
    } else {
      while (kindAt(stop) >= DIGIT || (kindAt(stop) === APOSTROPHE && kindAt(stop + 1) >= DIGIT)) isWord = kindAt(stop++) === LETTER || isWord;
      if (isWord && start === afterSpace) units.pop();
      if (isWord) units.push(WORDS.get(text.slice(start, stop).toLowerCase().replaceAll("’", "'")) ?? 0);
      else for (let at = start; at < stop; at++) units.push(NODE_OF[text.charCodeAt(at)]);
    }
    afterWord = isWord, afterHan = kind === HAN;
  }
  return units;
}

function main() {
  check();
  console.log(`All ${MODEL.cases.length} cases agree.`);
}

module.exports = { predict, probabilities, check, CLASSES, COLUMNS };
if (require.main === module) main();
