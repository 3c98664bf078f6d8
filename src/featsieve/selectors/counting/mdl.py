"""Fayyad and Irani's minimum description length rule for cutting a numeric column."""

import numpy as np

from featsieve.compiled import njit
from featsieve.learning.row_batches import ENTRIES_PER_BLOCK, row_batches
from featsieve.selectors.counting.information import xlogx

_NOISE = 1e-12
"""Rounding error, in bits. Defined here because numba's cache would miss an edit to another file."""


def mdl(table: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The bin of each value. A column without a cut becomes constant."""
    codes = np.empty(table.shape[::-1], dtype=np.uint32)
    for block in row_batches(len(codes), len(table), ENTRIES_PER_BLOCK):
        columns = np.ascontiguousarray(table[:, block].T, dtype=np.float64)
        order = np.argsort(columns, axis=1)
        starts = _cuts(np.take_along_axis(columns, order, axis=1), y.astype(np.intp)[order], xlogx(len(y)))
        np.put_along_axis(codes[block], order, starts.cumsum(axis=1, dtype=np.uint32), axis=1)
    return codes.T


@njit(cache=True, nogil=True)
def presence_is_cut(present: np.ndarray, class_sizes: np.ndarray, f: np.ndarray) -> np.ndarray:
    """Whether the rule accepts the one cut that each term offers. `present` is terms x classes."""
    return np.array([_is_worth_cutting(counts, class_sizes, 1, f) for counts in present])


@njit(cache=True, nogil=True)
def _is_worth_cutting(left: np.ndarray, whole: np.ndarray, candidates: int, f: np.ndarray) -> bool:
    """The cut is named among the `candidates`, as in Weka, not among all gaps between rows."""
    n = n1 = q = q1 = q2 = 0
    s = s1 = s2 = 0.0
    for label in range(len(whole)):
        both, first = whole[label], left[label]
        n, n1 = n + both, n1 + first
        q, q1, q2 = q + (both > 0), q1 + (first > 0), q2 + (both > first)
        s, s1, s2 = s + f[both], s1 + f[first], s2 + f[both - first]
    if n1 == 0 or n1 == n:
        return False
    e, e1, e2 = (f[n] - s) / n, (f[n1] - s1) / n1, (f[n - n1] - s2) / (n - n1)
    gain = e - (n1 * e1 + (n - n1) * e2) / n
    # log₂(3^q − 2), in a form that does not overflow with many classes.
    classes = q * np.log2(3.0) + np.log2(1 - 2 * 3.0 ** -float(q))
    return gain > _NOISE and gain * n > np.log2(float(candidates)) + classes - (q * e - q1 * e1 - q2 * e2)


@njit(cache=True, nogil=True)
def _cuts(values: np.ndarray, labels: np.ndarray, f: np.ndarray) -> np.ndarray:
    """1 where a bin starts in each sorted column, which is a row of `values`."""
    starts, counts = np.zeros(values.shape, np.uint32), np.empty((3, labels[0].max() + 1), np.intp)
    whole, left, best_left = counts[0], counts[1], counts[2]
    n = values.shape[1]
    for column in range(len(values)):
        value, label, start = values[column], labels[column], starts[column]
        first = 0
        # Cut the leftmost open segment until it is final. The marks serve as the recursion's stack.
        while first < n:
            counts[:] = 0
            last = first
            while last < n and (last == first or not start[last]):
                whole[label[last]] += 1
                last += 1
            cells, least, cut, candidates = 0.0, np.inf, first, 0
            for row in range(first, last - 1):
                below = left[label[row]]
                above = whole[label[row]] - below
                cells += f[below + 1] - f[below] + f[above - 1] - f[above]
                left[label[row]] += 1
                if value[row] < value[row + 1]:
                    candidates += 1
                    impurity = f[row + 1 - first] + f[last - row - 1] - cells
                    if impurity < least - _NOISE * n:
                        least, cut = impurity, row + 1
            for row in range(first, cut):
                best_left[label[row]] += 1
            if _is_worth_cutting(best_left, whole, candidates, f):
                start[cut] = 1
            else:
                first = last
    return starts
