"""Making a sparse matrix of counts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from featsieve.learning.plain_rows import PlainRows, for_scipy

if TYPE_CHECKING:
    from scipy.sparse import csr_array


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


def stack_rows(parts: Sequence[PlainRows], width: int) -> PlainRows:
    arrays = ((part.data, part.indices, np.diff(part.indptr)) for part in parts)
    values, columns, sizes = map(np.concatenate, zip(*arrays, strict=True))
    return _plain_rows(values, columns, np.append(0, sizes.cumsum()), width)


def sparse_rows(values: ArrayLike, columns: ArrayLike, ends: ArrayLike, width: int) -> "csr_array":
    """A count matrix with the 32-bit indices that the kernels are compiled for."""
    return for_scipy(_plain_rows(values, columns, ends, width))


def _plain_rows(values: ArrayLike, columns: ArrayLike, ends: ArrayLike, width: int) -> PlainRows:
    data, indices, indptr = (np.asarray(each, dtype=np.int32) for each in (values, columns, ends))
    return PlainRows((data, indices, indptr), (len(indptr) - 1, width))
