"""Dividing rows so that each part keeps the shares of the classes, or of any target's strata."""

from collections.abc import Iterator

import numpy as np

from featsieve.errors import InputError

Pair = tuple[np.ndarray, np.ndarray]
"""The numbers of the training rows, and of the test rows."""


def stratified_folds(
    rows: np.ndarray, labels: np.ndarray, groups: np.ndarray | None, count: int, seed: int
) -> Iterator[Pair]:
    """Cross-validation in which each fold keeps the classes' shares, and holds whole groups."""
    if groups is None and labels.ndim == 1:
        fold = _deal_rows(labels[rows], count, seed)
    else:
        units = rows if groups is None else groups[rows]
        fold = deal_groups(labels[rows], units, np.full(count, 1 / count), seed)
    for number in range(count):
        yield rows[fold != number], rows[fold == number]


def _deal_rows(labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Each row's fold, dealt like cards, one class after another.

    These are the folds of scikit-learn's shuffled StratifiedKFold, whose import takes a second.
    """
    random, fold, dealt = np.random.RandomState(seed), np.empty(len(labels), dtype=np.intp), 0
    for first in np.sort(np.unique(labels, return_index=True)[1]):
        members = np.flatnonzero(labels == labels[first])
        fold[members] = random.permutation(np.sort((dealt + np.arange(len(members))) % count))
        dealt += len(members)
    return fold


def deal_groups(labels: np.ndarray, groups: np.ndarray, shares: np.ndarray, seed: int) -> np.ndarray:
    """Each row's part: whole groups, largest first, go to the part that most lacks their classes.

    scikit-learn's StratifiedGroupKFold makes equal parts only, so it cannot serve a hold-out split.
    `labels` may have a boolean column for each of several labels.
    """
    group = np.unique(groups, return_inverse=True)[1]
    if group.max() + 1 < len(shares):
        raise InputError(f"{group.max() + 1} group(s) cannot fill {len(shares)} folds. Ask for fewer folds.")
    if labels.ndim == 2:
        return _deal_by_label(labels, group, shares, seed)[group]
    label = np.unique(labels, return_inverse=True)[1]
    mix = np.zeros((group.max() + 1, label.max() + 1))
    np.add.at(mix, (group, label), 1 / np.bincount(label)[label])
    shuffled = np.random.default_rng(seed).permutation(len(mix))
    held, part = np.zeros((len(shares), mix.shape[1])), np.empty(len(mix), dtype=np.intp)
    for each in shuffled[np.argsort(-np.bincount(group)[shuffled], kind="stable")]:
        # The small second term settles ties towards the emptier part, so that none stays empty.
        part[each] = np.argmin((held @ mix[each] + 1e-12 * held.sum(axis=1)) / shares)
        held[part[each]] += mix[each]
    return part[group]


def _deal_by_label(y: np.ndarray, group: np.ndarray, shares: np.ndarray, seed: int) -> np.ndarray:
    """Each group's part, by iterative stratification (Sechidis, Tsoumakas and Vlahavas, 2011).

    The label with the fewest unplaced rows goes first. Each group that has it goes to the part that most
    lacks that label, and then to the one that most lacks rows. Groups without a label come last.
    """
    from scipy.sparse import csr_array

    rows, labels = np.nonzero(y)
    sizes, unplaced = np.bincount(group), y.sum(axis=0).astype(float)
    mix = csr_array((np.ones(len(rows)), (group[rows], labels)), (len(sizes), y.shape[1]))
    by_label, part = mix.tocsc(), np.full(len(sizes), -1)
    lack, lack_of_rows = np.outer(unplaced, shares), len(y) * shares
    random = np.random.default_rng(seed)
    while (part < 0).any():
        label = np.where(unplaced > 0, unplaced, np.inf).argmin()
        holders = by_label.indices[by_label.indptr[label] : by_label.indptr[label + 1]]
        has_label = unplaced[label] > 0
        waiting = random.permutation(holders[part[holders] < 0] if has_label else np.flatnonzero(part < 0))
        for each in waiting[np.argsort(-sizes[waiting], kind="stable")]:
            part[each] = to = np.lexsort((lack_of_rows, lack[label] * has_label))[-1]
            own = slice(mix.indptr[each], mix.indptr[each + 1])
            lack[mix.indices[own], to] -= mix.data[own]
            unplaced[mix.indices[own]] -= mix.data[own]
            lack_of_rows[to] -= sizes[each]
    return part


def stratified_sample(y: np.ndarray, max_rows: int | None, seed: int) -> np.ndarray:
    """Sorted positions of about `max_rows` rows. Each class keeps its share, and at least two rows."""
    if max_rows is None or len(y) <= max_rows:
        return np.arange(len(y))
    quotas = np.maximum(np.bincount(y) * max_rows // len(y), 2)
    shuffled = np.random.default_rng(seed).permutation(len(y))
    return np.sort(shuffled[_places(y[shuffled]) < quotas[y[shuffled]]])


def places_in_class(y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each row's place, from 0, in a random order of its class."""
    shuffled, places = np.argsort(random.random(len(y)), kind="stable"), np.empty(len(y), dtype=np.intp)
    places[shuffled] = _places(y[shuffled])
    return places


def _places(y: np.ndarray) -> np.ndarray:
    """For each row, how many earlier rows have its class."""
    sizes, places = np.bincount(y), np.empty(len(y), dtype=np.intp)
    places[np.argsort(y, kind="stable")] = np.arange(len(y)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return places


def mid_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1, where equal values share the mean of theirs. SciPy's `rankdata` is slow to import."""
    _, level, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - (sizes - 1) / 2)[level]


def label_sets(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct sets of labels, as rows of `y`, and each row's index into them."""
    packed = np.ascontiguousarray(np.packbits(y, axis=1))
    _, first, codes = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
    return y[first], codes
