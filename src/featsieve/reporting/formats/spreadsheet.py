"""A table rearranged so that a spreadsheet reads each number as a number."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from featsieve.reporting.table import Table, TableCell
from featsieve.reporting.words import MISSING

_NUMBER = re.compile(r"[+-]?\d+(\.(?P<decimals>\d+))?(e(?P<power>[+-]\d+))?( ± (?P<spread>\S+))?")


class SheetCell(NamedTuple):
    """What a spreadsheet's cell holds."""

    content: str | float
    """A number is at full precision."""
    decimals: int | None = None
    """How many of a number's decimals the table shows. None if it is not a plain number there."""
    bold: bool = False

    @property
    def rounded(self) -> str | float:
        return self.content if self.decimals is None else f"{self.content:z.{self.decimals}f}"


def fields(table: Table) -> list[list[SheetCell]]:
    """The header and the rows. A cell such as 80.1 ± 1.2* becomes three: the mean, the spread and the marks.

    A cell that spans several columns is repeated in each.
    """
    rows = ([cell for cell in row for _ in range(cell.span)] for row in table.rows)
    columns = [new for name, *cells in zip(table.header, *rows, strict=True) for new in _split(name, cells)]
    return [list(row) for row in zip(*columns, strict=True)]


def _split(name: str, cells: Sequence[TableCell]) -> list[list[SheetCell]]:
    """One column of the table as one, two or three columns, each with its heading first."""
    values, spreads, blank = [], [], SheetCell("")
    for cell in cells:
        text = cell.text.replace("−", "-").replace(",", "")
        number = None if cell.value is None else _NUMBER.fullmatch(text)
        decimals = max(len(number["decimals"] or "") - int(number["power"] or 0), 0) if number else None
        if cell.value is not None and (number or cell.text.startswith("<")):  # as in "< 0.001"
            values.append(SheetCell(cell.value, decimals, cell.bold))
        else:
            values.append(blank if cell.text == MISSING else SheetCell(cell.text, bold=cell.bold))
        spread = number and number["spread"]
        spreads.append(SheetCell(float(spread), decimals) if spread else blank)
    columns = [[SheetCell(name), *values]]
    if any(each is not blank for each in spreads):
        columns.append([SheetCell(f"{name} ±"), *spreads])
    if any(cell.marks for cell in cells):
        columns.append([SheetCell(f"{name} *"), *(SheetCell(cell.marks) for cell in cells)])
    return columns
