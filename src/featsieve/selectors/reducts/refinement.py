"""The matrix-free cover: refine a partition of the objects until no block holds two labels."""

import logging

import numpy as np
from scipy.sparse import csr_array

from featsieve.compiled import njit

log = logging.getLogger(__name__)

Entries = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Where each object starts in a list of its stored codes; their attributes; their values."""


def cover(objects: csr_array, labels: np.ndarray, taken: np.ndarray) -> list[int]:
    """Attributes in order of entry, from `taken` on. Each separates the most pairs that are still mixed."""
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
