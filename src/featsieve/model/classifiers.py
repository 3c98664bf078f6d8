"""Fitted classifiers as plain arrays. Each answers as its scikit-learn counterpart does."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from scipy.sparse import issparse

from featsieve.evaluation.classifiers import make_classifier
from featsieve.evaluation.fast_classifiers import CosineKnn
from featsieve.evaluation.settings import ClassifierSpec
from featsieve.learning.weighting import Scheme

MAX_CELLS = 4_000_000
"""The size of the largest array that is made for one batch of rows."""


@dataclass(frozen=True)
class Linear:
    """A linear SVM or logistic regression. Two classes have one row of weights."""

    coef: np.ndarray
    intercept: np.ndarray

    def decision_function(self, x: Any) -> np.ndarray:
        return np.asarray(x @ self.coef.T + self.intercept)


@dataclass(frozen=True)
class MultinomialBayes(Linear):
    def decision_function(self, x: Any) -> np.ndarray:
        return _log_shares(super().decision_function(x))


@dataclass(frozen=True)
class GaussianBayes:
    mean: np.ndarray
    variance: np.ndarray
    prior: np.ndarray

    @np.errstate(all="ignore")  # on constant columns there is no variance
    def decision_function(self, x: np.ndarray) -> np.ndarray:
        joint = [
            np.log(prior) - 0.5 * np.log(2 * np.pi * spread).sum() - 0.5 * ((x - mean) ** 2 / spread).sum(1)
            for mean, spread, prior in zip(self.mean, self.variance, self.prior, strict=True)
        ]
        return np.nan_to_num(_log_shares(np.column_stack(joint)))


@dataclass(frozen=True)
class KernelSvm:
    """An RBF machine for each pair of classes, in the layout of scikit-learn's SVC."""

    vectors: Any
    class_sizes: np.ndarray
    dual_coef: np.ndarray
    intercept: np.ndarray
    gamma: float

    def decision_function(self, x: Any) -> np.ndarray:
        width = max(self.vectors.shape[0], len(self.class_sizes) ** 2)
        return np.concatenate([self._margins(rows) for rows in _in_batches(x, width)])

    def _margins(self, x: Any) -> np.ndarray:
        distances = _squares(x)[:, None] + self._vector_squares - 2 * dense(x @ self.vectors.T)
        kernel = np.exp(-self.gamma * np.maximum(distances, 0))
        ends = np.append(0, self.class_sizes.cumsum())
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
        return votes + confidence / (3 * (np.abs(confidence) + 1))  # too little to overturn a vote

    @cached_property
    def _vector_squares(self) -> np.ndarray:
        return _squares(self.vectors)


@dataclass(frozen=True)
class Neighbours:
    """The training rows, searched by the classifier that the study used, so that ties fall the same way."""

    rows: Any
    y: np.ndarray
    options: dict[str, Any]
    weighting: Scheme | None

    def predict_proba(self, x: Any) -> np.ndarray:
        if x.shape[1] != self.rows.shape[1]:  # the compiled search checks no bounds
            raise ValueError("the rows and the queries differ in width.")
        return self._search.predict_proba(x)

    @property
    def is_cosine(self) -> bool:
        return isinstance(self._search, CosineKnn)

    @cached_property
    def _search(self) -> Any:
        spec = ClassifierSpec(method="knn", options=self.options)
        return make_classifier(spec, self.weighting, len(self.y), 0).fit(self.rows, self.y)


@dataclass(frozen=True)
class Forest:
    """The nodes of every tree, end to end. A leaf has the feature -1, and its row of `shares` in `left`."""

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    shares: np.ndarray

    def __post_init__(self) -> None:
        inner = np.flatnonzero(self.feature >= 0)
        if (np.minimum(self.left, self.right)[inner] <= inner).any():
            raise ValueError("a tree has a cycle.")

    def predict_proba(self, x: Any) -> np.ndarray:
        batches = _in_batches(x, max(x.shape[1], 10 * len(self.roots)))
        return np.concatenate([self._mean_shares(dense(rows).astype(np.float32)) for rows in batches])

    def _mean_shares(self, x: np.ndarray) -> np.ndarray:
        nodes = np.repeat(self.roots, len(x))
        moving, cells = np.flatnonzero(self.feature[nodes] >= 0), x.ravel()
        at, starts = nodes[moving], moving % len(x) * x.shape[1]
        while len(moving):
            goes_left = cells.take(starts + self.feature.take(at)) <= self.threshold.take(at)
            nodes[moving] = at = np.where(goes_left, self.left.take(at), self.right.take(at))
            inner = self.feature.take(at) >= 0
            moving, at, starts = moving[inner], at[inner], starts[inner]
        total = np.zeros((len(x), self.shares.shape[1]))
        for leaves in nodes.reshape(-1, len(x)):  # in scikit-learn's order, so that equal sums stay equal
            total += self.shares[self.left[leaves]]
        return total / len(self.roots)


Classifier = Linear | GaussianBayes | KernelSvm | Neighbours | Forest


def dense(x: Any) -> np.ndarray:
    return x.toarray() if issparse(x) else x


def _log_shares(joint: np.ndarray) -> np.ndarray:
    shifted = joint - joint.max(axis=1, keepdims=True)
    ordered = np.sort(shifted, axis=1)
    return shifted - np.log1p(np.exp(ordered[:, :-1]).sum(axis=1, keepdims=True))


def _squares(x: Any) -> np.ndarray:
    return np.asarray((x * x).sum(axis=1))


def _in_batches(x: Any, width: int) -> list[Any]:
    step = max(MAX_CELLS // width, 1)
    return [x[start : start + step] for start in range(0, x.shape[0], step)]
