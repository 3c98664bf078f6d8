"""Solves kernel SVMs on a stored kernel matrix, alone or for all folds of a cross-validation.

The solver is sequential minimal optimisation with the second-order working set of Fan, Chen and Lin
(2005). By default it takes the steps of scikit-learn's SVC(shrinking=False), with the same tolerance,
precision and tie rule. A cross-validation reaches the same tolerance sooner, by longer steps in single
precision. The loops have no branches, so that they compile to SIMD.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from featsieve.compiled import njit

TOLERANCE = 1e-3
MIN_CURVATURE = 1e-12
MAX_STEPS_PER_ROW = 1000
OVER_RELAXATION = 1.5
"""Any factor below 2 converges.

This one about halves the steps when most weights lie between their bounds.
"""


def predict_held_out(
    x: np.ndarray, y: np.ndarray, fold: np.ndarray, c: float, gamma: float | None
) -> np.ndarray:
    """Each row's class, by one-against-one SVMs trained without its fold. Rows come sorted by class.

    The kernel is Gaussian, or linear where gamma is None.
    """
    x = x.astype(np.float32, copy=False)
    kernel = x @ x.T
    if gamma is not None:
        _products_to_exponents(kernel, float(gamma))
        np.exp(kernel, out=kernel)
        kernel -= 1  # a constant changes no SVM, and without it the sums of a wide kernel keep their digits
    class_starts = np.searchsorted(y, np.arange(y[-1] + 2))
    return _votes(kernel, class_starts, fold, float(c)).argmax(axis=1)


@njit(cache=True, nogil=True)
def _products_to_exponents(products: np.ndarray, gamma: float) -> None:
    """In place, to -gamma times the squared distance."""
    squares = np.diag(products).copy()
    for i, square in enumerate(squares):
        row = products[i]
        for j in range(len(row)):
            row[j] = -gamma * _larger(square + squares[j] - (row[j] + row[j]), np.float32(0))


@njit(cache=True, nogil=True)
def _votes(kernel: np.ndarray, starts: np.ndarray, fold: np.ndarray, c: float) -> np.ndarray:
    """Rows x classes: the contests won. `starts` holds each class's first row."""
    n_classes = len(starts) - 1
    votes = np.zeros((len(fold), n_classes), np.int32)
    tested = [np.flatnonzero(fold == held_out) for held_out in range(fold.max() + 1)]
    decision = np.empty(len(fold), np.float32)
    for a in range(n_classes):
        for b in range(a + 1, n_classes):
            n_a = starts[a + 1] - starts[a]
            n = n_a + starts[b + 1] - starts[b]
            rows = np.empty(n, np.uint32)
            for i in range(n):
                rows[i] = starts[a] + i if i < n_a else starts[b] + i - n_a
            pair = kernel
            if n_classes > 2:
                pair = np.empty((n, n), np.float32)
                for i in range(n):
                    for j in range(n):
                        pair[i, j] = kernel[rows[i], rows[j]]
            penalty = np.empty(n, np.float32)
            for held_out, test_rows in enumerate(tested):
                for i in range(n):
                    penalty[i] = 0.0 if fold[rows[i]] == held_out else c
                weights, bias = solve(pair, n_a, penalty, OVER_RELAXATION)
                decision[:] = bias
                for i in range(n):
                    weight, similarity = weights[i], kernel[rows[i]]
                    if weight != 0:
                        for row in range(len(decision)):
                            decision[row] += weight * similarity[row]
                for each in test_rows:
                    votes[each, a if decision[each] > 0 else b] += 1
    return votes


@njit(cache=True, nogil=True, error_model="numpy")
def solve(
    kernel: np.ndarray, n_positive: int, penalty: np.ndarray, relaxation: float = 1.0
) -> tuple[np.ndarray, float]:
    """Signed dual weights and the bias. Positive rows come first; a row whose penalty is 0 is left out.

    It computes in the precision of `penalty`. Each step is `relaxation` times the best for its two rows.
    """
    n = len(penalty)
    real = penalty.dtype.type
    zero, least = real(0), real(MIN_CURVATURE)
    work = np.zeros((8, n), penalty.dtype)
    weights, residual, diagonal, gain = work[0], work[1], work[2], work[3]
    # A barrier is 0 where the weight may still move that way, and infinite where it is at its bound.
    lower, upper, rise_barrier, fall_barrier = work[4], work[5], work[6], work[7]
    for t in range(n):
        diagonal[t] = kernel[t, t]
        residual[t] = 1.0 if t < n_positive else -1.0
        (upper if t < n_positive else lower)[t] = residual[t] * penalty[t]
        rise_barrier[t] = 0.0 if upper[t] > 0 else np.inf
        fall_barrier[t] = 0.0 if lower[t] < 0 else np.inf

    i = j = 0
    step_i = step_j = highest = deepest = zero
    for _ in range(MAX_STEPS_PER_ROW * n):
        row_i, row_j = kernel[i], kernel[j]
        highest = deepest = real(-np.inf)
        for t in range(n):
            value = residual[t] - (row_i[t] * step_i + row_j[t] * step_j)
            residual[t] = value
            gain[t] = rising = value - rise_barrier[t]
            highest = _larger(highest, rising)
            deepest = _larger(deepest, -value - fall_barrier[t])
        if highest + deepest < TOLERANCE:
            break
        i = _last_position(gain, highest)

        row_i, diagonal_i, best = kernel[i], diagonal[i], zero
        for t in range(n):
            slope = _larger(highest - residual[t] - fall_barrier[t], zero)
            curvature = diagonal_i + diagonal[t] - real(2) * row_i[t]
            gain[t] = value = slope * slope / (curvature if curvature > 0 else least)
            best = _larger(best, value)
        j = _last_position(gain, best)

        curvature = diagonal_i + diagonal[j] - real(2) * row_i[j]
        step = real(relaxation) * (highest - residual[j]) / (curvature if curvature > 0 else least)
        total = weights[i] + weights[j]
        new_i, new_j = weights[i] + step, weights[j] - step
        if new_i > upper[i]:
            new_i, new_j = upper[i], total - upper[i]
        if new_j < lower[j]:
            new_i, new_j = total - lower[j], lower[j]
        step_i, step_j = new_i - weights[i], new_j - weights[j]
        weights[i], weights[j] = new_i, new_j
        for t in (i, j):
            rise_barrier[t] = 0.0 if weights[t] < upper[t] else np.inf
            fall_barrier[t] = 0.0 if weights[t] > lower[t] else np.inf

    n_free, free_sum = 0, 0.0
    for t in range(n):
        if lower[t] < weights[t] < upper[t]:
            n_free += 1
            free_sum += residual[t]
    return weights, free_sum / n_free if n_free else (highest - deepest) / 2


@njit(cache=True, nogil=True)
def _last_position(values: np.ndarray, wanted: float) -> int:
    position = np.int32(0)
    for t in range(len(values)):
        position = max(position, np.int32(t) if values[t] == wanted else np.int32(0))
    return int(position)


def _vectorisable_max(_: Any, a: Any, b: Any) -> Any:
    """max(a, b) of numbers that are not NaN. A loop over numba's own max is never vectorised."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_larger = builder.fcmp_ordered(">", *arguments, flags=("nnan", "nsz"))
        return builder.select(is_larger, *arguments, flags=("nnan", "nsz"))

    return a(a, a), emit


_larger: Any = intrinsic(_vectorisable_max)
