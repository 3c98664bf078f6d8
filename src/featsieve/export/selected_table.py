"""The data with the chosen features only, for other programs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from featsieve.config.study import DataFormat
from featsieve.csv_files import write_csv
from featsieve.datasets.tables.dates import as_dates
from featsieve.errors import InputError
from featsieve.evaluation.folds import Fold, Matrix
from featsieve.export.refit import FinalSelection
from featsieve.files import parquet_writer
from featsieve.learning.row_batches import dense, row_batches
from featsieve.target.base import Target

MAX_DENSE_CELLS = 500_000_000
"""Parquet and CSV spell out every zero of a sparse matrix."""

_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t", "%": r"\%"})


@dataclass(frozen=True)
class SelectedTable:
    """Term counts, a table's cells as they were read, or components; best feature first."""

    x: Any
    names: list[str]
    categories: dict[int, list[str]]
    dates: list[int]
    """The positions of the columns of dates."""
    y: np.ndarray
    target: Target

    @classmethod
    def of(cls, matrix: Matrix, rows: np.ndarray, columns: np.ndarray, dates: Collection[str]) -> Self:
        """`dates` names the matrix's columns of dates."""
        names = matrix.names[columns].tolist()
        categories = {at: matrix.categories[c] for at, c in enumerate(columns) if c in matrix.categories}
        dated = [at for at, name in enumerate(names) if name in dates]
        return cls(matrix.cut(rows, columns), names, categories, dated, matrix.y[rows], matrix.target)

    @classmethod
    def chosen(cls, fold: Fold, selection: FinalSelection, rows: np.ndarray, dates: Collection[str]) -> Self:
        if not selection.projection:
            return cls.of(fold.matrix, rows, selection.ranked, dates)
        x = selection.projection.apply(fold.rows(rows)[:, np.sort(selection.ranked)])
        names = [f"component_{n + 1}" for n in range(x.shape[1])]
        return cls(x, names, {}, [], fold.matrix.y[rows], fold.matrix.target)

    @property
    def label_name(self) -> str:
        name = "label"
        while name in self.names:
            name += "_"
        return name

    def batches(self) -> Iterator[tuple[Any, list[Any]]]:
        for rows in row_batches(len(self.y), len(self.names)):
            yield self.x[rows], self.target.cells(self.y[rows])

    def rows(self) -> Iterator[list[Any]]:
        """Each row's cells, and then its label."""
        for x, labels in self.batches():
            yield from np.column_stack([self.cells(dense(x)), np.array(labels, dtype=object)]).tolist()

    def cells(self, table: np.ndarray) -> np.ndarray:
        """Python objects: categories by name, dates as dates, and None for a missing cell."""
        cells = table.astype(object)
        for column, names in self.categories.items():
            codes = np.nan_to_num(table[:, column], nan=-1).astype(np.intp)
            cells[:, column] = np.array([*names, None], dtype=object)[codes]
        for column in self.dates:
            cells[:, column] = as_dates(table[:, column])
        cells[np.isnan(table)] = None
        return cells


def write_tables(
    stem: Path, table: SelectedTable, ids: Mapping[str, list[str]], formats: Sequence[DataFormat]
) -> None:
    if {"parquet", "csv"} & set(formats) and (cells := len(table.y) * len(table.names)) > MAX_DENSE_CELLS:
        raise InputError(
            f"export.tables: Parquet or CSV would have {cells:,} cells; the limit is {MAX_DENSE_CELLS:,}. "
            "Ask for arff or libsvm, which leave out zeros, or set max_features."
        )
    write_csv(stem.with_name(f"{stem.name}_ids.csv"), chain([list(ids)], zip(*ids.values(), strict=True)))
    for form in formats:
        _WRITERS[form](stem.with_suffix(f".{form}"), table)


def _write_parquet(path: Path, table: SelectedTable) -> None:
    number = pa.from_numpy_dtype(table.x.dtype)
    others = dict.fromkeys(table.categories, pa.string()) | dict.fromkeys(table.dates, pa.timestamp("ms"))
    types = [others.get(at, number) for at in range(len(table.names))]
    label = pa.string() if table.target.names else pa.float64()
    schema = pa.schema([*zip(table.names, types, strict=True), (table.label_name, label)])
    with parquet_writer(path, schema, compression="snappy", use_dictionary=True) as writer:
        for x, labels in table.batches():
            columns = (table.cells(x) if others else dense(x)).T
            arrays = [pa.array(cells, from_pandas=True) for cells in columns]
            writer.write_table(pa.table([*arrays, labels], names=schema.names).cast(schema))


def _write_csv(path: Path, table: SelectedTable) -> None:
    write_csv(path, chain([[*table.names, table.label_name]], table.rows()))


def _write_arff(path: Path, table: SelectedTable) -> None:
    """liac-arff leaves a name such as don't unquoted, which Weka cannot read."""

    def spelled(cell: object) -> str:
        if isinstance(cell, str):
            return f"'{cell.translate(_ESCAPES)}'"
        if isinstance(cell, date):
            return f"{cell:%Y-%m-%dT%H:%M:%S}"  # Weka's default format
        return "?" if cell is None else str(cell)

    nominal = table.categories | ({len(table.names): table.target.names} if table.y.dtype.kind == "i" else {})
    kinds = {at: f"{{{','.join(map(spelled, values))}}}" for at, values in nominal.items()}
    kinds |= dict.fromkeys(table.dates, "date") | ({len(table.names): "string"} if table.y.ndim > 1 else {})
    with path.open("w", encoding="utf-8") as file:
        file.write(f"@relation {path.stem}\n\n")
        for at, name in enumerate([*table.names, table.label_name]):
            file.write(f"@attribute {spelled(name)} {kinds.get(at, 'numeric')}\n")
        file.write("\n@data\n")
        if isinstance(table.x, np.ndarray):
            file.writelines(",".join(map(spelled, row)) + "\n" for row in table.rows())
            return
        for x, labels in table.batches():
            for entries, label in zip(_entries(x), labels, strict=True):
                pairs = (f"{at} {spelled(cell)}" for at, cell in [*entries, (len(table.names), label)])
                file.write(f"{{{','.join(pairs)}}}\n")


def _write_libsvm(path: Path, table: SelectedTable) -> None:
    """The format has numbers only, so each category gets a 0/1 column, and a key names them all."""
    named = [
        [f"{name}={each}" for each in table.categories[at]] if at in table.categories else [name]
        for at, name in enumerate(table.names)
    ]
    first = np.cumsum([1, *map(len, named)]).tolist()
    key = [("class", *each) for each in enumerate(table.target.names)]
    key += [("feature", *each) for each in enumerate(chain(*named), 1)]
    write_csv(path.with_name("selected_libsvm_key.csv"), [("kind", "number", "name"), *key])
    numbers = (",".join(map(str, np.flatnonzero(y))) if y.ndim else y for y in table.y)
    nominal = np.isin(np.arange(len(named)), list(table.categories))
    with path.open("w", encoding="ascii") as file:
        for x, _ in table.batches():
            # A category's code counts from 1 here, since zeros are left out, as missing cells are.
            stored = csr_array(np.nan_to_num(x + nominal)) if isinstance(x, np.ndarray) else x
            for entries in _entries(stored):
                pairs = (
                    f" {first[at] + int(cell) - 1}:1" if at in table.categories else f" {first[at]}:{cell}"
                    for at, cell in entries
                )
                file.write(f"{next(numbers)}{''.join(pairs)}\n")


def _entries(x: csr_array) -> Iterator[Iterator[tuple[int, float]]]:
    x = x.sorted_indices()
    for start, end in zip(x.indptr[:-1], x.indptr[1:], strict=True):
        yield zip(x.indices[start:end].tolist(), x.data[start:end].tolist(), strict=True)


_WRITERS = {"parquet": _write_parquet, "csv": _write_csv, "arff": _write_arff, "libsvm": _write_libsvm}
