"""The formulas of the metrics for classes. `metrics.py` lists them."""

from typing import NamedTuple

import numpy as np

from featsieve.target.base import Target, Tested
from featsieve.target.metrics import Metric

LEVELS = 50
"""To resample a ranking, its scores are grouped at this many quantiles of the positive rows' scores."""


class ClassScores(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    support: np.ndarray


def confusion(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Its rows are the true classes."""
    return rows_by_code(truth, n_classes, predicted, n_classes)


def class_scores(table: np.ndarray) -> ClassScores:
    """From a confusion matrix. A class that is never predicted has precision 0."""
    return scores_by_class(table.diagonal(), table.sum(axis=1), table.sum(axis=0))


def scores_by_class(right: np.ndarray, support: np.ndarray, called: np.ndarray) -> ClassScores:
    f1 = _ratio(2 * right, support + called)
    return ClassScores(_ratio(right, called), _ratio(right, support), f1, support)


def ranking(tested: Tested, positive: int) -> tuple[np.ndarray, np.ndarray]:
    """With two classes: which rows are positive, and how much each is thought to be."""
    return tested.truth == positive, tested.score if positive else -tested.score


def class_totals(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """3 x classes x blocks: each class's right, true and predicted rows."""
    n = len(target.names)
    codes = tested.predicted + n * (tested.predicted == tested.truth)
    wrong, right = np.split(rows_by_code(codes, 2 * n, blocks), 2)
    return np.stack([right, rows_by_code(tested.truth, n, blocks), right + wrong])


def counted_totals(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """The totals of the classes that a mean over classes covers."""
    return class_totals(target, tested, blocks)[:, tested.counted]


def totals_by_side(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """The totals of the negative class, and then of the positive one."""
    return class_totals(target, tested, blocks)[:, [0, 1] if target.positive_code else [1, 0]]


def ranking_sums(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """2 x levels x blocks: the positive and the negative rows at each level of score, the highest first."""
    is_positive, score = ranking(tested, target.positive_code or 0)
    if blocks is None or not is_positive.any():
        level = np.unique(-score, return_inverse=True)[1]
    else:  # rows that tie with a cut get a level of their own, and so do the rows between two cuts
        cuts = np.unique(np.quantile(-score[is_positive], np.linspace(0, 1, LEVELS)))
        level = np.searchsorted(cuts, -score, "left") + np.searchsorted(cuts, -score, "right")
    n_levels = level.max() + 1
    return rows_by_code(level + n_levels * ~is_positive, 2 * n_levels, blocks).reshape(2, n_levels, -1)


def accuracy(totals: np.ndarray) -> np.ndarray:
    right, support, _ = totals
    return _ratio(right.sum(axis=0), support.sum(axis=0))


def micro_f1(totals: np.ndarray) -> np.ndarray:
    """It equals the accuracy when each row has one class."""
    right, support, called = totals.sum(axis=1)
    return _ratio(2 * right, support + called)


def macro_f1(totals: np.ndarray) -> np.ndarray:
    right, support, called = totals
    return _mean_ratio(2 * right, support + called, support + called)


def macro_precision(totals: np.ndarray) -> np.ndarray:
    right, support, called = totals
    return _mean_ratio(right, called, support + called)


def macro_recall(totals: np.ndarray) -> np.ndarray:
    right, support, called = totals
    return _mean_ratio(right, support, support + called)


def balanced_accuracy(totals: np.ndarray) -> np.ndarray:
    right, support, _ = totals
    return _mean_ratio(right, support, support)


def harmonic_macro_f1(totals: np.ndarray) -> np.ndarray:
    precision, recall = macro_precision(totals), macro_recall(totals)
    return _ratio(2 * precision * recall, precision + recall)


def mcc(totals: np.ndarray) -> np.ndarray:
    """Gorodkin's form, for any number of classes."""
    right, support, called = totals
    n = support.sum(axis=0, dtype=float)
    true, said = _ratio(support, n), _ratio(called, n)
    spread = np.sqrt(np.maximum((1 - (true**2).sum(axis=0)) * (1 - (said**2).sum(axis=0)), 0))
    return _ratio(_ratio(right.sum(axis=0), n) - (true * said).sum(axis=0), spread)


def far(totals: np.ndarray) -> np.ndarray:
    """The false-alarm rate."""
    right, support, _ = totals[:, 0]
    return _ratio(support - right, support, np.nan)


def mr(totals: np.ndarray) -> np.ndarray:
    """The miss rate."""
    return far(totals[:, ::-1])


def nmr(totals: np.ndarray) -> np.ndarray:
    """The share of normal mail that passes."""
    return 1 - far(totals)


def crr(totals: np.ndarray) -> np.ndarray:
    """The share of spam that is caught."""
    return 1 - mr(totals)


def roc_auc(rows: np.ndarray) -> np.ndarray:
    """A tie counts as half."""
    (positives, negatives), (hits, alarms) = rows, rows.cumsum(axis=1)
    ordered_pairs = (negatives * (hits - positives / 2)).sum(axis=0)
    return _ratio(_ratio(ordered_pairs, hits[-1], np.nan), alarms[-1], np.nan)


def ks(rows: np.ndarray) -> np.ndarray:
    hits, alarms = (_ratio(each, each[-1], np.nan) for each in rows.cumsum(axis=1))
    return np.abs(hits - alarms).max(axis=0)


def average_precision(rows: np.ndarray) -> np.ndarray:
    hits, alarms = rows.cumsum(axis=1)
    return _ratio((rows[0] * _ratio(hits, hits + alarms)).sum(axis=0), hits[-1] * (alarms[-1] > 0), np.nan)


def guessing_score(metric: Metric, target: Target, trained: np.ndarray, truth: np.ndarray) -> float:
    """The better of always naming the largest class, and naming classes at random by their shares."""
    sizes, n = np.bincount(truth, minlength=len(target.names)), len(truth)
    if metric.name == "roc_auc":
        return 0.5
    if metric.name == "ks":  # the mean of Kolmogorov's distribution: chance alone leaves a gap
        return min(0.87 * float(np.sqrt((1 / np.maximum(sizes, 1)).sum())), 1.0)
    if metric.name == "average_precision":  # its exact mean over random orders
        found, harmonic = sizes[target.positive_code], (1 / np.arange(1, n + 1)).sum()
        return float((max(found - 1, 0) * (n - harmonic) / max(n - 1, 1) + harmonic) / n)
    guesses = np.arange(len(sizes)) == sizes.argmax(), sizes / n
    return max(float(metric.from_sums(target, np.stack([sizes * said, sizes, n * said]))) for said in guesses)


def cost_of_unseen_errors(
    metric: Metric, target: Target, tested: Tested, score: float, rows_per_unit: float
) -> float:
    """A class with no error gives the bootstrap none to draw, but by the rule of three it may well have 3.

    This is the most that the score loses if one such class does.
    """
    right, support, called = totals = class_totals(target, tested, None).astype(float)
    is_ranking = metric.sums == ranking_sums.__name__
    faultless = np.flatnonzero((score == 1 if is_ranking else right == support) & (support > 0))
    if not len(faultless):
        return 0.0
    wrong = np.minimum(3 * rows_per_unit, support[faultless, 0])
    if is_ranking:
        return float((wrong / support[faultless, 0]).max())
    # Each column is one case: that class's wrong rows are given to the smallest other class that occurs.
    smallest = np.argsort(np.where(support > 0, support, np.inf).ravel(), kind="stable")
    taken_for = np.where(faultless == smallest[0], smallest[1 % len(smallest)], smallest[0])
    lost, gained = (wrong * (np.arange(len(right))[:, None] == each) for each in (faultless, taken_for))
    worse = np.stack(np.broadcast_arrays(right - lost, support, called - lost + gained))
    counted = tested.counted if metric.sums == counted_totals.__name__ else slice(None)
    now = metric.from_sums(target, totals[:, counted])[0]
    return float(now - metric.from_sums(target, worse[:, counted]).min())


def rows_by_code(codes: np.ndarray, n_codes: int, blocks: np.ndarray | None, n_blocks: int = 0) -> np.ndarray:
    """Codes x blocks: the number of rows."""
    if blocks is None:
        return np.bincount(codes, minlength=n_codes)[:, None]
    n_blocks = n_blocks or blocks.max() + 1
    cells = codes.astype(np.intp) * n_blocks + blocks
    return np.bincount(cells, minlength=n_codes * n_blocks).reshape(n_codes, n_blocks)


def _mean_ratio(top: np.ndarray, bottom: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The mean of top / bottom over the classes that have any `rows`, as in scikit-learn."""
    return _ratio((top / np.maximum(bottom, 1)).sum(axis=0), (rows > 0).sum(axis=0))


def _ratio(top: np.ndarray, bottom: np.ndarray, empty: float = 0.0) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(np.shape(top), empty), where=bottom > 0)
