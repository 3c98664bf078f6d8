"""Term counts to classifier input."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from featsieve.learning.row_batches import row_batches, row_blocks
from featsieve.learning.schemes import Scheme

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ENTRIES_AT_ONCE = 1 << 16
"""Few enough that NumPy's 64-bit copies of their indices stay in the cache."""


@dataclass(frozen=True)
class TermWeighting:
    """A term's weight is (1 + ln tf) times its factor, and each row is then scaled to length 1.

    The schemes `count` and `binary` use the counts, or presence bits, as they are.
    """

    scheme: Scheme
    idf: np.ndarray
    """Each term's factor. For TF-IDF it is 1 + ln((1 + N)/(1 + df))."""

    @property
    def has_unit_rows(self) -> bool:
        return self.scheme not in ("count", "binary")

    @classmethod
    def fit(cls, counts: csr_array, scheme: Scheme = "tfidf") -> Self:
        return cls(scheme, 1 + np.log((1 + counts.shape[0]) / (1 + document_counts(counts))))

    def apply(self, counts: csr_array, dtype: type = np.float64) -> csr_array:
        """Weight a matrix that stores no zeros. The result shares its index arrays."""
        return self.normalise(self.scale(counts, dtype))

    def scale(self, counts: csr_array, dtype: type | str = np.float64) -> csr_array:
        """Weight each count, but leave the rows at their length. Columns can still be dropped after this."""
        if self.has_unit_rows:
            values: np.ndarray = np.empty(counts.nnz, dtype)
            for block in row_batches(counts.nnz, 1, _ENTRIES_AT_ONCE):
                factors = self.idf.take(counts.indices[block])
                np.multiply(_sublinear(counts.data[block]), factors, out=values[block])
        else:
            values = counts.data.astype(dtype) if self.scheme == "count" else np.ones(counts.nnz, dtype)
        return type(counts)((values, counts.indices, counts.indptr), shape=counts.shape)

    def normalise(self, scaled: csr_array) -> csr_array:
        """Scale each row of the result of `scale` to length 1, in place."""
        if not self.has_unit_rows:
            return scaled
        for rows in row_blocks(scaled.indptr):
            starts = scaled.indptr[rows.start : rows.stop + 1]
            values, lengths = scaled.data[starts[0] : starts[-1]], np.diff(starts)
            filled = lengths > 0
            norms = np.sqrt(np.add.reduceat(values * values, starts[:-1][filled] - starts[0]))
            values *= np.repeat(1 / np.where(norms > 0, norms, 1), lengths[filled])
        return scaled


def document_counts(counts: csr_array) -> np.ndarray:
    """The number of rows that hold each column."""
    width = counts.shape[1]
    blocks = row_batches(counts.nnz, 1, max(_ENTRIES_AT_ONCE, width))
    parts = (np.bincount(counts.indices[block], minlength=width) for block in blocks)
    return sum(parts, np.zeros(width, dtype=np.intp))


def _sublinear(tf: np.ndarray) -> np.ndarray:
    if tf.dtype.kind in "iu" and (largest := int(tf.max(initial=0))) < len(tf):
        return _sublinear(np.arange(largest + 1.0)).take(tf)  # far fewer logarithms
    # Below 1 a value is already a weight, and 1 + ln would turn it negative.
    return np.minimum(tf, 1) + np.log(np.maximum(tf, 1), dtype=np.float64)
