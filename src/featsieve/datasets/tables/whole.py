"""Reading a labelled table of features, whole."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import vstack

from featsieve.config.advice import setting
from featsieve.datasets.arrays import NumberTable
from featsieve.datasets.cells import as_text, group_name, name_key, row_label
from featsieve.datasets.dataset import Dataset, Reading
from featsieve.datasets.sparse_rows import packed_rows
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.frames import untyped
from featsieve.datasets.tables.sheet import BLOCK_CELLS, Sheet, match_columns, row_id, sparse_columns
from featsieve.datasets.tables.typer import Typed
from featsieve.errors import InputError
from featsieve.learning.row_batches import row_batches

_MOST_DISTINCT = 0.95
"""Of the rows. A column with more categories is a title or a name, and tells nothing of a new row."""


def read_features(sheets: dict[str, Sheet], free: list[int], label: int | None, reading: Reading) -> Dataset:
    """The `free` columns are features, but for the label, which is found among them if it is None."""
    first = next(iter(sheets.values()))
    named = roles.named_columns(first)
    id_column = roles.id_column(sheets.values())
    marks = {*named["group"], *(i for i in (label, id_column) if i is not None)}
    if first.source.sparse and label is None:
        raise InputError(f"{first.path}: which column is the label? Name it with {setting('label')}.")
    wanted = sorted({*(() if first.source.sparse else free), *marks, *named["time"]})
    strings = {*marks, *named["categorical"], *first.nominal}
    columns, ids, parts = _stacked_columns(sheets, wanted, strings, reading, label)
    if not ids:
        raise InputError(f"{first.path} has no rows of data. Check `path`.")

    if label is None:
        typed = _typed({i: columns[i] for i in free}, first, ids)
        of_words = [i for i, each in typed.items() if each.kind == "categorical"]
        counts = {i: _count(typed.pop(i)) for i in list(typed)}
        label = roles.label_of_features(first, counts, of_words, len(ids))
        if label in first.lists:  # its lists were read as words
            columns |= _stacked_columns(sheets, [label], {label}, reading, label)[0]
    classes, reading.decimal = roles.class_filter(first, label, reading), first.decimal()
    labels = list(map(row_label, _strings(columns[label])))
    groups = [group_name(cell) for i in named["group"] for cell in _strings(columns[i])] or [""] * len(ids)
    classes.draw_sample(zip(ids, parts, labels, strict=True))
    labels = [classes.keep(*row) or "" for row in zip(ids, labels, strict=True)]

    # A row without a label, such as one of totals, has no say in a column's type.
    kept = np.flatnonzero(list(map(bool, labels)))
    if len(kept) < len(ids):
        columns = {i: column.take(kept) for i, column in columns.items()}
        ids, labels, parts, groups = ([each[i] for i in kept] for each in (ids, labels, parts, groups))
    times = first.typer(ids).times(untyped(columns[named["time"][0]]), reading) if named["time"] else None
    own_ids = None if id_column is None else [cell.strip() for cell in _strings(columns[id_column])]
    data = Dataset(ids, labels, parts, groups, reading, times=times, own_ids=own_ids)
    free = [i for i in free if i != label]
    for sheet in sheets.values():
        sheet.note(reading)
    unused = {id_column, *(i for i in first.unnamed if first.sample and not first.sampled(i))}
    if first.source.sparse and (names := [first.names[i] for i in free if i not in unused]):
        x = vstack([sparse_columns(each, names, reading) for each in sheets.values()], "csr")[kept]
        reading.columns, reading.is_sparse = dict.fromkeys(names, "numeric"), True
        reading.add_to_digest(parts, labels, (row.as_py() for row in packed_rows(x, float)))
        return replace(data, table=NumberTable(x, names, {}))
    if not (typed := _typed({i: columns.pop(i) for i in free}, first, ids)):
        raise InputError(
            f"{first.path} has no column of features beside the label. Check `ignore` and `delimiter`."
        )
    data.table = _as_data_frame({first.names[i]: typed.pop(i) for i in list(typed)}, len(ids), reading)
    _digest_cells(data)
    return data


def _typed(columns: dict[int, Any], sheet: Sheet, ids: list[str]) -> dict[int, Typed]:
    typer, nominal = sheet.typer(ids), sheet.nominal.union(roles.named_columns(sheet)["categorical"])
    features = {}
    for i, column in zip(columns, map(untyped, columns.values()), strict=True):
        features[i] = typer.categories(column) if i in nominal else typer.infer(sheet.names[i], column)
    # A delimiter at the end of each line leaves an empty column with no name.
    nameless = sheet.unnamed if sheet.header else {len(sheet.names) - 1}
    return {i: each for i, each in features.items() if i not in nameless or not np.isnan(each.values).all()}


def features_beside_text(first: Sheet, ids: list[str], cells: dict[int, Any], reading: Reading) -> Any:
    """A DataFrame of those columns that are features, or None if none is. They are recorded in `reading`."""
    features, reading.decimal = {}, first.decimal()
    for i, column in cells.items():
        name = first.names[i]
        try:
            typed = _typed({i: column}, first, ids)[i]
        except InputError as error:
            raise InputError(f"{error} To do without the column, set {setting('ignore', [name])}.") from None
        distinct = len(np.unique(typed.values))
        names_rows = (typed.categories or name_key(name) == "id") and distinct >= _MOST_DISTINCT * len(ids)
        if typed.kind != "date" and not names_rows and distinct > 1:
            features[name] = typed
    return _as_data_frame(features, len(ids), reading) if features else None


def _count(feature: Typed) -> float:
    """Its number of different values; infinity if they are fractions or dates, which are no classes."""
    values = feature.values[~np.isnan(feature.values)]
    return np.inf if feature.kind == "date" or (values % 1).any() else len(np.unique(values))


def _as_data_frame(features: dict[str, Typed], rows: int, reading: Reading) -> pd.DataFrame:
    """Empties `features`. The numbers go in one block: with a block for each, a wide table is slow to use."""
    for name in (names := list(features)):
        features[name].note(name, reading)
    numeric = [name for name, feature in features.items() if feature.kind != "categorical"]
    block = np.empty((len(numeric), rows))
    for i, name in enumerate(numeric):
        block[i] = features.pop(name).values
    frame = pd.DataFrame(block.T, columns=numeric, copy=False)
    codes = {name: np.nan_to_num(each.values, nan=-1).astype(np.int32) for name, each in features.items()}
    categories = {name: pd.Index(each.categories, dtype="str") for name, each in features.items()}
    categorical = {name: pd.Categorical.from_codes(codes[name], categories[name]) for name in features}
    return pd.concat([frame, pd.DataFrame(categorical)], axis=1)[names] if categorical else frame


def _strings(column: Any) -> list[str]:
    return list(map(as_text, column.tolist() if isinstance(column, np.ndarray) else column.to_pylist()))


def _digest_cells(data: Dataset) -> None:
    numeric = np.array([kind != "categorical" for kind in data.reading.columns.values()])
    numbers = data.table if numeric.all() else data.table.iloc[:, numeric]
    categories = data.table.iloc[:, ~numeric].astype("str").fillna("").to_numpy(dtype=object).tolist()
    words = ["\0".join(row).encode() for row in categories]
    for rows in row_batches(len(data), len(numeric), BLOCK_CELLS):
        block = np.add(numbers.iloc[rows].to_numpy("<f8"), 0.0, order="C")  # -0 is 0
        block[np.isnan(block)] = np.inf  # NaN has many bit patterns
        cells = (row.tobytes() + more for row, more in zip(block, words[rows], strict=True))
        data.reading.add_to_digest(data.parts[rows], data.labels[rows], cells)


def _stacked_columns(
    sheets: dict[str, Sheet], wanted: list[int], strings: set[int], reading: Reading, label: int | None
) -> tuple[dict[int, Any], list[str], list[str]]:
    """The parts' columns end to end, so that each is typed once; and the rows' ids and parts."""
    pieces, ids, parts = [], [], []
    for part, sheet in sheets.items():
        places = match_columns(sheet, [reading.file_columns[i] for i in wanted], reading)
        sheet.label_at = None if label is None else places[wanted.index(label)]
        if sheet.source.sparse:  # `columns` would make them all dense
            pieces.append([pa.array(sheet.column_cells(place), pa.string()) for place in places])
        else:
            columns = sheet.columns({at for i, at in zip(wanted, places, strict=True) if i in strings})
            pieces.append([columns[place] for place in places])
        ids += [row_id(part, number) for number in range(1, len(pieces[-1][0]) + 1)]
        parts += [part] * len(pieces[-1][0])
    return {i: _stack(each) for i, each in zip(wanted, zip(*pieces, strict=True), strict=True)}, ids, parts


def _stack(pieces: tuple[Any, ...]) -> Any:
    if len(pieces) == 1:
        return pieces[0]
    if any(not isinstance(piece, np.ndarray) and piece.type == pa.string() for piece in pieces):
        return pa.array([cell for piece in pieces for cell in _strings(piece)], pa.string())
    return np.concatenate([np.asarray(piece, dtype=np.float64) for piece in pieces])
