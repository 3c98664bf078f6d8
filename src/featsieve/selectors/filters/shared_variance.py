"""Filters by the variance that a feature shares with the target: `fisher` and `correlation`."""

import numpy as np
from scipy.sparse import csc_array

from featsieve.selectors.counting.discretise import discrete_codes
from featsieve.selectors.counting.term_counts import class_totals
from featsieve.selectors.filters.contingency import by_column, class_counts
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import ranked
from featsieve.selectors.selection import Selection
from featsieve.target.stratification import mid_ranks

CEILING = 1e12
"""The score of a feature that varies between the classes only."""


def fisher(problem: Problem, k: int | None) -> Selection:
    """Fisher's class separability: the variance between classes over the variance within them."""
    between, within = _text_variances(problem) if problem.kind == "counts" else _table_variances(problem)
    within = np.maximum(within, between / CEILING)
    scores = np.divide(between, within, out=np.zeros_like(between), where=~problem.constant & (within > 0))
    scores[scores < CEILING**-2] = 0  # equal class means differ by rounding error
    return ranked(scores, problem.constant, k)


def _variances(problem: Problem, sums: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Between and within the classes, from each class's sums of values and of their squares."""
    sizes, n = problem.class_sizes[:, None], problem.n_rows
    means = sums / sizes
    between = (sizes * (means - sums.sum(axis=0) / n) ** 2).sum(axis=0) / n
    return between, (squares - sums * means).sum(axis=0) / n


def _text_variances(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    weights = model_input(problem)[0].data
    return _variances(problem, class_totals(problem, weights), class_totals(problem, weights**2))


def _table_variances(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    centre = problem.x.mean(axis=0)
    sums, squares = np.empty((2, problem.n_classes, problem.n_features))
    for label in range(problem.n_classes):
        rows = problem.x[problem.y == label]
        rows -= centre
        sums[label] = rows.sum(axis=0)
        squares[label] = np.square(rows, out=rows).sum(axis=0)
    between, within = _variances(problem, sums, squares)
    if len(nominal := np.flatnonzero(problem.categorical)):
        # A category column is as many 0/1 columns, whose variances add up.
        codes = discrete_codes(problem.subset(nominal), "equal_width")
        counts = class_counts(codes, problem.y)
        between[nominal], within[nominal] = by_column(np.array(_variances(problem, counts, counts)), codes)
    return between, within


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
