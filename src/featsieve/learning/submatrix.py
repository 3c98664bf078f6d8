"""Cutting a large sparse matrix in one pass. SciPy would copy the rows first, and then search the columns."""

import numpy as np
from scipy.sparse import csr_array

from featsieve.compiled import njit

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A compressed sparse matrix: its data, its indices, and where each row starts."""


def counts_in_rows(x: csr_array, rows: np.ndarray) -> np.ndarray:
    """For each column, how many of those rows hold it."""
    return _count(x.indptr, x.indices, rows.astype(np.intp), x.shape[1])


def submatrix(x: csr_array, rows: np.ndarray, columns: np.ndarray, dtype: type | None = None) -> csr_array:
    """`x[rows][:, columns]`, for columns in increasing order, and with values of `dtype` if it is given."""
    new_index = np.full(x.shape[1], -1, dtype=np.int32)
    new_index[columns] = np.arange(len(columns))
    room = np.diff(x.indptr)[rows].sum() + 1
    data, indices = np.empty(room, dtype=dtype or x.dtype), np.empty(room, dtype=np.int32)
    starts = _take((x.data, x.indices, x.indptr), rows.astype(np.intp), new_index, data, indices)
    return csr_array((data[: starts[-1]], indices[: starts[-1]], starts), shape=(len(rows), len(columns)))


@njit(cache=True, nogil=True)
def _count(starts: np.ndarray, indices: np.ndarray, rows: np.ndarray, width: int) -> np.ndarray:
    counts = np.zeros(width, dtype=np.int32)
    for row in rows:
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            counts[np.uint32(indices[at])] += 1
    return counts


@njit(cache=True, nogil=True)
def _take(
    x: Arrays, rows: np.ndarray, new_index: np.ndarray, new_data: np.ndarray, new_indices: np.ndarray
) -> np.ndarray:
    data, indices, starts = x
    new_starts, filled = np.zeros(len(rows) + 1, dtype=np.int32), 0
    for place, row in enumerate(rows):
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = new_index[np.uint32(indices[at])]
            new_indices[filled], new_data[filled] = column, data[at]
            filled += column >= 0  # an unwanted entry is overwritten by the next, which needs no branch
        new_starts[place + 1] = filled
    return new_starts
