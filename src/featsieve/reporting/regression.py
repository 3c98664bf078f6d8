"""Linear and logistic regression without a penalty, with the usual standard errors."""

import numpy as np
from scipy.special import expit, stdtr, stdtrit

_RIDGE = 1e-8
"""Too small to move an estimate that exists. It keeps the others finite."""
_SEPARATED = 50
"""A standard error on this scale (of the standardised term, at a VIF of 1) has only the ridge to bound it."""


def regress(x: np.ndarray, y: np.ndarray, is_logistic: bool) -> np.ndarray:
    """For each column of `y` and each term of `x`: the estimate, its 95% interval, its p-value, and its VIF.

    A logistic estimate is an odds ratio. It is NaN where the term separates the outcomes. A term that
    earlier ones determine is left out, and has an infinite VIF.
    """
    scale = np.where(np.ptp(x, axis=0), x.std(axis=0), np.inf)
    x, found = (x - x.mean(axis=0)) / scale, np.full((y.shape[1], x.shape[1], 5), [*[np.nan] * 4, np.inf])
    free = np.abs(np.diagonal(np.linalg.qr(x, mode="r"))) > 1e-5 * np.sqrt(len(x))
    design = np.column_stack([np.ones(len(x)), x[:, free]])
    inverse = np.linalg.inv(design.T @ design)
    vifs, freedom = len(x) * inverse.diagonal(), np.inf if is_logistic else len(x) - design.shape[1]
    for own, outcome in zip(found, y.T, strict=True):
        if is_logistic:
            weights, errors = _logistic(design, outcome)
            weights[errors > _SEPARATED * np.sqrt(vifs)] = np.nan
        else:
            weights = inverse @ (design.T @ outcome)
            errors = np.sqrt(inverse.diagonal() * ((outcome - design @ weights) ** 2).sum() / freedom)
        with np.errstate(all="ignore"):
            ends = (weights + np.outer([0, -1, 1], stdtrit(freedom, 0.975) * errors))[:, 1:] / scale[free]
            p = 2 * stdtr(freedom, -np.abs(weights / errors))
            own[free] = np.vstack([np.exp(ends) if is_logistic else ends, p[1:], vifs[1:]]).T
    return found


def _logistic(design: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights and their standard errors, by Newton's method. They are NaN if no row is misclassified."""
    weights, logits, signs = np.zeros(design.shape[1]), np.zeros(len(y)), 2 * y - 1
    for _ in range(50):
        p = expit(logits)
        covariance = np.linalg.inv((design.T * (p * (1 - p))) @ design + _RIDGE * np.eye(len(weights)))
        step = covariance @ (gradient := design.T @ (y - p) - _RIDGE * weights)
        if (gain := step @ gradient) < 1e-10:
            break
        change = design @ step
        while gain > 1 and change @ (y - expit(logits + change)) < -gain / 2:  # it would overshoot
            step, change, gain = step / 2, change / 2, gain / 2
        weights, logits = weights + step, logits + change
        if (signs * logits > 0).all():
            return weights * np.nan, weights * np.nan
    return weights, np.sqrt(np.abs(covariance.diagonal()))
