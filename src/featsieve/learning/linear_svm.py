"""The problem of scikit-learn's LinearSVC, at its tolerance, solved faster.

For each class against the rest: minimise (|w|² + b²)/2 + Σ cost·max(0, 1 - side·(w·x + b))².
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.target.classes import ClassWeight, class_weights
from featsieve.target.stratification import label_sets

TOLERANCE = 1e-4
MAX_PASSES = 300
"""Descent needs about 30 passes on TF-IDF, but thousands on raw counts. Newton's method finishes."""
MAX_NEWTON_STEPS = 1000


@dataclass(frozen=True)
class LinearSvm:
    """Two classes make one problem, with class 1 on the positive side. More make one problem each."""

    coef: np.ndarray
    """Problems x columns."""
    intercept: np.ndarray
    duals: np.ndarray
    """Problems x training rows: 2·cost·side·hinge, which is minus the loss's slope in the row's score."""


def fit_linear_svm(
    x: Any,
    y: np.ndarray,
    *,
    c: float = 1.0,
    class_weight: ClassWeight = None,
    start: LinearSvm | None = None,
    tolerance: float = TOLERANCE,
) -> LinearSvm:
    """Fit to a CSR or dense matrix and class codes from 0, each of which occurs, or a column for each label.

    `start` is a fit to the same rows, perhaps on other columns. It saves time, and moves the result only
    within the tolerance.
    """
    y, signed_cost = problems(y, c, class_weight)
    shape = len(signed_cost), x.shape[0]
    duals = np.zeros(shape, dtype=np.float32) if start is None else start.duals.copy()
    if duals.shape != shape or len(y) != x.shape[0]:
        raise ValueError("x, y and start must describe the same rows and classes.")
    weights, solved = np.zeros((shape[0], x.shape[1] + 1)), np.zeros(shape[0], dtype=bool)

    if not isinstance(x, np.ndarray):
        from featsieve.learning.svm_descent import descend

        x = x.tocsr()
        weights, solved = descend(x, y, signed_cost, duals, tolerance, MAX_PASSES)
    elif start is not None and start.coef.shape[1] == x.shape[1]:
        weights = np.column_stack([start.coef, start.intercept])

    if not solved.all():
        from threadpoolctl import threadpool_limits

        x = x.astype(np.float64, copy=False)
        with threadpool_limits(1):  # BLAS sums in an order that depends on its threads
            for problem in np.flatnonzero(~solved):
                weights[problem], duals[problem] = _newton(x, signed_cost[problem, y], weights[problem])
    return LinearSvm(weights[:, :-1], weights[:, -1].astype(np.float64), duals)


def problems(y: np.ndarray, c: float, class_weight: ClassWeight) -> tuple[np.ndarray, np.ndarray]:
    """Each row's code, and problems x codes: the cost of a row's error, negative on the negative side.

    A code is a class, or a set of labels. As in liblinear, with three classes or more a class's weight counts
    in its own problem only.
    """
    if y.ndim == 2:
        sets, codes = label_sets(y)
        by_label = [class_weights(1 * has, class_weight) if 0 < has.mean() < 1 else [1, 1] for has in y.T]
        weights = np.array(by_label)
        return codes, c * np.where(sets.T, weights[:, 1:], -weights[:, :1])
    sizes = np.bincount(y)
    if len(sizes) < 2 or not sizes.all() or not c > 0:
        raise ValueError("an SVM needs a positive C and two classes or more, coded from 0 without gaps.")
    costs = c * class_weights(y, class_weight)
    if len(sizes) == 2:
        return y, np.array([[-costs[0], costs[1]]])
    return y, np.where(np.eye(len(sizes), dtype=bool), costs, -c)


def _newton(x: Any, signed_cost: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Truncated Newton steps on one problem, to liblinear's stopping rule for the primal."""
    side, cost = np.sign(signed_cost), 2 * np.abs(signed_cost)
    smaller_share = max(min(np.mean(side > 0), np.mean(side < 0)), 1 / len(side))
    enough = TOLERANCE * smaller_share * np.linalg.norm(_combine(x, side * cost))
    slack = 1 - side * _score(x, weights)
    for _ in range(MAX_NEWTON_STEPS):
        active = np.flatnonzero(slack > 0)
        rows = x[active] if len(active) < len(slack) else x
        gradient = weights - _combine(rows, (side * cost * slack)[active])
        if np.linalg.norm(gradient) <= enough:
            break
        direction = _newton_direction(rows, cost[active], gradient)
        del rows  # before the next are taken
        gain = side * _score(x, direction)
        length = _step_length(weights, direction, slack, gain, cost)
        weights, slack = weights + length * direction, slack - length * gain
    return weights, side * cost * np.maximum(slack, 0)


def _newton_direction(rows: Any, cost: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, cg

    shape = len(gradient), len(gradient)
    hessian = LinearOperator(shape, lambda v: v + _combine(rows, cost * _score(rows, v)), dtype=float)
    # Only a little of the diagonal, as Hsia, Chiang and Lin (ACML 2018) advise: all of it can do harm.
    is_dense = isinstance(rows, np.ndarray)
    squares = np.einsum("i,ij,ij->j", cost, rows, rows) if is_dense else cost @ rows.power(2)
    diagonal = 1 + 0.01 * np.append(squares, cost.sum())
    scaling = LinearOperator(shape, lambda v: v / diagonal, dtype=float)
    return np.asarray(cg(hessian, -gradient, rtol=0.1, maxiter=250, M=scaling)[0])


def _step_length(
    weights: np.ndarray, direction: np.ndarray, slack: np.ndarray, gain: np.ndarray, cost: np.ndarray
) -> float:
    """The minimum along a line, where the objective's slope is increasing and piecewise linear."""
    from scipy.optimize import brentq

    first, growth, pull = weights @ direction, direction @ direction, cost * gain

    def slope(length: float) -> float:
        return float(first + length * growth - pull @ np.maximum(slack - length * gain, 0))

    if slope(0) >= 0:  # rounding error has left no way down
        return 0.0
    far = 1.0
    while slope(far) < 0:
        far *= 2
    return float(brentq(slope, 0, far, rtol=1e-3))


def _score(x: Any, weights: np.ndarray) -> np.ndarray:
    return np.asarray(x @ weights[:-1] + weights[-1])


def _combine(x: Any, amounts: np.ndarray) -> np.ndarray:
    """The sum of the rows in these amounts, with the intercept's constant column last."""
    return np.append(amounts @ x, amounts.sum())
