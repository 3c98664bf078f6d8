"""One model of a table, which every format is written from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from math import ceil

from rich.cells import cell_len

from featsieve.reporting.words import Words
from featsieve.text import CONTROL_CHARACTERS

_UNPRINTABLE = re.compile(rf"[{CONTROL_CHARACTERS}\ufffe\uffff]")
PAGE_WIDTH, PAGE_LINES = 112, 40
"""What a printed page holds, in the characters of a table's small type."""
_GAP = 2
_WRAPPED_WIDTH = 48


def printable(text: str) -> str:
    """The text with spaces for its control characters, which would break a Word file or a row of LaTeX."""
    return _UNPRINTABLE.sub(" ", text)


@dataclass(frozen=True, slots=True)
class TableCell:
    text: str
    value: float | None = None
    """What it sorts by. A cell without one is text, whatever it looks like."""
    bold: bool = False
    marks: str = ""
    """Set as a superscript."""
    span: int = 1
    shade: float = 0
    """How strongly the page colours it, from 0 to 1."""
    heads: bool = False
    """It is a heading, of the table or of the rows below it."""


Row = Iterable[TableCell | str]


@dataclass(frozen=True)
class Table:
    """The first column names the rows."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[TableCell]] = field(default_factory=list)
    notes: Sequence[str] = ()
    """Sentences, of which some may be empty."""
    second_caption: str = ""
    """The caption in the other language, if the study asks for both."""

    @classmethod
    def of(cls, caption: str, header: Sequence[str], rows: Iterable[Row], *notes: str) -> "Table":
        cells = [[TableCell(each) if isinstance(each, str) else each for each in row] for row in rows]
        return cls(caption, header, cells, notes)

    def numeric_columns(self) -> list[bool]:
        numeric = [False] * len(self.header)
        for start, cell in chain(*map(placed, self.rows)):
            if cell.value is not None:
                numeric[start : start + cell.span] = [True] * cell.span
        return numeric

    def widths(self) -> list[int]:
        """The width of each column in print, with the gap after it. Longer text is wrapped."""
        widths = [cell_len(name) for name in self.header]
        for start, cell in chain(*map(placed, self.rows)):
            widths[start] = max(widths[start], (cell_len(cell.text) + len(cell.marks)) // cell.span)
        return [min(width, _WRAPPED_WIDTH) + _GAP for width in widths]

    def wrapped_columns(self) -> list[bool]:
        return [width == _WRAPPED_WIDTH + _GAP for width in self.widths()]

    def first_rows(self, n: int, dataset: str, words: Words) -> "Table":
        if len(self.rows) <= n:
            return self
        notice = words("page.first_rows", n=n, rows=len(self.rows), dataset=dataset)
        return replace(self, rows=self.rows[:n], notes=[notice, *self.notes])

    def note(self, words: Words) -> str:
        """As print has it below the table."""
        return printable(words("label.note") + words.sentences(*self.notes)) if any(self.notes) else ""

    def pieces(self, continued: str, by_rows: bool) -> list["Table"]:
        """The table cut to fit a printed page. Each piece has the first column, and the last the notes."""
        first, *others = self.widths()
        heights = [max(ceil(cell_len(it.text) / (1.5 * _WRAPPED_WIDTH)) for it in row) for row in self.rows]
        pieces = [
            replace(
                self,
                caption=continued,
                second_caption="",
                header=[self.header[0], *self.header[columns.start + 1 : columns.stop + 1]],
                rows=[_cut(row, columns) for row in self.rows[rows.start : rows.stop]],
                notes=(),
            )
            for columns in _runs(others, PAGE_WIDTH - first)
            for rows in (_runs(heights, PAGE_LINES) if by_rows else [range(len(self.rows))])
        ]
        pieces[0] = replace(pieces[0], caption=self.caption, second_caption=self.second_caption)
        return [*pieces[:-1], replace(pieces[-1], notes=self.notes)]


def captions(table: Table, number: object, words: Words) -> list[tuple[str, str]]:
    """A label such as "Table 3." with the caption, in one language or in both."""
    both = ((words, table.caption), (words.in_other_language(), table.second_caption))
    return [(language("label.table", n=number), caption) for language, caption in both if caption]


def placed(row: Sequence[TableCell]) -> Iterator[tuple[int, TableCell]]:
    """Each cell, with the column that it starts in."""
    start = 0
    for cell in row:
        yield start, cell
        start += cell.span


def _cut(row: Sequence[TableCell], columns: range) -> list[TableCell]:
    """The row's name, and the part of the row in those columns, which are counted after the name."""
    kept = [row[0]]
    for at, cell in placed(row[1:]):
        if (span := min(at + cell.span, columns.stop) - max(at, columns.start)) > 0:
            kept.append(cell if span == cell.span else replace(cell, span=span))
    return kept


def _runs(sizes: Sequence[int], limit: int) -> list[range]:
    """Consecutive runs of about equal total, each within the limit unless it is a single item."""
    even = sum(sizes) / max(ceil(sum(sizes) / limit), 1)
    starts, total = [0], 0
    for place, size in enumerate(sizes):
        if total and (total >= even or total + size > limit):
            starts.append(place)
            total = 0
        total += size
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(sizes)], strict=True)]
