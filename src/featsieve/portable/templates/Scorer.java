/* A model exported by featsieve. NOTICE */

import java.io.*;
import java.nio.CharBuffer;
import java.text.Normalizer;
import java.time.*;
import java.util.*;
import java.util.regex.*;
import java.util.zip.GZIPInputStream;

/** predict and probabilities take one text, or one row as a Map. Threads can share them. Run main to check. */
@SuppressWarnings("unchecked")
public final class Scorer {
    private static final Json MODEL = Json.unpack(String.join("", packed()));
    private static final Json HEAD = MODEL.get("head"), TEXT = MODEL.get("text");
    private static final String TARGET = MODEL.get("target").text();
    public static final List<String> CLASSES = Collections.unmodifiableList((List<String>) MODEL.get("classes").plain());
    public static final List<String> COLUMNS = Collections.unmodifiableList(MODEL.get("columns").firsts());

    /** The class, the number, or the list of labels. */
    public static ANSWER predict(Object x) {
        double[] outputs = outputs(x), thresholds = HEAD.get("thresholds").numbers;
        if (TARGET.equals("number")) return (ANSWER) (Object) outputs[0];
        int best = 0;
        for (int at = 0; at < outputs.length; at++) if ((outputs[at] -= thresholds[at]) > outputs[best]) best = at;
        if (TARGET.equals("classes")) return (ANSWER) (Object) CLASSES.get(best);
        List<String> labels = new ArrayList<>();
        for (int at = 0; at < outputs.length; at++) {
            if (outputs[at] > 0 || at == best && HEAD.get("atLeastOne").isTrue()) labels.add(CLASSES.get(at));
        }
        return (ANSWER) (Object) labels;
    }

    /** One for each of CLASSES. */
    public static double[] probabilities(Object x) {
        if (CLASSES.isEmpty()) throw new UnsupportedOperationException("this model predicts a number.");
        double[] outputs = outputs(x);
        Json fits = HEAD.get("calibrations");
        if (TARGET.equals("classes")) return calibrated(outputs, fits.at(0));
        Arrays.setAll(outputs, at -> calibrated(new double[] {0, outputs[at]}, fits.at(at))[1]);
        return outputs;
    }

    /** Throws unless the made-up cases get the answers that featsieve gave. */
    public static void main(String[] arguments) {
        for (Json each : MODEL.get("cases").items) {
            Object x = each.at(0).plain(), label = predict(x);
            double[] found = CLASSES.isEmpty() ? new double[] {(Double) label} : probabilities(x), wanted = each.at(2).numbers;
            boolean agrees = CLASSES.isEmpty() || label.equals(each.at(1).plain());
            for (int at = 0; at < found.length; at++) {
                agrees &= Math.abs(found[at] - wanted[at]) <= Math.max(1e-6, 1e-9 * Math.abs(wanted[at]));
            }
            if (!agrees) throw new AssertionError("wrong answer for " + x);
        }
        System.out.println("All " + MODEL.get("cases").items.size() + " cases agree.");
    }

    private static double[] calibrated(double[] outputs, Json fit) {
        double most = Arrays.stream(outputs).max().getAsDouble();
        double[] logits = fit.get("bias").numbers.clone();
        for (int at = 0; at < outputs.length; at++) {
            double gap = Math.min(most - outputs[at], 1e12) / fit.number("scale"), log = Math.log1p(gap);
            logits[at] -= fit.number("linear") * gap + fit.number("logarithmic") * log;
            if (!fit.get("mixing").items.isEmpty()) addTo(logits, log, fit.get("mixing").at(at).numbers);
        }
        double highest = Arrays.stream(logits).max().getAsDouble();
        double total = Arrays.stream(logits).map(each -> Math.exp(each - highest)).sum();
        return Arrays.stream(logits).map(each -> Math.exp(each - highest) / total).toArray();
    }

    /* The model's steps */

    private static double[] outputs(Object x) {
        boolean isText = x instanceof String && TEXT != null && COLUMNS.isEmpty();
        if (!isText && !(x instanceof Map && (TEXT == null || !TEXT.get("columns").items.isEmpty()))) {
            throw new IllegalArgumentException("this model reads " + (COLUMNS.isEmpty() ? "a text." : "a row with the columns " + COLUMNS));
        }
        double[] cells = new double[COLUMNS.size()];
        int draws = 0;
        for (int at = 0; at < cells.length; at++) {
            cells[at] = READERS[at].read(COLUMNS.get(at), given(x, COLUMNS.get(at)));
            if (cells[at] < 0) draws = Math.max(draws, READERS[at].typical.length);
        }
        if (draws == 0) return run(cells, TEXT == null ? null : new Terms(x, cells));
        /* Trees score a new category as the mean over typical ones. */
        double[] mean = new double[MODEL.get("outputs").numbers.length], drawn = cells.clone();
        for (int draw = 0; draw < draws; draw++) {
            for (int at = 0; at < cells.length; at++) {
                if (cells[at] < 0 && READERS[at].typical.length > 0) drawn[at] = READERS[at].typical[draw];
            }
            addTo(mean, 1.0 / draws, run(drawn, null));
        }
        return mean;
    }

    /** A step reads earlier values and appends its own. One with no inputs reads the terms. */
    private static double[] run(double[] values, Terms terms) {
        for (Json step : MODEL.get("steps").items) {
            double[] own = apply(step, take(values, step.get("inputs").numbers), terms);
            values = Arrays.copyOf(values, values.length + own.length);
            System.arraycopy(own, 0, values, values.length - own.length, own.length);
        }
        return take(values, MODEL.get("outputs").numbers);
    }

    private static double[] apply(Json step, double[] x, Terms terms) {
        switch (step.get("op").text()) {
            case "linear": {
                double[] scale = step.get("scale").numbers, bias = step.get("bias").numbers, sums = new double[bias.length];
                double[][] weights = step.get("weights").rows;
                for (int at = 0; at < x.length; at++) addTo(sums, x[at], weights[at]);
                for (int at = 0; x.length == 0 && at < terms.size; at++) addTo(sums, terms.values[at], weights[terms.found[at]]);
                for (int at = 0; at < sums.length; at++) sums[at] = sums[at] * scale[at] + bias[at];
                return sums;
            }
            case "trees": {
                double[][] leaves = step.get("leaves").rows;
                double[] sums = new double[leaves[0].length];
                for (double root : step.get("roots").numbers) addTo(sums, 1, leaves[leaf(step.get("nodes"), (int) root, x)]);
                return sums;
            }
            case "encode":
                Arrays.setAll(x, at -> encoded(x[at], step.get("rules").at(at)));
                return x;
            case "weigh":
                Arrays.setAll(x, at -> Double.isNaN(x[at]) ? 0 : sublinear(x[at]) * step.get("idf").numbers[at]);
                return toLengthOne(x);
            case "kernel":
                double[] stretch = step.get("stretch").numbers;
                return Arrays.stream(step.get("vectors").rows).mapToDouble(vector -> {
                    double distance = 0;
                    for (int at = 0; at < x.length; at++) distance += Math.pow(x[at] * stretch[at] - vector[at], 2);
                    return Math.exp(-step.number("gamma") * distance);
                }).toArray();
            case "clip":
                return Arrays.stream(x).map(value -> Math.min(Math.max(value, step.number("low")), step.number("high"))).toArray();
            default:
                return Arrays.stream(x).map(Math::exp).toArray();
        }
    }

    private static int leaf(Json nodes, int at, double[] x) {
        while (at >= 0) {
            double[] node = nodes.rows[at];
            double value = x[(int) node[0]];
            boolean goesLeft = value <= node[1];
            if (Double.isNaN(node[1])) for (double code : nodes.at(at).at(1).numbers) goesLeft |= code == value;
            at = (int) node[Double.isNaN(value) ? 4 : goesLeft ? 2 : 3];
        }
        return ~at;
    }

    private static double encoded(double value, Json rule) {
        String kind = rule.at(0).text();
        double[] numbers = rule.numbers;
        double filled = Double.isNaN(value) ? numbers[1] : value;
        if (kind.equals("number")) return (Math.min(Math.max(filled, numbers[2]), numbers[3]) - numbers[4]) / numbers[5];
        return (kind.equals("missing") ? Double.isNaN(value) : kind.equals("=") ? filled == numbers[2] : filled >= numbers[2]) ? 1 : 0;
    }

    private static double sublinear(double count) {
        return count > 1 ? 1 + Math.log(count) : count;
    }

    private static double[] toLengthOne(double[] weights) {
        double squares = 0;
        for (double each : weights) squares += each * each;
        for (int at = 0; squares > 0 && at < weights.length; at++) weights[at] /= Math.sqrt(squares);
        return weights;
    }

    private static void addTo(double[] sums, double weight, double[] row) {
        for (int at = 0; at < sums.length; at++) sums[at] += weight * row[at];
    }

    private static double[] take(double[] values, double[] positions) {
        double[] taken = new double[positions.length];
        for (int at = 0; at < taken.length; at++) taken[at] = values[(int) positions[at]];
        return taken;
    }

    /* Cells */

    private static final String BLANKS = "[\\p{IsWhite_Space}\\x1c-\\x1f]";
    private static final Pattern INNER = Pattern.compile(BLANKS + "+");
    private static final Pattern OUTER = Pattern.compile("^" + BLANKS + "+|(?<!" + BLANKS + ")" + BLANKS + "+\\z");
    private static final CellReader[] READERS = MODEL.get("columns").items.stream()
        .map(column -> new CellReader(MODEL.get("readers").at((int) column.numbers[1]))).toArray(CellReader[]::new);

    private static Object given(Object row, String name) {
        if (((Map<?, ?>) row).containsKey(name) || MODEL.get("sparse").isTrue()) return ((Map<?, ?>) row).get(name);
        throw new IllegalArgumentException("the row lacks the column '" + name + "'.");
    }

    private static String asText(Object cell) {
        boolean isMissing = cell == null || cell instanceof Number && Double.isNaN(((Number) cell).doubleValue());
        return isMissing ? "" : OUTER.matcher(cell.toString()).replaceAll("");
    }

    private static final class CellReader {
        final Map<Object, Double> words = new HashMap<>(), loose = new HashMap<>();
        final Json data;
        final String kind;
        final Pattern number, moment;
        final double[] typical;

        CellReader(Json data) {
            this.data = data;
            for (Json pair : data.get("words").items) words.put(pair.at(0).value, pair.numbers[1]);
            for (Json pair : data.get("loose").items) loose.put(pair.at(0).value, pair.numbers[1]);
            kind = data.get("kind").text();
            number = Pattern.compile(data.get("number").text());
            moment = Pattern.compile(data.get("moment").text());
            typical = data.get("typical").numbers;
        }

        /** A number, days since 1970 or a category's code. NaN is a missing cell, and -1 a new category. */
        double read(String name, Object cell) {
            String text = asText(cell);
            if (words.containsKey(text)) return words.get(text);
            String plain = INNER.matcher(asText(Normalizer.normalize(text, Normalizer.Form.NFKC))).replaceAll(" ");
            boolean isNumber = cell instanceof Number && !kind.equals("date");
            Double value = isNumber ? Double.valueOf(text) : parsed(plain.replace('\u2212', '-'));
            if (kind.equals("categorical")) {
                String folded = plain.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
                return loose.getOrDefault(folded.replace('\u03c2', '\u03c3'), loose.getOrDefault(value, -1.0));
            }
            if (value == null || Math.abs(value) > Float.MAX_VALUE) {
                throw new IllegalArgumentException("column '" + name + "' cannot be '" + text + "'. Write it as in 1234.5 or 2024-01-31.");
            }
            return loose.getOrDefault(value, value);
        }

        Double parsed(String text) {
            String[] parts = groups(number, text);
            Json shape = parts == null ? null : data.get("shapes").get((parts[0] + "#" + parts[4]).replace(" ", ""));
            if (shape != null) { /* such as $# or #kg */
                String digits = "0" + parts[1].replace(".", "").replace(",", "") + "." + parts[2] + parts[3];
                return Double.parseDouble(digits) * shape.numbers[0] / shape.numbers[1];
            }
            if ((parts = groups(moment, text)) == null) return null;
            double[] n = Arrays.stream(parts).mapToDouble(each -> Double.parseDouble("0" + each)).toArray();
            if (!kind.equals("date")) return n[0] + n[1] / 60 + n[2] / 3600;
            String order = n[0] > 99 ? "ymd" : data.get("order").text();
            int year = (int) n[order.indexOf('y')], month = (int) n[order.indexOf('m')], day = (int) n[order.indexOf('d')];
            try {
                long days = LocalDate.of(year + (year > 99 ? 0 : year >= 69 ? 1900 : 2000), month, day).toEpochDay();
                return (days * 86400 + n[3] * 3600 + n[4] * 60 + n[5]) / 86400;
            } catch (DateTimeException noSuchDay) {
                return null;
            }
        }

        static String[] groups(Pattern pattern, String text) {
            Matcher found = pattern.matcher(text);
            if (!found.matches()) return null;
            String[] parts = new String[found.groupCount()];
            Arrays.setAll(parts, at -> Objects.toString(found.group(at + 1), ""));
            return parts;
        }
    }

    /* Text */

    /** The terms that are found in one text, and their weights. */
    private static final class Terms {
        static final int OTHER = 0, BLANK = 1, HAN = 2, APOSTROPHE = 3, DIGIT = 4, LETTER = 5;
        static final int REMOVED = -1, SPACE = 0x2423, N_POINTS = 0x110000;
        static final byte[] KINDS = new byte[N_POINTS], IS_STABLE = new byte[N_POINTS];
        static final int[] FOLDS = new int[N_POINTS];
        static final Map<String, Integer> WORDS = new HashMap<>();
        static final Map<String, String> ENTITIES = new HashMap<>();
        static final Map<Json, Pattern> RULES = new LinkedHashMap<>();
        static final Pattern ENTITY = Pattern.compile(TEXT.get("entity").text());
        static final Pattern LAST_SIGMA = Pattern.compile("(\\p{LC}['\\p{Mn}\\p{Lm}]*)\u03a3(?!['\\p{Mn}\\p{Lm}]*\\p{LC})");
        static final double[] IDF = take(TEXT.get("idf").rows[0], TEXT.get("idf").rows[1]);
        static final ThreadLocal<int[]> COUNTS = ThreadLocal.withInitial(() -> new int[IDF.length]);
        static final Pattern TWO_LINES = Pattern.compile("(?U)[^\\s\\x1f][\\s\\x1f]*?\\n[\\s\\x1f]*[^\\s\\x1f]");
        static final String[][] REPLACEMENTS = TEXT.get("replacements").items.stream()
            .map(pair -> new String[] {pair.at(0).text(), pair.at(1).text()}).toArray(String[][]::new);

        /* A prefix tree of the terms. Each unit is a node, and the node after a node and a unit is in a hash table. */
        static final int N_UNITS = TEXT.get("terms").items.stream().mapToInt(term -> term.text().split(" ").length).sum();
        static final int SLOTS = Integer.highestOneBit(8 * N_UNITS);
        static final int[] EDGES = new int[3 * SLOTS], NODE_OF = new int[N_POINTS], TERM_AT = new int[2 * N_UNITS + 1];
        /* For each node, a bit for each unit that may follow, modulo 64. That saves most look-ups. */
        static final long[] FOLLOWERS = new long[TERM_AT.length];

        static int slotOf(int node, int unit) {
            int slot = (node * 0x9e3779b1 + unit * 0x85ebca6b) >>> 7;
            while (EDGES[3 * (slot &= SLOTS - 1)] != 0 && (EDGES[3 * slot] != node || EDGES[3 * slot + 1] != unit)) slot++;
            return 3 * slot;
        }

        static {
            each(point -> KINDS[point] = LETTER, TEXT.get("letters").numbers);
            each(point -> KINDS[point] = HAN, TEXT.get("han").numbers);
            each(point -> KINDS[point] = DIGIT, '0', '9' + 1);
            KINDS['\n'] = KINDS[' '] = BLANK;
            KINDS['\''] = KINDS[0x2019] = APOSTROPHE;
            /* Common characters that NFC never changes, nor joins to the one before. */
            each(point -> IS_STABLE[point] = 1, 0, 0x300, 0x2010, 0x2028, 0x3001, 0x3020, 0x4e00, 0xa000);
            Arrays.setAll(FOLDS, point -> point);
            each(point -> FOLDS[point] = REMOVED, TEXT.get("removed").numbers);
            each(point -> FOLDS[point] = ' ', TEXT.get("blank").numbers);
            int[] from = TEXT.get("folds").at(0).text().codePoints().toArray(), to = TEXT.get("folds").at(1).text().codePoints().toArray();
            for (int at = 0; at < from.length; at++) FOLDS[from[at]] = to[at];
            String[] entities = TEXT.get("entities").text().split(" ", -1);
            for (int at = 0; at < entities.length; at += 2) ENTITIES.put(entities[at], entities[at + 1]);
            for (Json rule : TEXT.get("rules").items) {
                String pattern = rule.at(0).text();
                for (Json set : TEXT.get("sets").items) pattern = pattern.replace(set.at(0).text(), set.at(1).text());
                RULES.put(rule, Pattern.compile(pattern, Pattern.MULTILINE | Pattern.UNIX_LINES));
            }
            Arrays.fill(TERM_AT, -1);
            for (int term = 0, nodes = 0; term < IDF.length; term++) {
                int node = 0;
                for (String piece : TEXT.get("terms").at(term).text().split(" ")) {
                    if (piece.isEmpty()) continue;
                    boolean isWord = piece.codePoints().anyMatch(point -> KINDS[point] == LETTER);
                    if (isWord && !WORDS.containsKey(piece)) WORDS.put(piece, ++nodes);
                    if (!isWord && NODE_OF[piece.codePointAt(0)] == 0) NODE_OF[piece.codePointAt(0)] = ++nodes;
                    int unit = isWord ? WORDS.get(piece) : NODE_OF[piece.codePointAt(0)], slot = slotOf(node, unit);
                    if (node != 0 && EDGES[slot] == 0) System.arraycopy(new int[] {node, unit, ++nodes}, 0, EDGES, slot, 3);
                    FOLLOWERS[node] |= 1L << unit;
                    node = node != 0 ? EDGES[slot + 2] : unit;
                }
                TERM_AT[node] = term;
            }
        }

        static void each(java.util.function.IntConsumer action, double... edges) {
            for (int at = 0; at < edges.length; at += 2) for (int point = (int) edges[at]; point < edges[at + 1]; point++) action.accept(point);
        }

        final int[] counts = COUNTS.get();
        final double[] values;
        int[] found = new int[64];
        int size;

        Terms(Object x, double[] cells) {
            StringJoiner joined = new StringJoiner("\n\n");
            for (Json name : x instanceof String ? Collections.<Json>emptyList() : TEXT.get("columns").items) {
                String part = asText(given(x, name.text()));
                if (!part.isEmpty()) joined.add(part);
            }
            int[] units = units(cleaned(x instanceof String ? (String) x : joined.toString()));
            for (Json each : TEXT.get("indicators").items) {
                if (encoded(cells[(int) each.numbers[1]], each.at(2)) > 0) count((int) each.numbers[0]);
            }
            for (int start = 0; start < units.length; start++) {
                for (int at = start, node = units[at]; node != 0; ) {
                    if (TERM_AT[node] >= 0) count(TERM_AT[node]);
                    node = ++at < units.length && (FOLLOWERS[node] >>> units[at] & 1) != 0 ? EDGES[slotOf(node, units[at]) + 2] : 0;
                }
            }
            values = new double[size];
            for (int at = 0; at < size; at++) {
                values[at] = sublinear(counts[found[at]]) * IDF[found[at]];
                counts[found[at]] = 0;
            }
            toLengthOne(values);
        }

        void count(int term) {
            if (size == found.length) found = Arrays.copyOf(found, 2 * size);
            if (counts[term]++ == 0) found[size++] = term;
        }

        static String cleaned(String text) {
            for (String[] pair : REPLACEMENTS) if (text.indexOf(pair[0].charAt(0)) >= 0) text = text.replace(pair[0], pair[1]);
            boolean hasLines = !RULES.isEmpty() && TWO_LINES.matcher(text).find();
            for (Json rule : RULES.keySet()) {
                if (hasLines || !rule.at(2).isTrue()) text = applied(rule, text);
            }
            if (text.indexOf('&') >= 0) {
                StringBuffer out = new StringBuffer();
                Matcher entity = ENTITY.matcher(text);
                while (entity.find()) entity.appendReplacement(out, Matcher.quoteReplacement(resolved(entity.group(1))));
                text = entity.appendTail(out).toString();
            }
            char[] folded = text.toCharArray();
            int length = 0, isComposed = 1;
            for (int at = 0; at < folded.length; at++) {
                int plain = FOLDS[folded[at]];
                if (Character.isHighSurrogate(folded[at]) && text.codePointAt(at) > 0xffff) plain = FOLDS[text.codePointAt(at++)];
                if (plain == REMOVED) continue;
                if (plain > 0xffff) length += Character.toChars(plain, folded, length);
                else folded[length++] = (char) plain;
                isComposed &= IS_STABLE[plain];
            }
            text = new String(folded, 0, length);
            return isComposed == 1 ? text : Normalizer.normalize(text, Normalizer.Form.NFC);
        }

        /** A rule for lines is tried only where a line starts, which is several times as fast. */
        static String applied(Json rule, String text) {
            Matcher found = RULES.get(rule).matcher(text).useAnchoringBounds(false).useTransparentBounds(true);
            if (!rule.at(0).text().startsWith("^(?=")) return found.replaceAll(rule.at(1).text());
            StringBuilder kept = new StringBuilder();
            int done = 0, line = 0;
            do {
                if (!found.region(line, text.length()).lookingAt()) continue;
                kept.append(text.substring(done, line));
                done = found.end();
            } while ((line = text.indexOf('\n', line) + 1) > 0);
            return done == 0 ? text : kept + text.substring(done);
        }

        static String resolved(String name) {
            if (name.charAt(0) != '#') return ENTITIES.getOrDefault(name, "&" + name);
            int radix = name.toLowerCase().startsWith("#x") ? 16 : 10, point = 0;
            for (char digit : name.replaceAll("[#xX;]", "").toCharArray()) point = Math.min(point * radix + Character.digit(digit, radix), N_POINTS);
            boolean isValid = point < 0xd800 || point > 0xdfff && point < N_POINTS;
            return ENTITIES.getOrDefault("#" + point, isValid ? new String(Character.toChars(point)) : "\ufffd");
        }

        /** The nodes of words of spaced scripts, and of single characters. A space counts unless it touches a word or wraps Chinese. */
        static int[] units(String text) {
            int[] units = new int[text.length()];
            int n = 0, afterSpace = -1;
            boolean afterWord = true, afterHan = false;
            for (int start = 0, stop; start < text.length(); start = stop) {
                int point = text.codePointAt(start), kind = KINDS[point];
                boolean isWord = kind == LETTER;
                stop = start + Character.charCount(point);
                if (kind == BLANK) {
                    while (kindAt(text, stop) == BLANK) stop++;
                    boolean isWrap = point == '\n' && stop == start + 1 && afterHan && kindAt(text, stop) == HAN;
                    if (!afterWord && !isWrap && stop < text.length()) {
                        units[n++] = NODE_OF[SPACE];
                        afterSpace = stop;
                    }
                } else if (kind < DIGIT) {
                    units[n++] = NODE_OF[point];
                } else {
                    while (kindAt(text, stop) >= DIGIT || kindAt(text, stop) == APOSTROPHE && kindAt(text, stop + 1) >= DIGIT) {
                        isWord |= kindAt(text, stop++) == LETTER;
                    }
                    if (isWord && start == afterSpace) n--;
                    if (isWord) units[n++] = WORDS.getOrDefault(lower(text.substring(start, stop).replace('\u2019', '\'')), 0);
                    else for (int at = start; at < stop; at++) units[n++] = NODE_OF[text.charAt(at)];
                }
                afterWord = isWord;
                afterHan = kind == HAN;
            }
            return Arrays.copyOf(units, n);
        }

        static int kindAt(String text, int at) {
            return at < text.length() ? KINDS[text.codePointAt(at)] : OTHER;
        }

        /** Java's own rule for the Greek final sigma is not Unicode's. */
        static String lower(String word) {
            if (word.indexOf('\u03a3') >= 0) word = LAST_SIGMA.matcher(word).replaceAll("$1\u03c2").replace('\u03a3', '\u03c3');
            return word.toLowerCase(Locale.ROOT);
        }
    }

    /* The model */

    /** A value of JSON. An array is also kept as numbers, with NaN for other items, and as rows of numbers. */
    private static final class Json {
        Object value;
        List<Json> items;
        Map<String, Json> fields;
        double[] numbers;
        double[][] rows;

        Json get(String key) { return fields.get(key); }
        Json at(int position) { return items.get(position); }
        String text() { return (String) value; }
        double number(String key) { return (Double) get(key).value; }
        boolean isTrue() { return (Boolean) value; }

        List<String> firsts() {
            List<String> firsts = new ArrayList<>();
            for (Json item : items) firsts.add(item.at(0).text());
            return firsts;
        }

        Object plain() {
            List<Object> list = new ArrayList<>();
            Map<String, Object> map = new LinkedHashMap<>();
            if (items != null) items.forEach(item -> list.add(item.plain()));
            if (fields != null) fields.forEach((key, item) -> map.put(key, item == null ? null : item.plain()));
            return items != null ? list : fields != null ? map : value;
        }

        static Json unpack(String packed) {
            try (InputStream bytes = new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
                return parse(CharBuffer.wrap(new BufferedReader(new InputStreamReader(bytes, "US-ASCII")).readLine()));
            } catch (IOException damage) {
                throw new UncheckedIOException(damage);
            }
        }

        /** Reads JSON that has no spaces between its values. */
        static Json parse(CharBuffer in) {
            Json json = new Json();
            StringBuilder text = new StringBuilder();
            char first = in.get();
            if (first == '[' || first == '{') return first == '[' ? array(parseItems(in)) : object(parseItems(in));
            if (first == '"') {
                for (char c = in.get(); c != '"'; c = in.get()) {
                    if (c != '\\') text.append(c);
                    else if ((c = in.get()) != 'u') text.append("\"\\\b\f\n\r\t".charAt("\"\\bfnrt".indexOf(c)));
                    else text.append((char) Integer.parseInt("" + in.get() + in.get() + in.get() + in.get(), 16));
                }
                json.value = text.toString();
                return json;
            }
            for (text.append(first); ",]}".indexOf(in.charAt(0)) < 0; ) text.append(in.get());
            if (first == 'n') return null;
            json.value = first == 't' || first == 'f' ? (Object) (first == 't') : Double.valueOf(text.toString());
            return json;
        }

        static List<Json> parseItems(CharBuffer in) {
            List<Json> items = new ArrayList<>();
            if ("]}".indexOf(in.charAt(0)) >= 0) in.get();
            else do items.add(parse(in)); while (",:".indexOf(in.get()) >= 0);
            return items;
        }

        static Json array(List<Json> items) {
            Json json = new Json();
            json.numbers = items.stream().mapToDouble(item -> item.value instanceof Double ? (Double) item.value : Double.NaN).toArray();
            json.rows = items.stream().map(item -> item.numbers).toArray(double[][]::new);
            json.items = items;
            return json;
        }

        static Json object(List<Json> keysAndValues) {
            Json json = new Json();
            json.fields = new HashMap<>();
            for (int at = 0; at < keysAndValues.size(); at += 2) json.fields.put(keysAndValues.get(at).text(), keysAndValues.get(at + 1));
            return json;
        }
    }

    /** JSON, compressed and in Base64, so that it compiles alike under every encoding. */
    private static String[] packed() {
        return new String[] {"PACKED"};
    }
}
