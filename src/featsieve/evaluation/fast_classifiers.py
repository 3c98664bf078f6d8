"""Faster forms of LinearSVC, and of KNeighborsClassifier on term matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from featsieve.learning.linear_svm import fit_linear_svm


@dataclass
class FastSvm:
    c: float
    balanced: bool

    def fit(self, x: csr_array, y: np.ndarray) -> Self:
        self._svm = fit_linear_svm(x, y, c=self.c, balanced=self.balanced)
        self.coef_, self.intercept_ = self._svm.coef, self._svm.intercept
        return self

    def decision_function(self, x: csr_array) -> np.ndarray:
        return self._svm.decision(x)


@dataclass
class CosineKnn:
    n_neighbors: int

    def fit(self, x: csr_array, y: np.ndarray) -> Self:
        self.rows_, self.y_ = x, y
        return self

    def predict_proba(self, x: csr_array) -> np.ndarray:
        return next(self.vote_shares(x, [x.shape[1]]))

    def vote_shares(self, x: csr_array, sizes: Sequence[int]) -> Iterator[np.ndarray]:
        """Rows x classes, on the first `size` columns for each of the increasing sizes."""
        from featsieve.learning.cosine_neighbours import nearest_rows

        n_classes = self.y_.max() + 1
        for nearest in nearest_rows(self.rows_, x, self.n_neighbors, sizes):
            cells = self.y_[nearest] + n_classes * np.arange(len(nearest))[:, None]
            votes = np.bincount(cells.ravel(), minlength=len(nearest) * n_classes)
            yield votes.reshape(-1, n_classes) / nearest.shape[1]
