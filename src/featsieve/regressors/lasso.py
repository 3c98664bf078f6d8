"""The lasso, and the elastic net."""

import warnings
from typing import Any

from featsieve.classifiers.base import Training
from featsieve.regressors.ridge import LinearRegressor


def fit(training: Training, alpha: float | None = None, **options: Any) -> LinearRegressor:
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
