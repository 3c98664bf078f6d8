"""A data set as it was read: its rows, and its texts or its table."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from featsieve import files
from featsieve.datasets.arrays import NumberTable, Rows
from featsieve.datasets.dataset import Dataset, Reading
from featsieve.files import parquet_reader, read_column, read_notes, read_parquet, write_parquet
from featsieve.storage import Named
from featsieve.storage.stored_table import StoredTable, packed

_TEXT = pa.field("text", pa.large_string())


def write_dataset(rows_file: Path, content: Path, batches: Iterable[Dataset]) -> None:
    """The cells of any columns beside a text go in `rows_file`, where `read_beside` finds them."""
    stream = iter(batches)
    first = next(stream)
    if first.table is not None:
        cells = pa.table({"cells": packed((table := NumberTable.of(first.table)).values)})
        write_parquet(content, cells, _notes(table), compression="none", in_groups=True)
        next(stream, None)  # the reader makes its last checks after the last batch
        write_parquet(rows_file, _row_table(first))
        return
    rows = []
    with files.parquet_writer(content, pa.schema([_TEXT]), compression="none") as writer:
        for batch in chain([first], stream):
            texts = pa.table({"text": batch.texts}, writer.schema)
            writer.write_table(texts, files.group_rows(texts))
            rows.append(_row_table(batch))
    beside = None if first.beside is None else _notes(NumberTable.of(first.beside))
    write_parquet(rows_file, pa.concat_tables(rows), beside)


def _notes(table: NumberTable) -> dict[str, object]:
    return {"names": table.names, "categories": table.categories}


def keep_sample(output: Named, sample: np.ndarray) -> None:
    """Leave just those rows in `rows` and `content`. The corpus moves to `all_rows` and `all_content`."""
    rows, notes = read_parquet(output.rows), read_notes(output.rows)
    in_sample = pa.array(np.isin(np.arange(len(rows)), sample))
    write_parquet(output.all_rows, rows.append_column("in_sample", in_sample), notes, in_groups=True)
    write_parquet(output.rows, rows.take(sample), notes)
    output.content.replace(output.all_content)
    texts = pa.table({"text": _cells(output.all_content, _TEXT, sample)})
    write_parquet(output.content, texts, compression="none", in_groups=True)


def _row_table(batch: Dataset) -> pa.Table:
    given = batch.ids, batch.labels, batch.parts, batch.groups, batch.times, batch.own_ids
    columns = {name: each for name, each in zip(Rows._fields, given, strict=True) if each}
    if batch.beside is not None:
        columns["cells"] = packed(NumberTable.of(batch.beside).values)
    return pa.table(columns)


def read_rows(path: Path, only: np.ndarray | None = None) -> Rows:
    with parquet_reader(path) as file:
        stored = [field for field in file.schema_arrow if field.name in Rows._fields]
    return Rows(**{field.name: _cells(path, field, only).to_numpy() for field in stored})


def read_reading(path: Path) -> Reading:
    return Reading.model_validate_json(path.read_bytes())


def read_texts(path: Path, shard: int = 0, n_shards: int = 1) -> Iterator[list[str]]:
    """One shard's texts in order, about a megabyte at a time."""
    return (texts.to_pylist() for texts in read_column([path], "text", shard_rows(path, shard, n_shards)))


def shard_rows(path: Path, shard: int, n_shards: int) -> np.ndarray:
    """The rows whose texts `read_texts` gives."""
    with parquet_reader(path) as file:
        sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
    ends = np.cumsum([0, *map(sum, np.array_split(sizes, n_shards))])
    return np.arange(ends[shard], ends[shard + 1], dtype=np.intp)


def read_texts_at(path: Path, rows: np.ndarray) -> list[str]:
    """The texts of those rows, in the order given."""
    distinct, places = np.unique(rows, return_inverse=True)
    return _cells(path, _TEXT, distinct).take(places).to_pylist()


def _cells(path: Path, field: pa.Field, rows: np.ndarray | None) -> pa.ChunkedArray:
    return pa.chunked_array(read_column([path], field.name, rows), field.type)


def read_beside(rows_file: Path, some: np.ndarray | slice = slice(None)) -> NumberTable | None:
    """The columns of features beside the texts, if there are any."""
    return StoredTable(rows_file).load(some) if read_notes(rows_file) else None
