"""The tables of what a data set's selectors chose."""

from collections import defaultdict
from collections.abc import Iterator

from featsieve.reporting import table_cells as cells
from featsieve.reporting.subsets import LISTED
from featsieve.reporting.summary import LeadingFeatures, Summary
from featsieve.reporting.table import Row, Table, TableCell
from featsieve.reporting.words import Words, feature, fixed, size

Found = dict[str, dict[int | None, TableCell]]
"""Cells by selector and size."""


def features(summary: Summary, words: Words) -> Table:
    rows = []
    for name, leading in _leading(summary).items():
        listed = (feature(each) + f" ({share:.0%})" * (share < 1) for each, share in leading.features)
        rows.append((words.selector(name), cells.count(leading.n_features), words.listed(listed)))
    header = words.columns("selector", "n_features", "features")
    notes = words("note.features", n=LISTED), words("note.shares") * (summary.n_splits > 1)
    return Table.of(words("table.features"), header, rows, *notes)


def term_tables(summary: Summary, words: Words) -> Iterator[tuple[str, Table]]:
    """Each selector, with the table of its leading terms in each class."""
    for name, leading in _leading(summary).items():
        rows = [(words.translated(f"side.{c}", c), words.features(t)) for c, t in leading.by_class.items()]
        caption = words("table.terms", selector=words.selector(name), n=size(leading.n_features))
        if rows:
            yield name, Table.of(caption, words.columns("class", "terms"), rows, words("note.terms"))


def overlap(summary: Summary, words: Words) -> Table:
    rows: list[Row] = [
        (words.selector(name), *(cells.number(share, 2, shade=share) for share in shares))
        for name, shares in summary.overlap.items()
        if len(shares) > 1
    ]
    header = [words("column.selector"), *map(words.selector, summary.overlap)]
    return Table.of(words("table.overlap"), header, rows, words("note.overlap"))


def stability(summary: Summary, words: Words) -> Table:
    found: Found = defaultdict(dict)
    for name, selector in summary.shown_selectors.items():
        for k, value, margin in selector.stability:
            # The formula gives no width where every split agrees equally with the others.
            found[name][k] = TableCell(fixed(value, 3) + f" ± {margin:.3f}" * bool(round(margin, 3)), value)
    return _by_size(summary, words, "stability", found, words("note.inner_folds") * (summary.n_splits == 1))


def empty(summary: Summary, words: Words) -> Table:
    """The documents left with no term. The classifier makes no difference to them."""
    found: Found = defaultdict(dict)
    for each in summary.shown(summary.results):
        if each.empty_share or not summary.keeps_all(each):
            found[each.cell.selector][each.cell.k] = cells.number(100 * each.empty_share, 1, each.empty_share)
    return _by_size(summary, words, "empty", found)


def _leading(summary: Summary) -> dict[str, LeadingFeatures]:
    return {name: each.leading for name, each in summary.selectors.items() if each.leading}


def _by_size(summary: Summary, words: Words, kind: str, found: Found, *notes: str) -> Table:
    sizes, lines = cells.by_size(list(found.values()), summary, words)
    rows: list[Row] = [(words.selector(name), *line) for name, line in zip(found, lines, strict=True)]
    header = [words("column.selector"), *sizes]
    return Table.of(words(f"table.{kind}"), header, rows, words(f"note.{kind}"), *notes)
