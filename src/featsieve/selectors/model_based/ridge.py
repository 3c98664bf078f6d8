"""The ridge regression that takes the linear SVM's place when the target is a number."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.linear_model import Ridge, RidgeCV

ALPHAS = np.logspace(-5, 5, 21)
"""The penalties that are tried on a table. Spectra need the smallest, and genes the largest."""
TEXT_TOLERANCE = 1e-2
"""The fits only steer a search, so they stop early."""


def fit_ridge(x: Any, y: np.ndarray, c: float, alpha: float | None = None) -> tuple[np.ndarray, float]:
    """The weights that minimise α·|w|² + Σ error², and α.

    On text α is 1/2c, as in the SVM. On a table it is by default the one with the least leave-one-out error.
    """
    if issparse(x):
        alpha = 1 / (2 * c)
    elif alpha is None:
        ridge = RidgeCV(ALPHAS).fit(x, y)
        return ridge.coef_, float(ridge.alpha_)
    return Ridge(alpha, tol=TEXT_TOLERANCE).fit(x, y).coef_, alpha
