"""Tests of whether methods differ: on one data set, as suits its splits, and across data sets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import bdtr, fdtrc, ndtr, ndtri, stdtr, stdtrit

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split
from featsieve.target.bootstrap import Bootstrap
from featsieve.target.stratification import mid_ranks

ALPHA = 0.05
Z = float(ndtri(1 - ALPHA / 2))
TestName = Literal["corrected_t", "mcnemar", "bootstrap"]
FEWEST_DIFFERENCES = 6
"""With n differences, Wilcoxon's two-sided p is at least 2 / 2ⁿ. For five that is 0.0625, above ALPHA."""
_DIGITS = 12
"""Scores are rounded, since means of the same numbers in another order must tie."""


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
        margin, p = (0.0, 1.0) if abs(estimate) < 1e-7 else (np.nan, np.nan)
        return Difference(estimate, margin, p)
    return Difference(estimate, Z * error, float(2 * ndtr(-abs(estimate) / error)))


def holm(p: np.ndarray) -> np.ndarray:
    """Adjusted p-values. An undefined test counts in the family, and stays NaN."""
    order, adjusted = np.argsort(p, kind="stable"), np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


class PairedTest(NamedTuple):
    name: TestName
    run: Callable[[Cell, Cell, float], Difference]
    """It tests the first result against the second, after taking the third argument off the first's score.

    Scores are given times their metric's `sign`, so a positive difference means that the first is better.
    """


def t_test(scores: Mapping[Cell, np.ndarray], splits: Sequence[Split]) -> PairedTest:
    """The corrected resampled t-test, from each result's score on each of several splits."""
    ratio = sum(len(split.test) for split in splits) / sum(len(split.train) for split in splits)

    def run(a: Cell, b: Cell, optimism: float) -> Difference:
        gaps = scores[a] - scores[b] - optimism
        defined = gaps[~np.isnan(gaps)]  # a ranking metric is undefined on a split that lacks a class
        return resampled_difference(defined, ratio) if len(defined) else Difference(np.nan, np.nan, np.nan)

    return PairedTest("corrected_t", run)


def mcnemar_test(outcomes: Iterable[tuple[Cell, Outcome]], n_rows: int) -> PairedTest:
    """McNemar's test of the accuracy of two models on the same test rows."""
    right = {cell: np.packbits(outcome.predicted == outcome.truth) for cell, outcome in outcomes}

    def run(a: Cell, b: Cell, optimism: float) -> Difference:
        only_a, only_b = (int(np.bitwise_count(right[x] & ~right[y]).sum()) for x, y in ((a, b), (b, a)))
        return mcnemar(max(only_a - round(optimism * n_rows), 0), only_b, n_rows)

    return PairedTest("mcnemar", run)


def bootstrap_test(
    outcomes: Iterable[tuple[Cell, Outcome]], scores: Mapping[Cell, np.ndarray], bootstrap: Bootstrap
) -> PairedTest:
    """A paired bootstrap of one split's test rows, for any metric."""
    draws = {
        cell: bootstrap.metric.sign * bootstrap.scores(outcome.split, outcome.tested)[0]
        for cell, outcome in outcomes
    }

    def run(a: Cell, b: Cell, optimism: float) -> Difference:
        return bootstrap_difference(float(scores[a][0] - scores[b][0]) - optimism, draws[a] - draws[b])

    return PairedTest("bootstrap", run)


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
    """Demšar's (2006) test of data sets x methods. None if two differ on too few data sets ever to reject."""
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
