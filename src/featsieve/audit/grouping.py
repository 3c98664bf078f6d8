"""Arithmetic on rows and their groups. A grouping is an array with one number for each row."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, issparse

from featsieve.datasets.arrays import NumberTable
from featsieve.learning.row_batches import dense, row_batches
from featsieve.target.classes import coded

_ROW_COLUMNS = 200
_LEAST_EVIDENCE = 6  # with fewer disagreements to expect by chance, none at all may be luck


def connected(first: np.ndarray, second: np.ndarray, n: int) -> np.ndarray:
    """For each of n nodes the number of its component, given the two ends of each link."""
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(n, n))
    return connected_components(links, directed=False)[1]


def joined(one: np.ndarray | None, other: np.ndarray | None) -> np.ndarray | None:
    """Rows that share a group in either grouping, directly or through other rows."""
    if one is None or other is None:
        return other if one is None else one
    one, other, n = compact(one), compact(other), len(one)
    return connected(one, n + other, 2 * n)[one]


def compact(values: np.ndarray) -> np.ndarray:
    """Number the distinct values from 0. A row whose value is NaN or "" is a group of its own."""
    blank = values == "" if values.dtype == object else values != values
    codes = np.empty(len(values), dtype=np.intp)
    filled = values[~blank].astype(str if values.dtype == object else values.dtype)
    known, codes[~blank] = np.unique(filled, return_inverse=True)
    codes[blank] = len(known) + np.arange(blank.sum())
    return codes


def repeats(groups: np.ndarray) -> np.ndarray:
    """A mask of the rows that share their group with another."""
    return np.bincount(groups)[groups] > 1


def classmates(classes: np.ndarray) -> np.ndarray:
    """A shuffle of the rows that keeps each within its class."""
    shuffled, lots = np.empty(len(classes), dtype=np.intp), np.random.default_rng(0).random(len(classes))
    shuffled[np.argsort(classes, kind="stable")] = np.lexsort((lots, classes))
    return shuffled


def typical_size(groups: np.ndarray) -> float:
    """The mean size of a row's group, over the rows that share theirs."""
    return float(np.bincount(groups)[groups] @ repeats(groups) / max(repeats(groups).sum(), 1))


def crosses(groups: np.ndarray, is_test: np.ndarray) -> bool:
    """Whether many test rows share a group with a training row. Under folds, they always do."""
    return not is_test.any() or bool(np.isin(groups[is_test], groups[~is_test]).mean() > 0.25)


def agreement(groups: np.ndarray, classes: np.ndarray) -> float:
    """How closely the class follows the group: 1 if a group's rows always agree, and 0 by chance.

    This is Cohen's kappa between a row and another row of its group. It is 0 where luck could explain it.
    """
    sizes = np.bincount(groups)[groups]
    shared = sizes > 1
    pair = compact(groups * (classes.max() + 1) + classes)
    disagreeing = ((sizes - np.bincount(pair)[pair])[shared] / (sizes[shared] - 1)).sum()
    by_chance = (1 - np.bincount(classes) / len(classes))[classes[shared]]
    evidence = (by_chance * (1 - 1 / sizes[shared])).sum()
    return float(1 - disagreeing / by_chance.sum()) if evidence >= _LEAST_EVIDENCE else 0.0


def row_digests(values: Any, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
    """A hash of each row's cells in those columns. The hashes of two sets of columns add up."""
    salts: np.ndarray = np.random.default_rng(0).integers(2**64, size=(values.shape[1],), dtype=np.uint64)
    if issparse(values):
        x = values[:, columns]
        ends = np.append(np.uint64(0), _mixed(x.data.view(np.uint64) + salts[columns][x.indices]).cumsum())
        return np.diff(ends[x.indptr])
    digests = np.empty(len(values), dtype=np.uint64)
    for rows in row_batches(len(values), values.shape[1], 1_000_000):
        block = values[rows, columns]
        bits = np.where(np.isnan(block), np.inf, block + 0.0).view(np.uint64) + salts[columns]  # -0 is 0
        digests[rows] = _mixed(bits).sum(axis=1)
    return digests


def _mixed(bits: np.ndarray) -> np.ndarray:
    for _ in range(3):  # a small whole number sets only a float's top bits, so they are spread
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0x9E3779B97F4A7C15)
    return bits


def drop_reasons(
    digests: ArrayLike, labels: ArrayLike, is_test: ArrayLike, keep_conflicts: bool = False
) -> np.ndarray:
    """Why each row is dropped: "empty", "duplicate", "conflict" or "in_training"; or "" if it is kept.

    Copies are compared within a part, and the first stays. A test row goes if any training row has its text.
    With `keep_conflicts`, a text under several labels stays once under each.
    """
    digests, test = np.asarray(digests, dtype=np.uint64), np.asarray(is_test, dtype=bool)
    classes = coded(labels)[1]
    reasons = np.full(len(digests), "", dtype="U11")
    for rows in (np.flatnonzero(~test), np.flatnonzero(test)):
        keys = digests[rows] + classes[rows].astype(np.uint64) * np.uint64(keep_conflicts)
        _, first, text = np.unique(keys, return_index=True, return_inverse=True)
        disputed = np.bincount(text, classes[rows] != classes[rows[first]][text]) > 0
        reasons[rows] = np.where(disputed[text], "conflict", "duplicate")
        reasons[rows[first[~disputed]]] = ""
    reasons[test & np.isin(digests, digests[~test])] = "in_training"
    reasons[digests == 0] = "empty"
    return reasons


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


def some_rows(n: int, count: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(n)[:count]


def some_columns(cells: NumberTable) -> NumberTable:
    """A few hundred columns tell rows apart as well as thousands do."""
    return cells.without(set(cells.names) - set(cells.names[:: len(cells.names) // _ROW_COLUMNS + 1]))
