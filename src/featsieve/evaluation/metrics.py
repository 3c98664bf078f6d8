"""Scores from a confusion matrix, whose rows are true classes. Leading axes are kept."""

from typing import NamedTuple

import numpy as np

OVERALL = ("accuracy", "macro_f1", "micro_f1", "macro_precision", "macro_recall", "harmonic_macro_f1")


class ClassScores(NamedTuple):
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    support: np.ndarray


def confusion(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    cells = np.bincount(truth.astype(np.intp) * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)


def class_scores(table: np.ndarray) -> ClassScores:
    """A class that is never predicted has precision 0."""
    right, support, called = np.diagonal(table, axis1=-2, axis2=-1), table.sum(axis=-1), table.sum(axis=-2)
    return ClassScores(
        _ratio(right, called), _ratio(right, support), _ratio(2 * right, support + called), support
    )


def overall_scores(table: np.ndarray) -> dict[str, np.ndarray]:
    margins = np.diagonal(table, axis1=-2, axis2=-1), table.sum(axis=-1), table.sum(axis=-2)
    by_class = [np.moveaxis(margin, -1, 0) for margin in margins]
    return {metric: overall_score(metric, *by_class) for metric in OVERALL}


def overall_score(metric: str, right: np.ndarray, support: np.ndarray, called: np.ndarray) -> np.ndarray:
    """From each class's right, true and predicted rows, with the classes on the first axis.

    Macro means are over the classes that occur or are predicted, as in scikit-learn.
    """

    def macro(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        return _ratio((top / np.maximum(bottom, 1)).sum(axis=0), (support + called > 0).sum(axis=0))

    if metric in ("accuracy", "micro_f1"):  # the same thing when each row has one label
        return _ratio(right.sum(axis=0), support.sum(axis=0))
    if metric == "macro_f1":
        return macro(2 * right, support + called)
    if metric == "harmonic_macro_f1":
        precision, recall = macro(right, called), macro(right, support)
        return _ratio(2 * precision * recall, precision + recall)
    return macro(right, {"macro_precision": called, "macro_recall": support}[metric])


def spam_rates(table: np.ndarray, positive: int) -> dict[str, np.ndarray]:
    """Normal-mail pass, false-alarm, correct-filtering and miss rates; NaN where a class is absent."""
    negative = 1 - positive
    false_alarms = _ratio(table[..., negative, positive], table[..., negative, :].sum(axis=-1), np.nan)
    misses = _ratio(table[..., positive, negative], table[..., positive, :].sum(axis=-1), np.nan)
    return {"nmr": 1 - false_alarms, "far": false_alarms, "crr": 1 - misses, "mr": misses}


def ranking_scores(is_positive: np.ndarray, score: np.ndarray) -> dict[str, float]:
    """ROC AUC and the Kolmogorov-Smirnov statistic; NaN where a class is absent."""
    if is_positive.all() or not is_positive.any():
        return {"roc_auc": np.nan, "ks": np.nan}
    level = np.unique(-score, return_inverse=True)[1]
    hits, alarms = (np.append(0, np.bincount(level, side).cumsum()) for side in (is_positive, ~is_positive))
    tpr, fpr = hits / hits[-1], alarms / alarms[-1]
    return {"roc_auc": float(np.trapezoid(tpr, fpr)), "ks": float(np.abs(tpr - fpr).max())}


def _ratio(top: np.ndarray, bottom: np.ndarray, empty: float = 0.0) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(np.shape(top), empty), where=bottom > 0)
