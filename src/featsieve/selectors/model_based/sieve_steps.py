"""The greedy steps that `sieve` takes between two fits of its SVM.

`columns` is a CSC matrix as (indptr, indices, values), and feature f owns the columns from `first[f]` to
`first[f + 1]`. `squares` holds each document's squared length over the chosen terms; a table has none.
`residual` is rows x problems: minus the slope of the SVM's loss in the row's score.
"""

import numpy as np
from numba import njit

Columns = tuple[np.ndarray, np.ndarray, np.ndarray]


@njit(cache=True, nogil=True, error_model="numpy")
def take_steps(
    columns: Columns,
    first: np.ndarray,
    y: np.ndarray,
    row_share: np.ndarray,
    signed_cost: np.ndarray,
    damping: float,
    padding: float,
    squares: np.ndarray,
    score: np.ndarray,
    residual: np.ndarray,
    merits: np.ndarray,
    work: np.ndarray,
    picks: np.ndarray,
) -> None:
    """Fill `picks`. A chosen feature's merit is minus infinity; `work` is 2 x classes of scratch space."""
    for feature in range(len(merits)):
        if merits[feature] > -np.inf:
            merits[feature] = _merit(
                columns, first, feature, y, row_share, damping, padding, squares, residual, work
            )
    for step in range(len(picks)):
        # A pick mostly lowers the others' merits, so only the leader's is brought up to date.
        fresh = -1
        while True:
            leader = 0
            for feature in range(len(merits)):
                if merits[feature] > merits[leader]:
                    leader = feature
            if leader == fresh:
                break
            merits[leader] = _merit(
                columns, first, leader, y, row_share, damping, padding, squares, residual, work
            )
            fresh = leader
        picks[step], merits[leader] = leader, -np.inf
        for column in range(first[leader], first[leader + 1]):
            _admit(columns, column, y, signed_cost, squares, score, residual, work)


@njit(cache=True, nogil=True, error_model="numpy")
def _merit(
    columns: Columns,
    first: np.ndarray,
    feature: int,
    y: np.ndarray,
    row_share: np.ndarray,
    damping: float,
    padding: float,
    squares: np.ndarray,
    residual: np.ndarray,
    work: np.ndarray,
) -> float:
    """Over the classes: what the feature would mend, times how far its mean there is from its usual one."""
    indptr, indices, values = columns
    n_classes, n_problems = work.shape[1], residual.shape[1]
    pull, mean, merit = work[0], work[1], 0.0
    for column in range(first[feature], first[feature + 1]):
        for label in range(n_classes):
            pull[label] = mean[label] = 0
        for at in range(np.uint64(indptr[column]), np.uint64(indptr[column + 1])):
            row, value = np.uint64(indices[at]), values[at]
            if len(squares):
                value /= np.sqrt(squares[row] + value * value + np.float32(padding))
            mean[np.uint64(y[row])] += value * row_share[row]
            for problem in range(np.uint64(n_problems)):
                pull[problem] += value * residual[row, problem]
        usual = agreement = 0.0
        for label in range(n_classes):
            usual += mean[label] / n_classes
        for problem in range(n_problems):  # the one problem of two classes belongs to the second
            agreement += pull[problem] * (mean[n_classes - n_problems + problem] - usual)
        merit += agreement / max(usual, 1e-30) ** damping
    return merit


@njit(cache=True, nogil=True, error_model="numpy")
def _admit(
    columns: Columns,
    column: int,
    y: np.ndarray,
    signed_cost: np.ndarray,
    squares: np.ndarray,
    score: np.ndarray,
    residual: np.ndarray,
    work: np.ndarray,
) -> None:
    """Give a column weights by one Newton step, with the others held, and update its rows."""
    indptr, indices, values = columns
    n_problems = residual.shape[1]
    pull, curvature = work[0], work[1]
    for problem in range(n_problems):
        pull[problem], curvature[problem] = 0, 1
    for at in range(indptr[column], indptr[column + 1]):
        row, value = indices[at], values[at]
        if len(squares):
            squares[row] += value * value
            value /= np.sqrt(squares[row])
        for problem in range(n_problems):
            pull[problem] += value * residual[row, problem]
            curvature[problem] += 2 * abs(signed_cost[y[row], problem]) * value * value
    for at in range(indptr[column], indptr[column + 1]):
        row, value = indices[at], values[at]
        if len(squares):
            value /= np.sqrt(squares[row])
        for problem in range(n_problems):
            cost = signed_cost[y[row], problem]
            score[row, problem] += value * pull[problem] / curvature[problem]
            residual[row, problem] = 2 * cost * max(1 - np.sign(cost) * score[row, problem], 0)
