"""The fitted form of boosted trees: LightGBM's trees as arrays, which NumPy alone applies."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from featsieve.classifiers.base import Classifier, margins_as_preferences
from featsieve.learning.boosted_trees import read_trees, sums_below
from featsieve.learning.row_batches import dense, row_batches

if TYPE_CHECKING:
    from lightgbm import Booster

MAX_LEAVES = 64
"""A set of leaves is stored as the bits of one number."""
_ALL_LEAVES = np.uint64(2**MAX_LEAVES - 1)
_ON_CATEGORIES, _MISSING_GOES_LEFT, _HAD_MISSING = 1, 2, 8
"""The bits of a split's `decision_type` in LightGBM."""


class _Column(NamedTuple):
    """What one column's value rules out, in each tree that splits on it."""

    number: int
    cuts: np.ndarray
    """A numeric column's thresholds, or a categorical one's codes, in increasing order."""
    is_categorical: bool
    trees: np.ndarray
    open_leaves: np.ndarray
    """Trees x bins: the leaves that stay reachable. The last bin is for a missing cell."""

    def bins(self, values: np.ndarray) -> np.ndarray:
        bins = np.searchsorted(self.cuts, values)
        if self.is_categorical:
            return np.where(self.cuts.take(bins, mode="clip") == values, bins, -1)
        return np.where(np.isnan(values), -1, bins)


@dataclass(frozen=True)
class BoostedTrees(Classifier):
    """The first six fields have an entry for each split of every tree. Leaves are numbered from the left.

    A row that goes right at a split cannot reach the leaves on its left. The leftmost leaf that no split
    rules out is the row's own, so trees are applied a column at a time (QuickScorer, Lucchese et al. 2015).
    """

    tree: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    """Values up to this go left. NaN at a split on categories."""
    missing_goes_left: np.ndarray
    left_leaves: np.ndarray
    """A bit for each leaf on the left."""
    left_categories: Any
    """Splits x category codes, sparse. Other categories, and missing cells, go right."""
    leaf_values: np.ndarray
    """Rounds x trees of a round x leaves. Two classes have one tree a round, and more have one a class."""

    def preferences(self, x: Any) -> np.ndarray:
        rounds, per_round, _ = self.leaf_values.shape
        used = [column.number for column in self._columns]
        batches = row_batches(x.shape[0], max(rounds * per_round, len(used)), cells=1 << 18)
        margins = np.concatenate([self._sum(dense(x[rows][:, used])) for rows in batches])
        return margins_as_preferences(margins)

    def _sum(self, table: np.ndarray) -> np.ndarray:
        rounds, per_round, n_leaves = self.leaf_values.shape
        reachable = np.full((rounds * per_round, len(table)), _ALL_LEAVES)
        for column, values in zip(self._columns, table.T, strict=True):
            reachable[column.trees] &= column.open_leaves.take(column.bins(values), axis=1)
        leftmost = np.bitwise_count(~reachable & (reachable - np.uint64(1)))
        values = self.leaf_values.take(leftmost + n_leaves * np.arange(len(reachable))[:, None])
        return values.reshape(rounds, per_round, -1).sum(axis=0, dtype=np.float64).T

    @cached_property
    def _columns(self) -> list[_Column]:
        by_feature = np.argsort(self.feature, kind="stable")
        starts = np.flatnonzero(np.diff(self.feature[by_feature])) + 1
        return [self._column(splits) for splits in np.split(by_feature, starts) if len(splits)]

    def _column(self, splits: np.ndarray) -> _Column:
        is_categorical = bool(np.isnan(self.threshold[splits[0]]))
        if is_categorical:
            sets = self.left_categories[splits]
            cuts = np.unique(sets.indices)
            goes_left = sets[:, cuts].toarray()
        else:
            cuts = np.unique(self.threshold[splits])
            goes_left = np.append(cuts, np.inf) <= self.threshold[splits, None]
        goes_left = np.column_stack([goes_left, self.missing_goes_left[splits]])
        open_leaves = np.where(goes_left, _ALL_LEAVES, ~self.left_leaves[splits, None])
        trees, firsts = np.unique(self.tree[splits], return_index=True)
        by_tree = np.bitwise_and.reduceat(open_leaves, firsts)
        return _Column(int(self.feature[splits[0]]), cuts, is_categorical, trees, by_tree)


def weighted_sum(boosters: Mapping["Booster", float]) -> BoostedTrees:
    """One model, whose margins are the sum of each booster's times its weight."""
    trees = read_trees(*boosters)
    is_split = trees["is_split"]
    feature, threshold = trees["split_feature"][is_split], trees["threshold"][is_split]
    decision = trees["decision_type"][is_split]
    weights = np.repeat(list(boosters.values()), [booster.num_trees() for booster in boosters])
    left_leaves, places = _number_leaves(trees)
    values = np.zeros(places.shape, dtype=np.float32)
    np.put_along_axis(values, places, weights[:, None] * trees["leaf_value"], axis=1)
    on_categories = decision & _ON_CATEGORIES > 0
    sets = _left_categories(trees)
    codes = np.concatenate([np.zeros(0, dtype=np.int32), *sets])
    splits = np.repeat(np.flatnonzero(on_categories), list(map(len, sets)))
    shape = len(feature), codes.max(initial=0) + 1
    left_categories = csr_array((np.ones(len(codes), dtype=bool), (splits, codes)), shape)
    # Where training had no missing cell, LightGBM reads one as 0.
    missing_goes_left = np.where(decision & _HAD_MISSING, decision & _MISSING_GOES_LEFT > 0, threshold >= 0)
    return BoostedTrees(
        np.nonzero(is_split)[0].astype(np.int32),
        feature.astype(np.int32),
        np.where(on_categories, np.nan, threshold),
        missing_goes_left & ~on_categories,
        left_leaves[is_split],
        left_categories,
        values.reshape(-1, next(iter(boosters)).num_model_per_iteration(), places.shape[1]),
    )


def _number_leaves(trees: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each split's `left_leaves`, and each leaf's place from the left. Both have a row for each tree."""
    left, right, leaves = trees["left_child"], trees["right_child"], np.arange(trees["leaf_value"].shape[1])
    sizes = sums_below(trees, np.ones(trees["leaf_value"].shape, dtype=np.uint64))
    on_left = np.take_along_axis(sizes, left, axis=1)
    first = np.zeros_like(sizes)  # the place of the leftmost leaf below each node
    for split, having in enumerate(map(np.flatnonzero, trees["is_split"].T)):
        first[having, left[having, split]] = first[having, split]
        first[having, right[having, split]] = first[having, split] + on_left[having, split]
    places = np.where(leaves < trees["num_leaves"], first[:, ~leaves].astype(int), leaves)
    return ((1 << on_left) - 1) << first[:, : left.shape[1]], places


def _left_categories(trees: dict[str, np.ndarray]) -> list[np.ndarray]:
    """For each split on categories, the codes that go left. They are bits of 32-bit words."""
    counts = trees["num_cat"][trees["num_cat"] > 0]
    bits = np.unpackbits(trees["cat_threshold"].astype("<u4").view(np.uint8), axis=1, bitorder="little")
    return [
        np.flatnonzero(row[start:end])
        for row, count, boundaries in zip(bits, counts, trees["cat_boundaries"], strict=True)
        for start, end in pairwise(32 * boundaries[: count + 1])
    ]
