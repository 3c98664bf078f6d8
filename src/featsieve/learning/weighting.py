"""Term counts to classifier input."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy.sparse import csr_array

Scheme = Literal["tfidf", "count", "binary"]


@dataclass(frozen=True)
class TermWeighting:
    """TF-IDF is (1 + ln tf)·(1 + ln((1 + N)/(1 + df))), with rows scaled to length 1."""

    scheme: Scheme
    idf: np.ndarray

    @classmethod
    def fit(cls, counts: csr_array, scheme: Scheme = "tfidf") -> Self:
        df = np.bincount(counts.indices, minlength=counts.shape[1])
        return cls(scheme, 1 + np.log((1 + counts.shape[0]) / (1 + df)))

    def apply(self, counts: csr_array) -> csr_array:
        """Weight a matrix that stores no zeros. The result shares its index arrays."""
        values = counts.data.astype(np.float64)
        if self.scheme == "binary":
            values.fill(1)
        elif self.scheme == "tfidf":
            # Below 1 a value is already a weight, and 1 + ln would turn it negative.
            values = np.minimum(values, 1) + np.log(np.maximum(values, 1))
            values *= self.idf[counts.indices]
            lengths = np.diff(counts.indptr)
            filled = lengths > 0
            norms = np.sqrt(np.add.reduceat(values * values, counts.indptr[:-1][filled]))
            values /= np.repeat(norms, lengths[filled])
        return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
