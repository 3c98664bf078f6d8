"""The metrics. Most come from a confusion matrix, whose rows are the true classes."""

from typing import NamedTuple

import numpy as np

from featsieve.target import RANKING_METRICS

OVERALL = ("accuracy", "macro_f1", "micro_f1", "macro_precision", "macro_recall", "harmonic_macro_f1")
LABEL_METRICS = (*OVERALL, "balanced_accuracy", "mcc")
"""The metrics that compare predicted labels with true ones."""


class ClassScores(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    support: np.ndarray


def confusion(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    cells = np.bincount(truth.astype(np.intp) * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)


def class_totals(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> list[np.ndarray]:
    """Each class's right, true and predicted rows, as `overall_score` takes them."""
    return [
        np.bincount(codes, minlength=n_classes) for codes in (truth[truth == predicted], truth, predicted)
    ]


def class_scores(table: np.ndarray) -> ClassScores:
    """A class that is never predicted has precision 0."""
    right, support, called = np.diagonal(table, axis1=-2, axis2=-1), table.sum(axis=-1), table.sum(axis=-2)
    return ClassScores(
        _ratio(right, called), _ratio(right, support), _ratio(2 * right, support + called), support
    )


def overall_scores(table: np.ndarray) -> dict[str, np.ndarray]:
    margins = np.diagonal(table, axis1=-2, axis2=-1), table.sum(axis=-1), table.sum(axis=-2)
    by_class = [np.moveaxis(margin, -1, 0) for margin in margins]
    return {metric: overall_score(metric, *by_class) for metric in LABEL_METRICS}


def overall_score(
    metric: str, right: np.ndarray, support: np.ndarray, called: np.ndarray, counted: np.ndarray | None = None
) -> np.ndarray:
    """From each class's right, true and predicted rows, with the classes on the first axis.

    Macro means are over the classes that occur or are predicted, as in scikit-learn. `counted` is
    a mask that limits them to some classes.
    """
    if counted is not None and metric not in ("accuracy", "micro_f1", "mcc"):
        right, support, called = right[counted], support[counted], called[counted]

    def macro(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        return _ratio((top / np.maximum(bottom, 1)).sum(axis=0), (support + called > 0).sum(axis=0))

    if metric in ("accuracy", "micro_f1"):  # the same thing when each row has one label
        return _ratio(right.sum(axis=0), support.sum(axis=0))
    if metric == "macro_f1":
        return macro(2 * right, support + called)
    if metric == "balanced_accuracy":
        return _ratio((right / np.maximum(support, 1)).sum(axis=0), (support > 0).sum(axis=0))
    if metric == "mcc":  # Gorodkin's form for any number of classes
        n = support.sum(axis=0, dtype=float)
        true, said = _ratio(support, n), _ratio(called, n)
        spread = np.sqrt(np.maximum((1 - (true**2).sum(axis=0)) * (1 - (said**2).sum(axis=0)), 0))
        return _ratio(_ratio(right.sum(axis=0), n) - (true * said).sum(axis=0), spread)
    if metric == "harmonic_macro_f1":
        precision, recall = macro(right, called), macro(right, support)
        return _ratio(2 * precision * recall, precision + recall)
    return macro(right, {"macro_precision": called, "macro_recall": support}[metric])


def cost_of_unseen_errors(
    metric: str, totals: np.ndarray, rows_per_unit: float = 1, counted: np.ndarray | None = None
) -> float:
    """How far below its score a 95% interval must reach, because some class had no error to resample.

    By the rule of three, three rows of such a class could well have been wrong. This is the most that the
    score loses when they are, in one class. `totals` is as from `class_totals`. `rows_per_unit` is how many
    of its rows count as one, since they are repeats or belong to one group. For a ranking metric, call this
    only if the ranking is perfect.
    """
    right, support, called = totals.astype(float)
    faultless = np.flatnonzero(((right == support) | (metric in RANKING_METRICS)) & (support > 0))
    if not len(faultless):
        return 0.0
    wrong = np.minimum(3 * rows_per_unit, support[faultless])
    if metric in RANKING_METRICS:
        return float((wrong / support[faultless]).max())
    # Each column is one case: that class's wrong rows are given to the smallest other class that occurs.
    smallest = np.argsort(np.where(support > 0, support, np.inf), kind="stable")
    taken_for = np.where(faultless == smallest[0], smallest[1 % len(smallest)], smallest[0])
    lost, gained = (wrong * (np.arange(len(right))[:, None] == each) for each in (faultless, taken_for))
    worse = overall_score(
        metric, right[:, None] - lost, support[:, None], called[:, None] - lost + gained, counted
    )
    return float(overall_score(metric, right, support, called, counted) - worse.min())


def spam_rates(table: np.ndarray, positive: int) -> dict[str, np.ndarray]:
    """Normal-mail pass, false-alarm, correct-filtering and miss rates; NaN where a class is absent."""
    negative = 1 - positive
    false_alarms = _ratio(table[..., negative, positive], table[..., negative, :].sum(axis=-1), np.nan)
    misses = _ratio(table[..., positive, negative], table[..., positive, :].sum(axis=-1), np.nan)
    return {"nmr": 1 - false_alarms, "far": false_alarms, "crr": 1 - misses, "mr": misses}


def ranking_scores(is_positive: np.ndarray, score: np.ndarray) -> dict[str, float]:
    """Each metric of RANKING_METRICS; NaN where a class is absent."""
    level = np.unique(-score, return_inverse=True)[1]
    counts = [np.bincount(level, side) for side in (is_positive, ~is_positive)]
    return {metric: float(ranking_score(metric, *counts)) for metric in RANKING_METRICS}


def ranking_score(metric: str, positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """From the rows of each class at each distinct score, with the highest score first on the first axis."""
    hits, alarms = positives.cumsum(axis=0), negatives.cumsum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        if metric == "roc_auc":  # a tie counts as half
            score = (negatives * (hits - positives / 2)).sum(axis=0) / hits[-1] / alarms[-1]
        elif metric == "ks":
            score = np.abs(hits / hits[-1] - alarms / alarms[-1]).max(axis=0)
        else:
            score = (positives * _ratio(hits, hits + alarms)).sum(axis=0) / hits[-1]
    return np.where((hits[-1] > 0) & (alarms[-1] > 0), score, np.nan)


def guessing_score(metric: str, sizes: np.ndarray, positive: int | None) -> float:
    """What a guess that ignores the features can expect, on test rows with these class sizes.

    It is the better of always naming the largest class, and naming classes at random by their shares.
    """
    shares, n = sizes / sizes.sum(), sizes.sum()
    if metric == "roc_auc":
        return 0.5
    if metric == "ks":  # the mean of Kolmogorov's distribution: chance alone leaves a gap
        return min(0.87 * float(np.sqrt((1 / np.maximum(sizes, 1)).sum())), 1.0)
    if metric == "average_precision":  # its exact mean over random orders
        found, harmonic = sizes[positive], (1 / np.arange(1, n + 1)).sum()
        return float((max(found - 1, 0) * (n - harmonic) / max(n - 1, 1) + harmonic) / n)
    largest = np.arange(len(sizes)) == sizes.argmax()
    return max(float(overall_score(metric, sizes * said, sizes, n * said)) for said in (largest, shares))


def _ratio(top: np.ndarray, bottom: np.ndarray, empty: float = 0.0) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(np.shape(top), empty), where=bottom > 0)
