"""Where to cut the scores of two classes, or of each of several labels.

A row is called positive if its score is above the threshold.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from featsieve.config.study import ExportSettings
from featsieve.errors import InputError
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Purpose, Split
from featsieve.model.pipeline import cut_at
from featsieve.target.base import Tested
from featsieve.target.class_scores import ranking
from featsieve.target.label_cuts import LabelCuts


class Threshold(NamedTuple):
    value: float
    false_alarms: float
    """The share of negative rows above it, among the scores that set it."""
    misses: float


def fit_threshold(is_positive: np.ndarray, scores: np.ndarray, settings: ExportSettings) -> Threshold:
    """The threshold that `settings` ask for, from out-of-fold scores."""
    if settings.cost_ratio:
        return cheapest(scores, is_positive, settings.cost_ratio)
    return capped(scores, is_positive, settings.max_false_alarms or 0)


def pooled(outcomes: Iterable[Outcome], splits: Sequence[Split], purpose: Purpose) -> Outcome:
    """The rows that the splits with this purpose tested."""
    return Outcome.joined([each for each in outcomes if splits[each.split].purpose == purpose])


def _other_folds(outcome: Outcome, every: Sequence[Outcome], splits: Sequence[Split]) -> Tested:
    """The out-of-fold scores, at the outcome's k, of the rows that it does not test."""
    folds = pooled((each for each in every if each.k == outcome.k), splits, "validation")
    return folds.at(~np.isin(folds.rows, outcome.rows)).tested


def with_threshold(
    outcomes: Iterable[Outcome], splits: Sequence[Split], positive: int, settings: ExportSettings
) -> Iterator[Outcome]:
    """The outcomes as a model with a threshold would have labelled them."""
    for outcome in (every := list(outcomes)):
        is_positive, scores = ranking(_other_folds(outcome, every, splits), positive)
        if is_positive.all() or not is_positive.any():
            raise InputError(f"export.{settings.threshold_goal} needs more rows of each class to be set on.")
        threshold = fit_threshold(is_positive, scores, settings).value
        yield replace(outcome, predicted=cut_at(ranking(outcome.tested, positive)[1], threshold, positive))


def with_label_cuts(outcomes: Iterable[Outcome], splits: Sequence[Split], metric: str) -> Iterator[Outcome]:
    """The same for several labels, each with a threshold of its own. Without folds, the cuts stay at 0."""
    every = []
    for each in outcomes:
        margins = each.score.clip(-1e30, 1e30).astype(np.float32)  # all outcomes are held at once
        every.append(replace(each, score=margins, outputs=margins))
    for outcome in every:
        if any(each.k == outcome.k and splits[each.split].purpose == "validation" for each in every):
            truth, _, margins, _ = _other_folds(outcome, every, splits)
            outcome = replace(outcome, predicted=LabelCuts.fit(margins, truth, metric).apply(outcome.score))
        yield outcome


def cheapest(scores: np.ndarray, is_positive: np.ndarray, cost_ratio: float) -> Threshold:
    """The least `cost_ratio` x false alarms + misses. Of equal costs, the cut nearest the classifier's."""
    levels, level = np.unique(scores, return_inverse=True)
    misses, passed = (np.append(0, np.bincount(level, side).cumsum()) for side in (is_positive, ~is_positive))
    between = np.minimum(levels[:-1] / 2 + levels[1:] / 2, np.nextafter(levels[1:], -np.inf))
    cuts = np.concatenate([[np.nextafter(levels[0], -np.inf)], between, levels[-1:]])
    alarms = passed[-1] - passed
    return measured(cuts[np.lexsort([np.abs(cuts), cost_ratio * alarms + misses])[0]], scores, is_positive)


def capped(scores: np.ndarray, is_positive: np.ndarray, max_false_alarms: float) -> Threshold:
    """The lowest cut at which a new negative row is a false alarm with at most that probability.

    A new row is as likely to take any place among the n known ones, so m above the cut mean (m + 1)/(n + 1).
    """
    negatives = np.sort(scores[~is_positive])[::-1]
    allowed = max(int(max_false_alarms * (len(negatives) + 1) + 1e-9) - 1, 0)
    return measured(negatives[allowed], scores, is_positive)


def measured(cut: float, scores: np.ndarray, is_positive: np.ndarray) -> Threshold:
    alarms, misses = scores[~is_positive] > cut, scores[is_positive] <= cut
    return Threshold(float(cut), float(alarms.mean()), float(misses.mean()))
