"""Mutual information between features, computed for one feature against all the others at a time."""

import numpy as np

from featsieve.selectors.counting.discretise import codes_of
from featsieve.selectors.counting.information import mutual_information, xlogx
from featsieve.selectors.counting.pair_kernels import CodeSums, PresenceSums
from featsieve.selectors.problem import Problem


class PairCounts:
    """Information in bits, on presence bits for text and on bins or categories for a table."""

    def __init__(self, problem: Problem, method: str = "equal_width", bins: int = 10) -> None:
        """`method` and `bins` discretise a table."""
        self._sums: CodeSums | PresenceSums
        if problem.kind == "counts":
            self._sums = PresenceSums(problem)
        else:
            self._sums = CodeSums(codes_of(problem, method, bins), problem.y, problem.threads)
        self._n, f = problem.n_rows, xlogx(problem.n_rows)
        self._classes, (self._alone, with_class) = f[problem.class_sizes].sum(), self._sums.margins()
        self.entropy, self.class_entropy = (f[-1] - self._alone) / self._n, (f[-1] - self._classes) / self._n
        self.constant = self.entropy == 0
        self.relevance = mutual_information(with_class, self._alone, self._classes, self._n)
        """I(f; class) for every feature f."""

    def information(self, feature: int) -> np.ndarray:
        """I(f; feature) for every feature f."""
        return mutual_information(self._sums.pairs(feature), self._alone, self._alone[feature], self._n)

    def joint_relevance(self, feature: int) -> np.ndarray:
        """I((f, feature); class) for every feature f."""
        pairs, triples = self._sums.pairs_and_triples(feature)
        return mutual_information(triples, pairs, self._classes, self._n)
