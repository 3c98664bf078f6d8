"""The chosen terms, counted in all rows of a large corpus. Any rows can be read without the others."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from featsieve.files import add_notes, parquet_reader, parquet_writer, read_notes, read_parquet
from featsieve.learning.plain_rows import sparse_rows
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

    def table(places: np.ndarray) -> pa.Table:
        counts = texts.counts[places]
        cells = np.column_stack([counts.indices, counts.data]).astype("<i4", copy=False)
        # As one binary value a row, which decodes far faster than a list.
        buffers = [None, pa.py_buffer(8 * counts.indptr.astype(np.int64)), pa.py_buffer(cells)]
        packed = pa.Array.from_buffers(pa.large_binary(), len(places), buffers)
        return pa.table([*(each[places] for each in facts), packed], [*_FACTS, "counts"])

    with parquet_writer(path, table(rows[:0]).schema, compression="none") as writer:
        for key in np.unique(keys[used]):
            writer.write_table(table(np.flatnonzero(keys == key)), len(rows))
        add_notes(writer, texts.terms.to_pylist())


class Recounts:
    """The shards' files as one matrix. `facts` has a row for each of its rows."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files, self.terms = files, read_notes(files[0])
        self.facts = pa.concat_tables(read_parquet(file, _FACTS) for file in files).to_pandas()

    def __getitem__(self, mask: np.ndarray) -> csr_array:
        """The counts of those rows."""
        lengths = self.facts.n_terms.to_numpy()
        ends = np.append(0, lengths[mask].cumsum())
        cells, start, filled = np.empty((2, ends[-1]), dtype=np.int32), 0, 0
        for path in self._files:
            with parquet_reader(path) as file:
                for group in range(file.num_row_groups):
                    rows = slice(start, start := start + file.metadata.row_group(group).num_rows)
                    if size := lengths[rows] @ mask[rows].astype(int):
                        packed = file.read_row_group(group, ["counts"], use_threads=False)["counts"]
                        values = packed.filter(mask[rows]).combine_chunks().buffers()[2]
                        cells[:, filled : filled + size] = (
                            np.frombuffer(values, "<i4", 2 * size).reshape(-1, 2).T
                        )
                        filled += size
        return sparse_rows(cells[1], cells[0], ends, len(self.terms))
