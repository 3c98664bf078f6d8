"""The Gaussian kernel of dense or sparse rows, taken by matrix products."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from featsieve.learning.row_batches import dense, row_batches
from featsieve.learning.weighting import document_counts

_COMMON_SHARE = 0.08
"""A term in more of the rows than this is multiplied faster as a dense column."""


class Kernel:
    """Call it with some rows to get their Gaussian kernel with the `rows` that it was made from."""

    def __init__(self, rows: Any, gamma: float) -> None:
        self._gamma, self._squares = gamma, gamma * _squares(rows)
        self._common: Any = slice(None)
        if issparse(rows):
            common = document_counts(rows) > _COMMON_SHARE * rows.shape[0]
            self._common, self._rare = np.flatnonzero(common), rows.multiply(~common).T.tocsr()
            self._rare.eliminate_zeros()
        self._dense = dense(rows[:, self._common]).T

    def __call__(self, x: Any, dtype: type = np.float64) -> np.ndarray:
        pull = x * (2 * self._gamma)
        exponents = dense(pull[:, self._common]) @ self._dense
        if issparse(x):
            exponents += (pull @ self._rare).toarray()
        exponents -= self._squares
        exponents -= self._gamma * _squares(x)[:, None]
        return np.exp(np.minimum(exponents, 0, out=exponents), dtype=dtype)

    def times(self, x: Any, coef: np.ndarray) -> np.ndarray:
        """The kernel of `x` times `coef`, a batch of rows at a time."""
        return np.concatenate([self(x[rows]) @ coef for rows in row_batches(x.shape[0], len(coef))])

    def store(self, x: Any, out: np.ndarray) -> np.ndarray:
        for rows in row_batches(*out.shape):
            out[rows] = self(x[rows], np.float32)
        return out


def scaled_gamma(x: Any) -> float:
    """SVC's default: 1 over the number of columns times the variance of all cells."""
    variance = x.power(2).mean() - x.mean() ** 2 if issparse(x) else x.var()
    return float(1 / (x.shape[1] * variance)) if variance else 1.0


def _squares(x: Any) -> np.ndarray:
    return np.asarray((x * x).sum(axis=1))
