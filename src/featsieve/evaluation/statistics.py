"""Tests of whether two or more methods differ."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr


class TTest(NamedTuple):
    t: float
    p: float
    """Two-sided; NaN where the test is undefined."""


def corrected_t_test(differences: np.ndarray, test_to_train: float) -> TTest:
    """Nadeau and Bengio's test on paired scores from splits whose training rows overlap.

    `test_to_train` is the ratio of test rows to training rows: 1/(K - 1) for K folds.
    """
    n, mean = len(differences), float(np.mean(differences))
    if n < 2 or np.ptp(differences) < 1e-12:
        return TTest(0.0, 1.0) if n > 1 and abs(mean) < 1e-12 else TTest(np.nan, np.nan)
    t = mean / np.sqrt((1 / n + test_to_train) * np.var(differences, ddof=1))
    return TTest(float(t), float(2 * stdtr(n - 1, -abs(t))))
