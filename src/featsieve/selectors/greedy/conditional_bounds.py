"""CMIM's minimum on presence bits, updated lazily (Fleuret, 2004).

A minimum over some of the picks bounds the minimum over all of them. So a term is compared with the
newer picks only while its bound leads, and most terms never are.
"""

import heapq

import numpy as np
from scipy.sparse import csr_array

from featsieve.compiled import njit
from featsieve.selectors.counting.information import xlogx
from featsieve.selectors.counting.pair_counts import unsigned
from featsieve.selectors.counting.term_counts import constant_presence, document_counts
from featsieve.selectors.filters.presence import information_gain, term_scores
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank

_GRAIN = 1e-11
"""Scores are whole numbers of this many bits, so that rounding error does not break a tie."""


def cmim_of_terms(problem: Problem, k: int | None) -> np.ndarray:
    """Documents are bits, 64 of one class to a word. A term lists only its words that are not 0."""
    sizes, constant = problem.class_sizes, constant_presence(problem)
    padding = -sizes % 64
    word, bit = np.divmod(np.arange(problem.n_rows) + np.repeat(padding.cumsum() - padding, sizes), 64)
    packing = csr_array((1 << bit.astype(np.uint64), (word, np.argsort(problem.y, kind="stable"))))
    by_term = (packing @ problem.x.astype(bool, copy=False)).tocsc()
    terms = by_term.indptr.astype(np.uint64), unsigned(by_term.indices), by_term.data
    labels = unsigned(np.repeat(np.arange(len(sizes)), (sizes + padding) // 64))
    classes = labels, np.ascontiguousarray(problem.view(document_counts).T), sizes

    first = problem.keep if len(problem.keep) else rank(term_scores(problem, information_gain), constant, 1)
    order = np.append(first, np.setdiff1d(np.flatnonzero(~constant), first, assume_unique=True))
    _reorder(order, len(first), min(k or len(order), len(order)), terms, classes, xlogx(problem.n_rows))
    return np.append(order, np.setdiff1d(np.flatnonzero(constant), first))


@njit(cache=True, nogil=True)
def _reorder(order: np.ndarray, n_given: int, k: int, terms: tuple, classes: tuple, f: np.ndarray) -> None:
    """Write the picks into `order`, from place `n_given` to place k."""
    (starts, words, masks), (labels, counts, sizes), n = terms, classes, len(f) - 1
    held, df = np.zeros((k, len(labels)), np.uint64), counts.sum(axis=1)
    # The heap gives its smallest entry first, so bounds are negated. Ties go to the lower index.
    heap = [(-np.inf, each, 0) for each in order[n_given:]]
    for step in range(k):
        if step >= n_given:
            loss, term, compared = heapq.heappop(heap)
            while compared < step and loss < 0:
                pick, cells, shared, inside = order[compared], 0.0, 0, 0
                for entry in range(starts[term], starts[term + 1]):
                    inside += int(np.intp(_ones(masks[entry] & held[compared, words[entry]])))
                    label, after = labels[words[entry]], entry + np.uint64(1)
                    if after == starts[term + 1] or labels[words[after]] != label:
                        cells += _gain(inside, counts[term, label], counts[pick, label], sizes[label], f)
                        shared, inside = shared + inside, 0
                bits = (cells - _gain(shared, df[term], df[pick], n, f)) / n
                loss, compared = max(loss, -np.rint(bits / _GRAIN)), compared + 1
                if len(heap) and loss >= heap[0][0]:
                    loss, term, compared = heapq.heappushpop(heap, (loss, term, compared))
            order[step] = term
        for entry in range(starts[order[step]], starts[order[step] + 1]):
            held[step, words[entry]] = masks[entry]


@njit(cache=True, nogil=True)
def _ones(bits: np.uint64) -> np.uint64:
    """Count the bits that are 1. The compiler turns this idiom into one instruction."""
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (bits * np.uint64(0x0101010101010101)) >> np.uint64(56)


@njit(cache=True, nogil=True)
def _gain(both: int, first: int, second: int, n: int, f: np.ndarray) -> float:
    """How much the first of two terms changes the sum of n·log₂ n over the second one's table."""
    only = first - both
    split = f[np.uint32(both)] + f[np.uint32(only)] + f[np.uint32(second - both)]
    return split + f[np.uint32(n - second - only)] - f[np.uint32(second)] - f[np.uint32(n - second)]
