"""Working through a matrix, sparse or dense, a bounded number of cells at a time."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

MAX_CELLS = 4_000_000
"""The size of the largest array that is made for one batch of rows."""


def row_batches(n_rows: int, width: int) -> list[slice]:
    """For work that makes `width` cells for each row."""
    step = max(MAX_CELLS // width, 1)
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def dense(x: Any) -> np.ndarray:
    return x.toarray() if issparse(x) else x
