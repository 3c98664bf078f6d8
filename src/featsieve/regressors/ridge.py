"""Ridge regression, and the fitted form of every linear regressor."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.classifiers.base import Regressor, Training


@dataclass(frozen=True)
class LinearRegressor(Regressor):
    coef: np.ndarray
    intercept: float

    def values(self, x: Any) -> np.ndarray:
        return x @ self.coef + self.intercept


def fit(training: Training, alpha: float | None = None) -> LinearRegressor:
    """On a table, `alpha` is by default the one with the least leave-one-out error."""
    from sklearn.linear_model import Ridge, RidgeCV

    by_default = alpha is None and not training.weighting
    ridge = RidgeCV(np.logspace(-5, 5, 21)) if by_default else Ridge(1.0 if alpha is None else alpha)
    ridge.fit(training.x, training.y)
    return LinearRegressor(ridge.coef_, float(ridge.intercept_))
