"""Term counts: a row for each non-zero count, beside the terms and the documents."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from featsieve.config.paths import CountFiles
from featsieve.files import parquet_reader, read_notes, read_parquet, write_parquet
from featsieve.text import SIGNATURE_WIDTH
from featsieve.text.counting import Counted

_COUNTS = pa.schema([pa.field(name, pa.int32(), nullable=False) for name in ("row", "term", "count")])


def write_counted(files: Sequence[Path], counted: Counted) -> None:
    files = CountFiles(*files)
    counts, n_terms = counted.counts, np.diff(counted.counts.indptr)
    rows = np.repeat(np.arange(len(n_terms), dtype=np.int32), n_terms)
    write_parquet(
        files.counts,
        pa.table([rows, counts.indices, counts.data], schema=_COUNTS),
        {"largest": int(counts.data.max(initial=0))},
        compression={"row": "lz4", "term": "none", "count": "none"},  # every later job reads these two
    )
    write_parquet(files.terms, pa.table({"term": counted.terms}))
    documents = {"digest": counted.digests, "characters": counted.lengths, "terms": n_terms}
    documents["signature"] = pa.FixedSizeListArray.from_arrays(counted.signatures.ravel(), SIGNATURE_WIDTH)
    write_parquet(files.documents, pa.table(documents))


def read_counts(files: Sequence[Path]) -> csr_array:
    """In the narrowest type that holds them, so cast before any arithmetic."""
    files = CountFiles(*files)
    ends = np.append(0, read_parquet(files.documents, ["terms"])["terms"].to_numpy().cumsum())
    with parquet_reader(files.terms) as file:
        width = file.metadata.num_rows
    terms = np.empty(ends[-1], dtype=np.int32)
    values = np.empty(ends[-1], dtype=np.min_scalar_type(read_notes(files.counts)["largest"]))
    with parquet_reader(files.counts) as file:
        at = 0
        for batch in file.iter_batches(1 << 18, columns=["term", "count"], use_threads=False):
            terms[at : at + len(batch)], values[at : at + len(batch)] = batch["term"], batch["count"]
            at += len(batch)
    return csr_array((values, terms, ends.astype(np.int32)), shape=(len(ends) - 1, width))


def read_terms(files: Sequence[Path]) -> pa.Array:
    return read_parquet(CountFiles(*files).terms)["term"].combine_chunks()


def read_documents(files: Sequence[Path]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The texts' digests, lengths and signatures."""
    documents = read_parquet(CountFiles(*files).documents)
    signatures = documents["signature"].combine_chunks().flatten().to_numpy().reshape(-1, SIGNATURE_WIDTH)
    return documents["digest"].to_numpy(), documents["characters"].to_numpy(), signatures


def read_counted(files: Sequence[Path]) -> Counted:
    return Counted(read_counts(files), read_terms(files), *read_documents(files))


class Shards:
    """Counted shards, which are read from their files, one at a time, whenever they are gone through."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files

    def __iter__(self) -> Iterator[Counted]:
        step = len(CountFiles._fields)
        return (read_counted(self._files[at : at + step]) for at in range(0, len(self._files), step))
