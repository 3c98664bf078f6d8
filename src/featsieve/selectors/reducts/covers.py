"""Two ways to find attributes that tell apart all objects of different labels, in order of entry."""

import logging

import numpy as np
from scipy.sparse import csr_array

from featsieve.compiled import njit

BLOCK_WORDS = 128
log = logging.getLogger(__name__)

Entries = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Where each object starts in a list of its stored codes; their attributes; their values."""


def discernibility_matrix(objects: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A row for each pair of objects with different labels, true in the attributes where they differ."""
    by_label = {label: np.flatnonzero(labels != label) for label in np.unique(labels)}
    partners = (by_label[label][np.searchsorted(by_label[label], i) :] for i, label in enumerate(labels))
    return np.concatenate([objects[later] != own for own, later in zip(objects, partners, strict=True)])


def cover_matrix(matrix: np.ndarray, taken: np.ndarray) -> list[int]:
    """Zhu, Zhou and Zhong (2010): attributes, from `taken` on, until every row has a 1 in one of them."""
    result: list[int] = []
    attributes = np.arange(matrix.shape[1])

    def take(chosen: np.ndarray) -> None:
        nonlocal matrix, attributes
        result.extend(attributes[chosen].tolist())
        matrix = np.delete(matrix[~matrix[:, chosen].any(axis=1)], chosen, axis=1)
        attributes = np.delete(attributes, chosen)

    def take_lone_ones() -> None:
        take(np.flatnonzero(matrix[matrix.sum(axis=1) == 1].any(axis=0)))

    take(taken)
    take_lone_ones()
    while len(matrix):
        # An all-one row holds every other row, so the paper's step 7 is part of its step 8.
        matrix = matrix[_holds_no_other(matrix)]
        # A column lies within another exactly when its complement holds the other's complement.
        useful = _holds_no_other(~matrix.T)
        matrix, attributes = matrix[:, useful], attributes[useful]
        take_lone_ones()
        if len(matrix):
            ones = matrix.sum(axis=1)
            shortest = matrix[ones == ones.min()]
            reach = np.einsum("ij,j->i", shortest, matrix.sum(axis=0))
            take(np.flatnonzero(shortest[reach.argmax()]))
    return result


def _holds_no_other(sets: np.ndarray) -> np.ndarray:
    """Which rows are no superset of another row. Of equal rows, the first."""
    order = np.argsort(sets.sum(axis=1), kind="stable")
    minimal = np.empty(len(sets), dtype=bool)
    minimal[order] = _minimal_by_size(np.ascontiguousarray(sets[order]))
    return minimal


@njit(cache=True, nogil=True)
def _minimal_by_size(sets: np.ndarray) -> np.ndarray:
    """The supersets of a set are the AND, over its items, of the sets that hold each: 64 at a time."""
    n_sets, n_items = sets.shape
    n_words = (n_sets + 63) // 64
    one = np.uint64(1)
    holders = np.zeros((n_words, n_items), np.uint64)
    alive = np.zeros(n_words, np.uint64)
    for index in range(n_sets):
        word, bit = index // 64, np.uint64(index % 64)
        alive[word] |= one << bit
        for item in range(n_items):
            holders[word, item] |= np.uint64(sets[index, item]) << bit
    holders = holders.T.copy()

    minimal = np.zeros(n_sets, np.bool_)
    items = np.empty(n_items, np.intp)
    supersets = np.empty(BLOCK_WORDS, np.uint64)
    for index in range(n_sets):
        word, bit = index // 64, np.uint64(index % 64)
        if not alive[word] & (one << bit):
            continue
        minimal[index] = True
        size = 0
        for item in range(n_items):
            items[size] = item
            size += sets[index, item]
        for start in range(word, n_words, BLOCK_WORDS):
            block = alive[start : start + BLOCK_WORDS]
            for w in range(len(block)):
                supersets[w] = block[w]
            for position in range(size):
                holding, remaining = holders[items[position], start:], np.uint64(0)
                for w in range(len(block)):
                    supersets[w] &= holding[w]
                    remaining |= supersets[w]
                if not remaining:
                    break
            for w in range(len(block)):
                block[w] &= ~supersets[w]
    return minimal


def cover_by_refining(objects: csr_array, labels: np.ndarray, taken: np.ndarray) -> list[int]:
    """The matrix-free form. Each attribute after `taken` separates the most pairs that are still mixed."""
    by_column = objects.tocsc()
    n_codes = by_column.max(axis=0).toarray().astype(np.intp) + 1
    # One number for each (attribute, code); code 0 is never stored, and needs no count.
    first_value = (np.cumsum(n_codes) - n_codes).astype(np.uint32)
    values = first_value[objects.indices] + objects.data.astype(np.uint32)
    entries = objects.indptr.astype(np.intp), objects.indices.astype(np.uint32), values

    result: list[int] = []
    blocks = np.zeros(len(labels), dtype=np.intp)
    while True:
        if len(result) < len(taken):
            attribute = int(taken[len(result)])
        else:
            rows = np.lexsort((labels, blocks))
            bounds = np.flatnonzero(np.diff(blocks[rows], prepend=-1, append=-1))
            separated = _separated_pairs(entries, rows, bounds, labels[rows], n_codes)
            if not separated.any():
                return result
            attribute = int(separated.argmax())
            log.info("attribute %d separates %d more pairs", len(result) + 1, separated[attribute])
        result.append(attribute)
        codes = by_column[:, [attribute]].toarray().ravel().astype(np.intp)
        blocks = np.unique(blocks * n_codes[attribute] + codes, return_inverse=True)[1]


@njit(cache=True, nogil=True)
def _separated_pairs(
    entries: Entries, rows: np.ndarray, bounds: np.ndarray, labels: np.ndarray, n_codes: np.ndarray
) -> np.ndarray:
    """For each attribute, the pairs of one block and two labels that differ on it.

    Rows come sorted by block, then label. A stored code first counts as differing from every row of another
    label. Where two such rows both store one, that is once too often, or twice if the codes are equal.
    """
    indptr, attributes, values = entries
    separated = np.zeros(len(n_codes), np.int64)
    earlier_stored = np.zeros(len(n_codes), np.int64)
    earlier_equal = np.zeros(n_codes.sum(), np.int64)
    for block in range(len(bounds) - 1):
        first, last = bounds[block], bounds[block + 1]
        if labels[first] == labels[last - 1]:
            continue
        start = first
        while start < last:
            end = start + np.searchsorted(labels[start:last], labels[start], "right")
            n_others = last - first - (end - start)
            for row in rows[start:end]:
                for at in range(indptr[row], indptr[row + 1]):
                    attribute = attributes[at]
                    separated[attribute] += n_others - earlier_stored[attribute] - earlier_equal[values[at]]
            for row in rows[start:end]:
                for at in range(indptr[row], indptr[row + 1]):
                    earlier_stored[attributes[at]] += 1
                    earlier_equal[values[at]] += 1
            start = end
        for row in rows[first:last]:
            for at in range(indptr[row], indptr[row + 1]):
                earlier_stored[attributes[at]] = earlier_equal[values[at]] = 0
    return separated
