"""ReliefF's neighbours and differences between documents, from the stored entries alone.

On presence bits, each document near a given one gets an integer key: its Hamming distance in the high bits,
and its position in the low ones. The smallest keys are the nearest, and the lower position wins a tie.
"""

import numpy as np

from featsieve.compiled import njit
from featsieve.selectors.counting.pair_counts import unsigned
from featsieve.selectors.counting.term_counts import constant_presence, document_counts, document_frequency
from featsieve.selectors.problem import Problem, whole_counts
from featsieve.selectors.relief.neighbours import Space

COMMON_SHARE = 1 / 64
"""A term in a larger share of the documents is faster as a dense column than as a list of documents."""
SIMD_STEP = 128
"""Columns are padded to a multiple of this many bytes, so that their loops have no slow remainder."""

Documents = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Where each document starts and stops in a list of the documents' terms, and that list."""
Index = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""Each term's column, or -1 if it is rare; the columns; where each term's list starts; the lists."""
Layout = tuple[np.ndarray, int, np.ndarray]
"""The keys before any term is shared, the number of their low bits, and where each class starts."""
Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A compressed sparse matrix as (indptr, indices, values), with unsigned indices."""


class PresenceSpace(Space):
    """A common term is stored as a column of 0 and 1, and a rare one as the list of its documents."""

    def __init__(self, problem: Problem, n_neighbors: int) -> None:
        super().__init__(problem, n_neighbors)
        x, n, df = problem.x, problem.n_rows, problem.view(document_frequency)
        self.block_rows, self.constant = 128, constant_presence(problem)
        starts, stops = x.indptr[self.by_class], x.indptr[self.by_class + 1]
        self._documents = starts.astype(np.uint64), stops.astype(np.uint64), unsigned(x.indices)

        common = df > COMMON_SHARE * n
        slots = np.where(common, np.cumsum(common) - 1, -1).astype(np.int32)
        # Byte j of a column holds documents j and j + width. The last column stays 0, as padding.
        width = -(-n // (2 * SIMD_STEP)) * SIMD_STEP
        columns = np.zeros((common.sum() + 1, width), dtype=np.uint8)
        list_starts = np.append(0, np.cumsum(df * ~common)).astype(np.uint64)
        lists = np.empty(list_starts[-1], dtype=np.uint32)
        self._index = slots, columns, list_starts, lists
        _fill_index(self._documents, self._index)

        lengths, shift = (stops - starts).astype(np.int64), n.bit_length()
        key_type = np.int32 if (lengths.max() + 2) << shift < 2**31 else np.int64
        self._layout = (lengths << shift | np.arange(n)).astype(key_type), shift, self.bounds

    def nearest(self, rows: np.ndarray) -> np.ndarray:
        found = np.full((len(rows), *self.shape), -1)
        _find_nearest(rows, self._documents, self._index, self._layout, found)
        return found

    def differences(self, rows: np.ndarray, neighbours: np.ndarray, shares: np.ndarray) -> np.ndarray:
        ones = np.broadcast_to(1.0, len(self._documents[2]))
        return _sum_gaps(rows, neighbours, shares, self._documents, ones, len(self.constant))


@njit(cache=True, nogil=True)
def _fill_index(documents: Documents, index: Index) -> None:
    (starts, stops, terms), (slots, columns, list_starts, lists) = documents, index
    ends, width = list_starts.copy(), columns.shape[1]
    for row in range(len(starts)):
        place, bit = row % width, 1 if row < width else 16
        for entry in range(starts[row], stops[row]):
            term = terms[entry]
            if slots[term] >= 0:
                columns[slots[term], place] += bit
            else:
                lists[ends[term]] = row
                ends[term] += 1


@njit(cache=True, nogil=True)
def _find_nearest(
    rows: np.ndarray, documents: Documents, index: Index, layout: Layout, found: np.ndarray
) -> None:
    """A distance is the two lengths less twice the shared terms. The row's own length changes no order."""
    (starts, stops, terms), (slots, columns, list_starts, lists) = documents, index
    first_keys, shift, bounds = layout
    keys = np.empty_like(first_keys)
    common, shared = np.empty(len(columns) + 8, np.uint32), np.zeros(2 * columns.shape[1], np.uint8)
    per_term, taken = keys.dtype.type(2 << shift), np.iinfo(keys.dtype).max
    for at, row in enumerate(rows):
        for other in range(len(keys)):
            keys[other] = first_keys[other]
        n_common = 0
        for entry in range(starts[row], stops[row]):
            term = terms[entry]
            common[n_common] = slots[term]
            n_common += slots[term] >= 0
            for listed in range(list_starts[term], list_starts[np.uint64(term + 1)]):
                keys[lists[listed]] -= per_term
        common[n_common : n_common + 8] = len(columns) - 1
        for first in range(0, n_common, 248):  # a byte holds no more
            _count_shared(columns, common[first:], min(248, n_common - first), shared)
            for other in range(len(keys)):
                keys[other] -= per_term * shared[other]
            shared[:] = 0
        keys[row] = taken
        for label in range(len(bounds) - 1):
            _take_smallest(keys, shift, found[at, label], bounds[label], bounds[label + 1])


@njit(cache=True, nogil=True)
def _count_shared(columns: np.ndarray, slots: np.ndarray, count: int, shared: np.ndarray) -> None:
    """Add the columns at the first `count` slots, eight at a time: no half of a byte can overflow."""
    width = np.uint64(columns.shape[1])
    for first in range(0, count, 8):
        s0, s1, s2, s3, s4, s5, s6, s7 = slots[first : first + 8]
        for j in range(width):
            four = columns[s0, j] + columns[s1, j] + columns[s2, j] + columns[s3, j]
            eight = np.uint8(four + columns[s4, j] + columns[s5, j] + columns[s6, j] + columns[s7, j])
            shared[j] += eight & 15
            shared[width + j] += eight >> 4


@njit(cache=True, nogil=True)
def _take_smallest(keys: np.ndarray, shift: int, found: np.ndarray, start: int, stop: int) -> None:
    """Write the positions of the smallest keys from `start` to `stop` into `found`. It overwrites them."""
    taken, own = keys.dtype.type(np.iinfo(keys.dtype).max), keys[start:stop]
    for place in range(len(found)):
        smallest = taken
        for at in range(len(own)):
            smallest = min(smallest, own[at])
        if smallest == taken:
            return
        found[place] = position = np.uint64(smallest & ((1 << shift) - 1))
        keys[position] = taken


class ProbabilitySpace(Space):
    """Euclidean distance between relative frequencies; differences also weigh in P(own class | term)."""

    def __init__(self, problem: Problem, n_neighbors: int) -> None:
        super().__init__(problem, n_neighbors)
        x = whole_counts(problem)[self.by_class].astype(np.float64)
        lengths = np.diff(x.indptr)
        x.data /= np.repeat(x.sum(axis=1), lengths)
        in_class = problem.view(document_counts)[np.repeat(problem.y[self.by_class], lengths), x.indices]
        by_term, places = x.tocsc(), (x.indptr.astype(np.uint64), unsigned(x.indices))
        self._frequencies, self._squares = (*places, x.data), x.power(2).sum(axis=1)
        self._documents = places[0][:-1], places[0][1:], places[1]
        self._values = x.data * in_class / problem.view(document_frequency)[x.indices]
        self._postings = by_term.indptr.astype(np.uint64), unsigned(by_term.indices), by_term.data

    def nearest(self, rows: np.ndarray) -> np.ndarray:
        out = self._squares[rows, None] + self._squares
        _subtract_products(rows, self._frequencies, self._postings, out)
        return self.nearest_by(rows, out.round(12, out=out))[0]  # rounded so that equal distances tie

    def differences(self, rows: np.ndarray, neighbours: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return _sum_gaps(rows, neighbours, shares, self._documents, self._values, len(self.constant))


@njit(cache=True, nogil=True)
def _subtract_products(rows: np.ndarray, by_row: Sparse, by_term: Sparse, out: np.ndarray) -> None:
    (starts, terms, values), (posting_starts, postings, posting_values) = by_row, by_term
    for at, row in enumerate(rows):
        distances = out[at]
        for entry in range(starts[row], starts[row + 1]):
            term, twice = terms[entry], 2 * values[entry]
            for posting in range(posting_starts[term], posting_starts[term + 1]):
                distances[postings[posting]] -= twice * posting_values[posting]


@njit(cache=True, nogil=True)
def _sum_gaps(
    rows: np.ndarray,
    neighbours: np.ndarray,
    shares: np.ndarray,
    documents: Documents,
    values: np.ndarray,
    width: int,
) -> np.ndarray:
    """Each term's sum of share x |own value - neighbour's|, from only the entries that are stored."""
    starts, stops, terms = documents
    own, weights = np.zeros(width), np.zeros(width)
    for at, row in enumerate(rows):
        total = shares[at].sum()
        for entry in range(starts[row], stops[row]):
            own[terms[entry]] = values[entry]
            weights[terms[entry]] += total * values[entry]
        for slot, other in enumerate(neighbours[at]):
            share = shares[at, slot]
            if share != 0:
                for entry in range(starts[other], stops[other]):
                    term = terms[entry]
                    weights[term] += share * (abs(own[term] - values[entry]) - own[term])
        for entry in range(starts[row], stops[row]):
            own[terms[entry]] = 0
    return weights
