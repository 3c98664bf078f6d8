"""Partial least squares for one number, fitted to several subsets of the rows at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

EXHAUSTED = 1e-20
"""A component with this share of the first one's variance is rounding error, and is left empty."""


@dataclass(frozen=True)
class Pls:
    """Each array is subsets x components, by columns or rows where it has a third axis."""

    weights: np.ndarray
    """The unit vector along which the columns covary most with what earlier components left of y."""
    explained: np.ndarray
    """The sum of squares of y that the component explains."""
    coef: np.ndarray
    """The coefficients of the model that ends with this component."""
    errors: np.ndarray
    """That model's errors on all rows, whether it was fitted to them or not."""

    def held_out_errors(self, folds: np.ndarray) -> np.ndarray:
        """By number of components, the squared errors of the first subsets, `folds`, on the other rows."""
        return np.einsum("fcr,fr->c", np.square(self.errors[: len(folds)]), ~folds)


def fit_pls(x: Any, y: np.ndarray, subsets: np.ndarray, n_components: int) -> Pls:
    """`subsets` has a mask of rows for each model. `x` may be sparse, as it is never centred or deflated."""
    masks = subsets.astype(np.float64)
    shares = masks / masks.sum(axis=1, keepdims=True)
    weights, rotations = np.zeros((2, len(masks), n_components, x.shape[1]))
    scores, errors = np.zeros((2, len(masks), n_components, len(y)))
    loadings, left = np.zeros((len(masks), n_components)), y - (shares @ y)[:, None]
    for at in range(n_components):
        weight = (masks * left) @ x
        weight /= np.sqrt(np.vecdot(weight, weight))[:, None] + np.finfo(float).tiny
        score = weight @ x.T
        score -= np.vecdot(shares, score)[:, None]
        # Taking the earlier scores out of this one does what deflating x would.
        overlap = (masks * score)[:, None] @ scores[:, :at].mT
        score -= (overlap @ scores[:, :at])[:, 0]
        variance = np.vecdot(masks * score, score)
        if not at:
            least = EXHAUSTED * variance
        length = np.sqrt(np.where(variance > least, variance, np.inf))[:, None]
        weights[:, at], scores[:, at] = weight, score / length
        rotations[:, at] = (weight - (overlap @ rotations[:, :at])[:, 0]) / length
        loadings[:, at] = np.vecdot(masks * left, scores[:, at])
        errors[:, at] = left = left - loadings[:, at, None] * scores[:, at]
    return Pls(weights, loadings**2, (rotations * loadings[:, :, None]).cumsum(axis=1), errors)
