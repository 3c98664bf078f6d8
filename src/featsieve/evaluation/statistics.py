"""Tests of whether two methods differ."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtr, ndtri, stdtr, stdtrit

ALPHA = 0.05
Z = float(ndtri(1 - ALPHA / 2))


class Difference(NamedTuple):
    """The first method's score less the second's."""

    estimate: float
    margin: float
    """Half the width of the 95% interval; NaN where the test is undefined, as is `p`."""
    p: float
    """Two-sided."""


def resampled_difference(differences: np.ndarray, test_to_train: float) -> Difference:
    """Nadeau and Bengio's corrected t-test, on paired scores from splits whose training rows overlap.

    `test_to_train` is the ratio of test rows to training rows: 1/(K - 1) for K folds.
    """
    n, mean = len(differences), float(np.mean(differences))
    if n < 2:
        return Difference(mean, np.nan, np.nan)
    error = float(np.sqrt((1 / n + test_to_train) * np.var(differences, ddof=1)))
    margin = float(stdtrit(n - 1, 1 - ALPHA / 2) * error)
    if np.ptp(differences) < 1e-12:
        return Difference(mean, margin, 1.0) if abs(mean) < 1e-12 else Difference(mean, np.nan, np.nan)
    return Difference(mean, margin, float(2 * stdtr(n - 1, -abs(mean / error))))


def mcnemar(only_first: int, only_second: int, n_rows: int) -> Difference:
    """The exact test, from the test rows that just one model gets right. The interval is Wald's."""
    n, estimate = only_first + only_second, (only_first - only_second) / n_rows
    p = min(1.0, 2 * float(bdtr(min(only_first, only_second), n, 0.5))) if n else 1.0
    return Difference(estimate, Z * float(np.sqrt((n / n_rows - estimate**2) / n_rows)), p)


def bootstrap_difference(estimate: float, draws: np.ndarray) -> Difference:
    """From the difference on paired bootstrap samples of the test rows.

    The p-value is that of a normal curve with the draws' spread. Counting draws could give none small
    enough to survive Holm's correction.
    """
    error = float(np.nanstd(draws, ddof=1))
    if error < 1e-7:  # the draws are in single precision
        return (
            Difference(estimate, 0.0, 1.0) if abs(estimate) < 1e-7 else Difference(estimate, np.nan, np.nan)
        )
    return Difference(estimate, Z * error, float(2 * ndtr(-abs(estimate) / error)))


def holm(p: np.ndarray) -> np.ndarray:
    """Adjusted p-values. An undefined test counts in the family, and stays NaN."""
    order, adjusted = np.argsort(p, kind="stable"), np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted
