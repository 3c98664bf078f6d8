"""Tests of whether two methods differ."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtr, ndtri, stdtr, stdtrit

ALPHA = 0.05
Z = float(ndtri(1 - ALPHA / 2))


class TTest(NamedTuple):
    t: float
    p: float
    """Two-sided; NaN where the test is undefined."""


class Difference(NamedTuple):
    """The first method's score less the second's."""

    estimate: float
    margin: float
    """Half the width of the 95% interval; NaN where the test is undefined, as is `p`."""
    p: float


def corrected_t_test(differences: np.ndarray, test_to_train: float) -> TTest:
    """Nadeau and Bengio's test on paired scores from splits whose training rows overlap.

    `test_to_train` is the ratio of test rows to training rows: 1/(K - 1) for K folds.
    """
    n, mean = len(differences), float(np.mean(differences))
    if n < 2 or np.ptp(differences) < 1e-12:
        return TTest(0.0, 1.0) if n > 1 and abs(mean) < 1e-12 else TTest(np.nan, np.nan)
    t = mean / _corrected_error(differences, test_to_train)
    return TTest(float(t), float(2 * stdtr(n - 1, -abs(t))))


def resampled_difference(differences: np.ndarray, test_to_train: float) -> Difference:
    """The corrected t-test with its interval."""
    p = corrected_t_test(differences, test_to_train).p
    quantile = stdtrit(len(differences) - 1, 1 - ALPHA / 2)
    margin = np.nan if np.isnan(p) else quantile * _corrected_error(differences, test_to_train)
    return Difference(float(np.mean(differences)), float(margin), p)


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


def _corrected_error(differences: np.ndarray, test_to_train: float) -> float:
    return float(np.sqrt((1 / len(differences) + test_to_train) * np.var(differences, ddof=1)))
