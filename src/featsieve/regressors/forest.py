"""The random forest, for a number."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.classifiers.base import Regressor, Training
from featsieve.classifiers.forest import Forest, as_arrays
from featsieve.regressors.tuning import best_setting, standardised

LEAF_SIZES, TREES_TO_TUNE = (1, 5, 20), 15


@dataclass(frozen=True)
class ForestMean(Regressor):
    forest: Forest
    """Its leaves hold the target less `intercept`, over `scale`."""
    intercept: float = 0.0
    scale: float = 1.0

    def values(self, x: Any) -> np.ndarray:
        return self.intercept + self.scale * self.forest.preferences(x)[:, 0]


def fit(training: Training, **options: Any) -> ForestMean:
    """`options` are those of scikit-learn's RandomForestRegressor. Inner folds set `min_samples_leaf`."""
    training, mean, scale = standardised(training)
    options = {"max_features": "sqrt" if training.weighting else 1 / 3} | options
    sizes = [options["min_samples_leaf"]] if "min_samples_leaf" in options else LEAF_SIZES
    best = best_setting(
        training,
        [options | {"min_samples_leaf": size} for size in sizes],
        lambda rows, settings: ForestMean(_grow(rows, settings | {"n_estimators": TREES_TO_TUNE})),
    )
    return ForestMean(_grow(training, best), mean, scale)


def _grow(training: Training, options: dict[str, Any]) -> Forest:
    from sklearn.ensemble import RandomForestRegressor

    return as_arrays(RandomForestRegressor(random_state=training.seed, **options).fit(training.x, training.y))
