"""The default choice: the smallest candidate that is about as good as the best.

1. A short list loses the part of its score that may be luck. For a number, so does a long one.
2. A candidate is then about as good as the best if it trails the best selection by at most one standard
   error of their difference, and trails no candidate by more than a point. For a number, `all` must lead
   by a point and a standard error.
3. Of those the smallest wins, unless a somewhat longer list is much steadier across the splits.
"""

from dataclasses import dataclass

import numpy as np

TIE = 1e-7
LEAST_MARGIN, MOST_MARGIN = 0.003, 0.01
"""The standard error that a candidate may trail by is kept within these bounds."""
MARGIN_FOR_TERMS = 0.5
"""A term costs only a few bytes, where a column must be collected. So on text the margin is narrower."""
LUCK_BESIDE_USUAL, MOST_NOISE = 1.5, 0.1
"""Many sizes compete with the usual one, so each loses this many times its excess error.

An error counts only up to the second figure. Otherwise one wild prediction would excuse any score.
"""
SHORT_LIST = 10
"""The usual size is never below this. In a narrow table every column may matter, and few can be saved."""
MUCH_STEADIER, LONGER_LIST = 0.15, 2.5
"""This gain in Nogueira's stability is worth a list up to this many times as long."""


@dataclass(frozen=True)
class ChoiceRule:
    """What the rule knows of the candidates beside their scores. Each array has a row for each."""

    sizes: np.ndarray
    """Candidates x 2: the columns that it reads, and the features that its classifier sees."""
    errors: np.ndarray
    """Candidates x candidates: the standard error of the difference between their scores."""
    unselected: np.ndarray
    """The index of the candidate that gives all features to the same classifier; -1 if there is none."""
    steadiness: np.ndarray
    """Nogueira's stability of its list; NaN where it was not measured."""
    n_columns: int
    is_text: bool
    usual_share: float | None = None
    """The share of the columns that is kept unless another size is clearly better."""

    def smallest_good(self, means: np.ndarray) -> np.ndarray:
        """The winner's index in each sample. `means` is candidates x samples."""
        means = means - self._luck(means)
        good = self._about_as_good(means)
        return self._smallest(good & ~self._much_less_steady(good), means)

    def highest(self, means: np.ndarray) -> np.ndarray:
        """The same for `rule: best`, where size only settles ties."""
        return self._smallest(means >= means.max(axis=0) - TIE, means)

    def _luck(self, means: np.ndarray) -> np.ndarray:
        """On a few hundred rows, some short list nearly always beats `all` by chance.

        So a list of under half the columns loses whatever the error of that comparison exceeds a point by.
        R² is so noisy that `all` wins by chance as well. So with a usual share, every other size is compared
        in that way with the best of the longest lists within the share.
        """
        lengths = self.sizes[:, 0]
        longest = max(self.usual_share * self.n_columns, SHORT_LIST) if self.usual_share else 0
        if (within := lengths <= longest).any():
            usual = (lengths == lengths[within].max())[:, None]
            noise = self.errors[:, np.where(usual, means, -np.inf).argmax(axis=0)]
            return LUCK_BESIDE_USUAL * (noise.clip(MOST_MARGIN, MOST_NOISE) - MOST_MARGIN) * ~usual
        noise = np.where(self.unselected >= 0, self.errors[np.arange(len(self.errors)), self.unselected], 0)
        return (np.maximum(noise - MOST_MARGIN, 0) * (lengths < self.n_columns // 2))[:, None]

    def _about_as_good(self, means: np.ndarray) -> np.ndarray:
        keeps_all = self.unselected == np.arange(len(means))
        selections = means if keeps_all.all() else np.where(keeps_all[:, None], -np.inf, means)
        margins = self.errors[selections.argmax(axis=0)].T.clip(LEAST_MARGIN, MOST_MARGIN)
        margins *= MARGIN_FOR_TERMS if self.is_text else 1
        doubt = self.errors[selections.argmax(axis=0), means.argmax(axis=0)] if self.usual_share else 0
        floor = means.max(axis=0) - MOST_MARGIN - np.minimum(doubt, MOST_NOISE)
        return means >= np.maximum(selections.max(axis=0) - margins, floor) - TIE

    def _much_less_steady(self, good: np.ndarray) -> np.ndarray:
        """Than some good candidate that is at most LONGER_LIST times the shortest, and half the columns."""
        lengths = np.where(good, self.sizes[:, :1], np.inf)
        shortest = lengths.min(axis=0)
        rivals = lengths <= np.maximum(np.minimum(LONGER_LIST * shortest, self.n_columns / 2), shortest)
        steadiest = np.where(rivals, np.nan_to_num(self.steadiness)[:, None], -np.inf).max(axis=0)
        return self.steadiness[:, None] < steadiest - MUCH_STEADIER

    def _smallest(self, allowed: np.ndarray, means: np.ndarray) -> np.ndarray:
        """Of equally small candidates, the one with the highest mean."""
        size_ranks = np.unique(self.sizes, axis=0, return_inverse=True)[1].reshape(-1, 1)
        ranks = np.where(allowed, size_ranks, np.inf)
        return np.where(ranks == ranks.min(axis=0), means, -np.inf).argmax(axis=0)
