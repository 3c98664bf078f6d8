"""A table's cells in a Parquet file, and cutting rows and columns from it without loading the rest."""

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from featsieve.datasets.arrays import NumberTable
from featsieve.datasets.sparse_rows import packed_rows, read_sparse
from featsieve.files import parquet_reader, read_column, read_notes

HELD_CELLS = 12_000_000
"""A table of up to this size is read once and kept. A larger one is read again for each cut."""


def packed(values: Any, dtype: str = "<f8") -> pa.Array:
    """Each row as one binary value, which decodes far faster than a list."""
    if not isinstance(values, np.ndarray):
        return packed_rows(values, dtype)
    values = np.ascontiguousarray(values, dtype)
    kind = pa.binary(values.itemsize * values.shape[1])
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def unpacked(rows: pa.Array, dtype: str = "<f8") -> np.ndarray:
    values = np.frombuffer(rows.buffers()[1], np.uint8).reshape(-1, rows.type.byte_width).view(dtype)
    return values[rows.offset : rows.offset + len(rows)]


class StoredTable:
    """The file's column `cells`, without the table's columns that are named in `left_out`.

    `table[rows]` and `table[rows, columns]` give a new array, with every chosen column of every chosen row.
    """

    def __init__(self, path: Path, left_out: Collection[str] = ()) -> None:
        notes = read_notes(path)
        self._path, self._width = path, len(notes["names"])
        kept = [at for at, name in enumerate(notes["names"]) if name not in left_out]
        self._columns = np.array(kept, dtype=np.intp)
        self.names: list[str] = [notes["names"][at] for at in kept]
        stored = {int(at): labels for at, labels in notes["categories"].items()}
        self.categories = {new: stored[old] for new, old in enumerate(kept) if old in stored}
        with parquet_reader(path) as file:
            self.shape = file.metadata.num_rows, len(kept)
            self.is_sparse = file.schema_arrow.field("cells").type == pa.large_binary()

    def load(self, rows: np.ndarray | slice = slice(None)) -> NumberTable:
        if self.is_sparse:
            x = read_sparse([self._path], self._width, float)
            return NumberTable(x[:, self._columns] if self.shape[1] < self._width else x, self.names, {})
        return NumberTable(self._cut(self._read(), rows, slice(None)), self.names, self.categories)

    def __getitem__(self, key: Any) -> np.ndarray:
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        is_small = self.shape[0] * self._width <= HELD_CELLS
        return self._cut(iter(self._held) if is_small else self._read(), rows, columns)

    def _cut(self, batches: Iterator[np.ndarray], rows: Any, columns: Any) -> np.ndarray:
        rows, columns = np.arange(self.shape[0])[rows].ravel(), self._columns[columns].ravel()
        is_every_column = np.array_equal(columns, np.arange(self._width))
        places = np.argsort(rows, kind="stable")
        rows, cut, start = rows[places], np.empty((len(rows), len(columns))), 0
        for batch in batches if cut.size else ():
            wanted = slice(*np.searchsorted(rows, [start, start + len(batch)]))
            cells = batch if is_every_column else batch.take(columns, axis=1)
            cut[places[wanted]] = cells[rows[wanted] - start]
            start += len(batch)
        return cut

    @cached_property
    def _held(self) -> list[np.ndarray]:
        return list(self._read())

    def _read(self) -> Iterator[np.ndarray]:
        return map(unpacked, read_column([self._path], "cells"))
