"""Data that is in memory, written to a Parquet file that the workflow's jobs can read."""

from collections.abc import Iterable, Mapping
from hashlib import file_digest
from math import prod
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import issparse

from featsieve.config.source import SPARSE_CELLS
from featsieve.datasets.cells import as_text
from featsieve.datasets.sparse_rows import packed_rows
from featsieve.datasets.tables.frames import as_frame, is_frame
from featsieve.datasets.tables.parquet import SPARSE_WIDTH
from featsieve.datasets.targets import label_cell
from featsieve.errors import InputError

_ROLES = ("label", "group", "time")
"""The keys that name one column. Each may instead be given that column's values."""
_OF_COLUMNS = (*_ROLES, "text", "ignore", "trust", "categorical")


def store_data(data: Any, keys: Mapping[str, Any], folder: Path) -> tuple[dict[str, Any], pd.Index]:
    """Write a frame, texts or a matrix to `folder`, under a name that only the same content has.

    Returns the data set's keys with that `path`, and the caller's id for each row.
    """
    data = data.collect() if hasattr(data, "collect") else data  # a lazy frame of polars
    keys = dict(keys)
    if not (is_frame(data) or isinstance(data, Mapping) or issparse(data) or hasattr(data, "shape")):
        if isinstance(data, bytes) or not isinstance(data, Iterable):
            raise InputError(f"give a DataFrame, texts, a matrix or a path, not a {type(data).__name__}.")
        data = list(data)
    if issparse(data) and keys.get("sparse") is None and prod(data.shape) > SPARSE_CELLS:
        keys["sparse"] = True
    columns, is_sparse = _columns_of(data, keys), issparse(data) and keys.get("sparse")
    n_rows = data.shape[0] if is_sparse else len(next(iter(columns.values()), ()))
    if not n_rows:
        raise InputError("the data is empty. Give it rows and columns.")
    index = data.index if isinstance(data, pd.DataFrame | pd.Series) else pd.RangeIndex(n_rows)

    keys |= {key: _by_name(key, keys[key], columns) for key in _OF_COLUMNS if key in keys}
    for role in _ROLES:
        if role == "label" and (names := _label_columns(columns, keys.get(role), data, n_rows)):
            keys[role] = names
        elif keys.get(role) is not None and not isinstance(keys[role], str):
            keys[role] = _add_column(columns, role, keys[role], data, n_rows)
    _add_named_index(columns, index, keys)
    table = pa.table({name: _as_arrow(cells, name == keys.get("label")) for name, cells in columns.items()})
    if is_sparse:
        table = table.append_column("cells", packed_rows(data.tocsr(), float))
        table = table.replace_schema_metadata({SPARSE_WIDTH: str(data.shape[1])})
    return {**keys, "path": str(_write(table, folder))}, index


def _columns_of(data: Any, keys: dict[str, Any]) -> dict[str, Any]:
    """The data's columns by name. For a list of texts, this sets `keys["text"]`."""
    if is_frame(data) or isinstance(data, Mapping) or (isinstance(data, list) and _holds(data, Mapping)):
        frame = as_frame(data)
        if repeated := pd.Index(frame.names)[pd.Index(frame.names).duplicated()].tolist():
            raise InputError(f"the table has two columns called {repeated[0]!r}. Rename one.")
        return {name: frame.get(at) for at, name in enumerate(frame.names)}

    if keys.get("label") is None or isinstance(keys["label"], str):
        raise InputError("give each row's class too, as in compare(texts, labels) or compare(X, y).")
    if issparse(data) and keys.get("sparse"):
        return {}
    if len(getattr(data, "shape", ())) == 1 or (isinstance(data, list) and _holds(data, str)):
        if not _holds(data, str):
            raise InputError("the data has one dimension and no text. Give texts, or a row for each sample.")
        text = keys.get("text")
        keys["text"] = {**text, "column": "text"} if isinstance(text, Mapping) else "text"
        return {"text": data}
    if getattr(data, "ndim", 2) != 2:
        raise InputError(f"the data has {data.ndim} dimensions. Give a matrix with a row for each sample.")
    frame = as_frame(data)
    return {f"x{at}": frame.get(at) for at in range(len(frame.names))}  # as scikit-learn names them


def _by_name(key: str, given: Any, columns: Mapping[str, Any]) -> Any:
    """A number must be a column's name. As a position it would count from 1 in a study, and from 0 here."""
    if isinstance(given, Integral):
        if str(given) not in columns:
            raise InputError(f"{key}: give the column's name, such as {next(iter(columns))!r}, not a number.")
        return str(given)
    if key not in _ROLES and isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return [_by_name(key, each, columns) for each in given]
    return given


def _holds(items: Iterable[Any], kind: type) -> bool:
    return any(isinstance(item, kind) for item in items)


def _label_columns(columns: dict[str, Any], given: Any, data: Any, n_rows: int) -> list[str]:
    """The names of the 0/1 columns, if `label` lists some of the data's, or is a table of them to add."""
    if isinstance(given, list | tuple) and len(given) != n_rows and _holds(given, str):
        return list(given)
    if len(getattr(given, "shape", ())) != 2 or given.shape[1] < 2:
        return []
    frame = as_frame(given)
    numbered = enumerate(frame.names)
    return [_add_column(columns, "label", frame.get(at), data, n_rows, name) for at, name in numbered]


def _add_column(
    columns: dict[str, Any], role: str, values: Any, data: Any, n_rows: int, name: str = ""
) -> str:
    """Add the labels, groups or times that were given as values, and return their column's name."""
    if is_frame(values) and len(values.columns) == 1:
        values = as_frame(values).get(0)
    if not hasattr(values, "__len__") or len(getattr(values, "shape", [0])) != 1:
        raise InputError(f"{role}: give a column's name, or one value for each row.")
    if len(values) != n_rows:
        raise InputError(f"{role}: there are {len(values):,} values for {n_rows:,} rows. Give one for each.")
    are_pandas = isinstance(values, pd.Series) and isinstance(data, pd.DataFrame | pd.Series)
    if are_pandas and not values.index.equals(data.index):
        raise InputError(
            f"{role}: its index differs from the data's, so their rows may not match. "
            "Align it with .loc[data.index], or pass .to_numpy() to go by position."
        )
    name = name or str(getattr(values, "name", None) or role)
    if name in columns and list(map(as_text, columns[name])) == list(map(as_text, values)):
        return name  # as in compare(frame, frame["y"]), where y must not stay a feature
    while name in columns:
        name += "_"
    columns[name] = values
    return name


def _add_named_index(columns: dict[str, Any], index: pd.Index, keys: dict[str, Any]) -> None:
    """An index such as patient_id is no feature, but may be the group or the time."""
    for name in index.names:
        if isinstance(name, str) and name not in columns:
            columns[name] = index.get_level_values(name)
            if all(keys.get(role) != name for role in _ROLES):
                ignored = keys.get("ignore")
                ignored = [] if ignored is None else [ignored] if isinstance(ignored, str) else ignored
                keys["ignore"] = [*ignored, name]


def _as_arrow(cells: Any, is_label: bool) -> pa.Array:
    """Cells of mixed types become text, which is then read as a CSV's would be."""
    try:
        array = cells.to_arrow() if hasattr(cells, "to_arrow") else pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError):
        array = None
    if array is None or isinstance(array.type, pa.BaseExtensionType):
        return _as_strings(map(label_cell, cells) if is_label else cells)
    if pa.types.is_struct(array.type) or pa.types.is_binary(array.type):  # as a model reads a frame's
        return _as_strings(cells)
    if pa.types.is_dictionary(array.type):  # Parquet remembers only texts to be categories
        values = array.to_pylist()
        return pa.array(values) if is_label else _as_strings(values).dictionary_encode()
    return array.cast(pa.float32()) if array.type == pa.float16() else array


def _as_strings(cells: Iterable[Any]) -> pa.Array:
    return pa.array([as_text(cell).encode(errors="replace") for cell in cells], pa.large_string())


def _write(table: pa.Table, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        written = Path(scratch, "data.parquet")
        pq.write_table(table.combine_chunks(), written, compression="lz4", write_statistics=False)
        with written.open("rb") as stream:
            file = folder / f"{file_digest(stream, 'sha256').hexdigest()[:16]}.parquet"
        if not file.exists():
            written.replace(file)
    return file
