"""Texts that would let a classifier see its test rows in training."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, csr_array

from featsieve.datasets.labels import coded
from featsieve.learning.row_batches import row_blocks

NEAR_SIMILARITY = 0.8
"""The least Jaccard similarity of two near-duplicates' sets of terms."""
_FEWEST_TERMS = 5  # shorter texts are alike by chance
# A pair at 0.8 shares one of 12 bands of 4 hashes with probability 0.998.
_BANDS, _BAND_HASHES = 12, 4
_FEWEST_EQUAL_HASHES = 24  # of those 48. Such a pair has fewer once in a million times


def drop_reasons(digests: ArrayLike, labels: ArrayLike, is_test: ArrayLike) -> np.ndarray:
    """Why each row is dropped: "empty", "duplicate", "conflict" or "in_training"; or "" if it is kept.

    Copies are compared within a part, and the first stays. A test row goes if any training row has its text.
    """
    digests, test = np.asarray(digests, dtype=np.uint64), np.asarray(is_test, dtype=bool)
    classes = coded(labels)[1]
    reasons = np.full(len(digests), "", dtype="U11")
    for rows in (np.flatnonzero(~test), np.flatnonzero(test)):
        _, first, text = np.unique(digests[rows], return_index=True, return_inverse=True)
        disputed = np.bincount(text, classes[rows] != classes[rows[first]][text]) > 0
        reasons[rows] = np.where(disputed[text], "conflict", "duplicate")
        reasons[rows[first[~disputed]]] = ""
    reasons[test & np.isin(digests, digests[~test])] = "in_training"
    reasons[digests == 0] = "empty"
    return reasons


def near_duplicate_groups(counts: csr_array) -> np.ndarray:
    """A group number for each row, from 0 in order of appearance. Near-duplicates share one.

    MinHash proposes pairs and their exact similarity decides, so the time is linear in the non-zero counts.
    """
    from scipy.sparse.csgraph import connected_components

    sizes = np.diff(counts.indptr)
    rows = np.flatnonzero(sizes >= _FEWEST_TERMS)
    pairs = _candidates(counts, rows, sizes[rows]) if len(rows) > 1 else np.empty((2, 0), dtype=np.intp)
    a, b = rows[pairs]
    possible = np.minimum(sizes[a], sizes[b]) >= NEAR_SIMILARITY * np.maximum(sizes[a], sizes[b])
    a, b = a[possible], b[possible]
    shared = np.zeros(len(a), dtype=np.int64)
    for block in row_blocks(np.append(0, sizes[a].cumsum())):
        shared[block] = np.diff(counts[a[block]].sign().multiply(counts[b[block]]).indptr)
    near = shared >= NEAR_SIMILARITY * (sizes[a] + sizes[b] - shared)
    links = coo_array((np.ones(near.sum(), dtype=bool), (a[near], b[near])), shape=(len(sizes),) * 2)
    return connected_components(links, directed=False)[1]


def _candidates(counts: csr_array, rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Pairs of places in `rows` that agree on a band. A bucket gives a chain of pairs, never all of them."""
    hashes, found = _min_hashes(counts, rows, sizes), []
    by_size, shift = np.argsort(sizes, kind="stable"), len(rows).bit_length()
    for band in range(0, hashes.shape[1], _BAND_HASHES):
        key = np.zeros(len(rows), dtype=np.uint64)
        for least in hashes[:, band : band + _BAND_HASHES].T.copy():
            key = (key + least) * np.uint64(0x9E3779B97F4A7C15)
        # Each row's place rides in its key's last bits, since sorting is far faster than argsort.
        keys = np.sort(key[by_size] >> shift << shift | np.arange(len(rows), dtype=np.uint64))
        order, same = by_size[keys & (1 << shift) - 1], np.flatnonzero(np.diff(keys >> shift) == 0)
        a, b = order[same], order[same + 1]
        # In a large corpus nearly every text shares some band with another, by its common words.
        found.append((a * len(rows) + b)[(hashes[a] == hashes[b]).sum(axis=1) >= _FEWEST_EQUAL_HASHES])
    return np.array(np.divmod(np.unique(np.concatenate(found)), len(rows)))


def _min_hashes(counts: csr_array, rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    random = np.random.default_rng(0)
    scrambled = random.integers(2**32, size=counts.shape[1], dtype=np.uint32)
    multipliers = random.integers(2**32, size=_BANDS * _BAND_HASHES, dtype=np.uint32) | 1
    hashes = np.empty((len(rows), len(multipliers)), dtype=np.uint32)
    for block in row_blocks(np.append(0, sizes.cumsum())):
        some = counts[rows[block]]
        terms, starts = scrambled.take(some.indices), some.indptr[:-1].astype(np.intp)
        hashes[block] = np.transpose([np.minimum.reduceat(terms * each, starts) for each in multipliers])
    return hashes
