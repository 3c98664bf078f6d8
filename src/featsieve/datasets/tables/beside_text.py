"""The other columns of a table of texts, such as a ticket's amount and channel."""

from statistics import fmean
from typing import TYPE_CHECKING

from featsieve.datasets.cells import name_key
from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables.dates import is_date
from featsieve.datasets.tables.matching import match_columns, row_id, row_label
from featsieve.datasets.tables.sheet import Sheet
from featsieve.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_CATEGORY = 50
"""The mean characters of a cell. A column of longer ones is another text."""
_MOST_DISTINCT = 0.95
"""Of the rows. A column with more categories is a title or a name, and tells nothing of a new row."""


def candidates(sheets: list[Sheet], free: list[int]) -> list[int]:
    """Those of the `free` columns that may be features, by their first cells.

    Dates are not: a cut between two of them says nothing of later texts. The catalog's corpora, and tables
    without a header, are studied by their texts alone.
    """
    first = sheets[0]
    if first.source.catalog or not first.header:
        return []
    in_every_part = set.intersection(*(set(map(name_key, sheet.names)) for sheet in sheets))
    found = []
    for i in free:
        cells = [cell for row in first.sample if (cell := row[i].strip())]
        is_other = cells and (all(map(is_date, cells[:20])) or fmean(map(len, cells)) > _LONGEST_CATEGORY)
        if not is_other and i not in first.unnamed and name_key(first.names[i]) in in_every_part:
            found.append(i)
    return found


def read_beside(
    sheets: dict[str, Sheet], wanted: list[int], nominal: set[int], reading: Reading
) -> "pd.DataFrame | None":
    """The `wanted` columns of the labelled rows, by id. None if no column varies. Sets `reading.columns`."""
    import numpy as np

    from featsieve.datasets.tables.typer import Coded, Typer
    from featsieve.datasets.tables.whole import as_data_frame

    first = next(iter(sheets.values()))
    names = [first.names[i] for i in wanted]
    ids: list[str] = []
    columns: list[list[str]] = [[] for _ in wanted]
    for part, sheet in sheets.items():
        label, *places = match_columns(sheet, [reading.label_column or "", *names], reading)
        for number, row in enumerate(sheet.rows(Reading()), 1):
            if row_label(row[label]):
                ids.append(row_id(part, number))
                for column, place in zip(columns, places, strict=True):
                    column.append(row[place])

    typer, features = Typer.of(first, ids), {}
    reading.decimal = typer.decimal
    for i, name, cells in zip(wanted, names, map(Coded.of, columns), strict=True):
        try:
            typed = typer.categories(cells) if i in nominal else typer.infer(name, cells)
        except InputError as error:
            raise InputError(f"{error} To do without the column, set `ignore: [{name}]`.") from None
        distinct = len(np.unique(typed.values))
        names_rows = (typed.categories or name_key(name) == "id") and distinct >= _MOST_DISTINCT * len(ids)
        if typed.kind != "date" and not names_rows and distinct > 1:
            features[name] = typed
            typed.note(name, reading)
    return as_data_frame(features, len(ids)).set_axis(ids) if features else None
