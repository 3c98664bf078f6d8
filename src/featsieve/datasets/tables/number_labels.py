"""Reading labels that are numbers, in training and in `evaluate` alike."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from featsieve.datasets.cells import decimal_mark
from featsieve.datasets.spellings import matcher
from featsieve.datasets.tables.typer import Coded, Typed, Typer


class LabelSpelling(NamedTuple):
    """How a data set spells its labels."""

    where: object
    column: str
    decimal: str
    missing: tuple[str, ...]
    renamed: Mapping[str, str]
    """The key `class_names`, which can turn words such as "good" into numbers."""

    def numbers(self, first_rows: Mapping[str, object], unit: str | None = None) -> Typed:
        """A number for each distinct cell, or NaN. `first_rows` has a row's id for each, to name in an error.

        `unit` is the one that training found. Without it, it is found from the cells.
        """
        match = matcher(self.renamed)
        cells = [self.renamed.get(match(cell) or "", cell) if self.renamed else cell for cell in first_rows]
        decimal = decimal_mark(cells, self.decimal) or self.decimal
        typer = Typer(self.where, list(first_rows.values()), decimal, self.missing)
        column = Coded(cells, np.arange(len(cells)))
        if unit is None and (typed := typer.infer(self.column, column)).kind == "numeric":
            return typed
        return Typed("numeric", typer.numbers(self.column, column, unit or ""))
