"""CMIM's minimum on presence bits, updated lazily (Fleuret, 2004).

A minimum over some of the picks bounds the minimum over all of them. So a term is compared with the
newer picks only while its bound could still win, and most terms never are.
"""

import numpy as np

from featsieve.compiled import njit
from featsieve.selectors.counting.information import xlogx
from featsieve.selectors.counting.pair_counts import unsigned
from featsieve.selectors.counting.term_counts import constant_presence, document_counts, document_frequency
from featsieve.selectors.problem import Problem

_NOISE = 1e-12
"""Rounding error, in bits. Defined here because numba's cache would miss an edit to another file."""

Terms = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""Where each term starts and ends in a list of words; each word's number; its bits."""
Picks = tuple[np.ndarray, np.ndarray]
"""For each pick: all of its words, and its documents in each class and in all."""
Classes = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Each word's class; classes x terms: the documents that hold the term; the classes' sizes."""


class ConditionalBounds:
    """Documents are bits, 64 of one class to a word. A term lists only its words that are not 0."""

    def __init__(self, problem: Problem) -> None:
        self._sizes, self._f = problem.class_sizes, xlogx(problem.n_rows)
        self._counts = problem.view(document_counts)
        widths = -(-self._sizes // 64)
        self._labels = unsigned(np.repeat(np.arange(problem.n_classes), widths))
        rows = np.argsort(problem.y, kind="stable")
        padding = 64 * widths - self._sizes
        places = np.arange(problem.n_rows) + np.repeat(np.cumsum(padding) - padding, self._sizes)

        room = np.minimum(problem.view(document_frequency), len(self._labels)).astype(np.uint64)
        starts = np.cumsum(room) - room
        words, masks = np.zeros(room.sum(), dtype=np.uint32), np.zeros(room.sum(), dtype=np.uint64)
        self._terms = starts, starts.copy(), words, masks
        _pack(rows, places, problem.x.indptr.astype(np.uint64), unsigned(problem.x.indices), self._terms)

        self._bounds = np.where(constant_presence(problem), -np.inf, np.inf)
        self._compared = np.zeros(problem.n_features, dtype=np.intp)
        self._picks = np.zeros((1, len(self._labels)), dtype=np.uint64)
        self._held = np.zeros((1, problem.n_classes + 1), dtype=np.uint32)
        self._best = np.log2(problem.n_classes)

    def add(self, term: int, size: int) -> np.ndarray:
        """Add the size-th pick, and return a bound on each term's score. The largest bounds are exact."""
        if size > len(self._picks):
            self._picks = np.vstack([self._picks, np.zeros_like(self._picks)])
            self._held = np.vstack([self._held, np.zeros_like(self._held)])
        starts, ends, words, masks = self._terms
        self._picks[size - 1, words[starts[term] : ends[term]]] = masks[starts[term] : ends[term]]
        self._held[size - 1, :-1] = self._counts[:, term]
        self._held[size - 1, -1] = self._counts[:, term].sum()
        self._bounds[term] = -np.inf
        picks = self._picks[:size], self._held
        classes = self._labels, self._counts, self._sizes
        self._best = _tighten(self._best, self._bounds, self._compared, self._terms, picks, classes, self._f)
        return self._bounds


@njit(cache=True, nogil=True)
def _pack(
    rows: np.ndarray, places: np.ndarray, row_starts: np.ndarray, terms: np.ndarray, out: Terms
) -> None:
    starts, ends, words, masks = out
    one = np.uint64(1)
    for at, row in enumerate(rows):
        word, bit = places[at] // 64, one << np.uint64(places[at] % 64)
        for entry in range(row_starts[row], row_starts[row + 1]):
            term = terms[entry]
            end = ends[term]
            end += np.uint64((end == starts[term]) | (words[max(end, one) - one] != word))
            ends[term], words[end - one] = end, word
            masks[end - one] |= bit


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


@njit(cache=True, nogil=True)
def _tighten(
    previous: float,
    bounds: np.ndarray,
    compared: np.ndarray,
    terms: Terms,
    picked: Picks,
    classes: Classes,
    f: np.ndarray,
) -> float:
    """Lower every bound that could be the best score, and return that score."""
    (starts, ends, words, masks), (picks, held), (labels, counts, sizes) = terms, picked, classes
    n, best, bar, drop = len(f) - 1, -1.0, np.inf, 0.01
    # The best score only falls. Look just below the last one first, and further down if none is there.
    while best < bar and bar > 0:
        bar, drop = previous * (1 - drop), drop * 2
        least = max(max(bar, best) - 16 * _NOISE, _NOISE)
        for term in range(len(bounds)):
            if bounds[term] < least:
                continue
            while bounds[term] >= least and compared[term] < len(picks):
                pick = np.uint64(compared[term])
                cells, df, shared, inside = 0.0, 0, 0, 0
                for entry in range(starts[term], ends[term]):
                    word = words[entry]
                    inside += int(np.intp(_ones(masks[entry] & picks[pick, word])))
                    label, after = labels[word], entry + np.uint64(1)
                    if after == ends[term] or labels[words[after]] != label:
                        cells += _gain(inside, counts[label, term], held[pick, label], sizes[label], f)
                        df, shared, inside = df + counts[label, term], shared + inside, 0
                bits = (cells - _gain(shared, df, held[pick, len(sizes)], n, f)) / n
                bounds[term] = min(bounds[term], bits if bits > _NOISE else 0.0)
                compared[term] += 1
            if bounds[term] >= least:
                best = max(best, bounds[term])
                least = max(least, best - 16 * _NOISE)
    return max(best, 0.0)
