"""Symmetrical uncertainty: Hall's merit of a subset, as Weka computes it, and the filter `fcbf`."""

from functools import cached_property

import numpy as np

from featsieve.selectors.counting.information import xlogx
from featsieve.selectors.counting.mdl import presence_is_cut
from featsieve.selectors.counting.pair_counts import PairCounts
from featsieve.selectors.counting.term_counts import document_counts
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank, significant
from featsieve.selectors.selection import Note, Selection

INDEPENDENT = 1e-6
"""A symmetrical uncertainty below this counts as none."""


class Merit:
    """Σ SU(f, class) / √(|S| + 2·Σ SU(f, g)), on MDL bins. SU is the symmetrical uncertainty.

    With `zero_as_one`, two independent features count as fully redundant, as in Weka.
    """

    def __init__(self, problem: Problem, zero_as_one: bool = True) -> None:
        self._pairs, self._zero_as_one = problem.view(PairCounts, "mdl"), zero_as_one
        self.constant = self._pairs.constant
        """The features that the discretiser leaves without a cut."""
        if problem.kind == "counts":
            present = problem.view(document_counts).T
            self.constant = ~presence_is_cut(present, problem.class_sizes, xlogx(problem.n_rows))
        # An infinite entropy gives a constant feature an SU of 0 with everything.
        self._entropy = np.where(self.constant, np.inf, self._pairs.entropy)
        self.relevance = 2 * self._pairs.relevance / (self._entropy + self._pairs.class_entropy)
        """SU(f, class) for every feature f."""

    def redundancy(self, feature: int) -> np.ndarray:
        """SU(f, feature) for every feature f."""
        if self.constant[feature]:
            return np.full(len(self.constant), float(self._zero_as_one))
        su = 2 * self._pairs.information(feature) / (self._entropy + self._entropy[feature])
        if self._zero_as_one:
            su[su < INDEPENDENT] = 1
        return su

    def __call__(self, columns: np.ndarray) -> float:
        """The merit of those columns. It holds features x features: use it on a pool."""
        if not len(columns):
            return 0.0
        between = self._matrix[columns][:, columns].sum()
        return float(self.relevance[columns].sum() / np.sqrt(len(columns) + between))

    def with_locally_predictive(self, columns: np.ndarray) -> np.ndarray:
        """The columns, then each feature that says more of the class than of any member so far."""
        members, overlap = list(columns), np.zeros(len(self.constant))
        for member in members:
            np.maximum(overlap, self.redundancy(member), out=overlap)
        candidates = rank(self.relevance)
        for feature in candidates[~np.isin(candidates, columns) & ~self.constant[candidates]]:
            if overlap[feature] <= self.relevance[feature]:
                members.append(feature)
                np.maximum(overlap, self.redundancy(feature), out=overlap)
        return np.array(members, dtype=np.intp)

    @cached_property
    def _matrix(self) -> np.ndarray:
        matrix = np.array([self.redundancy(feature) for feature in range(len(self.constant))])
        np.fill_diagonal(matrix, 0)
        return matrix


def fcbf(problem: Problem, k: int | None, *, threshold: float) -> Selection:
    """Yu and Liu (2003): take the most relevant feature, and drop those more like it than like the class."""
    merit = problem.view(Merit, False)
    relevance = significant(merit.relevance)
    candidates = rank(relevance)
    if not (relevance > threshold).any() and not len(problem.keep):
        note = Note.of("fcbf.none_relevant", threshold=threshold)
        return Selection(candidates[:1], merit.relevance, notes=(note,))
    candidates = candidates[(relevance[candidates] > threshold) & ~np.isin(candidates, problem.keep)]
    chosen: list[int] = []
    while len(candidates) and len(chosen) != k:
        if len(chosen) < len(problem.keep):
            chosen.append(problem.keep[len(chosen)])
        else:
            chosen.append(candidates[0])
            candidates = candidates[1:]
        redundancy = significant(merit.redundancy(chosen[-1])[candidates])
        candidates = candidates[redundancy < relevance[candidates]]
    return Selection(np.array(chosen, dtype=np.intp), merit.relevance)
