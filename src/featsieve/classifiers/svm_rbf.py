"""The SVM of scikit-learn's SVC, with its Gaussian kernel taken by matrix products."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from featsieve.classifiers.base import Classifier, Training, is_positive_number, margins_as_preferences
from featsieve.learning.kernel import Kernel, scaled_gamma
from featsieve.learning.row_batches import dense, row_batches
from featsieve.target.classes import class_weights

FEWEST_ROWS = 1000
"""With fewer rows, scikit-learn's solver is quick enough."""
LARGEST_PAIR = 10_000
"""Our solver holds the kernel matrix of two classes, which takes 400 MB for this many rows."""


@dataclass(frozen=True)
class KernelSvm(Classifier):
    """A machine for each pair of classes, in the layout of SVC."""

    vectors: Any
    class_sizes: np.ndarray
    dual_coef: np.ndarray
    intercept: np.ndarray
    gamma: float

    def preferences(self, x: Any) -> np.ndarray:
        batches = row_batches(x.shape[0], max(self.rows_held, len(self.class_sizes) ** 2))
        return margins_as_preferences(np.concatenate([self._margins(x[rows]) for rows in batches]))

    def _margins(self, x: Any) -> np.ndarray:
        kernel, ends = self._kernel(x), np.append(0, self.class_sizes.cumsum())
        pulls = [kernel[:, a:b] @ self.dual_coef[:, a:b].T for a, b in pairwise(ends)]
        if len(pulls) == 2:
            return pulls[0] + pulls[1] + self.intercept
        votes, confidence = np.zeros((2, x.shape[0], len(pulls)))
        for (i, j), intercept in zip(combinations(range(len(pulls)), 2), self.intercept, strict=True):
            margin = pulls[i][:, j - 1] + pulls[j][:, i] + intercept
            votes[:, i] += margin >= 0
            votes[:, j] += margin < 0
            confidence[:, i] += margin
            confidence[:, j] -= margin
        return votes + confidence / (3 * (np.abs(confidence) + 1))  # margins only settle tied votes

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(self.vectors, self.gamma)


def fit(training: Training, **options: Any) -> KernelSvm:
    """`options` are those of scikit-learn's SVC."""
    x, y, c, gamma = training.x, training.y, options.get("C", 1.0), options.get("gamma", "scale")
    in_range = len(y) > FEWEST_ROWS and np.sort(np.bincount(y))[-2:].sum() <= LARGEST_PAIR
    are_numbers = is_positive_number(c) and (gamma == "scale" or is_positive_number(gamma))
    if in_range and are_numbers and options.keys() <= {"C", "class_weight", "gamma"}:
        costs = c * class_weights(y, options.get("class_weight"))
        return _solve(x, y, costs, scaled_gamma(x) if gamma == "scale" else float(gamma))
    from sklearn.svm import SVC

    svc = SVC(**training.for_scikit_learn(options)).fit(x, y)
    vectors = csr_array(svc.support_vectors_) if issparse(x) else svc.support_vectors_
    # scikit-learn keeps the value that gamma="scale" came to in no public attribute.
    return KernelSvm(vectors, svc.n_support_, dense(svc.dual_coef_), svc.intercept_, float(svc._gamma))


def _solve(x: Any, y: np.ndarray, costs: np.ndarray, gamma: float) -> KernelSvm:
    """`costs` holds each class's C. The kernel matrix of a pair of classes is held, at 4 bytes a cell."""
    from threadpoolctl import threadpool_limits

    from featsieve.learning.kernel_smo import solve

    members = [np.flatnonzero(y == label) for label in range(len(costs))]
    dual_coef, intercept = np.zeros((len(costs) - 1, len(y))), []
    with threadpool_limits(1):  # BLAS sums in an order that depends on its threads
        for i, first in enumerate(members[:-1]):
            n = len(first)
            own = Kernel(x[first], gamma).store(x[first], np.empty((n, n), dtype=np.float32))
            for j, second in enumerate(members[i + 1 :], i + 1):
                pair = np.concatenate([first, second])
                kernel = np.empty((len(pair), len(pair)), dtype=np.float32)
                Kernel(x[pair], gamma).store(x[second], kernel[n:])
                kernel[:n, :n], kernel[:n, n:] = own, kernel[n:, :n].T
                weights, bias = solve(kernel, n, costs[y[pair]])
                dual_coef[j - 1, first], dual_coef[i, second] = weights[:n], weights[n:]
                intercept.append(bias)
                del kernel  # before the next is made
    support = [rows[dual_coef[:, rows].any(axis=0)] for rows in members]
    rows, sizes = np.concatenate(support), np.array([len(each) for each in support])
    sign = -1 if len(costs) == 2 else 1  # of two classes the second is the positive one
    return KernelSvm(x[rows], sizes, sign * dual_coef[:, rows], sign * np.array(intercept), gamma)
