"""Fayyad and Irani's minimum description length rule for cutting a numeric column."""

import numpy as np

from featsieve.compiled import njit
from featsieve.selectors.counting.information import xlogx

_NOISE = 1e-12
"""Rounding error, in bits. Defined here because numba's cache would miss an edit to another file."""


def bin_columns(columns: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The bin of each value, where each row of `columns` is one column of a table."""
    order = np.argsort(columns, axis=1)
    starts = np.zeros(columns.shape, dtype=np.uint32)
    values, labels = np.take_along_axis(columns, order, axis=1), y.astype(np.intp)[order]
    counts = np.empty((3, y.max() + 1), dtype=np.intp)
    _mark_cuts(values, labels, xlogx(len(y)), counts, starts)
    codes = np.empty_like(starts)
    np.put_along_axis(codes, order, starts.cumsum(axis=1, dtype=np.uint32), axis=1)
    return codes


def presence_is_cut(document_counts: np.ndarray, class_sizes: np.ndarray) -> np.ndarray:
    """For each term, whether the rule accepts the one cut that a presence bit offers."""
    present = np.ascontiguousarray(document_counts.T, dtype=np.intp)
    accepted = np.empty(len(present), dtype=bool)
    _judge_each(present, class_sizes.astype(np.intp), xlogx(int(class_sizes.sum())), accepted)
    return accepted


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
def _judge_each(present: np.ndarray, class_sizes: np.ndarray, f: np.ndarray, accepted: np.ndarray) -> None:
    for term in range(len(present)):
        accepted[term] = _is_worth_cutting(present[term], class_sizes, 1, f)


@njit(cache=True, nogil=True)
def _mark_cuts(
    values: np.ndarray, labels: np.ndarray, f: np.ndarray, counts: np.ndarray, starts: np.ndarray
) -> None:
    """Set `starts` to 1 where a bin starts in each sorted column. `counts` is scratch space."""
    whole, left, best_left = counts[0], counts[1], counts[2]
    n = values.shape[1]
    for column in range(len(values)):
        value, label, start = values[column], labels[column], starts[column]
        first = 0
        # Cut the leftmost open segment until it is final. The marks serve as the recursion's stack.
        while first < n:
            for each in range(len(whole)):
                whole[each] = left[each] = best_left[each] = 0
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
