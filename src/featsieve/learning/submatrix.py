"""Cutting a large sparse matrix in one pass. SciPy would copy the rows first, and then search the columns."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from featsieve.compiled import njit

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A compressed sparse matrix: its data, its indices, and where each row or column starts."""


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


def leading_columns(x: csr_array, count: int) -> csr_array:
    """`x[:, :count]`, without looking at the rest of each row."""
    x = x if x.has_sorted_indices else x.sorted_indices()
    arrays = _empty_rows(_entries_before(x.indptr, x.indices, count), x.dtype)
    _copy_beginnings((x.data, x.indices, x.indptr), arrays)
    return csr_array(arrays, shape=(x.shape[0], count))


def columns_as_csr(x: csc_array, columns: np.ndarray) -> csr_array:
    """`x[:, columns].tocsr()`, in half the memory."""
    arrays = _empty_rows(counts_in_rows(x.T, columns), x.dtype)
    _transpose((x.data, x.indices, x.indptr), columns.astype(np.intp), arrays)
    return csr_array(arrays, shape=(x.shape[0], len(columns)))


def _empty_rows(sizes: np.ndarray, dtype: np.dtype) -> Arrays:
    """Room for rows of these sizes. NumPy's large arrays fill faster than those made in numba."""
    starts = np.append(0, sizes.cumsum()).astype(np.int32)
    return np.empty(starts[-1], dtype), np.empty(starts[-1], np.int32), starts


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


@njit(cache=True, nogil=True)
def _entries_before(starts: np.ndarray, indices: np.ndarray, column: int) -> np.ndarray:
    counts = np.empty(len(starts) - 1, dtype=np.int32)
    for row in range(len(counts)):
        counts[row] = np.searchsorted(indices[starts[row] : starts[row + 1]], column)
    return counts


@njit(cache=True, nogil=True)
def _copy_beginnings(x: Arrays, out: Arrays) -> None:
    (data, indices, starts), (new_data, new_indices, new_starts) = x, out
    for row in range(len(starts) - 1):
        source, target = np.uint64(starts[row]), np.uint64(new_starts[row])
        for at in range(np.uint64(new_starts[row + 1] - new_starts[row])):
            new_data[target + at], new_indices[target + at] = data[source + at], indices[source + at]


@njit(cache=True, nogil=True)
def _transpose(x: Arrays, columns: np.ndarray, out: Arrays) -> None:
    (data, indices, starts), (new_data, new_indices, new_starts) = x, out
    ends = new_starts.copy()
    for place, column in enumerate(columns):
        for at in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            row = np.uint32(indices[at])
            to = np.uint32(ends[row])
            new_indices[to], new_data[to] = place, data[at]
            ends[row] += 1
