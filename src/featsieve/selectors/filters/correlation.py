"""Pearson's and Spearman's correlation of each feature with the target."""

import numpy as np
from scipy.sparse import csc_array

from featsieve.selectors.filters.class_rules import ranked
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.selection import Selection
from featsieve.target.stratification import mid_ranks


def correlation(problem: Problem, k: int | None, *, coefficient: str) -> Selection:
    """The absolute correlation. For a column of categories it is the correlation ratio η."""
    (x, owner), y = model_input(problem), problem.y
    is_number = ~problem.categorical[owner]
    if coefficient == "spearman":
        y = mid_ranks(y)
        if problem.kind == "counts":
            x = _term_ranks(csc_array(x))
        elif is_number.any():
            x[:, is_number] = np.apply_along_axis(mid_ranks, 0, x[:, is_number])
    y = (y - y.mean()) / (y.std() or 1)
    # A category's 0/1 column is not centred. Its squared covariance then is its part of the variance of y.
    squares = (x * x).sum(axis=0) - is_number * x.sum(axis=0) ** 2 / len(y)
    explained = np.square(y @ x) / np.where(squares > 0, squares, np.inf)
    return ranked(np.sqrt(np.bincount(owner, explained) / len(y)) * ~problem.constant, problem.constant, k)


def _term_ranks(x: csc_array) -> csc_array:
    """Each column's ranks less the rank of its zeros, so that it stays sparse. Weights are at most 1."""
    sizes = np.diff(x.indptr)
    column = np.repeat(np.arange(len(sizes)), sizes)
    x.data = mid_ranks(column + x.data / 2) - x.indptr[column] + (x.shape[0] - sizes[column] - 1) / 2
    return x
