"""The default choice: the smallest candidate that is about as good as the best.

1. On few rows some short list wins by luck. So each list loses whatever the standard error of its difference
   from the longest list exceeds a point by.
2. The smallest list that then trails the best one by at most a standard error wins.
3. `all` wins instead if it leads the best list by a point and a standard error. For texts in classes,
   a point will do.
"""

from dataclasses import dataclass

import numpy as np

TIE = 1e-7
LEAST_MARGIN, POINT = 0.003, 0.01
"""The standard error that a list may trail by is kept within these bounds."""
MARGIN_FOR_TERMS = 0.5
"""A term costs only a few bytes, where a column must be collected. So on text the margin is narrower."""
MOST_NOISE = 0.1
"""An error counts only up to this. Otherwise one wild prediction would excuse any score."""


@dataclass(frozen=True)
class ChoiceRule:
    """What the rule knows of the candidates beside their scores. Each array has a row for each."""

    sizes: np.ndarray
    """Candidates x 2: the columns that it reads, and the features that its classifier sees."""
    errors: np.ndarray
    """Candidates x candidates: the standard error of the difference between their scores."""
    keeps_all: np.ndarray
    """A mask of those whose selector is `all`."""
    is_text: bool
    trusts_all: bool
    """Whether a point's lead is enough for `all`."""

    def smallest_good(self, means: np.ndarray) -> np.ndarray:
        """The winner's index in each sample. `means` is candidates x samples."""
        if self.keeps_all.all():
            return means.argmax(axis=0)
        errors, lengths = np.minimum(self.errors, MOST_NOISE), self.sizes[:, 0] * ~self.keeps_all
        is_longest, lists = (lengths == lengths.max())[:, None], _only(~self.keeps_all[:, None], means)
        doubts = np.maximum(errors[:, _only(is_longest, lists).argmax(axis=0)] - POINT, 0)
        lists = lists - doubts * ~is_longest
        best, best_of_all = lists.argmax(axis=0), _only(self.keeps_all[:, None], means)
        margins = errors[:, best].clip(LEAST_MARGIN, POINT) * (MARGIN_FOR_TERMS if self.is_text else 1)
        smallest = self._smallest(lists >= lists.max(axis=0) - margins - TIE, lists)
        needed = POINT + errors[best, best_of_all.argmax(axis=0)] * (not self.trusts_all) + TIE
        all_wins = best_of_all.max(axis=0) > lists.max(axis=0) + needed
        return np.where(all_wins, best_of_all.argmax(axis=0), smallest)

    def highest(self, means: np.ndarray) -> np.ndarray:
        """The same for `rule: best`, where size only settles ties."""
        return self._smallest(means >= means.max(axis=0) - TIE, means)

    def _smallest(self, allowed: np.ndarray, means: np.ndarray) -> np.ndarray:
        """Of equally small candidates, the one with the highest mean."""
        size_ranks = np.unique(self.sizes, axis=0, return_inverse=True)[1].reshape(-1, 1)
        ranks = np.where(allowed, size_ranks, np.inf)
        return _only(ranks == ranks.min(axis=0), means).argmax(axis=0)


def _only(mask: np.ndarray, means: np.ndarray) -> np.ndarray:
    return np.where(mask, means, -np.inf)
