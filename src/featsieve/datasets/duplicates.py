"""Texts that would let a classifier see its test rows in training."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

NEAR_SIMILARITY = 0.8
"""The least Jaccard similarity of two near-duplicates' sets of terms."""
_FEWEST_TERMS = 5  # shorter texts are alike by chance
# A pair at 0.8 shares one of 12 bands of 4 hashes with probability 0.998.
_BANDS, _BAND_HASHES = 12, 4
_BLOCK_TERMS = 100_000


def drop_reasons(digests: ArrayLike, labels: ArrayLike, is_test: ArrayLike) -> np.ndarray:
    """Why each row is dropped: "empty", "duplicate", "conflict" or "in_training"; or "" if it is kept.

    Copies are compared within a part, and the first stays. A test row goes if any training row has its text.
    """
    digests, test = np.asarray(digests, dtype=np.uint64), np.asarray(is_test, dtype=bool)
    code_of: dict[str, int] = {}
    classes = np.array([code_of.setdefault(label, len(code_of)) for label in np.asarray(labels).tolist()])
    reasons = np.full(len(digests), "", dtype="U11")
    for rows in (np.flatnonzero(~test), np.flatnonzero(test)):
        _, first, text = np.unique(digests[rows], return_index=True, return_inverse=True)
        disputed = np.bincount(text, classes[rows] != classes[rows[first]][text]) > 0
        reasons[rows] = np.where(disputed[text], "conflict", "duplicate")
        reasons[rows[first[~disputed]]] = ""
    reasons[test & np.isin(digests, digests[~test])] = "in_training"
    reasons[digests == 0] = "empty"
    return reasons


def near_duplicate_groups(counts: "csr_matrix") -> np.ndarray:
    """A group number for each row, from 0 in order of appearance. Near-duplicates share one.

    MinHash proposes pairs and their exact similarity decides, so the time is linear in the non-zero counts.
    """
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    sizes = np.diff(counts.indptr)
    rows = np.flatnonzero(sizes >= _FEWEST_TERMS)
    pairs = _candidates(counts, rows, sizes[rows]) if len(rows) > 1 else np.empty((2, 0), dtype=np.intp)
    a, b = rows[pairs]
    possible = np.minimum(sizes[a], sizes[b]) >= NEAR_SIMILARITY * np.maximum(sizes[a], sizes[b])
    a, b = a[possible], b[possible]
    shared = np.zeros(len(a), dtype=np.int64)
    for block in _blocks(sizes[a]):
        shared[block] = np.diff(counts[a[block]].sign().multiply(counts[b[block]]).indptr)
    near = shared >= NEAR_SIMILARITY * (sizes[a] + sizes[b] - shared)
    links = coo_matrix((np.ones(near.sum(), dtype=bool), (a[near], b[near])), shape=(len(sizes),) * 2)
    return connected_components(links, directed=False)[1]


def _candidates(counts: "csr_matrix", rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Pairs of places in `rows` that agree on a band. A bucket gives a chain of pairs, never all of them."""
    random = np.random.default_rng(0)
    scrambled = random.integers(2**32, size=counts.shape[1], dtype=np.uint32)
    multipliers = random.integers(2**32, size=(_BANDS, _BAND_HASHES), dtype=np.uint32) | 1
    keys = np.zeros((_BANDS, len(rows)), dtype=np.uint64)
    for block in _blocks(sizes):
        some = counts[rows[block]]
        terms = scrambled.take(some.indices)
        for key, band in zip(keys, multipliers, strict=True):
            for multiplier in band:
                least = np.minimum.reduceat(terms * multiplier, some.indptr[:-1])
                key[block] = key[block] * np.uint64(0x9E3779B97F4A7C15) + least
    found = []
    for key in keys:
        order = np.lexsort((sizes, key))
        same = key[order[1:]] == key[order[:-1]]
        found.append(order[:-1][same] * len(rows) + order[1:][same])
    return np.array(np.divmod(np.unique(np.concatenate(found)), len(rows)))


def _blocks(sizes: np.ndarray) -> list[np.ndarray]:
    edges = np.flatnonzero(np.diff(np.cumsum(sizes) // _BLOCK_TERMS)) + 1
    return np.split(np.arange(len(sizes)), edges)
