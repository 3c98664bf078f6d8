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

function filterBy(query) {
  const parts = query.toLowerCase().split(/[\s,，、]+/).filter(Boolean);
  for (const element of all("[data-selector]")) {
    const name = element.dataset.selector.toLowerCase();
    element.hidden = parts.length > 0 && !parts.some((part) => name.includes(part));
  }
}

function setOpen(open) {
  for (const part of all("details:not([data-selector])")) part.open = open;
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("thead th");
  if (heading) sortBy(heading);
});
document.getElementById("filter").addEventListener("input", ({ target }) => filterBy(target.value));
document.getElementById("unfold").addEventListener("click", () => setOpen(true));
document.getElementById("fold").addEventListener("click", () => setOpen(false));
window.addEventListener("beforeprint", () => setOpen(true));
