"""Where to cut the scores of two classes. A row is called positive if its score is above the threshold."""

from typing import NamedTuple

import numpy as np


class Threshold(NamedTuple):
    value: float
    false_alarms: float
    """The share of negative rows above it, among the scores that set it."""
    misses: float


def cheapest(scores: np.ndarray, is_positive: np.ndarray, cost_ratio: float) -> Threshold:
    """The least `cost_ratio` x false alarms + misses. Of equal costs, the cut nearest the classifier's."""
    cuts, alarms, misses = _errors(scores, is_positive)
    return _measured(cuts[np.lexsort([np.abs(cuts), cost_ratio * alarms + misses])[0]], scores, is_positive)


def capped(scores: np.ndarray, is_positive: np.ndarray, max_false_alarms: float) -> Threshold:
    """The lowest cut at which a new negative row is a false alarm with at most that probability.

    A new row is as likely to take any place among the n known ones, so m above the cut mean (m + 1)/(n + 1).
    """
    negatives = np.sort(scores[~is_positive])[::-1]
    allowed = max(int(max_false_alarms * (len(negatives) + 1) + 1e-9) - 1, 0)
    return _measured(negatives[allowed], scores, is_positive)


def _measured(cut: float, scores: np.ndarray, is_positive: np.ndarray) -> Threshold:
    alarms, misses = scores[~is_positive] > cut, scores[is_positive] <= cut
    return Threshold(float(cut), float(alarms.mean()), float(misses.mean()))


def _errors(scores: np.ndarray, is_positive: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cuts below, between and at the top of the distinct scores, with the errors at each."""
    levels, level = np.unique(scores, return_inverse=True)
    misses, passed = (np.append(0, np.bincount(level, side).cumsum()) for side in (is_positive, ~is_positive))
    between = np.minimum(levels[:-1] / 2 + levels[1:] / 2, np.nextafter(levels[1:], -np.inf))
    cuts = np.concatenate([[np.nextafter(levels[0], -np.inf)], between, levels[-1:]])
    return cuts, passed[-1] - passed, misses
