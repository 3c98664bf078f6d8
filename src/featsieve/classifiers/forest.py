"""The random forest."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.classifiers.base import Classifier, Training
from featsieve.learning.row_batches import dense, row_batches


@dataclass(frozen=True)
class Forest(Classifier):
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

    def preferences(self, x: Any) -> np.ndarray:
        batches = row_batches(x.shape[0], max(x.shape[1], 10 * len(self.roots)))
        return np.concatenate([self._mean_shares(dense(x[rows]).astype(np.float32)) for rows in batches])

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


def fit(training: Training, **options: Any) -> Forest:
    """`options` are those of scikit-learn's RandomForestClassifier."""
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(random_state=training.seed, **training.for_scikit_learn(options))
    return as_arrays(forest.fit(training.x, training.y))


def as_arrays(forest: Any) -> Forest:
    """From a fitted forest of scikit-learn. A regressor's shares are a leaf's mean of each output."""
    trees = [each.tree_ for each in forest.estimators_]
    sizes = np.array([tree.node_count for tree in trees])
    roots = sizes.cumsum() - sizes
    feature, threshold, left, right = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("feature", "threshold", "children_left", "children_right")
    )
    leaf, offset = left < 0, np.repeat(roots, sizes)
    left, right = left + offset, np.where(leaf, 0, right + offset)
    # Most leaves are pure, so a few rows of class shares serve them all.
    rows: dict[bytes, int] = {}
    of_leaves = (shares for tree in trees for shares in tree.value[tree.children_left < 0])
    left[leaf] = [rows.setdefault(shares.tobytes(), len(rows)) for shares in of_leaves]
    shares = np.frombuffer(b"".join(rows)).reshape(len(rows), -1)
    feature, left, right = (each.astype(np.int32) for each in (np.where(leaf, -1, feature), left, right))
    return Forest(roots, feature, threshold, left, right, shares)
