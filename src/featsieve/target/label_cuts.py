"""Where to cut each label's margins, set on rows that the classifier was not fitted to."""

from typing import NamedTuple, Self

import numpy as np

from featsieve.target.base import Tested
from featsieve.target.labels import Labels
from featsieve.target.metrics import METRICS

QUANTILES = 40
"""The cuts that are tried lie at this many quantiles of the true labels' margins, and of their rivals'."""
PRIOR_ROWS = 50
"""A label's own merit counts as much as the mean merit of all labels once it has this many rows."""
OF_ERRORS, OF_POOLED_F1 = ("hamming_loss", "subset_accuracy"), ("micro_f1", "example_f1")


class LabelCuts(NamedTuple):
    thresholds: np.ndarray
    at_least_one: bool = False
    """A row that passes no threshold gets the label that comes nearest."""

    @classmethod
    def fit(cls, margins: np.ndarray, truth: np.ndarray, metric: str) -> Self:
        """A rare label's best cut is mostly luck, so it is drawn to the best shared one."""
        width, sizes = truth.shape[1], truth.sum(axis=0)[:, None]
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
        if metric in OF_ERRORS + OF_POOLED_F1:
            # A call saves errors if it is right half of the time, and raises F1 if it is right F1/2 of it.
            pooled_f1 = (2 * right.sum(axis=0) / (called + sizes).sum(axis=0)).max()
            gain = 2 * right - (1 if metric in OF_ERRORS else pooled_f1) * called
            merit = gain + PRIOR_ROWS * gain.sum(axis=0) / sizes.sum()
        else:  # the others read no cut, or would be best if every row or hardly any were called
            metric, f1 = "macro_f1", 2 * right / np.maximum(called + sizes, 1)
            merit = sizes * f1 + PRIOR_ROWS * f1.mean(axis=0, where=sizes > 0)
        nearest_zero = np.argsort(np.abs(cuts), kind="stable")  # which wins a tie
        thresholds, goal = cuts[nearest_zero[merit[:, nearest_zero].argmax(axis=1)]], METRICS[metric]
        return max(
            (cls(thresholds, each) for each in (False, True)),
            key=lambda each: goal.sign * goal.score(Labels(), Tested(truth, each.apply(margins), margins)),
        )

    def apply(self, margins: np.ndarray) -> np.ndarray:
        """Rows x labels."""
        has = margins > self.thresholds
        if self.at_least_one:
            empty = np.flatnonzero(~has.any(axis=1))
            has[empty, (margins[empty] - self.thresholds).argmax(axis=1)] = True
        return has
