"""Finding every occurrence of many terms at once, with array operations only."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from featsieve.text.units import WORD, Units, units_of_terms

_SCRAMBLER = np.uint32(0x9E3779B1)  # a prime near 2^32 over the golden ratio, as in Fibonacci hashing
_SLOTS_PER_PAIR = 16


class Trie:
    """A prefix tree of terms over units. It never changes, so threads can share it.

    Level n numbers the terms' first n units from 1. A search takes all places in the texts down one level
    at a time, and drops a place as soon as no term goes on from it.
    """

    def __init__(self, terms: Sequence[str]) -> None:
        units = units_of_terms(terms)
        characters = np.flatnonzero(np.bincount(units.codes[units.codes > WORD]))
        self._characters = np.zeros(characters.max(initial=WORD) + 2, dtype=np.uint32)
        self._characters[characters] = np.arange(1, len(characters) + 1)
        self._words = {word: n for n, word in enumerate(dict.fromkeys(units.words), len(characters) + 1)}

        numbers, ends = self._numbers(units), units.ends
        self._lengths = np.diff(ends) - 1
        self._steps: list[_Step] = []
        self._terms: list[np.ndarray] = []
        """For each level, the term that ends at each node, or -1."""
        going = np.flatnonzero(self._lengths)
        nodes, n_nodes = numbers[ends[going] + 1], len(characters) + len(self._words)
        for level in range(1, self._lengths.max(initial=1) + 1):
            if level > 1:
                pairs, nodes = np.unique(_paired(nodes, numbers[ends[going] + level]), return_inverse=True)
                nodes, n_nodes = nodes + 1, len(pairs)
                self._steps.append(_Step(pairs))
            done = self._lengths[going] == level
            self._terms.append(np.full(n_nodes + 1, -1, dtype=np.int32))
            self._terms[-1][nodes[done]] = going[done]
            going, nodes = going[~done], nodes[~done]

    def find(self, units: Units) -> tuple[np.ndarray, np.ndarray]:
        """The place where each occurrence starts, and the index of its term. Occurrences may overlap."""
        numbers = self._numbers(units)
        ending = self._terms[0].take(numbers)
        places = [(ending >= 0).nonzero()[0]]
        terms = [ending.take(places[0])]
        for ahead, step in enumerate(self._steps, 1):
            if ahead == 1:
                at, nodes = step.take(numbers[:-1], numbers[1:])
            else:  # no term holds END, so no place runs off the array
                going, nodes = step.take(nodes, numbers[ahead:].take(at))
                at = at.take(going)
            if not len(at):
                break
            ending = self._terms[ahead].take(nodes)
            whole = (ending >= 0).nonzero()[0]
            places.append(at.take(whole))
            terms.append(ending.take(whole))
        return np.concatenate(places), np.concatenate(terms)

    def covered(self, units: Units) -> np.ndarray:
        """The places of all units that lie inside an occurrence, some of them more than once."""
        places, terms = self.find(units)
        lengths = self._lengths.take(terms)
        return np.repeat(places - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())

    def _numbers(self, units: Units) -> np.ndarray:
        """Each unit's node on level 1, or 0 if no term has that unit."""
        numbers = self._characters.take(units.codes, mode="clip")
        if self._words and units.words:
            found = map(self._words.get, units.words, repeat(0))
            numbers[np.flatnonzero(units.codes == WORD)] = np.fromiter(found, np.uint32, len(units.words))
        return numbers


class _Step:
    """A hash table from (node, unit) pairs to the nodes of the next level, looked up an array at a time."""

    def __init__(self, pairs: np.ndarray) -> None:
        """`pairs` are sorted and distinct. The nodes that they lead to are numbered in that order, from 1."""
        bits = min(max(15, (len(pairs) * _SLOTS_PER_PAIR).bit_length()), 21)
        self._pairs, self._shift = np.append(-1, pairs), 32 - bits
        slots = self._slots((pairs >> 32).astype(np.uint32), pairs.astype(np.uint32))
        nodes = np.arange(1, len(pairs) + 1, dtype=np.uint32)
        self._taken = np.zeros(1 << bits, dtype=bool)
        self._taken[slots] = True
        self._nodes = np.zeros(1 << bits, dtype=np.uint32)
        self._nodes[slots] = nodes
        self._nodes[slots[self._nodes[slots] != nodes]] = 0  # a slot that several pairs share

    def take(self, nodes: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The indices at which a node goes on with its unit, and the nodes that are reached."""
        slots = self._slots(nodes, units)
        likely = self._taken.take(slots).nonzero()[0]
        pairs, reached = _paired(nodes.take(likely), units.take(likely)), self._nodes.take(slots.take(likely))
        shared = (reached == 0).nonzero()[0]  # few, so a binary search can settle them
        reached[shared] = self._pairs.searchsorted(pairs.take(shared))
        right = (self._pairs.take(reached, mode="clip") == pairs).nonzero()[0]
        return likely.take(right), reached.take(right)

    def _slots(self, nodes: np.ndarray, units: np.ndarray) -> np.ndarray:
        slots = nodes * _SCRAMBLER
        slots ^= units
        slots *= _SCRAMBLER
        slots >>= self._shift
        return slots


def _paired(nodes: np.ndarray, units: np.ndarray) -> np.ndarray:
    return nodes.astype(np.int64) << 32 | units
