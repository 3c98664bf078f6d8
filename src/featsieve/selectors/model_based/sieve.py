"""Forward selection of the features that both mend a linear SVM's errors and mark a class on their own.

The first test alone, the loss's gradient, soon fits the noise in the few rows that are still wrong. The
second alone, a filter, picks the same evidence again and again. The merit is their product.
"""

import numpy as np
from scipy.sparse import csc_array, csr_array

from featsieve.learning.linear_svm import signed_costs
from featsieve.learning.svm_descent import descend
from featsieve.learning.weighting import TermWeighting
from featsieve.selectors.filters.presence import ig
from featsieve.selectors.model_based.sieve_steps import take_steps
from featsieve.selectors.narrowing import candidate_columns
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.selection import Selection

GROWTH = 0.3
"""The SVM is fitted again once the subset has grown by this share."""
TOLERANCE, MAX_ROW_VISITS, FEWEST_PASSES = 0.1, 1_000_000, 3
"""These fits only steer the search, and each starts from the last."""


def sieve(problem: Problem, k: int | None, *, c: float, max_columns: int | None) -> Selection:
    k = k or problem.n_features
    ranking = np.arange(problem.n_features)
    if max_columns is not None and max_columns < problem.n_features:
        depth = max(k, max_columns + len(problem.keep))
        ranking = ig(problem, min(depth, problem.n_features), combine="round_robin").order
    candidates, notes = candidate_columns(problem, max_columns, ranking)
    pool = np.union1d(candidates, problem.keep)
    order = pool[_grow(problem.subset(pool), min(k, len(pool)), c)]
    return Selection(np.concatenate([order, ranking[~np.isin(ranking, pool)]])[:k], notes=notes)


def _grow(problem: Problem, k: int, c: float) -> np.ndarray:
    """The rounds do not depend on k, so a shorter run is the start of a longer one."""
    x, owner = _columns(problem)
    is_text, y = problem.kind == "counts", problem.y.astype(np.int32)
    signed_cost = signed_costs(y, c, balanced=True)
    cost_by_class = np.ascontiguousarray(signed_cost.T, dtype=np.float32)
    cost = cost_by_class[y]
    fixed = (
        (x.indptr.astype(np.int64), x.indices.astype(np.int32, copy=False), x.data),
        np.searchsorted(owner, np.arange(problem.n_features + 1)),
        y,
        (1 / problem.class_sizes).astype(np.float32)[y],
        cost_by_class,
        _damping(x) if is_text else 0.0,
        # As if each document held one more term: else any term would fill the documents that have none yet.
        float(np.square(x.data).sum(dtype=np.float64) / max(x.nnz, 1)),
    )
    duals = np.zeros((len(signed_cost), problem.n_rows), dtype=np.float32)
    max_passes = max(FEWEST_PASSES, MAX_ROW_VISITS // problem.n_rows)
    work = np.empty((2, problem.n_classes), dtype=np.float32)
    order, merits = problem.keep, np.zeros(problem.n_features)
    merits[order] = -np.inf
    while len(order) < k:
        chosen = x[:, np.flatnonzero(np.isin(owner, order))].tocsr()
        squares = _normalise(chosen) if is_text else np.empty(0, dtype=np.float32)
        weights = descend(chosen, y, signed_cost, duals, TOLERANCE, max_passes)[0].astype(np.float32)
        score = np.ascontiguousarray(chosen @ weights[:, :-1].T + weights[:, -1])
        residual = 2 * cost * np.maximum(1 - np.sign(cost) * score, 0)
        picks = np.empty(min(k - len(order), max(1, int(GROWTH * len(order)))), dtype=np.intp)
        take_steps(*fixed, squares, score, residual, merits, work, picks)
        order = np.concatenate([order, picks])
    return order


def _columns(problem: Problem) -> tuple[csc_array, np.ndarray]:
    """TF-IDF before its rows are scaled, or the encoded table; and the feature behind each column."""
    if problem.kind == "counts":
        x, owner = TermWeighting.fit(problem.x).scale(problem.x), np.arange(problem.n_features)
        x.data = x.data.astype(np.float32)  # or both precisions and both layouts would be held at once
        return csc_array(x), owner
    table, owner = model_input(problem)
    table[:, problem.categorical[owner]] *= np.sqrt(2)  # two even categories then weigh as one number does
    columns = np.ascontiguousarray(table.T, dtype=np.float32)
    stored = columns != 0  # SciPy's own conversion would list every cell's place in 16 bytes
    rows = np.broadcast_to(np.arange(problem.n_rows, dtype=np.int32), stored.shape)[stored]
    starts = np.append(0, stored.sum(axis=1).cumsum()).astype(np.int32)
    return csc_array((columns[stored], rows, starts), shape=table.shape), owner


def _damping(x: csc_array) -> float:
    """A term's merit is divided by its mean weight to this power, which favours the rarer terms.

    They are worth more the shorter the documents are: it is 1.0 at 8 terms a document, and 0.72 at 450.
    """
    return float(1.15 - 0.07 * np.log(max(x.nnz / x.shape[0], 1)))


def _normalise(rows: csr_array) -> np.ndarray:
    """Scale the rows to length 1, in place, and return their squared lengths from before."""
    squares = rows.power(2) @ np.ones(rows.shape[1], dtype=np.float32)
    rows.data /= np.repeat(np.sqrt(squares), np.diff(rows.indptr))
    return np.asarray(squares)
