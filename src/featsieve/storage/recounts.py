"""The chosen terms, counted in all rows of a large corpus. Any rows can be read without the others."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from featsieve.datasets.sparse_rows import packed_rows, read_sparse
from featsieve.files import add_notes, parquet_writer, read_notes, read_parquet
from featsieve.text.counting import Counted

N_LOTS = 64
"""Each row draws a lot, and the rows of a lot are stored together. So a few lots are quick to read."""
_FACTS = ("row", "lot", "withheld", "digest", "shingles", "n_terms")


def write_recount(
    path: Path, rows: np.ndarray, texts: Counted, used: np.ndarray, withheld: np.ndarray
) -> None:
    """Store the `used` texts. `rows` are the texts' numbers in the corpus; the other two are masks."""
    lots = np.random.default_rng(rows[:1]).integers(N_LOTS, size=len(rows), dtype=np.int8)
    facts = rows, lots, withheld, texts.digests, texts.signatures[:, -1], np.diff(texts.counts.indptr)
    keys = np.where(used, lots + N_LOTS * withheld, -1)
    table = pa.table([*facts, packed_rows(texts.counts, np.int32)], [*_FACTS, "cells"])
    with parquet_writer(path, table.schema, compression="none") as writer:
        for key in np.unique(keys[used]):
            writer.write_table(table.filter(keys == key), len(rows))
        add_notes(writer, texts.terms.to_pylist())


class Recounts:
    """The shards' files as one matrix. `facts` has a row for each of its rows."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files, self.terms = files, read_notes(files[0])
        self.facts = pa.concat_tables(read_parquet(file, _FACTS) for file in files).to_pandas()

    def __getitem__(self, mask: np.ndarray) -> csr_array:
        """The counts of those rows."""
        return read_sparse(self._files, len(self.terms), np.int32, np.flatnonzero(mask))
