"""Neighbours and differences for the probability-difference ReliefF, from the stored entries alone."""

import numpy as np

from featsieve.compiled import njit
from featsieve.selectors.counting.pair_counts import unsigned
from featsieve.selectors.counting.term_counts import document_counts, document_frequency
from featsieve.selectors.problem import Problem, whole_counts
from featsieve.selectors.relief.neighbours import nearest_by_class, rows_per_block

Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A compressed sparse matrix as (indptr, indices, values), with unsigned indices."""


class ProbabilitySpace:
    """Euclidean distance between relative frequencies; differences also weigh in P(own class | term)."""

    def __init__(self, problem: Problem, by_class: np.ndarray, bounds: np.ndarray, count: int) -> None:
        self._bounds, self._count, self._n_terms = bounds, count, problem.n_features
        self.block_rows = rows_per_block(problem.n_rows)
        x = whole_counts(problem)[by_class].astype(np.float64)
        lengths = np.diff(x.indptr)
        x.data /= np.repeat(x.sum(axis=1), lengths)
        in_class = problem.view(document_counts)[np.repeat(problem.y[by_class], lengths), x.indices]
        by_term, places = x.tocsc(), (x.indptr.astype(np.uint64), unsigned(x.indices))
        self._frequencies, self._squares = (*places, x.data), x.power(2).sum(axis=1)
        self._values = *places, x.data * in_class / problem.view(document_frequency)[x.indices]
        self._postings = by_term.indptr.astype(np.uint64), unsigned(by_term.indices), by_term.data

    def nearest(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        out = self._squares[rows, None] + self._squares
        _subtract_products(rows, self._frequencies, self._postings, out)
        out.round(12, out=out)  # so that equal distances tie
        neighbours, distances = nearest_by_class(out, rows, self._bounds, self._count)
        return neighbours, np.isfinite(distances)

    def differences(self, rows: np.ndarray, neighbours: np.ndarray, shares: np.ndarray) -> np.ndarray:
        return _sum_gaps(rows, neighbours, shares, self._values, self._n_terms)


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
    rows: np.ndarray, neighbours: np.ndarray, shares: np.ndarray, by_row: Sparse, n_terms: int
) -> np.ndarray:
    """Each term's sum of share x |own value - neighbour's|, from only the entries that are stored."""
    starts, terms, values = by_row
    own, weights = np.zeros(n_terms), np.zeros(n_terms)
    for at, row in enumerate(rows):
        total = 0.0
        for share in shares[at]:
            total += share
        for entry in range(starts[row], starts[row + 1]):
            own[terms[entry]] = values[entry]
            weights[terms[entry]] += total * values[entry]
        for slot, other in enumerate(neighbours[at]):
            share = shares[at, slot]
            if share != 0:
                for entry in range(starts[other], starts[other + 1]):
                    term = terms[entry]
                    weights[term] += share * (abs(own[term] - values[entry]) - own[term])
        for entry in range(starts[row], starts[row + 1]):
            own[terms[entry]] = 0
    return weights
