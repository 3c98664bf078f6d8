"""Groups of texts that are nearly the same, from their MinHash signatures."""

import numpy as np

from featsieve.audit.grouping import connected
from featsieve.text import N_HASHES

SIMILARITIES = (0.5, 0.9, 1.0)
"""The least Jaccard similarity of near-duplicates, and the stricter ones that hold within a template."""
_FEWEST_SHINGLES = 4  # a text with fewer is alike to others by chance
_SHORT_SHINGLES, _SHORT_SIMILARITY = 8, 0.9  # a short text must be all but equal
_MOST_OF_A_CLASS, _SMALL_GROUP = 0.2, 10


def near_duplicate_groups(signatures: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A group number for each text, and a mask of the texts that follow a template.

    A group that holds much of a class is a template, not a copy. In one fold it would leave the class without
    training rows, so it is split up by a stricter similarity.
    """
    n = len(signatures)
    first, second, similarity = _similar_pairs(signatures)
    templated, linked = np.zeros(n, dtype=bool), np.ones(len(first), dtype=bool)
    groups = connected(first, second, n)
    for least in (*SIMILARITIES[1:], np.inf):
        too_large = _too_large(groups, classes)
        if not too_large.any():
            break
        templated |= too_large
        linked &= ~too_large[first] | (similarity >= least)
        groups = connected(first[linked], second[linked], n)
    return groups, templated


def _similar_pairs(signatures: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of rows and their similarity. The time is n log n, however many texts are alike.

    The texts are sorted by four of their hashes, and each is compared with the next. Similar texts share
    hashes, so they are neighbours in at least one of many such orders.
    """
    rows = np.flatnonzero(signatures[:, -1] >= _FEWEST_SHINGLES)
    hashes, short = signatures[rows, :N_HASHES], signatures[rows, -1] < _SHORT_SHINGLES
    found = []
    for start in range(0, N_HASHES, 2):
        keys = np.zeros(len(rows), dtype=np.uint64)
        for column in range(start, start + 4):
            keys = keys << np.uint64(16) | hashes[:, column % N_HASHES]
        order = np.argsort(keys, kind="stable")
        adjacent = np.flatnonzero(np.diff(keys[order] >> np.uint64(32)) == 0)
        a, b = order[adjacent], order[adjacent + 1]
        equal = (hashes[a] == hashes[b]).sum(axis=1)
        near = equal >= N_HASHES * np.where(short[a] | short[b], _SHORT_SIMILARITY, SIMILARITIES[0])
        found.append(np.array([rows[a[near]], rows[b[near]], equal[near]], dtype=np.int32))
    first, second, equal = np.concatenate(found, axis=1)
    return first, second, equal / N_HASHES


def _too_large(groups: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A mask of the rows whose group holds too much of some class."""
    _, cell, counts = np.unique(
        groups * (classes.max() + 1) + classes, return_inverse=True, return_counts=True
    )
    size = counts[cell]
    share = size / np.bincount(classes)[classes]
    large = (size > 1) & (share > np.where(size > _SMALL_GROUP, _MOST_OF_A_CLASS, 0.5))
    return np.isin(groups, groups[large])
