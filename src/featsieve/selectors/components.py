"""Methods that output principal components of a table, or the truncated SVD of TF-IDF."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csc_array, issparse

from featsieve.errors import Refusal
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.selectors.counting.discretise import equal_frequency
from featsieve.selectors.filters.shared_variance import CEILING
from featsieve.selectors.narrowing import sample_rows
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank
from featsieve.selectors.reducts.row_keys import drop_redundant
from featsieve.selectors.selection import Note, Projection, Selection
from featsieve.selectors.threads import limit_threads

MAX_EXACT_SIDE = 3000
"""The exact solver is cubic in the matrix's shorter side."""
MIN_EIGENVALUE_SHARE = 1e-10


@limit_threads(1)  # BLAS rounds differently at each thread count
def pca(
    problem: Problem,
    k: int | None,
    *,
    standardise: bool,
    max_components: int,
    max_terms: int | None,
    max_rows: int | None,
    minor: bool = False,
) -> Selection:
    """The components of largest variance first, or with `minor` the smallest that are not zero."""
    if len(problem.keep):
        raise Refusal("it outputs components, so it cannot keep an input column. Remove keep.")
    problem, notes = sample_rows(problem, max_rows)
    columns = np.arange(problem.n_features)
    encoding: TermWeighting | TableEncoding
    if problem.kind == "counts":
        df = np.bincount(problem.x.indices, minlength=problem.n_features)
        columns = np.sort(np.argsort(-df, kind="stable")[:max_terms])
        if len(columns) < problem.n_features:
            notes += (Note.of("pca.terms", n=len(columns), of=problem.n_features),)
        counts = problem.x[:, columns]
        encoding = TermWeighting.fit(counts)
        encoded = encoding.apply(counts)
        mean = np.zeros(len(columns))  # centring would fill the matrix
    else:
        encoding = TableEncoding.fit(problem.x, problem.categorical, standardise)
        encoded = encoding.apply(problem.x)
        # The mean of a constant column can be off by a rounding error, which would pass for variance.
        mean = np.where(np.ptp(encoded, axis=0) > 0, encoded.mean(axis=0), encoded[0])
        encoded -= mean

    if min(encoded.shape) <= MAX_EXACT_SIDE:
        axes = _exact_axes(encoded, max_components, minor)
    else:
        axes = _leading_axes(encoded, max_components, problem.seed)[:, :: -1 if minor else 1]
        notes += (Note.of("pca.randomised"),)
        if minor:
            notes += (Note.of("pca.minor"),)
    if not axes.shape[1]:
        raise Refusal("every feature is constant in the training rows. Check the data.")
    if axes.shape[1] == max_components:
        notes += (Note.of("pca.most", n=max_components),)
    # An axis has no sign of its own, so fix one.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    projection = Projection(columns, encoding, mean, axes)
    return Selection(np.arange(axes.shape[1]), projection=projection, notes=notes)


def _exact_axes(x: Any, count: int, minor: bool) -> np.ndarray:
    is_wide = x.shape[1] > x.shape[0]
    scatter = x @ x.T if is_wide else x.T @ x
    values, vectors = np.linalg.eigh(scatter.toarray() if issparse(scatter) else scatter)
    chosen = np.flatnonzero(values > MIN_EIGENVALUE_SHARE * values[-1])[:: 1 if minor else -1][:count]
    return x.T @ (vectors[:, chosen] / np.sqrt(values[chosen])) if is_wide else vectors[:, chosen]


def _leading_axes(x: Any, count: int, seed: int) -> np.ndarray:
    from sklearn.utils.extmath import randomized_svd

    with limit_threads(1):  # the import may have loaded another BLAS
        _, singular, axes = randomized_svd(x, count, n_iter=4, random_state=seed)
    return axes[singular**2 > MIN_EIGENVALUE_SHARE * singular[0] ** 2].T


@limit_threads(1)
def rgpca(
    problem: Problem, k: int | None, *, own_size: bool, bins: int, max_rows: int | None, **pca_options: Any
) -> Selection:
    """Principal components, reduced by rough sets: the reduct, then the others, each by falling FAI.

    Components are dropped by rising FAI, so the first k are what is left if the dropping stops at k.
    """
    problem, notes = sample_rows(problem, max_rows)
    principal = pca(problem, None, max_rows=None, **pca_options)
    projection = principal.projection
    assert projection
    scores = projection.apply(problem.x)
    best_first = rank(feature_importance(scores, problem.y))
    dropped = drop_redundant(csc_array(equal_frequency(scores, bins)), problem.y, best_first[::-1].tolist())
    is_dropped = np.isin(best_first, dropped)
    reduct = best_first[~is_dropped]
    order = reduct if own_size else np.concatenate([reduct, best_first[is_dropped]])
    summary = Note.of("pca.reduct", n=len(reduct), of=len(best_first))
    projection = replace(projection, axes=projection.axes[:, order])
    return Selection(np.arange(len(order)), projection=projection, notes=(*notes, *principal.notes, summary))


def feature_importance(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """FAI: squared distances between each pair of class means, over the scatter within the classes."""
    means = np.array([scores[y == label].mean(axis=0) for label in range(y.max() + 1)])
    between = len(means) ** 2 * means.var(axis=0)
    within = np.maximum(((scores - means[y]) ** 2).sum(axis=0), between / CEILING)
    return np.divide(between, within, out=np.zeros_like(between), where=within > 0)
