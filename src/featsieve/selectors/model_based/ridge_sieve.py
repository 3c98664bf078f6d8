"""`sieve` for a number: forward selection by ridge, guided by a ridge on all features.

As for classes, a feature's merit is the loss's slope along it, times its weight in the guide.
"""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.linear_model import Ridge, RidgeCV

from featsieve.learning.weighting import TermWeighting
from featsieve.selectors.narrowing import candidate_columns
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import rank
from featsieve.selectors.selection import Selection

ALPHAS = np.logspace(-5, 5, 21)
"""The penalties that are tried on a table. Spectra need the smallest, and genes the largest."""
TEXT_TOLERANCE = 1e-2
"""The fits only steer a search, so they stop early."""
GROWTH = 0.25
"""On text, ridge is fitted again once the subset has grown by this share."""


def fit_ridge(x: Any, y: np.ndarray, c: float, alpha: float | None = None) -> tuple[np.ndarray, float]:
    """The weights that minimise α·|w|² + Σ error², and α.

    On text α is 1/2c, as in the SVM. On a table it is by default the one with the least leave-one-out error.
    """
    if issparse(x):
        alpha = 1 / (2 * c)
    elif alpha is None:
        ridge = RidgeCV(ALPHAS).fit(x, y)
        return ridge.coef_, float(ridge.alpha_)
    return Ridge(alpha, tol=TEXT_TOLERANCE).fit(x, y).coef_, alpha


def sieve(problem: Problem, k: int | None, *, c: float, max_columns: int | None) -> Selection:
    x, owner = model_input(problem)
    guide, alpha = fit_ridge(x, problem.y, c)
    # A large weight is worth more on a term that occurs often, so the column's length counts too.
    use = np.bincount(owner, np.square(guide) * np.sqrt((x * x).sum(axis=0)))
    ranking = rank(use, problem.constant)
    candidates, notes = candidate_columns(problem, max_columns, ranking)
    searched = np.union1d(candidates, problem.keep)
    columns, y = np.flatnonzero(np.isin(owner, searched)), problem.y - problem.y.mean()
    order, size = np.searchsorted(searched, problem.keep), min(k or len(searched), len(searched))
    if problem.kind == "counts":
        order = _add_terms(problem.x[:, searched], y, guide[columns], c, order, size)
    else:
        owner = np.searchsorted(searched, owner[columns])
        order = _add_columns(x[:, columns], owner, y, guide[columns], alpha, order.tolist(), size)
    return Selection(np.append(searched[order], ranking[~np.isin(ranking, searched)])[:k], notes=notes)


def _add_terms(
    counts: Any, y: np.ndarray, guide: np.ndarray, c: float, order: np.ndarray, k: int
) -> np.ndarray:
    """Rounds ignore k, so a short run is the start of a longer one. Rows are scaled over the chosen terms."""
    weighting = TermWeighting.fit(counts)
    scaled, whole = weighting.scale(counts).tocsc(), weighting.apply(counts)
    while len(order) < k:
        residual = y
        if len(order):
            chosen = weighting.normalise(scaled[:, order].tocsr())
            residual = y - chosen @ fit_ridge(chosen, y, c)[0]
        merit = (residual - residual.mean()) @ whole * guide
        merit[order] = -np.inf
        order = np.append(order, rank(merit, k=min(k - len(order), max(1, int(GROWTH * len(order))))))
    return order


def _add_columns(
    x: np.ndarray, owner: np.ndarray, y: np.ndarray, guide: np.ndarray, alpha: float, order: list[int], k: int
) -> np.ndarray:
    """One feature at a time. Each pick updates the residual to exactly that of ridge on the picks so far."""
    x -= x.mean(axis=0)
    if len(x) > x.shape[1]:  # a triangle with the same inner products, and far fewer rows
        triangle = np.asarray(np.linalg.qr(np.column_stack([x, y]), mode="r"))
        x, y = triangle[:, :-1], triangle[:, -1]
    basis, n_used, residual = np.empty(x.T.shape), 0, y.copy()
    for step in range(k):
        if step == len(order):
            merit = np.bincount(owner, residual @ x * guide)
            merit[order] = -np.inf
            order.append(int(rank(merit, k=1)[0]))
        for column in x.T[owner == order[step]]:
            new = column - basis[:n_used] @ column @ basis[:n_used]
            curvature = alpha + max(column @ new, 0)
            residual -= new * (column @ residual) / curvature
            basis[n_used], n_used = new / np.sqrt(curvature), n_used + 1
    return np.array(order)
