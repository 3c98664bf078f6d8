"""Each row's time, from the column that `time` names."""

import numpy as np

from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables.sheet import Sheet
from featsieve.datasets.tables.typer import Typer, Untyped
from featsieve.errors import InputError


def row_times(sheet: Sheet, column: Untyped, ids: list[str], reading: Reading) -> list[float]:
    """Days since 1970 for dates; numbers, such as years or weeks, stay as they are."""
    name = reading.time_column or ""
    times = Typer.of(sheet, ids).infer(name, column)
    if times.kind == "categorical":
        raise InputError(
            f"{sheet.path}: `time` names the column {name!r}, which has values such as "
            f"{times.categories[0][:50]!r}. It must hold dates, as in 2024-01-31, or numbers."
        )
    if (missing := np.isnan(times.values)).any():
        raise InputError(
            f"{sheet.path}: the `time` column {name!r} is empty in row {ids[missing.argmax()]}, and in "
            f"{missing.sum():,} of {len(ids):,} rows in all. Fill those in, or remove the rows."
        )
    if times.date_order:
        reading.date_orders[name] = times.date_order
    return times.values.tolist()
