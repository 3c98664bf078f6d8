"""Partial least squares."""

import numpy as np

from featsieve.classifiers.base import Training, check_count
from featsieve.learning.pls import fit_pls
from featsieve.regressors.ridge import LinearRegressor
from featsieve.regressors.tuning import held_out_rows

MOST_COMPONENTS, FOLDS = 25, 10


def fit(training: Training, n_components: int | None = None) -> LinearRegressor:
    """`n_components` is by default the number with the least error in inner folds."""
    x, y = training.x, training.y
    if n_components is not None:
        check_count("n_components", n_components)
    folds = [] if n_components else held_out_rows(training, FOLDS)
    subsets = np.array([~np.isin(np.arange(len(y)), held) for held in [np.empty(0), *folds]])
    pls = fit_pls(x, y, subsets, min(n_components or MOST_COMPONENTS, *x.shape))
    coef = pls.coef[0, -1 if n_components else pls.held_out_errors(subsets).argmin()]
    return LinearRegressor(coef, float(np.mean(y - x @ coef)))
