"""Ranking by an L1-penalised linear SVM, whose penalty is weakened until enough weights are not zero."""

from typing import Any

import numpy as np
from scipy.sparse import csc_array

from featsieve.compiled import njit
from featsieve.selectors.model_based.path import Path, Side, first_with
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.selection import Selection

GROWTH = 2.0
MAX_STEPS = 12
TOLERANCE, MAX_PASSES = 1e-4, 1000


def l1(problem: Problem, k: int | None) -> Selection:
    return first_with(problem, k, *problem.view(_path), MAX_STEPS)


def _path(problem: Problem) -> tuple[Path, np.ndarray]:
    x, owner = model_input(problem)
    return Path(x, 2 * problem.target.outputs(problem.y) - 1, _fit_svm, GROWTH, first_slope=2.0), owner


def _fit_svm(part: Any, side: Side, c: float) -> np.ndarray:
    """The problem and the stopping rule of liblinear, but from the weights at the last C."""
    y, x = side.y, csc_array(part)
    weights = np.append(side.weights[side.used], side.intercept)
    slack = 1 - y * (part @ weights[:-1] + weights[-1])
    # The intercept is the weight of a last column of ones.
    rows, starts = np.append(x.indices, np.arange(len(y))), np.append(x.indptr, x.nnz + len(y))
    values = np.append(x.data * y[x.indices], y)
    enough = TOLERANCE * (1 - abs(y.mean())) * c * np.abs(np.add.reduceat(values, starts[:-1])).sum()
    _descend(values, rows, starts, weights, slack, c, enough)
    side.weights[side.used], side.intercept = weights[:-1], weights[-1]
    return 2 * y * np.maximum(slack, 0)


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _descend(
    values: Any, rows: Any, starts: Any, weights: np.ndarray, slack: np.ndarray, c: float, enough: float
) -> None:
    """Newton steps on one weight at a time (Yuan et al., JMLR 2010). `values` are times their rows' signs."""
    np.random.seed(0)
    for _ in range(MAX_PASSES):
        violation = 0.0
        for column in np.random.permutation(len(weights)):
            entries, old = range(np.uint64(starts[column]), np.uint64(starts[column + 1])), weights[column]
            pull, curvature = 0.0, 1e-12
            for at in entries:
                hinge = max(slack[np.uint64(rows[at])], 0.0)
                pull += 2 * c * values[at] * hinge
                curvature += 2 * c * values[at] ** 2 * (hinge > 0)
            violation += abs(pull - np.sign(old)) if old else max(abs(pull) - 1, 0)
            aim = old + pull / curvature
            step, taken, rise = np.sign(aim) * max(abs(aim) - 1 / curvature, 0) - old, 0.0, 0.0
            while abs(step) > 1e-12:  # halved until the objective falls
                rise += abs(old + step) - abs(old + taken)
                for at in entries:
                    before = slack[np.uint64(rows[at])]
                    slack[np.uint64(rows[at])] = after = before - (step - taken) * values[at]
                    rise += c * (max(after, 0.0) ** 2 - max(before, 0.0) ** 2)
                step, taken = step / 2 * (rise > 0), step
            weights[column] += taken
        if violation <= enough:
            break
