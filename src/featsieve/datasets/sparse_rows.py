"""A sparse matrix as the column `cells` of a Parquet file.

Each row is one binary value, of pairs of a column's number and its value. That decodes far faster than lists.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from featsieve.files import read_column


def packed_rows(x: Any, dtype: Any) -> pa.Array:
    cells = np.rec.fromarrays([x.indices, x.data], dtype=_cell(dtype))
    buffers = map(pa.py_buffer, (cells.itemsize * x.indptr.astype(np.int64), cells.view(np.uint8)))
    return pa.Array.from_buffers(pa.large_binary(), x.shape[0], [None, *buffers])


def read_sparse(paths: Sequence[Path], width: int, dtype: Any, only: np.ndarray | None = None) -> Any:
    """The files' rows end to end, or only some. A row group without any of them is not read."""
    from scipy.sparse import csr_array, vstack  # here, since reading Parquet to predict needs no SciPy

    blocks, cell = [csr_array((0, width), dtype=dtype)], _cell(dtype)
    for rows in read_column(paths, "cells", only):
        ends = np.frombuffer(rows.buffers()[1], np.int64, len(rows) + 1) // cell.itemsize
        cells = np.frombuffer(rows.buffers()[2], cell, ends[-1])
        arrays = cells["value"].copy(), cells["at"].copy(), ends.astype(np.int32)
        blocks.append(csr_array(arrays, (len(rows), width)))
    return vstack(blocks, format="csr")


def _cell(dtype: Any) -> np.dtype:
    return np.dtype([("at", "<i4"), ("value", dtype)])
