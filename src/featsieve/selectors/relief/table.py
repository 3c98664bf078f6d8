"""ReliefF's distances and differences between the rows of a table.

Distances are first taken on 13-bit copies of the columns, sixteen to an instruction. Their error is
bounded, so only the rows that may be among the nearest are measured again in full precision.
"""

import numpy as np

from featsieve.compiled import njit
from featsieve.selectors.problem import Problem
from featsieve.selectors.relief.neighbours import Space

LEVELS = 8190
"""Eight values of this size add up within 16 bits."""
TILE = 1024
"""Eight columns of this many rows stay in the first-level cache."""


class TableSpace(Space):
    """Manhattan distance, on columns scaled to a range of 1. Two categories differ by 1."""

    def __init__(self, problem: Problem, n_neighbors: int) -> None:
        super().__init__(problem, n_neighbors)
        by_class, nominal = self.by_class, problem.categorical
        self._x = x = np.ascontiguousarray(problem.x[by_class])
        x -= x.min(axis=0)
        span = x.max(axis=0)
        x /= np.where(span > 0, span, 1)
        for column in np.flatnonzero(nominal):
            x[:, column] = np.unique(problem.x[by_class, column], return_inverse=True)[1]
        self._codes = np.ascontiguousarray(x[:, nominal].T, dtype=np.uint32)

        levels = min(LEVELS, 2**31 // problem.n_features // 2 * 2)
        coarse = np.empty(x.shape, dtype=np.uint16)
        with np.errstate(invalid="ignore"):  # category codes may not fit, and are left out
            np.rint(x * levels, out=coarse, casting="unsafe")
        numeric = int((~nominal).sum())
        self._coarse = np.zeros((-(-numeric // 8) * 8, len(x)), dtype=np.uint16)
        self._coarse[:numeric] = coarse.T[~nominal]
        self._match = np.uint32(levels // 2)
        self._sums = self._coarse.sum(axis=0, dtype=np.float64) + len(self._codes) * (levels // 2)
        # Each of two distances that are compared is off by at most one level a column.
        self._slack = 2.0 * numeric + 1

    def nearest(self, rows: np.ndarray) -> np.ndarray:
        out = _coarse_distances(rows, self._coarse, self._codes, self._match, self._sums)
        _measure_near(rows, self._x, self.bounds, self.nearest_by(rows, out)[1][:, :, -1] + self._slack, out)
        return self.nearest_by(rows, out)[0]

    def differences(self, rows: np.ndarray, neighbours: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return _sum_differences(rows, neighbours, shares, self._x)


@njit(cache=True, nogil=True)
def _coarse_distances(
    rows: np.ndarray, columns: np.ndarray, codes: np.ndarray, match: np.uint32, sums: np.ndarray
) -> np.ndarray:
    """By |a − b| = a + b − 2·min(a, b), which leaves two operations for each pair of values."""
    n = len(sums)
    overlaps, out = np.zeros((len(rows), n), np.uint32), np.empty((len(rows), n))
    for first in range(0, n, TILE):
        tile = range(np.uint64(first), np.uint64(min(first + TILE, n)))
        for column in range(0, len(columns), 8):
            for at, row in enumerate(rows):
                _add_minima(columns[column : column + 8], row, tile.start, tile.stop, overlaps[at])
        for code in codes:
            for at, row in enumerate(rows):
                overlap, own = overlaps[at], code[row]
                for other in tile:
                    overlap[other] += match if code[other] == own else np.uint32(0)
    for at, row in enumerate(rows):
        for other in range(n):
            out[at, other] = sums[row] + sums[other] - 2.0 * overlaps[at, other]
    return out


@njit(cache=True, nogil=True, inline="always")
def _add_minima(c: np.ndarray, row: int, first: int, last: int, overlap: np.ndarray) -> None:
    a0, a1, a2, a3 = c[0, row], c[1, row], c[2, row], c[3, row]
    a4, a5, a6, a7 = c[4, row], c[5, row], c[6, row], c[7, row]
    for j in range(first, last):
        low = min(c[0, j], a0) + min(c[1, j], a1) + min(c[2, j], a2) + min(c[3, j], a3)
        high = min(c[4, j], a4) + min(c[5, j], a5) + min(c[6, j], a6) + min(c[7, j], a7)
        overlap[j] += np.uint16(low + high)


@njit(cache=True, nogil=True, fastmath={"reassoc", "nsz"})
def _measure_near(
    rows: np.ndarray, x: np.ndarray, bounds: np.ndarray, limits: np.ndarray, distances: np.ndarray
) -> None:
    """Replace each distance within its class's limit by the exact one, and the others by infinity."""
    for at, row in enumerate(rows):
        own, out = x[row], distances[at]
        for label in range(len(bounds) - 1):
            limit = limits[at, label]
            for other in range(bounds[label], bounds[label + 1]):
                if out[other] > limit:
                    out[other] = np.inf
                    continue
                total, theirs = 0.0, x[other]
                for column in range(len(own)):
                    gap = abs(own[column] - theirs[column])
                    total += gap if gap < 1 else 1.0
                out[other] = np.rint(total * 2.0**32)  # so that equal distances tie


@njit(cache=True, nogil=True)
def _sum_differences(
    rows: np.ndarray, neighbours: np.ndarray, shares: np.ndarray, x: np.ndarray
) -> np.ndarray:
    weights = np.zeros(x.shape[1])
    for at, row in enumerate(rows):
        for slot, other in enumerate(neighbours[at]):
            own, theirs, share = x[row], x[other], shares[at, slot]
            for column in range(len(own)):
                gap = abs(own[column] - theirs[column])
                weights[column] += share * (gap if gap < 1 else 1.0)
    return weights
