"""Nearest sparse rows by cosine, for several nested sets of columns at the cost of the largest."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from featsieve.compiled import njit

LANES = 64
"""Queries that are compared at once. They sit side by side in memory, so the inner loop is SIMD."""
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A CSR matrix: its values, their columns, and where each row starts."""


def nearest_rows(stored: csr_array, queries: csr_array, count: int, sizes: Sequence[int]) -> np.ndarray:
    """Sizes x queries x count: the stored rows nearest to each query on the first `size` columns.

    Sizes increase. Of equally near rows the earlier wins.
    """
    stored = stored if stored.has_sorted_indices else stored.sorted_indices()
    rows, width = _as_rows(stored), stored.shape[1]
    ends, scales = _prefixes(rows, np.asarray(sizes, dtype=np.int64))
    return _search(rows, ends, scales, _as_rows(queries), width, min(count, stored.shape[0]))


def _as_rows(x: csr_array) -> Rows:
    return x.data.astype(np.float32), x.indices.astype(np.uint32), x.indptr.astype(np.int64)


@njit(cache=True, nogil=True)
def _prefixes(rows: Rows, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row and size: where its entries end, and 1 / its length."""
    values, columns, starts = rows
    ends = np.empty((len(starts) - 1, len(sizes)), dtype=np.int64)
    scales = np.empty(ends.shape, dtype=np.float32)
    for row in range(len(ends)):
        at, squares = starts[row], 0.0
        for stage in range(len(sizes)):
            while at < starts[row + 1] and columns[at] < sizes[stage]:
                squares += values[at] * values[at]
                at += 1
            ends[row, stage] = at
            scales[row, stage] = 1 / np.sqrt(squares) if squares else 0.0
    return ends, scales


@njit(cache=True, nogil=True, fastmath={"contract"})
def _search(
    rows: Rows, ends: np.ndarray, scales: np.ndarray, queries: Rows, width: int, count: int
) -> np.ndarray:
    (values, columns, starts), (query_values, query_columns, query_starts) = rows, queries
    n_queries, n_stages = len(query_starts) - 1, ends.shape[1]
    nearest = np.zeros((n_stages, n_queries, count), dtype=np.int32)
    block = np.zeros((width, LANES), dtype=np.float32)
    dots = np.empty(LANES, dtype=np.float32)
    for first in range(0, n_queries, LANES):
        lanes = min(LANES, n_queries - first)
        for lane in range(lanes):
            for at in range(query_starts[first + lane], query_starts[first + lane + 1]):
                block[query_columns[at], lane] = query_values[at]
        # A query's own length does not change which rows are nearest to it, so it is left out.
        best = np.full((n_stages, LANES, count), -np.inf, dtype=np.float32)
        floor = np.full((n_stages, LANES), np.inf, dtype=np.float32)
        for stage in range(n_stages):
            for lane in range(lanes):
                floor[stage, lane] = -np.inf
        for row in range(len(ends)):
            for lane in range(LANES):
                dots[lane] = 0
            at = starts[row]
            for stage in range(n_stages):
                while at + 4 <= ends[row, stage]:  # four entries for each load and store of the sums
                    a, b, c, d = columns[at], columns[at + 1], columns[at + 2], columns[at + 3]
                    va, vb, vc, vd = values[at], values[at + 1], values[at + 2], values[at + 3]
                    for lane in range(LANES):
                        half = dots[lane] + va * block[a, lane] + vb * block[b, lane]
                        dots[lane] = half + vc * block[c, lane] + vd * block[d, lane]
                    at += 4
                while at < ends[row, stage]:
                    a, va = columns[at], values[at]
                    for lane in range(LANES):
                        dots[lane] += va * block[a, lane]
                    at += 1
                scale, nearer = scales[row, stage], 0
                for lane in range(LANES):
                    nearer += dots[lane] * scale > floor[stage, lane]
                for lane in range(lanes if nearer else 0):
                    similarity = dots[lane] * scale
                    if similarity > floor[stage, lane]:
                        place = count - 1
                        while place and best[stage, lane, place - 1] < similarity:
                            best[stage, lane, place] = best[stage, lane, place - 1]
                            nearest[stage, first + lane, place] = nearest[stage, first + lane, place - 1]
                            place -= 1
                        best[stage, lane, place], nearest[stage, first + lane, place] = similarity, row
                        floor[stage, lane] = best[stage, lane, count - 1]
        for lane in range(lanes):
            for at in range(query_starts[first + lane], query_starts[first + lane + 1]):
                block[query_columns[at], lane] = 0
    return nearest
