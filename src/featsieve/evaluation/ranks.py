"""Comparing methods across data sets, after Demšar (2006)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from featsieve.evaluation.statistics import ALPHA

FEWEST_DIFFERENCES = 6
"""With n differences, Wilcoxon's two-sided p is at least 2 / 2ⁿ. For five that is 0.0625, above ALPHA."""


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
    higher, tied = _standing(scores)
    return (higher + (tied + 1) / 2).mean(axis=0)


def rank_test(scores: np.ndarray) -> RankTest | None:
    """Of data sets x methods. None if two methods differ on too few data sets for the test ever to reject."""
    from scipy.stats import studentized_range, wilcoxon

    (n, g), tied = scores.shape, _standing(scores)[1]
    untied = 1 - (tied**2 - 1).sum() / (n * g * (g**2 - 1))
    if g == 2:
        differences = np.round(scores[:, 0] - scores[:, 1], 12)
        if np.count_nonzero(differences) < FEWEST_DIFFERENCES:
            return None
        return RankTest("wilcoxon", *map(float, wilcoxon(differences)))
    if untied == 0:
        return RankTest("friedman", 0.0, 1.0)
    chi2 = float(12 * n / (g * (g + 1)) * ((mean_ranks(scores) - (g + 1) / 2) ** 2).sum() / untied)
    if (disagreement := n * (g - 1) - chi2) < 1e-9:
        name, statistic, p = "friedman", chi2, chdtrc(g - 1, chi2)
    else:
        name, statistic = "iman_davenport", (n - 1) * chi2 / disagreement
        p = fdtrc(g - 1, (g - 1) * (n - 1), statistic)
    if p >= ALPHA:
        return RankTest(name, statistic, float(p))
    distance = studentized_range.ppf(1 - ALPHA, g, np.inf) * np.sqrt(g * (g + 1) / (12 * n))
    return RankTest(name, statistic, float(p), float(distance))


def _standing(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each score, how many on its data set are higher, and how many are equal, itself included."""
    rounded = scores.round(12)  # means of the same numbers in another order must tie
    own, others = rounded[:, :, None], rounded[:, None, :]
    return (others > own).sum(axis=2), (others == own).sum(axis=2)
