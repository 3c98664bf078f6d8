"""Gradient-boosted trees, with settings that follow the size of the data."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from featsieve.classifiers import logistic
from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.boosted_trees import MAX_LEAVES, BoostedTrees, weighted_sum
from featsieve.classifiers.linear import Linear
from featsieve.learning.boosted_trees import binned, train_booster
from featsieve.learning.table_encoding import TableEncoding, fill_values
from featsieve.target.classes import ClassWeight

if TYPE_CHECKING:
    from lightgbm import Booster

FEW_ROWS, MANY_ROWS = 1000, 5000
COLUMNS_PER_TREE, FEWEST_ROUNDS = 60, 20
FIT_COST = 400_000
"""The work that a default fit aims for, which is a few tenths of a second. It depends on no clock."""
LINEAR_SHARE, RANDOM_CUTS_SHARE = 0.25, 0.375
"""The weights in a blend of the logistic model, and of the trees that cut at random points."""


@dataclass(frozen=True)
class BlendedTrees(Classifier):
    """The sum of the margins of trees and of a linear model, for which the cells are filled and encoded."""

    trees: BoostedTrees
    linear: Linear
    encoding: TableEncoding
    limits: np.ndarray
    """Each column's training range. Cells are clipped to it, or one outlier would outvote the trees."""

    def preferences(self, x: np.ndarray) -> np.ndarray:
        encoded = self.encoding.apply(x.clip(*self.limits))
        return self.trees.preferences(x) + self.linear.preferences(encoded)


def fit(
    training: Training, class_weight: ClassWeight = "sqrt", blend: bool = False, **options: Any
) -> BoostedTrees | BlendedTrees:
    """`options` are those of LightGBM.

    On few rows, greedy trees follow the noise. `blend` averages them with two smoother models, whose weights
    fade out between FEW_ROWS and MANY_ROWS, so that a split's model is much like the exported one.
    """
    if not isinstance(blend, bool) or (blend and training.weighting):
        raise ValueError(f"blend is for tables, and must be true or false, not {blend!r}.")
    n_rows, n_columns = training.x.shape
    settings, rounds = tree_settings(n_rows, n_columns, int(training.y.max()) + 1)
    strength = blend * float(np.interp(n_rows, [FEW_ROWS, MANY_ROWS], [1, 0]))
    linear_share = strength * LINEAR_SHARE
    random_share = strength * RANDOM_CUTS_SHARE if rounds >= 1.5 * FEWEST_ROUNDS else 0
    boosters = {}
    if random_share:  # the two kinds of tree share the rounds
        share_of_rounds = 0.6 * strength
        random_cuts = {"extra_trees": True, "subsample": 1, "min_child_samples": 2}
        random_cuts |= pace(share_of_rounds * rounds, 100, 20)
        boosters[grow(training, settings | random_cuts | options, class_weight)] = random_share
        rounds *= 1 - share_of_rounds
    greedy = settings | greedy_pace(rounds, n_rows) | options
    boosters[grow(training, greedy, class_weight)] = 1 - random_share - linear_share
    trees = weighted_sum(boosters)
    return _with_logistic(trees, training, class_weight, linear_share) if linear_share else trees


def tree_settings(n_rows: int, n_columns: int, n_classes: int) -> tuple[dict[str, Any], float]:
    """LightGBM's settings, and the rounds that FIT_COST pays for.

    Few rows get small, randomised trees, and many rows get large ones.
    """
    few_rows = n_rows < FEW_ROWS
    leaves = int(np.clip(n_rows // (15 * n_classes), 16, 63))
    per_tree = min(n_columns, max(COLUMNS_PER_TREE, n_columns // 10))
    per_split = min(0.6 * n_columns, (1.5 if few_rows else 3) * np.sqrt(n_columns))
    # About the microseconds of one round: a pass over the rows, and a search of the bins at each leaf.
    tree_cost = n_rows * (0.04 + 0.003 * per_tree) + leaves * (25 + 0.3 * per_tree)
    rounds = FIT_COST / tree_cost / (n_classes if n_classes > 2 else 1)
    coarse = few_rows or rounds < FEWEST_ROUNDS
    return {
        "num_leaves": leaves,
        "min_child_samples": int(np.clip(np.sqrt(n_rows) / 6, 2, 20)),
        "colsample_bytree": per_tree / n_columns,
        "feature_fraction_bynode": min(per_split / per_tree, 1) if n_columns > 3 else 1,
        "subsample": 0.6 if coarse else 1,
        "subsample_freq": 1,
        "reg_lambda": 1,
        "max_bin": 63 if coarse else 127,
        "min_data_per_group": 20,
    }, rounds


def pace(affordable: float, most_rounds: int, total_rate: float) -> dict[str, Any]:
    """The rounds and their learning rate. Fewer rounds are bolder, so that the rates sum to `total_rate`."""
    rounds = int(np.clip(affordable, FEWEST_ROUNDS, most_rounds))
    return {"n_estimators": rounds, "learning_rate": min(total_rate / rounds, 0.4)}


def greedy_pace(affordable: float, n_rows: int) -> dict[str, Any]:
    return pace(affordable, 60, 6) if n_rows < FEW_ROWS else pace(affordable, 100, 10)


def grow(training: Training, options: dict[str, Any], class_weight: ClassWeight = None) -> "Booster":
    """`options` are those of LightGBM, and include `num_leaves` and `n_estimators`."""
    from lightgbm.basic import LightGBMError

    if options["num_leaves"] not in range(2, MAX_LEAVES + 1):
        raise ValueError(f"num_leaves must be from 2 to {MAX_LEAVES}, not {options['num_leaves']!r}.")
    data, y = binned(training.x, _categorical(training)), training.y
    options = options | {"seed": training.seed, "num_threads": 1}
    weights = training.target.row_weights(y, class_weight)
    try:
        return train_booster(data, y, weights, training.target, options.pop("n_estimators"), **options)
    except (LightGBMError, TypeError) as error:
        raise ValueError(str(error).strip()) from None


def _with_logistic(
    trees: BoostedTrees, training: Training, class_weight: ClassWeight, share: float
) -> BlendedTrees:
    encoding, limits = encoding_and_limits(training)
    encoded = Training(encoding.apply(training.x), training.y, seed=training.seed)
    linear = logistic.fit(encoded, C="auto", class_weight=class_weight)
    return BlendedTrees(trees, Linear(share * linear.coef, share * linear.intercept), encoding, limits)


def encoding_and_limits(training: Training) -> tuple[TableEncoding, np.ndarray]:
    """For a smooth model beside trees: the raw cells' encoding, and each column's lowest and highest."""
    x, categorical = training.x, _categorical(training)
    fill, is_table = fill_values(x, categorical), training.categorical is not None
    ends = [np.fmin(np.fmin.reduce(x), fill), np.fmax(np.fmax.reduce(x), fill)]
    limits = np.where(categorical, [[-np.inf], [np.inf]], ends)
    return TableEncoding.fit(x, categorical, is_table, fill, flag_missing=True), limits


def _categorical(training: Training) -> np.ndarray:
    """A mask of the categorical columns. Terms and components have none."""
    return np.zeros(training.x.shape[1], dtype=bool) if training.categorical is None else training.categorical
