"""Sparse rows without SciPy, whose import takes longer than all the rest of labelling one text."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


class PlainRows:
    """The part of `scipy.sparse.csr_array` that weighting terms and a linear classifier use."""

    def __init__(self, arrays: tuple[np.ndarray, np.ndarray, np.ndarray], shape: tuple[int, int]) -> None:
        self.data, self.indices, self.indptr = arrays
        self.shape, self.nnz = shape, len(self.data)

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        """It adds in SciPy's order, so a text scores the same alone and among many."""
        sums = np.zeros((self.shape[0], weights.shape[1]), np.result_type(self.data, weights))
        rows = np.repeat(np.arange(self.shape[0]), np.diff(self.indptr))
        np.add.at(sums, rows, self.data[:, None] * weights[self.indices])
        return sums


def for_scipy(x: Any) -> Any:
    """PlainRows as a `csr_array` that shares their memory. Anything else stays as it is."""
    if not isinstance(x, PlainRows):
        return x
    from scipy.sparse import csr_array

    return csr_array((x.data, x.indices, x.indptr), shape=x.shape)


def count_cells(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> PlainRows:
    """How often each pair of a row and a column is given."""
    bits = shape[1].bit_length()
    kind = np.int32 if shape[0] << bits < 2**31 else np.int64  # the shorter sorts twice as fast
    cells = np.left_shift(rows, bits, dtype=kind)
    cells |= columns
    cells.sort()
    changes = np.ones(len(cells) + 1, dtype=bool)
    np.not_equal(cells[1:], cells[:-1], out=changes[1:-1])
    firsts = changes.nonzero()[0]
    cells = cells.take(firsts[:-1])
    ends = cells.searchsorted(np.arange(0, (shape[0] + 1) << bits, 1 << bits, dtype=kind))
    cells &= (1 << bits) - 1
    return _plain_rows(np.subtract(firsts[1:], firsts[:-1], dtype=np.int32), cells, ends, shape[1])


def sparse_rows(values: ArrayLike, columns: ArrayLike, ends: ArrayLike, width: int) -> Any:
    """A `csr_array` of counts, with the 32-bit indices that the kernels are compiled for."""
    return for_scipy(_plain_rows(values, columns, ends, width))


def _plain_rows(values: ArrayLike, columns: ArrayLike, ends: ArrayLike, width: int) -> PlainRows:
    data, indices, indptr = (np.asarray(each, dtype=np.int32) for each in (values, columns, ends))
    return PlainRows((data, indices, indptr), (len(indptr) - 1, width))
