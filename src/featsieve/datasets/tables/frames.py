"""A table in memory, whichever library made it. None of those libraries is imported."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from featsieve.datasets.tables.typer import Coded, Untyped
from featsieve.errors import InputError


@dataclass(frozen=True)
class Frame:
    """Named columns whose cells are not typed yet."""

    names: list[str]
    ids: Sequence[object]
    """The rows, as messages name them."""
    get: Callable[[int], Any]
    """The column at a position: a list, an array, or a series of pandas, polars or Arrow."""
    header: bool = True
    """Whether the names are the user's, and not just positions."""
    decimal: str | None = None
    """The decimal mark, if it is known from a file."""
    date_order: str | None = None
    path: object = "the table"
    matrix: Any = None
    """All the columns, if they are a sparse matrix. Only a model of a sparse table reads it."""

    def column(self, position: int) -> Untyped:
        return untyped(self.get(position))

    def is_categorical(self, position: int) -> bool:
        """Whether the column's own type says that it holds categories."""
        column = self.get(position)
        kind = str(getattr(column, "dtype", getattr(column, "type", ""))).lower()
        return kind.startswith(("categor", "enum", "dictionary"))


def is_frame(given: Any) -> bool:
    return hasattr(given, "columns")


def as_frame(given: Any) -> Frame:
    """From a table of pandas, polars or Arrow, a dict, a list of dicts, or rows without names."""
    if isinstance(given, Frame):
        return given
    if hasattr(given, "collect"):
        given = given.collect()  # a lazy frame of polars
    if hasattr(given, "iloc") and is_frame(given):
        names = list(map(str, given.columns))
        header = names != list(map(str, range(len(names))))  # pandas numbers the columns that have no names
        return Frame(names, range(1, len(given) + 1), lambda at: given.iloc[:, at], header)
    if is_frame(given):
        names = list(getattr(given, "column_names", given.columns))
        return Frame(names, range(1, len(given) + 1), lambda at: given[names[at]])
    if hasattr(given, "iloc") and all(isinstance(name, str) for name in given.index):
        given = given.to_dict()  # one row of a pandas frame
    if isinstance(given, Mapping):
        return _from_columns(given)
    if hasattr(given, "tocsc"):
        x = given.tocsc()
        return replace(_unnamed(x, lambda at: x[:, at : at + 1].toarray().ravel()), matrix=x)
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"this model reads a table, such as a DataFrame, not a {type(given).__name__}.")
    rows = given if isinstance(given, np.ndarray) and given.ndim == 2 else list(given)
    if len(rows) and all(isinstance(row, Mapping) for row in rows):
        keys = dict.fromkeys(chain.from_iterable(rows))
        return _from_columns({key: [row.get(key) for row in rows] for key in keys}, len(rows))
    if not isinstance(rows, np.ndarray):
        rows = [row if _is_sequence(row) else [row] for row in rows]
        if len(set(map(len, rows))) > 1:
            raise InputError("the table's rows have different lengths. Give each row every column.")
        rows = np.array(rows, dtype=object).reshape(len(rows), -1 if rows else 0)
    return _unnamed(rows, lambda at: np.asarray(rows)[:, at])


def untyped(column: Any) -> Untyped:
    """A column as an array of numbers if it is stored as one, and otherwise as its distinct cells."""
    if isinstance(column, list | tuple | range):
        return Coded.of(column)
    if hasattr(column, "to_pylist"):
        return _from_arrow(column)
    array = np.asarray(column)
    if array.dtype.kind in "iuf":
        return array
    if array.dtype.kind in "Mm":  # in a finer unit, tolist gives plain numbers
        array = array.astype(f"{array.dtype.kind}8[us]")
    return Coded.of(array.tolist())


def _from_arrow(column: Any) -> Untyped:
    import pyarrow as pa

    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_null(column.type):
        return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    if column.type != pa.string():
        return Coded.of(column.to_pylist())
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    coded = whole.fill_null("").dictionary_encode()
    return Coded(coded.dictionary.to_pylist(), coded.indices.to_numpy().astype(np.intp))


def _from_columns(given: Mapping[Any, Any], rows: int = 1) -> Frame:
    """From a dict of columns. A single value is repeated, so a dict of single values is one row."""
    lengths = {len(column) for column in given.values() if _is_sequence(column)}
    if len(lengths) > 1:
        raise InputError(f"the table's columns have different lengths, {min(lengths)} and {max(lengths)}.")
    rows = lengths.pop() if lengths else rows
    columns = [column if _is_sequence(column) else [column] * rows for column in given.values()]
    columns = [list(each.values()) if isinstance(each, Mapping) else each for each in columns]  # to_dict()'s
    return Frame(list(map(str, given)), range(1, rows + 1), columns.__getitem__)


def _unnamed(matrix: Any, get: Callable[[int], Any]) -> Frame:
    return Frame(list(map(str, range(matrix.shape[1]))), range(1, matrix.shape[0] + 1), get, header=False)


def _is_sequence(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)
