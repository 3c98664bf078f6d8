"""Comparing methods across data sets, after Demšar (2006)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from featsieve.evaluation.statistics import ALPHA
from featsieve.target.stratification import mid_ranks

FEWEST_DIFFERENCES = 6
"""With n differences, Wilcoxon's two-sided p is at least 2 / 2ⁿ. For five that is 0.0625, above ALPHA."""
_DIGITS = 12
"""Scores are rounded, since means of the same numbers in another order must tie."""


@dataclass(frozen=True)
class RankTest:
    name: str
    """`iman_davenport`; `friedman` where all data sets rank alike; `wilcoxon` for two methods."""
    statistic: float
    p: float
    critical_difference: float | None = None
    """Nemenyi's. It is given only if the test rejects."""

    @property
    def rejects(self) -> bool:
        return self.p < ALPHA


def mean_ranks(scores: np.ndarray) -> np.ndarray:
    """Of data sets x methods. The highest score has rank 1, and ties share their ranks."""
    return np.mean([mid_ranks(-row) for row in scores.round(_DIGITS)], axis=0)


def rank_test(scores: np.ndarray) -> RankTest | None:
    """Of data sets x methods. None if two methods differ on too few data sets for the test ever to reject."""
    from scipy.stats import friedmanchisquare, studentized_range, wilcoxon

    (n, g), rounded = scores.shape, scores.round(_DIGITS)
    if g == 2:
        differences = np.round(scores[:, 0] - scores[:, 1], _DIGITS)
        if np.count_nonzero(differences) < FEWEST_DIFFERENCES:
            return None
        return RankTest("wilcoxon", *map(float, wilcoxon(differences)))
    if not np.ptp(rounded, axis=1).any():
        return RankTest("friedman", 0.0, 1.0)
    chi2, p = map(float, friedmanchisquare(*rounded.T))
    name, statistic = "friedman", chi2
    if (disagreement := n * (g - 1) - chi2) >= 1e-9:
        name, statistic = "iman_davenport", (n - 1) * chi2 / disagreement
        p = fdtrc(g - 1, (g - 1) * (n - 1), statistic)
    if p >= ALPHA:
        return RankTest(name, statistic, float(p))
    distance = studentized_range.ppf(1 - ALPHA, g, np.inf) * np.sqrt(g * (g + 1) / (12 * n))
    return RankTest(name, statistic, float(p), float(distance))
