"""Reading a labelled table of features, whole."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from featsieve.datasets.classes import ClassFilter
from featsieve.datasets.dataset import ContentDigest, Dataset, Reading
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.cells import as_label
from featsieve.datasets.tables.features import (
    Feature,
    FeatureTyper,
    as_frame,
    as_strings,
    is_spelled,
    profile,
)
from featsieve.datasets.tables.matching import match_columns, row_id, row_label
from featsieve.datasets.tables.sheet import Sheet
from featsieve.errors import InputError

_BLOCK_CELLS = 1_000_000


def read_features(
    sheets: dict[str, Sheet],
    free: list[int],
    label: int | None,
    classes: ClassFilter,
    reading: Reading,
    digest: ContentDigest,
) -> Dataset:
    """The `free` columns are features, but for the label, which is found among them if it is None."""
    first = next(iter(sheets.values()))
    named = roles.named_columns(first)
    nominal = {*named["categorical"], *first.nominal}
    marks = {*named["group"], *([] if label is None else [label])}
    columns, ids, parts = _stacked_columns(sheets, sorted({*free, *marks}), nominal | marks, reading)
    if not ids:
        raise InputError(f"{first.path} has no rows of data. Check `path`.")

    if label is None:
        features = _convert(free, columns, nominal, first, ids)
        label = roles.label_by_values(first, {i: profile(each) for i, each in features.items()}, len(ids))
        del features
    reading.label_column, reading.decimal = first.names[label], first.decimal()
    labels = list(map(row_label, as_strings(columns[label])))
    groups = (
        list(map(as_label, as_strings(columns[named["group"][0]]))) if named["group"] else [""] * len(ids)
    )
    classes.draw_sample(zip(ids, parts, labels, strict=True))
    labels = [classes.keep(*row) or "" for row in zip(ids, labels, strict=True)]

    # A row without a label, such as one of totals, has no say in a column's type.
    kept = np.flatnonzero(list(map(bool, labels)))
    if len(kept) < len(ids):
        columns = {i: column.take(kept) for i, column in columns.items()}
        ids, labels, parts, groups = ([each[i] for i in kept] for each in (ids, labels, parts, groups))
    features = _convert((i for i in free if i != label), columns, nominal, first, ids)
    if not features:
        raise InputError(
            f"{first.path} has no column of features beside the label. Check `ignore` and `delimiter`."
        )
    columns.clear()
    by_name = {first.names[i]: features.pop(i) for i in list(features)}
    reading.columns = {
        name: "numeric" if isinstance(each, np.ndarray) else "categorical" for name, each in by_name.items()
    }
    data = Dataset(ids, labels, parts, groups, reading, table=as_frame(by_name, first.path, ids))
    _digest_cells(data, digest)
    return data


def _convert(
    wanted: Iterable[int], columns: dict[int, Any], nominal: set[int], sheet: Sheet, ids: list[str]
) -> dict[int, Feature]:
    typer = FeatureTyper(sheet, ids)
    features = {
        i: typer.convert(sheet.names[i], columns[i], "categorical" if i in nominal else None) for i in wanted
    }
    # A delimiter at the end of each line leaves an empty column with no name.
    nameless = sheet.unnamed if sheet.header else {len(sheet.names) - 1}
    return {i: each for i, each in features.items() if i not in nameless or not pd.isna(each).all()}


def _digest_cells(data: Dataset, digest: ContentDigest) -> None:
    assert data.table is not None
    numeric = np.array([kind == "numeric" for kind in data.reading.columns.values()])
    numbers = data.table if numeric.all() else data.table.iloc[:, numeric]
    words = data.table.iloc[:, ~numeric].astype("str").fillna("").to_numpy(dtype=object).tolist()
    step = max(1, _BLOCK_CELLS // len(numeric))
    for start in range(0, len(data), step):
        block = np.add(numbers.iloc[start : start + step].to_numpy("<f8"), 0.0, order="C")  # -0 is 0
        block[np.isnan(block)] = np.inf  # NaN has many bit patterns
        for i, row in enumerate(block, start):
            digest.add(data.parts[i], data.labels[i], row.tobytes() + "\0".join(words[i]).encode())


def _stacked_columns(
    sheets: dict[str, Sheet], wanted: list[int], strings: set[int], reading: Reading
) -> tuple[dict[int, Any], list[str], list[str]]:
    """The parts' columns end to end, so that each is typed once; and the rows' ids and parts."""
    pieces, ids, parts = [], [], []
    for part, sheet in sheets.items():
        places = match_columns(sheet, [reading.file_columns[i] for i in wanted], reading)
        columns = sheet.columns({at for i, at in zip(wanted, places, strict=True) if i in strings}, reading)
        pieces.append([columns[place] for place in places])
        ids += [row_id(part, number) for number in range(1, len(columns[0]) + 1)]
        parts += [part] * len(columns[0])
    return {i: _stack(each) for i, each in zip(wanted, zip(*pieces, strict=True), strict=True)}, ids, parts


def _stack(pieces: tuple[Any, ...]) -> Any:
    if len(pieces) == 1:
        return pieces[0]
    if any(map(is_spelled, pieces)):
        return pa.array([cell for piece in pieces for cell in as_strings(piece)], pa.string())
    return np.concatenate([np.asarray(piece, dtype=np.float64) for piece in pieces])
