"""The SVM of scikit-learn's SVC, with its Gaussian kernel taken by matrix products."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from featsieve.learning.row_batches import dense, row_batches
from featsieve.learning.weighting import document_counts

_COMMON_SHARE = 0.08
"""A term in more of the rows than this is multiplied faster as a dense column."""


class Kernel:
    """Call it with some rows to get their Gaussian kernel with the `rows` that it was made from."""

    def __init__(self, rows: Any, gamma: float) -> None:
        self._gamma, self._squares = gamma, gamma * _squares(rows)
        self._common: Any = slice(None)
        if issparse(rows):
            common = document_counts(rows) > _COMMON_SHARE * rows.shape[0]
            self._common, self._rare = np.flatnonzero(common), rows.multiply(~common).T.tocsr()
            self._rare.eliminate_zeros()
        self._dense = dense(rows[:, self._common]).T

    def __call__(self, x: Any, dtype: type = np.float64) -> np.ndarray:
        pull = x * (2 * self._gamma)
        exponents = dense(pull[:, self._common]) @ self._dense
        if issparse(x):
            exponents += (pull @ self._rare).toarray()
        exponents -= self._squares
        exponents -= self._gamma * _squares(x)[:, None]
        return np.exp(np.minimum(exponents, 0, out=exponents), dtype=dtype)

    def store(self, x: Any, out: np.ndarray) -> np.ndarray:
        for rows in row_batches(*out.shape):
            out[rows] = self(x[rows], np.float32)
        return out


@dataclass(frozen=True)
class RbfSvm:
    """A machine for each pair of classes, in the layout of SVC."""

    vectors: Any
    class_sizes: np.ndarray
    dual_coef: np.ndarray
    intercept: np.ndarray
    gamma: float

    @classmethod
    def of(cls, svc: Any) -> Self:
        vectors = csr_array(svc.support_vectors_) if issparse(svc.support_vectors_) else svc.support_vectors_
        # scikit-learn keeps the value that gamma="scale" came to in no public attribute.
        return cls(vectors, svc.n_support_, dense(svc.dual_coef_), svc.intercept_, float(svc._gamma))

    def decision_function(self, x: Any) -> np.ndarray:
        width = max(self.vectors.shape[0], len(self.class_sizes) ** 2)
        return np.concatenate([self._margins(x[rows]) for rows in row_batches(x.shape[0], width)])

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


def fit_rbf_svm(x: Any, y: np.ndarray, costs: np.ndarray, gamma: float) -> RbfSvm:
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
    return RbfSvm(x[rows], sizes, sign * dual_coef[:, rows], sign * np.array(intercept), gamma)


def scaled_gamma(x: Any) -> float:
    """SVC's default: 1 over the number of columns times the variance of all cells."""
    variance = x.power(2).mean() - x.mean() ** 2 if issparse(x) else x.var()
    return float(1 / (x.shape[1] * variance)) if variance else 1.0


def _squares(x: Any) -> np.ndarray:
    return np.asarray((x * x).sum(axis=1))
