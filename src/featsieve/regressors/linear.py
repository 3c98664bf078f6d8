"""Ridge, the lasso and partial least squares, which all fit a `LinearRegressor`."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from featsieve.classifiers.base import Regressor, Training, check_count
from featsieve.learning import pls
from featsieve.learning.ridge import PENALTIES
from featsieve.regressors.tuning import best_setting, held_out_rows

PENALTIES_ON_TERMS = (1, 2, 4, 8, 24, 100)
"""Those tried on text, as multiples of a row's mean squared length.

Terms that were selected on these rows flatter a weaker one, so none is tried.
"""
MOST_COMPONENTS, FOLDS = 25, 10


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


def fit_ridge(training: Training, alpha: float | None = None, adaptive: bool = False) -> LinearRegressor:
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


def fit_lasso(training: Training, alpha: float | None = None, **options: Any) -> LinearRegressor:
    """`options` are those of scikit-learn's ElasticNet. `alpha` is by default set by five inner folds."""
    from scipy.sparse import csc_matrix
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import ElasticNet, ElasticNetCV
    from sklearn.model_selection import KFold

    folds = KFold(min(5, len(training.y)), shuffle=True, random_state=training.seed)
    options = {"l1_ratio": 1.0} | options
    smallest = 0.02 if training.weighting else 0.001  # on terms, the weaker penalties are slow and never win
    search = {"alphas": 30, "eps": smallest, "cv": folds}
    model = ElasticNetCV(**search, **options) if alpha is None else ElasticNet(alpha, **options)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # at the path's weak end
        model.fit(csc_matrix(training.x) if training.weighting else training.x, training.y)
    return LinearRegressor(model.coef_, float(model.intercept_))


def fit_pls(training: Training, n_components: int | None = None) -> LinearRegressor:
    """`n_components` is by default the number with the least error in inner folds."""
    x, y = training.x, training.y
    if n_components is not None:
        check_count("n_components", n_components)
    folds = [] if n_components else held_out_rows(training, FOLDS)
    subsets = np.array([~np.isin(np.arange(len(y)), held) for held in [np.empty(0), *folds]])
    fits = pls.fit_pls(x, y, subsets, min(n_components or MOST_COMPONENTS, *x.shape))
    coef = fits.coef[0, -1 if n_components else fits.held_out_errors(subsets).argmin()]
    return LinearRegressor(coef, float(np.mean(y - x @ coef)))
