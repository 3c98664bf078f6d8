"""The nearest rows of each class."""

import numpy as np

from featsieve.compiled import njit

DISTANCES_PER_BLOCK = 1 << 22
ROWS_PER_BLOCK = 48


def rows_per_block(n_rows: int) -> int:
    """How many rows have their distances to every row held at once."""
    return min(ROWS_PER_BLOCK, max(1, DISTANCES_PER_BLOCK // n_rows))


def nearest_by_class(
    distances: np.ndarray, rows: np.ndarray, bounds: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Rows x classes x count: the neighbours, nearest first, and their distances.

    The columns of `distances` are sorted by class, and `bounds` says where each class starts. A row is
    not its own neighbour, and the lower index wins a tie. A missing neighbour has an infinite distance.
    """
    shape = (len(rows), len(bounds) - 1, count)
    neighbours, nearest = np.zeros(shape, dtype=np.intp), np.full(shape, np.inf)
    distances[np.arange(len(rows)), rows] = np.inf
    _keep_nearest(distances, bounds.astype(np.uint64), neighbours, nearest)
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
