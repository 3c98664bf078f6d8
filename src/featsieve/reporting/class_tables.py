"""The tables of results by class, or by label where a row has several."""

from featsieve.reporting import table_cells as cells
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Row, Table
from featsieve.reporting.words import Words

MEASURES = ("precision", "recall", "f1")


def classes(summary: Summary, words: Words) -> Table:
    """Class x measure, for the recommended model. A label also gets its leading features."""
    assert summary.featured
    scores, leading, words = summary.class_scores, summary.label_features, words.by("macro_f1")
    rows: list[Row] = []
    for at in _order(summary):
        measures = (cells.value(scores[measure][at], words) for measure in MEASURES)
        features = [words.features(leading[at])] if leading else []
        rows.append((summary.classes[at], *measures, cells.count(scores["support"][at]), *features))
    header = words.columns("class", *MEASURES, "support", *["leading"] * bool(leading))
    notes = cells.spread_note(summary, words, "pooled"), words.translated("note.classes", "")
    return Table.of(words("table.classes", cell=words.cell(summary.featured)), header, rows, *notes)


def side_by_side(summary: Summary, words: Words, measure: str) -> Table:
    """Class x selector, for one of MEASURES, with one classifier at one size."""
    selectors, words = summary.shown_selectors, words.by("macro_f1")
    by_class = list(zip(*(selector.class_scores[measure] for selector in selectors.values()), strict=True))
    return Table.of(
        words("table.by_class", measure=words(f"column.{measure}")),
        [words("column.class"), *map(words.selector, selectors)],
        [(summary.classes[at], *cells.best_in_bold(by_class[at], words)) for at in _order(summary)],
        cells.setting_note(summary, words),
        cells.spread_note(summary, words, "pooled"),
        words("note.bold_in_row") * (len(selectors) > 1),
    )


def confusion(summary: Summary, words: Words) -> Table:
    """The recommended model's confusion matrix."""
    assert summary.featured
    labels = summary.confusion_classes
    rows: list[Row] = [
        (label, *(cells.number(n, 0, shade=n / max(total, 1)) for n in row))
        for label, row, total in zip(labels, summary.confusion, summary.confusion_totals, strict=True)
    ]
    caption, n = words("table.confusion", cell=words.cell(summary.featured)), len(summary.classes)
    cut = words("note.most_confused", n=len(labels), of=n) * (len(labels) < n)
    header = [words("column.true_predicted"), *labels]
    return Table.of(caption, header, rows, cells.spread_note(summary, words, "pooled"), cut)


def _order(summary: Summary) -> list[int]:
    """Classes keep their order. Labels often have a long tail, so the commonest come first."""
    support = summary.class_scores["support"]
    return sorted(range(len(support)), key=lambda at: -support[at] if summary.label_features else 0)
