"""The cells, headings and notes that several tables share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isnan

from featsieve.reporting.summary import CellResult, Summary, highest
from featsieve.reporting.table import TableCell
from featsieve.reporting.words import MISSING, Words, fixed, p_text, size

TIE = 1e-12
EMPTY = TableCell(MISSING)


def number(value: float | None, decimals: int, shade: float = 0) -> TableCell:
    return EMPTY if value is None or isnan(value) else TableCell(fixed(value, decimals), value, shade=shade)


def p_value(p: float) -> TableCell:
    return TableCell(p_text(p), None if isnan(p) else p)


def seconds(value: float) -> TableCell:
    """A time to two significant digits, so that a short one does not show as zero."""
    if isnan(value):
        return EMPTY
    rounded = f"{value:.1e}"
    return number(float(rounded), decimals=max(0, 1 - int(rounded.partition("e")[2])))


def count(value: float) -> TableCell:
    """A number of rows or features. It may be a mean."""
    return TableCell(size(value), value)


def value(score: float, words: Words, bold: bool = False) -> TableCell:
    """A score by the metric of `words`."""
    return EMPTY if isnan(score) else TableCell(words.number(score), words.scale.shown(score), bold)


def best_in_bold(values: Sequence[float], words: Words) -> list[TableCell]:
    """The best is bold, unless all are the same."""
    sign = words.scale.sign
    merits = [sign * each for each in values if not isnan(each)] or [0]
    differ = max(merits) > min(merits) + TIE
    return [value(each, words, differ and sign * each >= max(merits) - TIE) for each in values]


def signed(difference: float, words: Words, marks: str = "") -> TableCell:
    cell = value(difference, words)
    sign = "+" if difference > 0 and cell.text.strip("0.") else ""
    return EMPTY if isnan(difference) else replace(cell, text=sign + cell.text, marks=marks)


def score(result: CellResult, words: Words, bold: bool = False, marks: str = "", span: int = 1) -> TableCell:
    """The mean, with the standard deviation if there are several splits."""
    return TableCell(words.score(result), None if isnan(result.score) else result.shown, bold, marks, span)


def yes_or_no(answer: bool, words: Words) -> str:
    return words("column.yes" if answer else "column.no")


def highest_in_bold(results: Sequence[CellResult], words: Words) -> list[TableCell]:
    top = highest(results).merit
    return [score(each, words, bold=len(results) > 1 and each.merit >= top - TIE) for each in results]


def by_size(
    rows: Sequence[Mapping[int | None, TableCell]], summary: Summary, words: Words
) -> tuple[list[str], list[list[TableCell]]]:
    """Headings, and each row's cells below them. The methods that choose their own size have the last."""
    sizes = sorted({k for row in rows for k in row}, key=lambda k: (k is None, k))
    headings = [size_heading(k, summary, words) for k in sizes]
    return headings, [[row.get(k, EMPTY) for k in sizes] for row in rows]


def size_heading(k: int | None, summary: Summary, words: Words) -> str:
    return f"k = {summary.size_name(k)}" if k else words("column.own_size")


def spread_note(summary: Summary, words: Words, several: str = "splits") -> str:
    """What a table's scores were measured on. `several` names the note for more than one split."""
    if summary.n_splits > 1:
        return words(f"note.{several}", n=summary.n_splits)
    return words("note.one_split", n=summary.n_test)


def setting_note(summary: Summary, words: Words) -> str:
    """The classifier and the size at which the selectors are set side by side."""
    compared = [selector.compared.cell for selector in summary.selectors.values()]
    classifier, k = words.classifier(compared[0].classifier), next((c.k for c in compared if c.k), None)
    key = "note.at_k" if k else "note.with"
    return words(key, classifier=classifier, size=size_heading(k, summary, words))
