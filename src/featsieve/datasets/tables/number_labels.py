"""Reading labels that are numbers, in training and in `evaluate` alike."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from featsieve.datasets.cells import decimal_mark
from featsieve.datasets.spellings import matcher
from featsieve.datasets.tables.typer import Coded, Typed, Typer


def label_numbers(
    typer: Typer, name: str, cells: Iterable[str], renamed: Mapping[str, str], unit: str | None = None
) -> Typed:
    """A number or NaN for each distinct cell of the column `name`. The typer's ids name their first rows.

    `renamed` is the key `class_names`, which can turn words such as "good" into numbers. `unit` is the one
    that training found. Without it, it is found from the cells.
    """
    match = matcher(renamed)
    cells = [renamed.get(match(cell) or "", cell) if renamed else cell for cell in cells]
    typer = replace(typer, decimal=decimal_mark(cells, typer.decimal) or typer.decimal)
    column = Coded(cells, np.arange(len(cells)))
    if unit is None and (typed := typer.infer(name, column)).kind == "numeric":
        return typed
    return Typed("numeric", typer.numbers(name, column, unit or ""))
