"""Faster forms of LinearSVC and SVC, and of KNeighborsClassifier on term matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from featsieve.learning.linear_svm import class_costs, fit_linear_svm
from featsieve.learning.rbf_svm import RbfSvm, fit_rbf_svm, scaled_gamma

FEWEST_ROWS, LARGEST_PAIR = 1000, 10_000
"""With fewer rows SVC is quick enough, and the kernel matrix of two larger classes would pass 400 MB."""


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
class FastRbf:
    options: dict[str, Any]
    """SVC's."""

    def fit(self, x: Any, y: np.ndarray) -> Self:
        sizes, gamma = np.bincount(y), self.options.get("gamma", "scale")
        in_range = len(y) > FEWEST_ROWS and np.sort(sizes)[-2:].sum() <= LARGEST_PAIR
        if in_range and is_plain(self.options, "gamma") and (gamma == "scale" or _is_positive(gamma)):
            costs = class_costs(sizes, self.options.get("C", 1.0), bool(self.options.get("class_weight")))
            gamma = scaled_gamma(x) if gamma == "scale" else float(gamma)
            self.machine_ = fit_rbf_svm(x, y, costs, gamma)
        else:
            from sklearn.svm import SVC

            self.machine_ = RbfSvm.of(SVC(**self.options).fit(x, y))
        return self

    def decision_function(self, x: Any) -> np.ndarray:
        return self.machine_.decision_function(x)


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


def is_plain(options: dict[str, Any], *also: str) -> bool:
    """Whether an SVM's options are those that the fast solvers take."""
    known, weights = options.keys() <= {"C", "class_weight", *also}, options.get("class_weight")
    return known and weights in (None, "balanced") and _is_positive(options.get("C", 1.0))


def _is_positive(value: object) -> bool:
    return isinstance(value, int | float) and 0 < value < np.inf
