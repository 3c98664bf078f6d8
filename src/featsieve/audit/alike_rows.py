"""Suspects among a table's rows: subjects that no column names."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from featsieve.audit import grouping
from featsieve.audit.copies import times_when_mixed
from featsieve.audit.identifiers import are_classes, may_be_subjects
from featsieve.audit.probe import standardised
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.datasets.arrays import NumberTable

_PAIRED_COLUMNS = 16
COMMON = 0.4
"""Alike rows are a suspect from this share of a class on. Any data set has a few that happen to be alike."""
_CLOSE = 0.4
"""Rows can be of one subject if their distance is under this share of that between any two of their class."""
_MOST_CLUSTERED = 10_000  # clustering holds the distance of every pair
_NEIGHBOURS = 24
_CHANCE_OF_A_JUMP, _LEAST_GAIN = 0.005, 0.04


def unnamed_subjects(cells: NumberTable, truth: Truth) -> Iterator[Suspect]:
    """Groups of rows that are equal in some columns, close in all, or alike and adjacent."""
    cells, classes, ids = grouping.some_columns(cells), truth.classes, truth.ids
    values, points = cells.values, _as_points(cells)
    close = _CLOSE * np.median(np.linalg.norm(points - points[grouping.classmates(classes)], axis=1))
    least = COMMON + (np.max(times_when_mixed(values, classes), axis=0) > 1).mean() / 1.5
    for groups in (*_fingerprints(values), near_copies(points, classes, close), _runs(points, classes)):
        if groups is not None and may_be_subjects(groups, classes) and largest_share(groups, classes) > least:
            yield alike(groups, ids)
    if (groups := loose_clusters(points, classes, close)) is not None and not are_classes(groups, classes):
        yield alike(groups, ids)


def largest_share(groups: np.ndarray, classes: np.ndarray) -> float:
    """The share of a class's rows that are in a group with others, for the class where it is largest."""
    return float((np.bincount(classes, grouping.repeats(groups)) / np.bincount(classes).clip(1)).max())


def alike(groups: np.ndarray, ids: np.ndarray) -> Suspect:
    shared = grouping.repeats(groups)
    first, second = ids[groups == groups[shared.argmax()]][:2]
    return Suspect("alike_rows", (first,), {"rows": int(shared.sum()), "other": second}, groups=groups)


def _fingerprints(values: np.ndarray) -> Iterator[np.ndarray]:
    """Groups of rows that are equal in the columns that stay within a subject, such as its height.

    Those columns are found from pairs of rows that are likely of one subject: adjacent rows, and rows that
    are equal in the two columns that repeat together most beyond chance.
    """
    codes = [np.unique(column, return_inverse=True)[1] for column in values.T]
    n = len(values)

    def chance_of_equal(code: np.ndarray) -> float:
        sizes = np.bincount(code)
        return float(sizes @ (sizes - 1) / (n * (n - 1)))

    chances = np.array([chance_of_equal(each) for each in codes])
    usable = [at for at in np.argsort(chances, kind="stable") if 0 < chances[at] < 1]
    paired = combinations(usable[:_PAIRED_COLUMNS], 2)
    pairs = {(a, b): grouping.compact(codes[a] * n + codes[b]) for a, b in paired}
    excess = {
        pair: (chance_of_equal(key) + 1 / n**2) / (chances[list(pair)].prod() + 20 / n**2)
        for pair, key in pairs.items()
    }
    seeds = [(np.arange(n - 1), np.arange(1, n))]
    if excess and excess[best := max(excess, key=excess.__getitem__)] > 1.5:
        order = np.lexsort((np.random.default_rng(0).random(n), pairs[best]))
        same = np.diff(pairs[best][order]) == 0
        seeds.append((order[:-1][same], order[1:][same]))
    for first, second in seeds:
        equal = {at: (codes[at][first] == codes[at][second]).mean() for at in usable}
        kept = {at: (share - chances[at]) / (1 - chances[at]) for at, share in equal.items()}
        if steady := [at for at, kappa in kept.items() if kappa > 0.35]:
            yield grouping.compact(grouping.row_digests(values, np.array(steady)))


def _runs(points: np.ndarray, classes: np.ndarray) -> np.ndarray | None:
    """Runs of adjacent rows that are alike and of one class, as a sensor's readings are."""
    steps = np.sign(np.diff(points, axis=0))
    is_sorted = np.abs(steps.sum(axis=0)) >= np.abs(steps).sum(axis=0) / 2
    points = points[:, ~is_sorted]  # sorting makes rows alike too
    apart = np.linalg.norm(points - points[grouping.classmates(classes)], axis=1)
    usual = min(np.quantile(apart, 0.1), _CLOSE * np.median(apart))
    is_close, same = np.linalg.norm(np.diff(points, axis=0), axis=1) < usual, np.diff(classes) == 0
    is_paired = np.repeat(is_close[::2], 2)
    pairs = grouping.compact(np.where(is_paired, np.arange(len(is_paired)) // 2, np.nan))
    if is_close.mean() < 0.3 or grouping.agreement(pairs, classes[: len(pairs)]) < 0.9:
        return None
    return np.append(0, np.cumsum(~(is_close & same)))


def _as_points(cells: NumberTable) -> np.ndarray:
    """Numbers are standardised. Each category is a random direction, about equally far from the others."""
    random, blocks = np.random.default_rng(0), [standardised(cells.numbers).clip(-6, 6)]
    for column in cells.values.T[list(cells.categories)]:
        codes = np.unique(column, return_inverse=True)[1]
        size = codes.max() + 1
        blocks.append((np.eye(size) if size <= 6 else random.normal(size=(size, 6)) / np.sqrt(6))[codes])
    return np.hstack(blocks).astype(np.float32)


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
    for rows in (grouping.some_rows(n, 300), np.arange(n)):  # all are searched only if a few show something
        others, distances = grouping.nearest(x, rows, _NEIGHBOURS)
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
    return grouping.connected(np.nonzero(is_close)[0], others[is_close], n)


def loose_clusters(x: np.ndarray, classes: np.ndarray, farthest: float) -> np.ndarray | None:
    """Small clusters, if only a row's very nearest neighbours share its class.

    With few columns, noisy copies lie among other rows, and leave no jump in the distances. But in honest
    data the twentieth neighbour still tells much of what the first does.
    """
    if not 2 * _NEIGHBOURS <= len(x) <= _MOST_CLUSTERED:
        return None
    rows = grouping.some_rows(len(x), 1000)
    (others, distances), y = grouping.nearest(x, rows, _NEIGHBOURS), classes[rows]
    weights = 1 / np.bincount(y)[y]
    told = 1 - weights @ (classes[others] != y[:, None]) / (weights @ (1 - np.bincount(classes)[y] / len(x)))
    far = told[_NEIGHBOURS // 2 :].mean()
    fades_slowly = told[0] - far < 0.15 + 3 / np.sqrt(len(rows)) or far > told[0] / 2.5
    if fades_slowly or np.median(distances[:, 0]) > farthest:
        return None
    from scipy.cluster.hierarchy import fcluster, ward

    size = 1 + np.count_nonzero(told - far > (told[0] - far) / 4)
    return fcluster(ward(x), len(x) // (1.5 * size), "maxclust") - 1
