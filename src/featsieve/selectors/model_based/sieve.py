"""Forward selection of the features that mend a linear SVM's errors in the way that a guide expects.

The loss's gradient alone soon fits the noise in the few rows that are still wrong. The guide alone, as a
filter, picks the same evidence again and again. A feature's merit is their product. On text the guide is an
SVM on all the terms, trusted as far as the counts bear it out; on a table it is the class means.
docs/sieve.md has the formulas and the measurements.
"""

import heapq
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import expit

from featsieve.compiled import njit
from featsieve.learning.linear_svm import problems
from featsieve.learning.svm_descent import descend
from featsieve.learning.weighting import TermWeighting
from featsieve.selectors.counting.term_counts import TermClassTable
from featsieve.selectors.filters.contingency import ig
from featsieve.selectors.filters.presence import class_information_gain
from featsieve.selectors.narrowing import candidate_columns
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import rank
from featsieve.selectors.selection import Selection

GROWTH = {"counts": 1.0, "table": 0.3}
"""The SVM is fitted again once the subset has grown by this share."""
TOLERANCE, MAX_ROW_VISITS, FEWEST_PASSES = 0.1, 1_000_000, 3
"""The fits only steer the search, so they stop early."""
MAX_ENTRY_VISITS, FEWEST_GUIDE_PASSES = 30_000_000, 2
"""The same for the fit to all terms, whose cost is in the stored entries and not in the rows."""
MANY_PROBLEMS = 64
"""With more classes or labels, each lot of this many gets its share of MAX_ROW_VISITS."""
Pool = tuple[csc_array, np.ndarray, np.ndarray]
"""The encoded columns that are searched, the feature behind each, and the guide."""


def sieve(problem: Problem, k: int | None, *, c: float, max_columns: int | None) -> Selection:
    k = k or problem.n_features
    if problem.kind == "counts":
        guide, ranking = _fit_all_terms(problem, c)
    else:
        ranking = _rank_table(problem, k, max_columns)
    candidates, notes = candidate_columns(problem, max_columns, ranking)
    searched = np.union1d(candidates, problem.keep)
    if problem.kind == "counts":
        x, guide = problem.x[:, searched], guide[searched]
        x = csc_array(TermWeighting.fit(x).scale(x, np.float32))
        pool = x, np.arange(len(searched)), guide * _credibility(problem, x)
    else:
        pool = _table_pool(problem if len(searched) == problem.n_features else problem.subset(searched))
    order = searched[_grow(problem, pool, searched, min(k, len(searched)), c)]
    return Selection(np.concatenate([order, ranking[~np.isin(ranking, searched)]])[:k], notes=notes)


def _costs(problem: Problem, c: float) -> tuple[np.ndarray, np.ndarray]:
    """A rare label's few rows would get so large a balanced weight that the fits could not converge."""
    return problems(problem.y, c, "balanced" if problem.y.ndim == 1 else "sqrt")


def _fit_all_terms(problem: Problem, c: float) -> tuple[np.ndarray, np.ndarray]:
    """The weights (terms x problems) of an SVM on all terms, and the terms in order of their use to it."""
    x = TermWeighting.fit(problem.x).apply(problem.x, np.float32)
    codes, signed_cost = _costs(problem, c)
    duals = np.zeros((len(signed_cost), problem.n_rows), dtype=np.float32)
    max_passes = max(FEWEST_GUIDE_PASSES, MAX_ENTRY_VISITS // max(x.nnz, 1))
    weights = descend(x, codes, signed_cost, duals, TOLERANCE, max_passes)[0][:, :-1].T
    np.square(x.data, out=x.data)
    # A large weight is worth more on a term that occurs often, so the column's length counts too.
    lengths = np.sqrt(np.ones(problem.n_rows, np.float32) @ x)
    use = np.einsum("tp,tp->t", weights, weights, dtype=np.float64) * lengths
    return weights, rank(use, problem.constant)


def _rank_table(problem: Problem, k: int, max_columns: int | None) -> np.ndarray:
    """The order that fills the pool and follows it. A table that fits in the pool needs none."""
    if max_columns is None or max_columns >= problem.n_features:
        return np.arange(problem.n_features)
    depth = max(k, max_columns + len(problem.keep))
    return ig(problem, min(depth, problem.n_features), combine="round_robin").order


def _credibility(problem: Problem, x: csc_array) -> np.ndarray:
    """Terms x problems: the probability that the term and the class are related, and not just by luck.

    On few or noisy rows, the guide and the small SVM fit the same accidents, so their product does too.
    The Bayes factor is Schwarz's (1978), exp(G²/2)/√N. Beforehand, the odds are 1 to the number of classes.
    """
    codes, signed_cost = _costs(problem, 1)
    members = csr_array(signed_cost.T > 0, dtype=np.int32)[codes]
    holders = csr_array((np.ones(x.nnz, dtype=np.int32), x.indices, x.indptr), shape=x.shape[::-1])
    inside, n = (holders @ members).toarray().T, problem.n_rows
    table = TermClassTable(inside, np.diff(x.indptr), members.sum(axis=0)[:, None], n)
    half_g2 = n * np.log(2) * class_information_gain(table).T
    return np.asarray(expit(half_g2 - np.log(np.sqrt(n) * max(2, len(signed_cost)))))


def _table_pool(problem: Problem) -> Pool:
    table, owner = model_input(problem)
    table[:, problem.categorical[owner]] *= np.sqrt(2)  # two even categories then weigh as one number does
    guide = _mean_gaps(table, problem.y)
    columns = np.ascontiguousarray(table.T, dtype=np.float32)
    del table
    stored = columns != 0  # SciPy's own conversion would list every cell's place in 16 bytes
    values = columns[stored]
    del columns
    rows = np.broadcast_to(np.arange(problem.n_rows, dtype=np.int32), stored.shape)[stored]
    starts = np.append(0, stored.sum(axis=1).cumsum()).astype(np.int32)
    return csc_array((values, rows, starts), shape=stored.shape[::-1]), owner, guide.T


def _mean_gaps(table: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Problems x columns: how far a column's mean in each class is from the mean of those means."""
    if y.ndim == 2:
        with_label, without = (each.T @ table / np.maximum(each.sum(axis=0), 1)[:, None] for each in (y, ~y))
        return (with_label - without) / 2
    means = csr_array((1 / np.bincount(y)[y], (y, np.arange(len(y))))) @ table
    return (means - means.mean(axis=0))[1 if len(means) == 2 else 0 :]  # two classes are one problem


def _grow(problem: Problem, pool: Pool, searched: np.ndarray, k: int, c: float) -> np.ndarray:
    """Choose k places in `searched`, in rounds that ignore k: a short run is the start of a longer one."""
    (x, owner, guide), (codes, signed_cost) = pool, _costs(problem, c)
    cost = np.ascontiguousarray(signed_cost.T, dtype=np.float32)[codes]
    fixed = (
        (x.indptr.astype(np.int64), x.indices.astype(np.int32, copy=False), x.data),
        np.searchsorted(owner, np.arange(len(searched) + 1)),
        np.ascontiguousarray(guide, dtype=np.float32),
        cost,
        # Each document is padded with one average term. Otherwise any term would dominate an empty one.
        float(np.square(x.data).sum(dtype=np.float64) / max(x.nnz, 1)),
    )
    duals = np.zeros((len(signed_cost), problem.n_rows), dtype=np.float32)
    max_passes = max(FEWEST_PASSES, MAX_ROW_VISITS // problem.n_rows // (1 + len(duals) // MANY_PROBLEMS))
    order = np.searchsorted(searched, problem.keep)
    while len(order) < k:
        chosen = x[:, np.isin(owner, order)].tocsr()
        squares = _normalise(chosen) if problem.kind == "counts" else np.empty(0, dtype=np.float32)
        weights = descend(chosen, codes, signed_cost, duals, TOLERANCE, max_passes)[0].T.astype(np.float32)
        score = np.ascontiguousarray(chosen @ weights[:-1] + weights[-1])
        del chosen  # before the next round's is made
        residual = 2 * cost * np.maximum(1 - np.sign(cost) * score, 0)
        picks = np.empty(min(k - len(order), max(1, int(GROWTH[problem.kind] * len(order)))), dtype=np.intp)
        waiting = np.delete(np.arange(len(searched)), order)
        _take_steps(_Search(*fixed, squares, score, residual), waiting, picks)
        order = np.concatenate([order, picks])
    return order


def _normalise(rows: csr_array) -> np.ndarray:
    """Scale the rows to length 1, in place, and return their squared lengths from before."""
    squared = csr_array((np.square(rows.data), rows.indices, rows.indptr), rows.shape)
    squares = squared @ np.ones(rows.shape[1], dtype=np.float32)
    del squared
    rows.data /= np.repeat(np.sqrt(squares), np.diff(rows.indptr))
    return np.asarray(squares)


class _Search(NamedTuple):
    """What the steps read, and the state of the SVM that they update."""

    columns: tuple[np.ndarray, np.ndarray, np.ndarray]
    """CSC, as (indptr, indices, values): the encoded table, or TF-IDF before its rows are scaled."""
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
def _take_steps(search: _Search, candidates: np.ndarray, picks: np.ndarray) -> None:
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
def _merit(search: _Search, feature: int, pull: np.ndarray) -> float:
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
def _admit(search: _Search, column: int, pull: np.ndarray, curvature: np.ndarray) -> None:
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
