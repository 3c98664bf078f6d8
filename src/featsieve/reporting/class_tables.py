"""The tables of results by class."""

from featsieve.reporting import table_cells as cells
from featsieve.reporting.score_tables import compared_setting
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words

MEASURES = ("precision", "recall", "f1")


def classes(summary: Summary, words: Words) -> Table:
    """Class x measure, for the recommended model."""
    assert summary.featured
    scores = summary.class_scores
    rows = [
        [
            TableCell(label),
            *(cells.value(scores[measure][at], words) for measure in MEASURES),
            cells.count(scores["support"][at]),
        ]
        for at, label in enumerate(summary.classes)
    ]
    caption = words("table.classes", cell=words.cell(summary.featured), dataset=summary.title)
    header = [words(f"column.{name}") for name in ("class", *MEASURES, "support")]
    return Table(caption, header, rows, _pooled_note(summary, words))


def side_by_side(summary: Summary, words: Words, measure: str) -> Table:
    """Class x selector, for one of MEASURES, with one classifier at one size."""
    selectors = summary.shown_selectors
    by_class = zip(*(selector.class_scores[measure] for selector in selectors.values()), strict=True)
    rows = [
        [TableCell(label), *cells.best_in_bold(scores, words)]
        for label, scores in zip(summary.classes, by_class, strict=True)
    ]
    caption = words(
        "table.by_class",
        measure=words(f"column.{measure}"),
        setting=compared_setting(summary, words),
        dataset=summary.title,
    )
    note = words.sentences(
        _pooled_note(summary, words), words("note.bold_in_row") if len(selectors) > 1 else ""
    )
    return Table(caption, [words("column.class"), *map(words.selector, selectors)], rows, note)


def confusion(summary: Summary, words: Words) -> Table:
    """The recommended model's confusion matrix."""
    assert summary.featured
    labels = summary.confusion_classes
    rows = [
        [TableCell(label), *(cells.number(n, 0, shade=n / max(total, 1)) for n in row)]
        for label, row, total in zip(labels, summary.confusion, summary.confusion_totals, strict=True)
    ]
    caption = words("table.confusion", cell=words.cell(summary.featured), dataset=summary.title)
    is_cut = len(labels) < len(summary.classes)
    note = words("note.most_confused", n=len(labels), of=len(summary.classes)) if is_cut else ""
    note = words.sentences(_pooled_note(summary, words), note)
    return Table(caption, [words("column.true_predicted"), *labels], rows, note)


def _pooled_note(summary: Summary, words: Words) -> str:
    if summary.n_splits > 1:
        return words("note.pooled", n=summary.n_splits)
    return cells.spread_note(summary, words)
