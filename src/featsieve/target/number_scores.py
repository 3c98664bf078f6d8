"""The formulas of the metrics for a number. `metrics.py` lists them."""

import numpy as np

from featsieve.target.base import Target, Tested
from featsieve.target.stratification import mid_ranks


def error_sums(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """3 x blocks: the rows, and their squared and absolute errors."""
    errors = tested.predicted - tested.truth
    return sums_by_block([np.ones(len(errors)), errors**2, np.abs(errors)], blocks)


def unexplained_sums(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """2 x blocks: the rows, and terms whose mean is the squared error as a share of the variance.

    The variance of a bootstrap's few rows could be near 0, and one such sample would swamp the rest. So the
    share is made linear around its value on all rows (the delta method). A far-out row then still raises
    the variance along with the error.
    """
    truth = tested.truth
    errors, deviations = (tested.predicted - truth) ** 2, (truth - truth.mean()) ** 2
    variance = deviations.mean() if np.ptp(truth) else np.nan
    share = errors.mean() / variance
    return sums_by_block([np.ones(len(truth)), share + (errors - share * deviations) / variance], blocks)


def deviation_sums(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """2 x blocks: the squared errors, and for each row the sample variance of all the true values."""
    variance = tested.truth.var(ddof=1) if np.ptp(tested.truth) else np.nan
    squares = (tested.predicted - tested.truth) ** 2
    return sums_by_block([squares, np.full(len(squares), variance)], blocks)


def rank_sums(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """6 x blocks: what the correlation of the two ranks needs."""
    n = len(tested.truth)
    true, said = (mid_ranks(each) - (n + 1) / 2 for each in (tested.truth, tested.predicted))
    return sums_by_block([np.ones(n), true, said, true**2, said**2, true * said], blocks)


def r2(sums: np.ndarray) -> np.ndarray:
    return 1 - sums[1] / sums[0]


def rmse(sums: np.ndarray) -> np.ndarray:
    return np.sqrt(sums[1] / sums[0])


def mae(sums: np.ndarray) -> np.ndarray:
    return sums[2] / sums[0]


def rpd(sums: np.ndarray) -> np.ndarray:
    """The ratio of performance to deviation: the true values' standard deviation over the RMSE."""
    return np.sqrt(sums[1] / np.maximum(sums[0], 1e-24 * sums[1]))


def spearman(sums: np.ndarray) -> np.ndarray:
    """It is 0 if the predictions are all equal, and undefined if the true values are."""
    n, true, said, true_squares, said_squares, products = sums
    true_spread, said_spread = n * true_squares - true**2, n * said_squares - said**2
    correlation = (n * products - true * said) / np.sqrt(np.maximum(true_spread * said_spread, 1e-300))
    return np.where(true_spread > 0, np.where(said_spread > 0, correlation, 0), np.nan)


def sums_by_block(terms: list[np.ndarray], blocks: np.ndarray | None) -> np.ndarray:
    return np.array([[each.sum()] if blocks is None else np.bincount(blocks, each) for each in terms])
