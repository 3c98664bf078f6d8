"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];

function cellAt(row, column) {
  let end = 0;
  return [...row.cells].find((cell) => (end += cell.colSpan) > column);
}

// Numbers sort highest first, and text from A. A cell without a number stays last either way.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isText = heading.classList.contains("text");
  const current = heading.getAttribute("aria-sort");
  const ascending = current ? current === "descending" : isText;
  const sign = ascending ? 1 : -1;
  const keyed = [...body.rows].map((row) => {
    const cell = cellAt(row, heading.cellIndex);
    return { row, text: cell.textContent, value: Number(cell.dataset.value) };
  });
  keyed.sort((a, b) =>
    isText
      ? sign * a.text.localeCompare(b.text, document.documentElement.lang, { numeric: true })
      : isNaN(a.value) - isNaN(b.value) || sign * (a.value - b.value) || 0,
  );
  body.append(...keyed.map(({ row }) => row));
  for (const each of heading.parentElement.cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

// Keeps the rows whose selector holds any of the words. If none does, it says so and keeps them all.
function filterBy(query) {
  const words = query.toLowerCase().split(/[\s,，、]+/).filter(Boolean);
  const rows = all("[data-selector]");
  const matches = (row) => words.some((word) => row.dataset.selector.toLowerCase().includes(word));
  const anyMatches = rows.some(matches);
  for (const row of rows) row.classList.toggle("filtered", anyMatches && !matches(row));
  for (const figure of all(".table:has(tr[data-selector])")) {
    figure.classList.toggle("unmatched", !figure.querySelector("tbody tr:not(.filtered)"));
  }
  document.getElementById("no-match").hidden = anyMatches || words.length === 0;
}

// A three-line table. Word reads only the styles of each cell, and Excel must not take a name for a formula.
function forWord(figure) {
  const table = figure.querySelector("table").cloneNode(true);
  for (const row of table.querySelectorAll(".filtered")) row.remove();
  for (const button of table.querySelectorAll("button")) button.replaceWith(button.textContent);
  const rules = (row) =>
    row.rowIndex === 0 ? "border-top:1.5pt solid black;border-bottom:.75pt solid black;"
    : row.rowIndex === table.rows.length - 1 ? "border-bottom:1.5pt solid black;" : "";
  for (const cell of table.querySelectorAll("th, td")) {
    const align = cell.matches(".text, tr > :first-child") ? "left" : "center";
    const asText = cell.dataset.value ? "" : "mso-number-format:'\\@';";
    cell.setAttribute("style", `padding:2pt 6pt;font-weight:normal;text-align:${align};${rules(cell.parentElement)}${asText}`);
    cell.setAttribute("align", align);
  }
  table.setAttribute("style", "border-collapse:collapse");
  const paragraph = (selector) => `<p>${figure.querySelector(selector)?.innerHTML ?? ""}</p>`;
  const plain = (cell) =>
    (cell.dataset.value ? cell.textContent : cell.textContent.replace(/^(?=\s*[=+\-@])/, "'")).replace(/\s/g, " ") +
    "\t".repeat(cell.colSpan - 1);
  return {
    "text/html": paragraph("figcaption") + table.outerHTML + paragraph(".note"),
    "text/plain": [...table.rows].map((row) => [...row.cells].map(plain).join("\t")).join("\n"),
  };
}

// The table's source with the rows on view, in their order. A wide table has each row once in each of its pieces.
function forLatex(figure, source) {
  const rows = [...figure.querySelector("tbody").rows];
  const body = /(?<=^\\midrule\n).*?(?=^\\bottomrule$)/gms;
  const lines = source.match(body).join("").split(/(?<=\n)/);
  let at = -1;
  return source.replace(body, (piece) =>
    piece.replace(/.*\n/g, () => {
      const place = ++at % rows.length;
      return rows[place].matches(".filtered") ? "" : lines[at - place + Number(rows[place].dataset.row)];
    }),
  );
}

// Through the copy event, which needs no permission and so also works in a page opened from a mail.
function copy(button) {
  const figure = button.closest("figure");
  const contents = button.dataset.copy === "word" ? forWord(figure) : { "text/plain": forLatex(figure, button.value) };
  const fill = (event) => {
    for (const [type, text] of Object.entries(contents)) event.clipboardData.setData(type, text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) return;
  button.dataset.done = document.body.dataset.copied;
  setTimeout(() => delete button.dataset.done, 1500);
}

function setOpen(parts, open) {
  for (const part of parts) part.open = open;
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("thead th");
  if (heading) sortBy(heading);
  if (target.dataset.copy) copy(target);
  const linked = document.getElementById(decodeURIComponent(target.hash?.slice(1) ?? ""));
  if (linked?.matches("details")) linked.open = true;
});
document.getElementById("filter").addEventListener("input", ({ target }) => filterBy(target.value));
document.getElementById("unfold").addEventListener("click", () => setOpen(all("details"), true));
document.getElementById("fold").addEventListener("click", () => setOpen(all("details"), false));

// A table or a picture that does not fit says so, since many browsers hide their scroll bars.
for (const box of all(".scroll")) {
  const hint = Object.assign(document.createElement("p"), { className: "hint", hidden: true });
  const { scroll, scrollDown } = document.body.dataset;
  const update = () => {
    hint.textContent = box.scrollWidth > box.clientWidth + 1 ? scroll : box.scrollHeight > box.clientHeight + 1 ? scrollDown : "";
    hint.hidden = !hint.textContent;
  };
  box.before(hint);
  new ResizeObserver(() => requestAnimationFrame(update)).observe(box);
}

// Paper gets every part, and the screen is then put back as it was.
window.addEventListener("beforeprint", () => {
  const folded = all("details:not([open])");
  setOpen(folded, true);
  window.addEventListener("afterprint", () => setOpen(folded, false), { once: true });
});
