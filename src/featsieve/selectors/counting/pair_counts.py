"""Mutual information between features, computed for one feature against all the others at a time.

It comes from sums of n·log₂ n over their contingency tables, with and without the class.
"""

from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from featsieve.compiled import njit
from featsieve.learning.submatrix import counts_in_rows
from featsieve.selectors.counting.discretise import Codes, codes_of
from featsieve.selectors.counting.information import mutual_information, xlogx
from featsieve.selectors.counting.term_counts import document_counts, document_frequency, postings
from featsieve.selectors.problem import Problem
from featsieve.selectors.threads import thread_map

COLUMNS_PER_BLOCK = 512
"""The counters of this many columns stay in the first-level cache."""
CELLS_PER_THREAD = 500_000
"""Less work than this does not repay starting a thread."""

Block = tuple[np.ndarray, np.ndarray]
"""Some columns of codes, and where each column's counters start."""


class PairCounts:
    """Information in bits, on presence bits for text and on bins or categories for a table."""

    def __init__(self, problem: Problem, method: str = "equal_width", bins: int = 10) -> None:
        """`method` and `bins` discretise a table."""
        is_text = problem.kind == "counts"
        self._sums = PresenceSums(problem) if is_text else CodeSums(problem, codes_of(problem, method, bins))
        self._n, f = problem.n_rows, xlogx(problem.n_rows)
        self._classes, (self._alone, with_class) = f[problem.class_sizes].sum(), self._sums.margins()
        self.entropy, self.class_entropy = (f[-1] - self._alone) / self._n, (f[-1] - self._classes) / self._n
        self.constant = self.entropy == 0
        self.relevance = mutual_information(with_class, self._alone, self._classes, self._n)
        """I(f; class) for every feature f."""

    def information(self, feature: int) -> np.ndarray:
        """I(f; feature) for every feature f."""
        return mutual_information(self._sums.pairs(feature), self._alone, self._alone[feature], self._n)

    def joint_relevance(self, feature: int) -> np.ndarray:
        """I((f, feature); class) for every feature f."""
        pairs, triples = self._sums.pairs_and_triples(feature)
        return mutual_information(triples, pairs, self._classes, self._n)


def unsigned(indices: np.ndarray) -> np.ndarray:
    """Unsigned indices spare a compiled loop its test for negative ones."""
    return indices.astype(np.int32, copy=False).view(np.uint32)


class PresenceSums:
    """On presence bits. A step walks only the documents that hold the term."""

    def __init__(self, problem: Problem) -> None:
        self._y, self._sizes, self._f = problem.y, problem.class_sizes, xlogx(problem.n_rows)
        self._counts, self._postings = problem.view(document_counts), problem.view(postings)
        self._x, self._df = problem.x, unsigned(problem.view(document_frequency))

    def margins(self) -> tuple[np.ndarray, np.ndarray]:
        """The sums of each term alone, and with the class."""
        return self._f[self._df] + self._f[len(self._y) - self._df], self._with_class

    def pairs(self, term: int) -> np.ndarray:
        rows = self._documents(term)
        both = unsigned(counts_in_rows(self._x, rows))
        return _two_by_two(both, self._df, len(rows), len(self._y), self._f)

    def pairs_and_triples(self, term: int) -> tuple[np.ndarray, np.ndarray]:
        """Only the classes that hold the term change the sums of (term, class)."""
        rows, triples, f = self._documents(term), self._with_class.copy(), self._f
        both = np.zeros(len(self._df), dtype=np.uint32)
        for label in np.unique(self._y[rows]):
            own = rows[self._y[rows] == label]
            inside = unsigned(counts_in_rows(self._x, own))
            triples += _two_by_two(inside, unsigned(self._counts[label]), len(own), self._sizes[label], f)
            triples -= self._by_class[label]
            both += inside
        return _two_by_two(both, self._df, len(rows), len(self._y), f), triples

    @cached_property
    def _with_class(self) -> np.ndarray:
        sums = np.zeros(len(self._df))
        for counts, size in zip(self._counts, self._sizes, strict=True):
            sums += (self._f[: size + 1] + self._f[size::-1]).take(counts)
        return sums

    @cached_property
    def _by_class(self) -> np.ndarray:
        return self._f[self._counts] + self._f[self._sizes[:, None] - self._counts]

    def _documents(self, term: int) -> np.ndarray:
        by_term = self._postings
        return by_term.indices[by_term.indptr[term] : by_term.indptr[term + 1]]


@njit(cache=True, nogil=True)
def _two_by_two(both: np.ndarray, df: np.ndarray, held: int, n: int, f: np.ndarray) -> np.ndarray:
    sums = np.empty(len(both))
    for term in range(len(both)):
        a, b = both[term], np.uint32(df[term] - both[term])
        sums[term] = f[a] + f[b] + f[np.uint32(held - a)] + f[np.uint32(n - held - b)]
    return sums


class CodeSums:
    """On a table of codes. A step groups the rows by the feature, and counts every column in each group."""

    def __init__(self, problem: Problem, codes: Codes) -> None:
        self._values, self._y, self._f = codes.values, problem.y, xlogx(problem.n_rows)
        self._threads = max(1, min(problem.threads, codes.values.size // CELLS_PER_THREAD))
        self._rows_by_class, width = np.argsort(problem.y, kind="stable"), codes.values.shape[1]
        count = min(width, max(self._threads, -(-width // COLUMNS_PER_BLOCK)))
        values, offsets, cuts = codes.values, codes.offsets, np.arange(count + 1) * width // count
        self._blocks = [
            (np.ascontiguousarray(values[:, a:b]), unsigned(offsets[a : b + 1] - offsets[a]))
            for a, b in pairwise(cuts)
        ]

    def margins(self) -> tuple[np.ndarray, np.ndarray]:
        """The sums of each column alone, and with the class."""
        return self._sums(np.zeros(len(self._y), dtype=np.uint8), by_class=True)

    def pairs(self, feature: int) -> np.ndarray:
        return self._sums(self._values[:, feature], by_class=False)[0]

    def pairs_and_triples(self, feature: int) -> tuple[np.ndarray, np.ndarray]:
        return self._sums(self._values[:, feature], by_class=True)

    def _sums(self, groups: np.ndarray, by_class: bool) -> tuple[np.ndarray, np.ndarray]:
        rows = self._rows_by_class[np.argsort(groups[self._rows_by_class], kind="stable")]
        groups = unsigned(groups[rows])
        labels = unsigned(self._y[rows]) if by_class else groups
        count = partial(_count_groups, unsigned(rows), groups, labels, by_class, self._f)
        pairs, triples = np.hstack(list(thread_map(count, self._blocks, self._threads)))
        return pairs, triples


@njit(cache=True, nogil=True)
def _count_groups(
    rows: np.ndarray, groups: np.ndarray, labels: np.ndarray, by_class: bool, f: np.ndarray, block: Block
) -> np.ndarray:
    """Each column's sums over the groups, and over groups and labels. `rows` come sorted by both."""
    values, offsets = block
    sums, counts = np.zeros((2, values.shape[1])), np.zeros((2, np.intp(offsets[-1])), np.uint32)
    group_start = run_start = 0
    tally = counts[1] if by_class else counts[0]
    for end in range(1, len(rows) + 1):
        group_ends = end == len(rows) or groups[end] != groups[end - 1]
        if group_ends or labels[end] != labels[end - 1]:
            run = rows[run_start:end]
            _count_codes(values, offsets, run, tally)
            if by_class:
                _drain(block, run, f, tally, counts[0], sums[1])
            run_start = end
        if group_ends:
            _drain(block, rows[group_start:end], f, counts[0], counts[0], sums[0])
            group_start = end
    return sums


@njit(cache=True, nogil=True)
def _count_codes(values: np.ndarray, offsets: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> None:
    whole = len(rows) - len(rows) % 4
    for at in range(0, whole, 4):  # four rows share each look-up of an offset
        a, b, c, d = values[rows[at]], values[rows[at + 1]], values[rows[at + 2]], values[rows[at + 3]]
        for column in range(len(a)):
            offset = offsets[column]
            counts[offset + a[column]] += 1
            counts[offset + b[column]] += 1
            counts[offset + c[column]] += 1
            counts[offset + d[column]] += 1
    for row in rows[whole:]:
        for column in range(values.shape[1]):
            counts[offsets[column] + values[row, column]] += 1


@njit(cache=True, nogil=True)
def _drain(
    block: Block, rows: np.ndarray, f: np.ndarray, counts: np.ndarray, carry: np.ndarray, sums: np.ndarray
) -> None:
    """Add the counts of these rows to `sums` and `carry`, and clear them."""
    values, offsets = block
    for column in range(len(sums)):
        first, levels = offsets[column], np.uint32(offsets[column + 1] - offsets[column])
        # A column with more levels than the group has rows, such as an identifier, is cleared by row.
        by_row = levels > len(rows)
        total = 0.0
        for at in range(np.uint32(len(rows)) if by_row else levels):
            cell = np.uint32(first + (values[rows[at], column] if by_row else at))
            total += f[counts[cell]]
            carry[cell] += counts[cell]
            counts[cell] = 0
        sums[column] += total
