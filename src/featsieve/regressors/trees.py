"""Boosted trees and the random forest, for a number. Held-out rows set how far they grow."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from featsieve.classifiers.base import Regressor, Training
from featsieve.classifiers.boosted_trees import BoostedTrees, weighted_sum
from featsieve.classifiers.boosting import greedy_pace, grow, tree_settings
from featsieve.classifiers.forest import Forest, as_arrays
from featsieve.regressors.tuning import best_setting, inner_splits, standardised

TRIAL_ROUNDS, STAGES = 18, (1, 2, 4, 8, 12, 18)
"""A trial goes as far as the full fit in this many bold rounds. It is scored after each of these stages."""
LEAF_SIZES, TREES_TO_TUNE = (1, 5, 20), 15


@dataclass(frozen=True)
class TreeSum(Regressor):
    trees: BoostedTrees
    intercept: float

    def values(self, x: Any) -> np.ndarray:
        return self.intercept + self.trees.preferences(x)[:, 1]


class Trial(NamedTuple):
    """What a quick fit to each inner fold shows."""

    settings: dict[str, Any]
    """LightGBM's settings for the full fit."""
    rows: np.ndarray
    errors: np.ndarray
    """The held-out predictions of those rows, less their targets."""
    gains: np.ndarray
    """How much each column's splits lowered the loss."""


def fit_boosting(training: Training, **options: Any) -> TreeSum:
    """`options` are those of LightGBM. Given rounds or a learning rate, it tunes neither."""
    training, mean, scale = standardised(training)
    settings = _settings(training) | options
    if not options.keys() & {"n_estimators", "learning_rate"}:
        settings = try_trees(training, options).settings
    return TreeSum(weighted_sum({grow(training, settings): scale}), mean)


def try_trees(training: Training, options: dict[str, Any]) -> Trial:
    """The target must be standardised. If it is noisy, an early stage wins and the full fit is shorter."""
    settings = _settings(training) | options
    total_rate = settings["n_estimators"] * settings["learning_rate"]
    quick = settings | {"n_estimators": TRIAL_ROUNDS, "learning_rate": 1 - np.exp(-total_rate / TRIAL_ROUNDS)}
    rows, staged, gains = [], [], np.zeros(training.x.shape[1])
    for others, held in inner_splits(training):
        booster = grow(others, quick)
        x = csr_matrix(training.x[held]) if training.weighting else training.x[held]
        staged.append([booster.predict(x, num_iteration=stage, num_threads=1) for stage in STAGES])
        gains += booster.feature_importance("gain")
        rows.append(held)
    errors = np.concatenate(staged, axis=1) - training.y[np.concatenate(rows)]
    best = np.square(errors).sum(axis=1).argmin()
    # Small steps on all rows can go about a stage further than bold steps on some.
    share = STAGES[min(best + 1, len(STAGES) - 1)] / TRIAL_ROUNDS
    settings["n_estimators"] = round(settings["n_estimators"] * share**0.5)
    settings["learning_rate"] *= share**0.5
    return Trial(settings, np.concatenate(rows), errors[best], gains)


def _settings(training: Training) -> dict[str, Any]:
    n_rows, n_columns = training.x.shape
    settings, rounds = tree_settings(n_rows, n_columns, 2)
    # A bag of a handful of rows could be empty.
    return settings | greedy_pace(rounds, n_rows) | ({"subsample": 1} if n_rows < 10 else {})


@dataclass(frozen=True)
class ForestMean(Regressor):
    forest: Forest
    """Its leaves hold the target less `intercept`, over `scale`."""
    intercept: float = 0.0
    scale: float = 1.0

    def values(self, x: Any) -> np.ndarray:
        return self.intercept + self.scale * self.forest.preferences(x)[:, 0]


def fit_forest(training: Training, **options: Any) -> ForestMean:
    """`options` are those of scikit-learn's RandomForestRegressor. Inner folds set `min_samples_leaf`."""
    training, mean, scale = standardised(training)
    options = {"max_features": "sqrt" if training.weighting else 1 / 3} | options
    sizes = [options["min_samples_leaf"]] if "min_samples_leaf" in options else LEAF_SIZES
    best = best_setting(
        training,
        [options | {"min_samples_leaf": size} for size in sizes],
        lambda rows, settings: ForestMean(_forest(rows, settings | {"n_estimators": TREES_TO_TUNE})),
    )
    return ForestMean(_forest(training, best), mean, scale)


def _forest(training: Training, options: dict[str, Any]) -> Forest:
    from sklearn.ensemble import RandomForestRegressor

    return as_arrays(RandomForestRegressor(random_state=training.seed, **options).fit(training.x, training.y))
