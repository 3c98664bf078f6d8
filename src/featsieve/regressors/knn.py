"""The mean of the nearest rows: by cosine on terms, and by distance on tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from featsieve.classifiers.base import Regressor, Training, check_count
from featsieve.regressors.tuning import best_setting

COUNTS = (1, 3, 5, 10, 20, 50)


@dataclass(frozen=True)
class NeighbourMean(Regressor):
    rows: Any
    y: np.ndarray
    options: dict[str, Any]

    def values(self, x: Any) -> np.ndarray:
        return self._scikit_learn.predict(x)

    @cached_property
    def _scikit_learn(self) -> Any:
        from sklearn.neighbors import KNeighborsRegressor

        return KNeighborsRegressor(**self.options).fit(self.rows, self.y)


def fit(training: Training, n_neighbors: int | None = None, **options: Any) -> NeighbourMean:
    """`options` are those of scikit-learn's KNeighborsRegressor. Inner folds set `n_neighbors`."""
    options = {"metric": "cosine" if training.weighting else "euclidean"} | options

    def keep(rows: Training, count: int) -> NeighbourMean:
        return NeighbourMean(rows.x, rows.y, options | {"n_neighbors": min(count, len(rows.y))})

    count = best_setting(training, COUNTS, keep) if n_neighbors is None else n_neighbors
    check_count("n_neighbors", count)
    neighbours = keep(training, count)
    neighbours.values(training.x[:1])  # so that a bad option is reported here
    return neighbours
