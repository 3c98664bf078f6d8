"""RgPCA: principal components, reduced by rough sets. FAI and the bins are reconstructed."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from featsieve.selectors.components.pca import pca
from featsieve.selectors.counting.discretise import equal_frequency
from featsieve.selectors.filters.fisher import CEILING
from featsieve.selectors.narrowing import sample_rows
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank
from featsieve.selectors.reducts.row_keys import drop_redundant
from featsieve.selectors.selection import Selection
from featsieve.selectors.threads import limit_threads


@limit_threads(1)
def rgpca(
    problem: Problem, k: int | None, *, own_size: bool, bins: int, max_rows: int | None, **pca_options: Any
) -> Selection:
    """The reduct, then the other components, each by falling FAI.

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
    return Selection(
        np.arange(len(order)),
        projection=replace(projection, axes=projection.axes[:, order]),
        notes=(*notes, *principal.notes, summary),
    )


def feature_importance(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """FAI: squared distances between each pair of class means, over the scatter within the classes."""
    means = np.array([scores[y == label].mean(axis=0) for label in range(y.max() + 1)])
    between = len(means) ** 2 * means.var(axis=0)
    within = np.maximum(((scores - means[y]) ** 2).sum(axis=0), between / CEILING)
    return np.divide(between, within, out=np.zeros_like(between), where=within > 0)
