"""Where to cut each label's margins, set on rows that the classifier was not fitted to."""

from typing import NamedTuple, Self

import numpy as np

from featsieve.target.class_scores import macro_f1

QUANTILES = 40
"""The cuts that are tried lie at this many quantiles of the true labels' margins, and of their rivals'."""
PRIOR_ROWS = 50
"""A label's own F1 counts as much as the mean F1 of all labels once it has this many rows."""


class LabelCuts(NamedTuple):
    thresholds: np.ndarray
    at_least_one: bool = False
    """A row that passes no threshold gets the label that comes nearest."""

    @classmethod
    def fit(cls, margins: np.ndarray, truth: np.ndarray) -> Self:
        """For macro-F1. A rare label's best cut is mostly luck, so it is drawn to the best shared one."""
        width, sizes = truth.shape[1], truth.sum(axis=0)
        if not sizes.any() or truth.all():
            return cls(np.zeros(width))
        others = margins[~truth]
        rivals = np.partition(others, first := max(len(others) - 2 * sizes.sum(), 0))[first:]
        levels = np.linspace(0, 1, QUANTILES)
        cuts = np.unique([*np.quantile(margins[truth], levels), *np.quantile(rivals, levels), 0])
        cuts = cuts[cuts >= min(rivals.min(), 0)]
        rows, labels = np.nonzero(margins > cuts[0])
        cells = labels * len(cuts) + np.searchsorted(cuts, margins[rows, labels]) - 1
        called, right = (
            np.bincount(cells, each, width * len(cuts)).reshape(width, -1)[:, ::-1].cumsum(axis=1)[:, ::-1]
            for each in (None, truth[rows, labels])
        )
        f1 = 2 * right / np.maximum(called + sizes[:, None], 1)
        merit = sizes[:, None] * f1 + PRIOR_ROWS * f1[sizes > 0].mean(axis=0)
        nearest_zero = np.argsort(np.abs(cuts), kind="stable")  # which wins a tie
        thresholds = cuts[nearest_zero[merit[:, nearest_zero].argmax(axis=1)]]
        return max(
            (cls(thresholds, each) for each in (False, True)), key=lambda c: c.macro_f1(margins, truth)
        )

    def apply(self, margins: np.ndarray) -> np.ndarray:
        """Rows x labels."""
        has = margins > self.thresholds
        if self.at_least_one:
            empty = np.flatnonzero(~has.any(axis=1))
            has[empty, (margins[empty] - self.thresholds).argmax(axis=1)] = True
        return has

    def macro_f1(self, margins: np.ndarray, truth: np.ndarray) -> float:
        has = self.apply(margins)
        return float(
            macro_f1(np.array([np.count_nonzero(each, axis=0) for each in (has & truth, truth, has)]))
        )
