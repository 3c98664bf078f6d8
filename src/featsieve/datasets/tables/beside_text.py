"""The other columns of a table of texts, such as a ticket's amount and channel."""

from statistics import fmean
from typing import TYPE_CHECKING

from featsieve.config.advice import setting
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


def labelled_cells(
    sheets: dict[str, Sheet], wanted: list[int], layout: Reading
) -> tuple[list[str], dict[int, list[str]]]:
    """The ids of the labelled rows, and their cells in the `wanted` columns.

    It takes a pass of its own before the texts stream, since a column's type may show only in its last rows.
    """
    ids: list[str] = []
    columns: dict[int, list[str]] = {i: [] for i in wanted}
    names = [layout.label_column or "", *(layout.file_columns[i] for i in columns)]
    for part, sheet in sheets.items() if wanted else ():
        label, *places = match_columns(sheet, names, layout)
        for number, row in enumerate(sheet.rows(Reading()), 1):
            if row_label(row[label]) or layout.target == "labels":
                ids.append(row_id(part, number))
                for column, place in zip(columns.values(), places, strict=True):
                    column.append(row[place])
    return ids, columns


def typed_features(
    first: Sheet, ids: list[str], columns: dict[int, list[str]], nominal: set[int], reading: Reading
) -> "pd.DataFrame | None":
    """Those of the columns that are features, or None if none is. They are recorded in `reading`."""
    import numpy as np

    from featsieve.datasets.tables.typer import Coded
    from featsieve.datasets.tables.whole import as_data_frame

    typer, features = first.typer(ids), {}
    reading.decimal = typer.decimal
    for i, column in columns.items():
        name, cells = first.names[i], Coded.of(column)
        try:
            typed = typer.categories(cells) if i in nominal else typer.infer(name, cells)
        except InputError as error:
            raise InputError(f"{error} To do without the column, set {setting('ignore', [name])}.") from None
        distinct = len(np.unique(typed.values))
        names_rows = (typed.categories or name_key(name) == "id") and distinct >= _MOST_DISTINCT * len(ids)
        if typed.kind != "date" and not names_rows and distinct > 1:
            features[name] = typed
            typed.note(name, reading)
    return as_data_frame(features, len(ids)) if features else None
