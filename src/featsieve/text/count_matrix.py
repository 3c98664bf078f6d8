"""Making a sparse matrix of counts."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array


def count_columns(columns: np.ndarray, ends: ArrayLike, width: int) -> csr_array:
    """How often each row names each column. Row i names `columns[ends[i]:ends[i + 1]]`."""
    starts = np.arange(np.size(ends)) * width
    cells = np.repeat(starts[:-1], np.diff(ends))
    cells += columns
    cells, counts = np.unique(cells, return_counts=True)
    firsts = np.searchsorted(cells, starts)
    return sparse_rows(counts, cells - np.repeat(starts[:-1], np.diff(firsts)), firsts, width)


def sparse_rows(values: ArrayLike, columns: ArrayLike, ends: ArrayLike, width: int) -> csr_array:
    """A count matrix with the 32-bit indices that the kernels are compiled for."""
    arrays = tuple(np.asarray(each, dtype=np.int32) for each in (values, columns, ends))
    return csr_array(arrays, shape=(len(arrays[2]) - 1, width))
