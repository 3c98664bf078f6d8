"""The tables of results by class, or by label where a row has several."""

from featsieve.reporting import table_cells as cells
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import Words

MEASURES = ("precision", "recall", "f1")


def classes(summary: Summary, words: Words) -> Table:
    """Class x measure, for the recommended model. A label also gets its leading features."""
    assert summary.featured
    scores, leading, words = summary.class_scores, summary.label_features, words.by("macro_f1")
    rows = [
        [
            TableCell(summary.classes[at]),
            *(cells.value(scores[measure][at], words) for measure in MEASURES),
            cells.count(scores["support"][at]),
            *([TableCell(words.features(leading[at]))] if leading else []),
        ]
        for at in _order(summary)
    ]
    caption = words("table.classes", cell=words.cell(summary.featured))
    header = words.columns("class", *MEASURES, "support", *["leading"] * bool(leading))
    notes = [cells.spread_note(summary, words, "pooled"), words.translated("note.classes", "")]
    return Table(caption, header, rows, notes)


def side_by_side(summary: Summary, words: Words, measure: str) -> Table:
    """Class x selector, for one of MEASURES, with one classifier at one size."""
    selectors, words = summary.shown_selectors, words.by("macro_f1")
    columns = [selector.class_scores[measure] for selector in selectors.values()]
    rows = [
        [TableCell(summary.classes[at]), *cells.best_in_bold((each[at] for each in columns), words)]
        for at in _order(summary)
    ]
    caption = words("table.by_class", measure=words(f"column.{measure}"))
    notes = [cells.setting_note(summary, words), cells.spread_note(summary, words, "pooled")]
    notes.append(words("note.bold_in_row") * (len(selectors) > 1))
    return Table(caption, [words("column.class"), *map(words.selector, selectors)], rows, notes)


def confusion(summary: Summary, words: Words) -> Table:
    """The recommended model's confusion matrix."""
    assert summary.featured
    labels = summary.confusion_classes
    rows = [
        [TableCell(label), *(cells.number(n, 0, shade=n / max(total, 1)) for n in row)]
        for label, row, total in zip(labels, summary.confusion, summary.confusion_totals, strict=True)
    ]
    caption = words("table.confusion", cell=words.cell(summary.featured))
    is_cut = len(labels) < len(summary.classes)
    note = words("note.most_confused", n=len(labels), of=len(summary.classes)) if is_cut else ""
    notes = [cells.spread_note(summary, words, "pooled"), note]
    return Table(caption, [words("column.true_predicted"), *labels], rows, notes)


def _order(summary: Summary) -> list[int]:
    """Classes keep their order. Labels often have a long tail, so the commonest come first."""
    support = summary.class_scores["support"]
    return sorted(range(len(support)), key=lambda at: -support[at] if summary.label_features else 0)
