"""Mutual information between features, computed for one feature against all the others at a time."""

from functools import cached_property

import numpy as np

from featsieve.selectors.counting.discretise import codes_of
from featsieve.selectors.counting.information import mutual_information, xlogx
from featsieve.selectors.counting.pair_kernels import CodeSums, PresenceSums
from featsieve.selectors.problem import Problem


class PairCounts:
    """Information in bits, on presence bits for text and on bins or categories for a table."""

    def __init__(self, problem: Problem, sums: CodeSums | PresenceSums) -> None:
        self._sums, self._n = sums, problem.n_rows
        self._classes = xlogx(self._n)[problem.class_sizes].sum()
        self._alone, self._with_class = sums.margins()

    @cached_property
    def entropy(self) -> np.ndarray:
        """H(f) for every feature f."""
        return (xlogx(self._n)[-1] - self._alone) / self._n

    @cached_property
    def class_entropy(self) -> float:
        return float(xlogx(self._n)[-1] - self._classes) / self._n

    @cached_property
    def constant(self) -> np.ndarray:
        return self.entropy == 0

    @cached_property
    def relevance(self) -> np.ndarray:
        """I(f; class) for every feature f."""
        return mutual_information(self._with_class, self._alone, self._classes, self._n)

    def information(self, feature: int) -> np.ndarray:
        """I(f; feature) for every feature f."""
        return mutual_information(self._sums.pairs(feature), self._alone, self._alone[feature], self._n)

    def joint_relevance(self, feature: int) -> np.ndarray:
        """I((f, feature); class) for every feature f."""
        pairs, triples = self._sums.pairs_and_triples(feature)
        return mutual_information(triples, pairs, self._classes, self._n)


def pair_counts(problem: Problem, method: str = "equal_width", bins: int = 10) -> PairCounts:
    """Call this through `problem.view`, which caches it. `method` and `bins` discretise a table."""
    if problem.kind == "counts":
        return PairCounts(problem, PresenceSums(problem))
    codes = codes_of(problem, method, bins)
    return PairCounts(problem, CodeSums(codes, problem.y, problem.threads))
