"""The tables of what a data set's selectors chose."""

from featsieve.reporting import table_cells as cells
from featsieve.reporting.subsets import LISTED
from featsieve.reporting.summary import LeadingFeatures, Summary
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words, feature, fixed, size


def features(summary: Summary, words: Words) -> Table:
    def listed(leading: LeadingFeatures) -> str:
        return words.listed(
            feature(name) if share == 1 else f"{feature(name)} ({share:.0%})"
            for name, share in leading.features
        )

    rows = [
        [TableCell(words.selector(name)), cells.count(leading.n_features), TableCell(listed(leading))]
        for name, selector in summary.selectors.items()
        if (leading := selector.leading)
    ]
    header = words.columns("selector", "n_features", "features")
    notes = [words("note.features", n=LISTED), words("note.shares") * (summary.n_splits > 1)]
    return Table(words("table.features"), header, rows, notes, by_selector=True)


def term_tables(summary: Summary, words: Words) -> dict[str, Table]:
    """For each selector, the table of its leading terms in each class."""
    words = words.about(summary)
    return {
        name: Table(
            words("table.terms", selector=words.selector(name), n=size(leading.n_features)),
            words.columns("class", "terms"),
            [
                [TableCell(words.translated(f"side.{label}", label)), TableCell(words.features(terms))]
                for label, terms in leading.by_class.items()
            ],
            [words("note.terms")],
        )
        for name, selector in summary.selectors.items()
        if (leading := selector.leading) and leading.by_class
    }


def overlap(summary: Summary, words: Words) -> Table:
    rows = [
        [TableCell(words.selector(name)), *(cells.number(share, 2, shade=share) for share in shares)]
        for name, shares in summary.overlap.items()
        if len(shares) > 1
    ]
    header = [words("column.selector"), *map(words.selector, summary.overlap)]
    return Table(words("table.overlap"), header, rows, [words("note.overlap")], True)


def stability(summary: Summary, words: Words) -> Table:
    def cell(value: float, margin: float) -> TableCell:
        """The formula gives no width where every split agrees equally with the others."""
        return TableCell(fixed(value, 3) + (f" ± {fixed(margin, 3)}" if round(margin, 3) else ""), value)

    found = {
        name: {k: cell(value, margin) for k, value, margin in selector.stability}
        for name, selector in summary.shown_selectors.items()
    }
    notes = [words("note.stability"), words("note.inner_folds") * (summary.n_splits == 1)]
    return _by_size(summary, words, "stability", found, notes)


def empty(summary: Summary, words: Words) -> Table:
    """The documents left with no term. The classifier makes no difference to them."""
    found: dict[str, dict[int | None, TableCell]] = {name: {} for name in summary.shown_selectors}
    for result in summary.results:
        if result.cell.selector in found and (result.empty_share or not summary.keeps_all(result)):
            found[result.cell.selector][result.cell.k] = cells.number(
                100 * result.empty_share, 1, result.empty_share
            )
    return _by_size(summary, words, "empty", found, [words("note.empty")])


def _by_size(
    summary: Summary, words: Words, kind: str, found: dict[str, dict[int | None, TableCell]], notes: list[str]
) -> Table:
    """Selector x size, from each selector's cells by size."""
    sizes = cells.sizes_among(k for by_size in found.values() for k in by_size)
    rows = [
        [TableCell(words.selector(name)), *cells.in_columns(own, sizes)] for name, own in found.items() if own
    ]
    header = [words("column.selector"), *(cells.size_heading(k, summary, words) for k in sizes)]
    return Table(words(f"table.{kind}"), header, rows, notes, by_selector=True)
