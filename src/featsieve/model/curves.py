"""The ROC, calibration and decision curves of a model of classes."""

from math import nan

import numpy as np

from featsieve.target.base import Target, Tested
from featsieve.target.bootstrap import Bootstrap
from featsieve.target.class_scores import ranking_sums
from featsieve.target.metrics import METRICS, Curves

MOST_POINTS = 500
MOST_GROUPS, ROWS_IN_A_GROUP = 10, 25
"""Calibration is measured in groups of equal size, by probability."""


def curves_of(
    target: Target, tested: Tested, risks: np.ndarray | None, groups: np.ndarray | None = None
) -> Curves:
    """`risks` are the probabilities of the positive class, or with more than two, of each row's answer."""
    if target.positive_code is None:
        points = [] if risks is None else _calibration(risks, tested.predicted == tested.truth)
        return Curves(nan, (nan, nan), [], points, [])
    metric, n_rows = METRICS["roc_auc"], len(tested.truth)
    auc = metric.score(target, tested)
    draws = Bootstrap(target, metric, {0: np.arange(n_rows)}, groups).scores(0, tested)[0]
    found = np.vstack([[0, 0], ranking_sums(target, tested, None)[::-1, :, 0].T.cumsum(axis=0)])
    shown = np.linspace(0, len(found) - 1, min(len(found), MOST_POINTS)).round().astype(int)
    roc = (found[shown] / found[-1]).tolist()
    curves = Curves(auc, metric.interval(target, tested, auc, draws), roc, [], [])
    if risks is None:
        return curves

    is_positive = tested.truth == target.positive_code
    curves.calibration.extend(_calibration(risks, is_positive))
    share = float(is_positive.mean())
    for least in (np.arange(1, 100) / 100).tolist():
        acts, odds = risks >= least, least / (1 - least)
        hits, alarms = float(acts[is_positive].mean()), float(acts[~is_positive].mean())
        benefits = share * hits - odds * (1 - share) * alarms, share - odds * (1 - share)
        curves.decision.append([least, *benefits, hits, 1 - alarms])
    return curves


def _calibration(risks: np.ndarray, came_true: np.ndarray) -> list[list[float]]:
    cuts = np.quantile(risks, np.linspace(0, 1, np.clip(len(risks) // ROWS_IN_A_GROUP, 2, MOST_GROUPS) + 1))
    group = np.searchsorted(cuts[1:-1], risks)
    members = (group == each for each in np.unique(group))
    return [[float(risks[own].mean()), float(came_true[own].mean()), int(own.sum())] for own in members]
