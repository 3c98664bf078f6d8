"""Term counts, beside the terms and what is known of each text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from featsieve.config.paths import CountFiles
from featsieve.datasets.sparse_rows import read_sparse
from featsieve.files import read_notes, read_parquet, write_parquet
from featsieve.storage.stored_table import packed, unpacked
from featsieve.text.counting import Counted


def write_counted(files: Sequence[Path], counted: Counted) -> None:
    files, dtype = CountFiles(*files), np.min_scalar_type(counted.counts.data.max(initial=0)).str
    cells, notes = pa.table({"cells": packed(counted.counts, dtype)}), [len(counted.terms), dtype]
    write_parquet(files.counts, cells, notes, in_groups=True, compression="none")  # every later job reads it
    write_parquet(files.terms, pa.table({"term": counted.terms}))
    documents = {"digest": counted.digests, "characters": counted.lengths}
    write_parquet(files.documents, pa.table(documents | {"signature": packed(counted.signatures, "<u2")}))


def read_counts(files: Sequence[Path]) -> Any:
    """A CSR array in the narrowest type that holds them, so cast before any arithmetic."""
    path = CountFiles(*files).counts
    return read_sparse([path], *read_notes(path))


def read_terms(files: Sequence[Path]) -> pa.Array:
    return read_parquet(CountFiles(*files).terms)["term"].combine_chunks()


def read_documents(files: Sequence[Path]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The texts' digests, lengths and signatures."""
    documents = read_parquet(CountFiles(*files).documents)
    signatures = unpacked(documents["signature"].combine_chunks(), "<u2")
    return documents["digest"].to_numpy(), documents["characters"].to_numpy(), signatures


def read_counted(files: Sequence[Path]) -> Counted:
    return Counted(read_counts(files), read_terms(files), *read_documents(files))
