"""The greedy steps that `sieve` takes between two fits of its SVM, compiled by numba."""

import heapq
from typing import NamedTuple

import numpy as np

from featsieve.compiled import njit

Columns = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A CSC matrix as (indptr, indices, values)."""


class Search(NamedTuple):
    """What the steps read, and the state of the SVM that they update."""

    columns: Columns
    first: np.ndarray
    """Feature f owns the columns from `first[f]` to `first[f + 1]`."""
    guide: np.ndarray
    """Columns x problems: the weight that each column is expected to get."""
    cost: np.ndarray
    padding: float
    """What is added to `squares` while a term is only a candidate."""
    squares: np.ndarray
    """Each document's squared length over the chosen terms. It is empty for a table."""
    score: np.ndarray
    residual: np.ndarray
    """Like `cost` and `score`, rows x problems: minus the slope of the SVM's loss in its score."""


@njit(cache=True, nogil=True, error_model="numpy")
def take_steps(search: Search, candidates: np.ndarray, picks: np.ndarray) -> None:
    """Fill `picks` with candidates, and update `squares`, `score` and `residual` after each."""
    pull = np.empty(search.residual.shape[1], dtype=np.float32)
    curvature = np.empty_like(pull)
    # The heap gives its smallest entry first, so merits are negated. Ties go to the lower index.
    heap = [(-_merit(search, each, pull), each) for each in candidates]
    heapq.heapify(heap)
    for step in range(len(picks)):
        # A pick mostly lowers the others' merits, so only the leader's is computed again.
        feature, checked = heapq.heappop(heap)[1], -1
        while feature != checked:
            merit, checked = _merit(search, feature, pull), feature
            feature = heapq.heappushpop(heap, (-merit, feature))[1]
        picks[step] = feature
        for column in range(search.first[feature], search.first[feature + 1]):
            _admit(search, column, pull, curvature)


@njit(cache=True, nogil=True, error_model="numpy")
def _merit(search: Search, feature: int, pull: np.ndarray) -> float:
    """How fast the loss falls as the feature's weights move from 0 towards the guide's."""
    (indptr, indices, values), first, guide, _, padding, squares, _, residual = search
    merit = 0.0
    for column in range(first[feature], first[feature + 1]):
        for problem in range(len(pull)):
            pull[problem] = 0
        # Unsigned indices spare numba its check for negative ones.
        for at in range(np.uint64(indptr[column]), np.uint64(indptr[column + 1])):
            row, value = np.uint64(indices[at]), values[at]
            if len(squares):
                value /= np.sqrt(squares[row] + value * value + np.float32(padding))
            for problem in range(np.uint64(len(pull))):
                pull[problem] += value * residual[row, problem]
        for problem in range(len(pull)):
            merit += pull[problem] * guide[column, problem]
    return merit


@njit(cache=True, nogil=True, error_model="numpy")
def _admit(search: Search, column: int, pull: np.ndarray, curvature: np.ndarray) -> None:
    """Give a column weights by one Newton step, with the others held, and update its rows."""
    (indptr, indices, values), _, _, cost, _, squares, score, residual = search
    n_problems = np.uint64(len(pull))
    for problem in range(n_problems):
        pull[problem], curvature[problem] = 0, 1
    for at in range(indptr[column], indptr[column + 1]):
        row, value = np.uint64(indices[at]), values[at]
        if len(squares):
            squares[row] += value * value
            value /= np.sqrt(squares[row])
        for problem in range(n_problems):
            pull[problem] += value * residual[row, problem]
            curvature[problem] += 2 * abs(cost[row, problem]) * value * value
    for at in range(indptr[column], indptr[column + 1]):
        row, value = np.uint64(indices[at]), values[at]
        if len(squares):
            value /= np.sqrt(squares[row])
        for problem in range(n_problems):
            score[row, problem] += value * pull[problem] / curvature[problem]
            hinge = max(1 - np.sign(cost[row, problem]) * score[row, problem], 0)
            residual[row, problem] = 2 * cost[row, problem] * hinge
