"""Ridge regression, and the fitted form of every linear regressor."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from featsieve.classifiers.base import Regressor, Training
from featsieve.learning.ridge import PENALTIES
from featsieve.regressors.tuning import best_setting

PENALTIES_ON_TERMS = (1, 2, 4, 8, 24, 100)
"""Those tried on text, as multiples of a row's mean squared length.

Terms that were selected on these rows flatter a weaker one, so none is tried.
"""


@dataclass(frozen=True)
class LinearRegressor(Regressor):
    coef: np.ndarray
    intercept: float
    limits: np.ndarray | None = None
    """The lowest and the highest prediction, if they are bounded."""

    def values(self, x: Any) -> np.ndarray:
        return self.unbounded(x) if self.limits is None else self.unbounded(x).clip(*self.limits)

    def unbounded(self, x: Any) -> np.ndarray:
        return x @ self.coef + self.intercept


def fit(training: Training, alpha: float | None = None, adaptive: bool = False) -> LinearRegressor:
    """`alpha` is by default set by leave-one-out on a table, and by inner folds on text.

    `adaptive` suits text: a term is penalised less the more it correlates with the target, and predictions
    stay within the range of the training targets.
    """
    from sklearn.linear_model import RidgeCV

    if not isinstance(adaptive, bool):
        raise ValueError(f"adaptive must be true or false, not {adaptive!r}.")
    x, solve = training.x, _solve_adaptive if adaptive else _solve
    if alpha is not None:
        return solve(training, alpha)
    unit = float((x * x).sum()) / x.shape[0] or 1.0
    if training.weighting or adaptive:
        return solve(training, best_setting(training, [unit * each for each in PENALTIES_ON_TERMS], solve))
    ridge = RidgeCV(unit * PENALTIES).fit(x, training.y)
    return LinearRegressor(ridge.coef_, float(ridge.intercept_))


def _solve(training: Training, alpha: float, stretch: np.ndarray | None = None) -> LinearRegressor:
    """A column that is multiplied by `stretch` needs a smaller weight, and so is penalised less."""
    from sklearn.linear_model import Ridge

    x = training.x if stretch is None else training.x * stretch
    ridge = Ridge(alpha, solver="lsqr" if training.weighting else "auto").fit(x, training.y)
    return LinearRegressor(ridge.coef_ * (1 if stretch is None else stretch), float(ridge.intercept_))


def _solve_adaptive(training: Training, alpha: float) -> LinearRegressor:
    x, y = training.x, training.y
    squares = (x * x).sum(axis=0) + np.finfo(float).tiny
    z_scores = np.abs((y - y.mean()) @ x) / np.sqrt(squares) / (y.std() or 1)
    stretch = np.sqrt((1 + z_scores) / np.average(1 + z_scores, weights=squares))
    return replace(_solve(training, alpha, stretch), limits=np.array([y.min(), y.max()]))
