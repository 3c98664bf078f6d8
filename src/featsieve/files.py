"""Writing a file whole or not at all, and reading it back checked."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from glob import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from featsieve.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

_NOTES = b"featsieve"
_GROUP_BYTES = 1_000_000


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for left_by_a_kill in path.parent.glob(f".{escape(path.name)}.*.partial"):
        left_by_a_kill.unlink(missing_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_array(path: Path, array: Any) -> None:
    import numpy as np

    with atomic(path) as partial, partial.open("wb") as file:
        np.save(file, array)


@contextmanager
def parquet_writer(path: Path, schema: "pa.Schema", **options: Any) -> Iterator["pq.ParquetWriter"]:
    import pyarrow.parquet as pq

    options = {"compression": "lz4", "use_dictionary": False, "write_statistics": False, **options}
    with (
        atomic(path) as partial,
        pq.ParquetWriter(partial, schema, write_page_checksum=True, **options) as writer,
    ):
        yield writer


def add_notes(writer: "pq.ParquetWriter", notes: Any) -> None:
    """Store what does not fit the columns, as JSON in the file's footer."""
    writer.add_key_value_metadata({_NOTES: json.dumps(notes)})


def group_rows(table: "pa.Table") -> int:
    """The rows of a small row group. Parquet loads a group whole, and shards are made of whole groups."""
    return max(1, len(table) * _GROUP_BYTES // max(table.nbytes, _GROUP_BYTES))


def write_parquet(
    path: Path, table: "pa.Table", notes: Any = None, in_groups: bool = False, **options: Any
) -> None:
    with parquet_writer(path, table.schema, **options) as writer:
        writer.write_table(table, group_rows(table) if in_groups else None)
        add_notes(writer, notes)


@contextmanager
def parquet_reader(path: Path) -> Iterator["pq.ParquetFile"]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, page_checksum_verification=True, pre_buffer=False) as file:
            yield file
    except (pa.ArrowInvalid, OSError) as error:
        raise InputError(f"the cached file {path} is damaged. Delete it and run again.") from error


def read_parquet(path: Path, columns: Sequence[str] | None = None) -> "pa.Table":
    with parquet_reader(path) as file:
        return file.read(columns, use_threads=False)


def read_column(paths: Sequence[Path], name: str, rows: Any = None) -> Iterator["pa.Array"]:
    """One column of the files end to end, a row group at a time. `rows` are distinct and in order."""
    stop = 0
    for path in paths:
        with parquet_reader(path) as file:
            for group in range(file.num_row_groups):
                start, stop = stop, stop + file.metadata.row_group(group).num_rows
                wanted = None if rows is None else rows[slice(*rows.searchsorted([start, stop]))] - start
                if wanted is None or len(wanted):
                    cells = file.read_row_group(group, [name], use_threads=False)[0]
                    is_whole = wanted is None or len(wanted) == len(cells)
                    yield (cells if is_whole else cells.take(wanted)).combine_chunks()


def read_notes(path: Path) -> Any:
    with parquet_reader(path) as file:
        return json.loads(file.metadata.metadata[_NOTES])
