"""Forward selection of the features that mend a linear SVM's errors in the way that a guide expects.

The loss's gradient alone soon fits the noise in the few rows that are still wrong. The guide alone, as a
filter, picks the same evidence again and again. A feature's merit is their product. On text the guide is an
SVM on all the terms, trusted as far as the counts bear it out; on a table it is the class means.
docs/sieve.md has the formulas and the measurements.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import expit

from featsieve.learning.linear_svm import problems
from featsieve.learning.svm_descent import descend
from featsieve.learning.weighting import TermWeighting
from featsieve.selectors.counting.term_counts import TermClassTable
from featsieve.selectors.filters.presence import class_information_gain, ig
from featsieve.selectors.model_based.sieve_steps import Search, take_steps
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


@dataclass(frozen=True)
class _Pool:
    """The features that are searched, as the SVM sees them."""

    columns: csc_array
    """TF-IDF before its rows are scaled, or the encoded table."""
    owner: np.ndarray
    """The feature behind each column."""
    guide: np.ndarray
    """Columns x problems: the weight that each column is expected to get, up to a common factor."""


def sieve(problem: Problem, k: int | None, *, c: float, max_columns: int | None) -> Selection:
    k = k or problem.n_features
    if problem.kind == "counts":
        weights, ranking = _fit_all_terms(problem, c)
    else:
        ranking = _rank_table(problem, k, max_columns)
    candidates, notes = candidate_columns(problem, max_columns, ranking)
    searched = np.union1d(candidates, problem.keep)
    if problem.kind == "counts":
        weights = weights[searched]  # which frees the others
        pool = _term_pool(problem, searched, weights)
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


def _term_pool(problem: Problem, searched: np.ndarray, weights: np.ndarray) -> _Pool:
    x = problem.x[:, searched]
    x = csc_array(TermWeighting.fit(x).scale(x, np.float32))
    return _Pool(x, np.arange(len(searched)), weights * _credibility(problem, x))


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


def _table_pool(problem: Problem) -> _Pool:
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
    return _Pool(csc_array((values, rows, starts), shape=stored.shape[::-1]), owner, guide.T)


def _mean_gaps(table: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Problems x columns: how far a column's mean in each class is from the mean of those means."""
    if y.ndim == 2:
        with_label, without = (each.T @ table / np.maximum(each.sum(axis=0), 1)[:, None] for each in (y, ~y))
        return (with_label - without) / 2
    means = csr_array((1 / np.bincount(y)[y], (y, np.arange(len(y))))) @ table
    return (means - means.mean(axis=0))[1 if len(means) == 2 else 0 :]  # two classes are one problem


def _grow(problem: Problem, pool: _Pool, searched: np.ndarray, k: int, c: float) -> np.ndarray:
    """Choose k places in `searched`, in rounds that ignore k: a short run is the start of a longer one."""
    x, features = pool.columns, np.arange(len(searched))
    codes, signed_cost = _costs(problem, c)
    cost = np.ascontiguousarray(signed_cost.T, dtype=np.float32)[codes]
    fixed = (
        (x.indptr.astype(np.int64), x.indices.astype(np.int32, copy=False), x.data),
        np.searchsorted(pool.owner, np.arange(len(searched) + 1)),
        np.ascontiguousarray(pool.guide, dtype=np.float32),
        cost,
        # Each document is padded with one average term. Otherwise any term would dominate an empty one.
        float(np.square(x.data).sum(dtype=np.float64) / max(x.nnz, 1)),
    )
    duals = np.zeros((len(signed_cost), problem.n_rows), dtype=np.float32)
    max_passes = max(FEWEST_PASSES, MAX_ROW_VISITS // problem.n_rows // (1 + len(duals) // MANY_PROBLEMS))
    order = np.searchsorted(searched, problem.keep)
    while len(order) < k:
        chosen = x[:, np.isin(pool.owner, order)].tocsr()
        squares = _normalise(chosen) if problem.kind == "counts" else np.empty(0, dtype=np.float32)
        weights = descend(chosen, codes, signed_cost, duals, TOLERANCE, max_passes)[0].T.astype(np.float32)
        score = np.ascontiguousarray(chosen @ weights[:-1] + weights[-1])
        del chosen  # before the next round's is made
        residual = 2 * cost * np.maximum(1 - np.sign(cost) * score, 0)
        picks = np.empty(min(k - len(order), max(1, int(GROWTH[problem.kind] * len(order)))), dtype=np.intp)
        take_steps(Search(*fixed, squares, score, residual), np.delete(features, order), picks)
        order = np.concatenate([order, picks])
    return order


def _normalise(rows: csr_array) -> np.ndarray:
    """Scale the rows to length 1, in place, and return their squared lengths from before."""
    squared = csr_array((np.square(rows.data), rows.indices, rows.indptr), rows.shape)
    squares = squared @ np.ones(rows.shape[1], dtype=np.float32)
    del squared
    rows.data /= np.repeat(np.sqrt(squares), np.diff(rows.indptr))
    return np.asarray(squares)
