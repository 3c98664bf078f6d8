"""Which columns of a table are related to the target beyond luck.

A column can show that by itself, once the other columns are allowed for, through a curve, or through its
product with another column. Each is a test of the same form, and the column's p-value is a harmonic mean of
theirs (Wilson, 2019). docs/methods/related.md has the formulas.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc
from scipy.stats import rankdata

from featsieve.learning.ridge import Ridge
from featsieve.learning.table_encoding import MAX_CATEGORIES, TableEncoding, fill_values
from featsieve.selectors.narrowing import balanced_rows
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank
from featsieve.selectors.selection import Note, Selection

RATE = 0.1
"""The false discovery rate of the confirmed columns. An undecided one has a p-value up to this."""
WEIGHTS = [0.3, 0.1, 0.25, 0.075, 0.075]
"""The tests' weights. They sum to 0.8, since a plain harmonic mean makes p-values near 0.05 too small."""
EMPHASIS = 8
"""The second adjustment scales the confirmed columns by this, so that ridge hardly shrinks their weights."""
WORK, FEWEST_ROWS, MOST_ROWS = 1e9, 600, 20_000
"""The rows are sampled, and the partners limited, so that no product of matrices costs much more."""
UNRELATED = 0.3
"""The columns with a p-value above this tell how many are unrelated (Storey, 2002)."""
JUNK, LEAST_LEVEL = 0.3, 0.02
"""`related` lets this many unrelated columns through on average, but passes any p-value up to the second."""


def related(problem: Problem, k: int | None, *, own_size: bool) -> Selection:
    """The columns that do better than shuffled ones would, by p-value. There is always one."""
    p = p_values(problem)
    level = np.clip(JUNK / max((p > UNRELATED).sum(), 1), LEAST_LEVEL, RATE)
    size, scores = max(int((p <= level).sum()), 1), -np.log10(p)
    note = Note.of("related.passed", n=size, of=len(p), level=level)
    order = rank(scores, problem.constant)[: size if own_size else None]
    return Selection(order, scores, size, notes=(note,))


def confirmed(p: np.ndarray) -> np.ndarray:
    """A mask of the p-values that pass Benjamini and Hochberg's procedure at RATE."""
    ordered = np.sort(p)
    return p <= ordered[ordered <= RATE * np.arange(1, len(p) + 1) / len(p)].max(initial=0)


def p_values(problem: Problem, groups: np.ndarray | None = None) -> np.ndarray:
    """For each column, against its being unrelated. Rows of one group are not taken to be independent."""
    n_categories = np.minimum(problem.x[:, problem.categorical].max(axis=0), MAX_CATEGORIES).sum()
    width = problem.n_features + n_categories
    size = int(np.clip(WORK / width**2, FEWEST_ROWS, MOST_ROWS))
    rows = balanced_rows(problem, size, np.random.default_rng(problem.seed))
    tests = _Tests(problem.on_rows(rows), None if groups is None else groups[rows])
    alone = tests.alone()
    adjusted, errors = tests.adjusted(np.ones(len(alone)))
    again, found = adjusted, confirmed(_harmonic_mean([alone, adjusted], [0.4, 0.4]))
    if 0 < found.sum() < len(found):
        again, errors = tests.adjusted(np.where(found, EMPHASIS, 1))
        again = np.where(found, adjusted, again)  # a column that chose its own scale has no valid test
    curved, paired = tests.curved_and_paired(_whitened(_ranks(errors)), rank(-alone))
    p = _harmonic_mean([alone, adjusted, again, curved, paired], WEIGHTS)
    return np.where(problem.constant, 1, np.minimum(p, 1))


class _Tests:
    """Each test asks whether some features of a column are correlated with some outputs."""

    def __init__(self, sample: Problem, groups: np.ndarray | None) -> None:
        x, categorical = sample.cells, sample.categorical
        fill = fill_values(x, categorical)
        self.encoding = TableEncoding.fit(x, categorical, True, fill, flag_missing=True)
        self.features, self.outputs = self.encoding.apply(x), sample.target.outputs(sample.y)
        self.ranks = _ranks(sample.x)
        self.counts = np.bincount(self.encoding.owner)
        self.freedom = np.maximum(self.counts - categorical, 1)  # a column's categories sum to 1
        self.groups = None if groups is None else _sums_over_root_of_size(groups)

    def alone(self) -> np.ndarray:
        ranked = np.where(np.isnan(self.encoding.category), self.ranks[:, self.encoding.owner], self.features)
        y = _whitened(_ranks(self.outputs))
        return self._by_column(ranked - ranked.mean(axis=0), y, y)

    def adjusted(self, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The p-values of the weights of ridge on all columns, and its leave-one-out errors."""
        ridge, y = Ridge(self.features * scales[self.encoding.owner]), _whitened(self.outputs)
        penalty, errors = ridge.tuned(y)
        # A group's other rows give a row away, so with groups these errors are too small to test by.
        return self._by_column(ridge.solve(ridge.x, penalty), y, errors if self.groups is None else y), errors

    def curved_and_paired(self, errors: np.ndarray, best_first: np.ndarray) -> list[np.ndarray]:
        """Of each column's square, and of its product with the partner that explains `errors` best."""
        x = self.ranks.astype(np.float32)
        partners = best_first[: max(int(WORK / x.size / max(errors.shape[1], 1)), 1)]
        fits = np.zeros((x.shape[1], len(partners)))
        for each in errors.T.astype(np.float32):
            fits += np.square(x.T @ (x[:, partners] * each[:, None]))
        fits[partners, np.arange(len(partners))] = 0
        products = (self.ranks * self.ranks, self.ranks * self.ranks[:, partners[fits.argmax(axis=1)]])
        squares = (self._squares(each - each.mean(axis=0), errors, errors) for each in products)
        curved, paired = (chdtrc(errors.shape[1] or 1, each) for each in squares)
        return [curved, np.minimum(paired * len(partners), 1)]

    def _by_column(self, features: np.ndarray, y: np.ndarray, errors: np.ndarray) -> np.ndarray:
        squares = np.bincount(self.encoding.owner, self._squares(features, y, errors))
        return chdtrc(self.freedom * (y.shape[1] or 1), squares * self.freedom / self.counts)

    def _squares(self, features: np.ndarray, y: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """For each feature, the sum over the outputs of z², where z is its product with `y` over its error.

        The variance is the largest of three: under shuffling, of the rows' own products, and of the groups'.
        A z² is at most the effective number of rows in the feature, such as 3 for a flag set thrice.
        """
        own, others = np.square(features), np.square(errors)
        variance = np.maximum(np.outer(own.sum(axis=0), others.mean(axis=0)), own.T @ others)
        if self.groups is not None:
            by_group = np.square(self.groups @ features).T @ np.square(self.groups @ errors)
            variance = np.maximum(variance, by_group)
        n_rows = own.sum(axis=0) ** 2 / np.maximum(np.einsum("rf,rf->f", own, own), 1e-300)
        statistics = np.square(features.T @ y) / np.maximum(variance, 1e-20)
        return np.minimum(statistics, n_rows[:, None]).sum(axis=1)


def _harmonic_mean(tests: list[np.ndarray], weights: list[float]) -> np.ndarray:
    return 1 / (weights @ (1 / np.maximum(tests, 1e-300)))


def _whitened(outputs: np.ndarray) -> np.ndarray:
    """Uncorrelated outputs that hold the same information."""
    return Ridge(outputs / (np.abs(outputs).max(initial=0) or 1)).scores


def _ranks(x: np.ndarray) -> np.ndarray:
    """Each column's mid-ranks, with mean 0 and variance 1."""
    ranks = rankdata(x, axis=0) - (len(x) + 1) / 2
    return ranks / np.maximum(ranks.std(axis=0), 1e-9)


def _sums_over_root_of_size(groups: np.ndarray) -> csr_array:
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return csr_array((sizes[group] ** -0.5, (group, np.arange(len(group)))))
