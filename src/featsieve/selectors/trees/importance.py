"""A column's importance to boosted trees, measured on rows that the trees were not grown on.

The usual importance, the gain on the training rows, grows with the number of ways to split a column, so it
favours continuous and many-valued noise. On held-out rows a split of noise gains nothing, or loses.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from featsieve.learning.boosted_trees import read_trees, train_booster
from featsieve.selectors.problem import Problem
from featsieve.target.base import Target
from featsieve.target.classes import CLASSES
from featsieve.target.stratification import places_in_class

FOLDS = 3
NODE_COST = 600
"""Searching a column's bins for the splits of one tree takes about as long as counting this many rows."""
TREE_COST = 10
"""A tree's work that does not depend on the columns is about that of this many columns."""


@dataclass(frozen=True)
class Sample:
    """The rows that the trees work on. Missing cells are NaN, and categories are numbered from 0."""

    x: np.ndarray
    y: np.ndarray
    categorical: np.ndarray
    target: Target = CLASSES

    @property
    def trees_per_round(self) -> int:
        return self.target.n_outputs(self.y)

    @property
    def round_cost(self) -> int:
        """The work of one round of boosting, in cells read."""
        n_rows, n_columns = self.x.shape
        return self.trees_per_round * (n_columns + TREE_COST) * (n_rows + NODE_COST)

    def subset(self, columns: np.ndarray) -> "Sample":
        return Sample(self.x[:, columns], self.y, self.categorical[columns], self.target)


def sample_of(problem: Problem, max_rows: int | None, rng: np.random.Generator) -> Sample:
    """At most `max_rows` rows. Rows are taken from the largest classes first, so rare classes stay whole."""
    size = max_rows and max(max_rows, int(problem.strata.max()) + 1)
    rows = np.sort(np.argsort(places_in_class(problem.strata, rng), kind="stable")[:size])
    x = problem.x[rows]
    for column in np.flatnonzero(problem.categorical):
        x[:, column] = np.unique(x[:, column], return_inverse=True)[1]
    if problem.missing is not None:
        x[problem.missing[rows]] = np.nan
    return Sample(x, problem.y[rows], problem.categorical, problem.target)


def held_out_rows(y: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Masks of a third of each class, without end. Three in a row hold out every row once."""
    has_others = np.bincount(y)[y] > 1  # the only row of a class is needed to grow the trees
    while True:
        folds = (places_in_class(y, rng) + y) % FOLDS
        yield from ((folds == fold) & has_others for fold in range(FOLDS))


def held_out_gain(
    sample: Sample, held: np.ndarray, rounds: int, column_share: float, seed: int, threads: int
) -> np.ndarray:
    """Grow trees without the `held` rows, and sum by column what their splits gain on those rows.

    Each split chooses among a random `column_share` of the columns.
    """
    target = sample.target
    weights, n_classes = target.row_weights(sample.y, "balanced"), max(sample.trees_per_round, 2)
    n_grown = int((~held).sum())
    smallest_leaf = int(np.clip(n_grown // (8 * n_classes), 1, 20))
    booster = train_booster(
        sample.x[~held],
        sample.y[~held],
        sample.categorical,
        rounds,
        seed,
        threads,
        weights=weights[~held],
        target=target,
        learning_rate=min(0.3, 4 / rounds),
        num_leaves=int(np.clip(n_grown // (20 * sample.trees_per_round), 4, 24)),
        min_data_in_leaf=smallest_leaf,
        min_data_in_bin=1,
        min_data_per_group=smallest_leaf,
        cat_smooth=min(10, smallest_leaf),
        lambda_l2=1.0,
        max_bin=15,
        feature_fraction_bynode=column_share,
        boost_from_average=False,
        enable_bundle=False,
    )
    gain = np.zeros(sample.x.shape[1])
    if not held.any():  # every class has a single row
        return gain
    shape = {"split_feature": int, "left_child": int, "right_child": int}
    trees = [_Tree(**each) for each in read_trees(booster, **shape, internal_value=float, leaf_value=float)]
    leaves = np.reshape(
        booster.predict(sample.x[held], pred_leaf=True, num_threads=threads), (held.sum(), -1)
    ).T
    width, weights = sample.trees_per_round, weights[held]
    truth = target.outputs(sample.y)[held].T
    margins = np.zeros(truth.shape)
    for first in range(0, len(trees), width):
        residuals = weights * (truth - target.expected(margins.T).T)
        for label, tree in enumerate(trees[first : first + width]):
            tree.credit(gain, leaves[first + label], residuals[label], weights)
            margins[label] += tree.leaf_value[leaves[first + label]]
    return gain / len(weights)


@dataclass(frozen=True)
class _Tree:
    """One tree, with the fields that `read_trees` gives."""

    split_feature: np.ndarray
    left_child: np.ndarray
    right_child: np.ndarray
    internal_value: np.ndarray
    leaf_value: np.ndarray

    def credit(self, gain: np.ndarray, leaf: np.ndarray, residuals: np.ndarray, weights: np.ndarray) -> None:
        """Add to `gain`, for each split, the covariance of its prediction with the rows' residuals."""
        # With the leaves reversed at the end of each list, a child's number indexes it directly.
        n_leaves, unfilled = len(self.leaf_value), [0.0] * len(self.split_feature)
        value = [*self.internal_value.tolist(), *self.leaf_value[::-1].tolist()]
        residual = unfilled + np.bincount(leaf, residuals, n_leaves)[::-1].tolist()
        weight = unfilled + np.bincount(leaf, weights, n_leaves)[::-1].tolist()
        splits = np.column_stack([self.split_feature, self.left_child, self.right_child]).tolist()
        for node, (column, left, right) in reversed(list(enumerate(splits))):
            residual[node], weight[node] = residual[left] + residual[right], weight[left] + weight[right]
            if weight[node]:
                excess = (residual[left] * weight[right] - residual[right] * weight[left]) / weight[node]
                gain[column] += (value[left] - value[right]) * excess
