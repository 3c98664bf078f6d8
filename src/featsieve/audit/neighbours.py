"""Rows that lie suspiciously close to others: near-copies, and rows made by interpolation as SMOTE does."""

from typing import Any

import numpy as np

from featsieve.audit.grouping import connected
from featsieve.audit.probe import standardised
from featsieve.learning.row_batches import dense, row_batches

_TRIED_ROWS = 300  # all rows are searched only if these show something
_MOST_CLUSTERED = 10_000  # clustering holds the distance of every pair
_NEIGHBOURS, _NEIGHBOURS_ON_A_LINE = 24, 48
_SURE = np.log(5 * _NEIGHBOURS_ON_A_LINE**2)  # so many pairs of neighbours are tried
_CHANCE_OF_A_JUMP, _LEAST_GAIN = 0.005, 0.04


def near_copies(
    x: Any, classes: np.ndarray, farthest: float, are_expected: bool = False
) -> np.ndarray | None:
    """Groups of rows that are far closer to each other than to any other row, and that share their class.

    `x` is dense or sparse. Among points scattered in D dimensions, the chance that the m nearest neighbours
    lie within a share r of the distance to the next one is r^(mD). The farther neighbours give D.
    """
    n = x.shape[0]
    if n < 2 * _NEIGHBOURS:
        return None
    for rows in (_some(np.arange(n)), np.arange(n)):
        others, distances = nearest(x, rows, _NEIGHBOURS)
        logs = np.log(distances + 1e-3 * np.median(distances[:, -1]) + 1e-12)
        steps = np.diff(logs) * np.arange(1, _NEIGHBOURS)
        dimensions = np.log(2) / np.median(steps[:, _NEIGHBOURS // 2 :]).clip(1e-3)
        is_jump = steps * dimensions > -np.log(_CHANCE_OF_A_JUMP)
        n_close = np.where(is_jump.any(axis=1), steps.argmax(axis=1) + 1, 0)
        n_close = np.minimum(n_close, (distances < farthest).sum(axis=1))
        is_close = np.arange(_NEIGHBOURS) < n_close[:, None]
        # Copies share their class far more often than the neighbours just beyond them do.
        differs, y = classes[others] != classes[rows, None], classes[rows]
        weights = (n_close > 0) / np.bincount(y)[y] / len(np.unique(y))
        within = weights @ ((differs & is_close).sum(axis=1) / n_close.clip(1))
        beyond = weights @ differs[np.arange(len(rows)), n_close]
        if not are_expected and (beyond < _LEAST_GAIN or within > beyond / 2):
            return None
    return connected(np.nonzero(is_close)[0], others[is_close], n)


def loose_clusters(x: np.ndarray, classes: np.ndarray, farthest: float) -> np.ndarray | None:
    """Small clusters, if only a row's very nearest neighbours share its class.

    With few columns, noisy copies lie among other rows, and leave no jump in the distances. But in honest
    data the twentieth neighbour still tells much of what the first does.
    """
    if not 2 * _NEIGHBOURS <= len(x) <= _MOST_CLUSTERED:
        return None
    rows = _some(np.arange(len(x)), 1000)
    (others, distances), y = nearest(x, rows, _NEIGHBOURS), classes[rows]
    weights = 1 / np.bincount(y)[y]
    told = 1 - weights @ (classes[others] != y[:, None]) / (weights @ (1 - np.bincount(classes)[y] / len(x)))
    far = told[_NEIGHBOURS // 2 :].mean()
    fades_slowly = told[0] - far < 0.15 + 3 / np.sqrt(len(rows)) or far > told[0] / 2.5
    if fades_slowly or np.median(distances[:, 0]) > farthest:
        return None
    from scipy.cluster.hierarchy import fcluster, ward

    size = 1 + np.count_nonzero(told - far > (told[0] - far) / 4)
    return fcluster(ward(x), len(x) // (1.5 * size), "maxclust") - 1


def interpolated(values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A mask of the rows that lie on the line between two others of their class, where that is no accident.

    Honest rows can also line up, as rounded cells and steady trends do, but then they do so in every class.
    """
    made = np.zeros(len(values), dtype=bool)
    members = [np.flatnonzero(classes == each) for each in np.flatnonzero(np.bincount(classes) >= 20)[:20]]
    if values.shape[1] < 3 or not members:
        return made
    gaps = np.diff(np.sort(values[:5000], axis=0), axis=0)
    rounding = np.where(gaps > 0, gaps, np.inf).min(axis=0)
    tried = (_on_a_line(values[each], _some(np.arange(len(each)), 60), rounding) for each in members)
    shares = [(odds > _SURE).mean() for odds in tried]
    by_nature = min(shares) if len(shares) > 1 else 0
    for rows, share in zip(members, shares, strict=True):
        if by_nature < 0.1 and share > 0.1 + 3 * by_nature:
            for _ in range(2):  # once most are gone, the rest have the ends of their lines as neighbours
                rows = rows[~made[rows]]
                odds = _on_a_line(values[rows], np.arange(len(rows)), rounding)
                made[rows] = odds > np.log(_NEIGHBOURS_ON_A_LINE)
    return made


def nearest(x: Any, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of `rows`, its nearest other rows of `x` in order, and their distances."""
    squares, transposed = np.asarray((x * x).sum(axis=1)), x.T if isinstance(x, np.ndarray) else x.T.tocsr()
    found = []
    for batch in row_batches(len(rows), x.shape[0]):
        some = rows[batch]
        squared = squares - 2 * dense(x[some] @ transposed)
        squared[np.arange(len(some)), some] = np.inf
        closest = np.argpartition(squared, count - 1, axis=1)[:, :count]
        squared = np.take_along_axis(squared, closest, axis=1) + squares[some, None]
        order = squared.argsort(axis=1)
        found.append((np.take_along_axis(closest, order, axis=1), np.sqrt(np.sort(squared, axis=1).clip(0))))
    others, distances = map(np.concatenate, zip(*found, strict=True))
    return others, distances


def _on_a_line(values: np.ndarray, rows: np.ndarray, rounding: np.ndarray) -> np.ndarray:
    """For each of `rows` that lies between two neighbours, the log odds against that by chance; else 0."""
    spread = values.std(axis=0).clip(1e-300)
    slack = np.maximum(rounding / spread, 1e-3)
    x = standardised(values) * (slack < 0.5)  # a column of a few values says nothing of a direction
    # SMOTE seeks neighbours in the cells as they are, without scaling.
    others = nearest(values - values.mean(axis=0), rows, min(_NEIGHBOURS_ON_A_LINE, len(values) - 1))[0]
    count, odds = others.shape[1], np.empty(len(rows))
    for batch in row_batches(len(rows), count * max(count, x.shape[1])):
        arms = x[others[batch]] - x[rows[batch], None]
        lengths = np.linalg.norm(arms, axis=2).clip(1e-12)
        units, each = arms / lengths[..., None], np.arange(len(arms))
        cosines = (units @ units.transpose(0, 2, 1)).reshape(len(arms), -1)
        one, other = np.divmod(cosines.argmin(axis=1), count)  # the two most opposite neighbours
        share = (lengths[each, one] / (lengths[each, one] + lengths[each, other]))[:, None]
        off_line = (1 - share) * arms[each, one] + share * arms[each, other]
        # How unlikely that is: each column but the one that fixes the place on the line had room to miss it.
        room = np.log((arms.std(axis=1) / slack).clip(1))
        is_between = (np.abs(off_line) <= 1.5 * slack).all(axis=1) & (cosines.min(axis=1) < -0.9)
        odds[batch] = is_between * (room.sum(axis=1) - room.max(axis=1))
    return odds


def _some(rows: np.ndarray, count: int = _TRIED_ROWS) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)[:count]
