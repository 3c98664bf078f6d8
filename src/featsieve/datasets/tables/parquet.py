"""Parquet files."""

from collections.abc import Iterator, Sequence
from itertools import islice, starmap
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.sparse_rows import read_sparse
from featsieve.datasets.streams import check_unpacked, readable
from featsieve.datasets.tables.sheet import BLOCK_CELLS, SAMPLE_ROWS, WIDEST_TEXT_TABLE, Row, Sheet
from featsieve.datasets.targets import label_cell

SPARSE_WIDTH = b"featsieve.sparse_width"
"""In the metadata of a file whose last column is a sparse matrix, as `compare` writes it."""
_BYTES = pa.binary(), pa.large_binary(), pa.binary_view()
_TEXT = pa.string(), pa.large_string(), pa.string_view()


class Parquet(Sheet):
    format = "parquet"

    def __init__(self, path: Path, source: Source) -> None:
        super().__init__(path, source)
        with readable(path, pa.ArrowException):
            self._file = pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
        stored = self._file.schema_arrow
        n_sparse = int((stored.metadata or {}).get(SPARSE_WIDTH, 0))
        fields = _leaves(list(stored))[: -1 if n_sparse else None]
        names = ["" if each.name.startswith("__index_level_") else each.name for each in fields]
        self.set_names([*names, *(f"x{at}" for at in range(n_sparse))])
        self._n_plain = len(names)
        self.row_names = self.unnamed
        # Parquet itself remembers only texts to be categories.
        of_pandas = (stored.pandas_metadata or {}).get("columns", ())
        coded = {each.get("field_name") for each in of_pandas if each.get("pandas_type") == "categorical"}
        self.nominal = frozenset(
            i for i, each in enumerate(fields) if pa.types.is_dictionary(each.type) or each.name in coded
        )
        for i, kind in enumerate(field.type for field in fields):
            if getattr(kind, "value_type", kind) in _TEXT or pa.types.is_dictionary(kind):  # or lists
                self.stored_types[i] = "text"
            elif pa.types.is_floating(kind):
                self.stored_types[i] = "float"
            if pa.types.is_nested(kind) and pa.types.is_floating(kind.field(0).type):
                self.unusable[i] = "holds a list of numbers in each row. Give each number a column"
        if len(self.names) <= WIDEST_TEXT_TABLE and not n_sparse:
            self.sample = list(islice(self.rows(), SAMPLE_ROWS))

    def rows(self) -> Iterator[Row]:
        for columns in self._batches(SAMPLE_ROWS):
            yield from map(list, zip(*starmap(self._strings, enumerate(columns)), strict=True))

    def columns(self, strings: set[int]) -> list[Any]:
        check_unpacked(self.path, 8 * self._file.metadata.num_rows * len(self.names), self.source)
        with readable(self.path, pa.ArrowException):
            columns = _leaves(self._file.read(use_threads=False).columns)
        return [
            column
            if i not in strings and (pa.types.is_integer(column.type) or pa.types.is_floating(column.type))
            else pa.array(self._strings(i, column), pa.string())
            for i, column in enumerate(columns)
        ]

    def blocks(self, wanted: Sequence[int], size: int = 0) -> Iterator[list[Any]]:
        for columns in self._batches(max(100, BLOCK_CELLS // self._n_plain)):
            yield [self._cells(i, columns[i]) for i in wanted]

    def matrix(self, wanted: list[int]) -> Any:
        if self._n_plain == len(self.names):
            return super().matrix(wanted)
        x = read_sparse([self.path], len(self.names) - self._n_plain, float)
        return x[:, [i - self._n_plain for i in wanted]]

    def _batches(self, size: int) -> Iterator[list[Any]]:
        with readable(self.path, pa.ArrowException):
            yield from (_leaves(each.columns) for each in self._file.iter_batches(size, use_threads=False))

    def _cells(self, i: int, column: Any) -> list[Any]:
        """Hive and Impala store texts as bytes."""
        cells = column.to_pylist()
        if column.type not in _BYTES:
            return list(map(label_cell, cells)) if i == self.label_at else cells
        try:
            return [cell if cell is None else cell.decode(self.source.encoding or "utf-8") for cell in cells]
        except UnicodeError:
            self.unusable[i] = "holds bytes, such as images. If they are texts, set `encoding`"
            return [None] * len(cells)

    def _strings(self, i: int, column: Any) -> list[str]:
        if pa.types.is_nested(column.type):
            self.lists.add(i)
        return list(map(as_text, self._cells(i, column)))


def _leaves(columns: list[Any]) -> list[Any]:
    """Arrow's fields or arrays, with each struct replaced by its members, such as meta.topic."""
    parts = (_leaves(each.flatten()) if pa.types.is_struct(each.type) else [each] for each in columns)
    return [leaf for part in parts for leaf in part]
