"""The nearest rows of each class."""

from abc import ABC, abstractmethod

import numpy as np

from featsieve.compiled import njit
from featsieve.selectors.problem import Problem

DISTANCES_PER_BLOCK, ROWS_PER_BLOCK = 1 << 22, 48


class Space(ABC):
    """The rows, sorted by class, with a distance and a difference in each feature."""

    def __init__(self, problem: Problem, n_neighbors: int) -> None:
        self.by_class, self.constant = np.argsort(problem.y, kind="stable"), problem.constant
        self.bounds = np.append(0, np.cumsum(problem.class_sizes)).astype(np.uint64)
        self.shape = problem.n_classes, min(n_neighbors, int(problem.class_sizes.max()))
        self.block_rows = min(ROWS_PER_BLOCK, max(1, DISTANCES_PER_BLOCK // problem.n_rows))

    @abstractmethod
    def nearest(self, rows: np.ndarray) -> np.ndarray:
        """Rows x classes x count: the neighbours, nearest first, or -1. The lower index wins a tie."""

    @abstractmethod
    def differences(self, rows: np.ndarray, neighbours: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """For each feature, the sum of share x difference over these rows and their neighbours."""

    def nearest_by(self, rows: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours and their distances, from the distances of these rows to every row."""
        neighbours, nearest = np.full((len(rows), *self.shape), -1), np.full((len(rows), *self.shape), np.inf)
        distances[np.arange(len(rows)), rows] = np.inf
        _keep_nearest(distances, self.bounds, neighbours, nearest)
        return neighbours, nearest


@njit(cache=True, nogil=True)
def _keep_nearest(
    distances: np.ndarray, bounds: np.ndarray, neighbours: np.ndarray, nearest: np.ndarray
) -> None:
    last = neighbours.shape[2] - 1
    for row in range(len(distances)):
        for label in range(len(bounds) - 1):
            found, near, worst = neighbours[row, label], nearest[row, label], np.inf
            for other in range(bounds[label], bounds[label + 1]):
                distance = distances[row, other]
                if distance < worst:
                    at = last
                    while at > 0 and near[np.uint64(at - 1)] > distance:
                        to, source = np.uint64(at), np.uint64(at - 1)
                        found[to], near[to] = found[source], near[source]
                        at -= 1
                    found[at], near[at] = other, distance
                    worst = near[last]
