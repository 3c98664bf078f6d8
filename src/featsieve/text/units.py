"""Cleaned text as an array of units, the pieces of which `tokens: mixed` makes its n-grams.

A unit is a word of a spaced script, or any other single character: a Chinese one, a digit of a number,
a punctuation mark or an emoji. A space is a unit too, unless it touches a word.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featsieve.text.code_points import END, SPACE, as_points, as_text, joined

GAP, WORD = 1, 2
"""Codes for what was cut out, and for any word. As control characters, they are in no cleaned text."""
VISIBLE_SPACE = ord("␣")

_OTHER, _APOSTROPHE, _DIGIT, LETTER = range(4)
_UNSPACED = ((0x0E00, 0x10A0), (0x1780, 0x1800))  # Thai, Lao, Tibetan and Burmese; Khmer


def _kinds() -> np.ndarray:
    """The kind of each code point. The spaced alphabets lie below U+2000; all past the table is _OTHER."""
    kinds = np.zeros(0x2020, dtype=np.uint8)
    kinds[[point for point in range(0x2000) if unicodedata.category(chr(point))[0] in "LM"]] = LETTER
    for start, stop in _UNSPACED:
        kinds[start:stop] = _OTHER
    kinds[ord("0") : ord("9") + 1] = _DIGIT
    kinds[[ord("'"), ord("’")]] = _APOSTROPHE
    return kinds


KINDS = _kinds()


class Units(NamedTuple):
    """The units of several texts, end to end."""

    codes: np.ndarray
    """A code point, WORD or GAP for each unit. END stands before, between and after the texts."""
    words: list[str]
    """What each WORD in `codes` stands for, in lower case."""

    @property
    def ends(self) -> np.ndarray:
        """The places of END: text i lies between `ends[i]` and `ends[i + 1]`."""
        return np.flatnonzero(self.codes == END)

    def rows(self) -> np.ndarray:
        """For each unit, the number of its text."""
        lengths = np.diff(self.ends)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    def without(self, places: np.ndarray) -> "Units":
        """A copy with GAP at those places. No term spans a GAP."""
        codes = self.codes.copy()
        codes[places] = GAP
        kept = codes[self.codes == WORD] == WORD
        return Units(codes, [word for word, stays in zip(self.words, kept.tolist(), strict=True) if stays])


def split_units(points: np.ndarray) -> Units:
    """Split cleaned texts, given as code points with END around each."""
    starts, stops = _word_spans(points)
    is_space = points == SPACE
    codes = points.copy()
    codes[is_space] = VISIBLE_SPACE
    if not len(starts):
        return Units(codes, [])
    edges = np.zeros(2 * len(starts) + 2, dtype=np.intp)
    edges[1:-1:2], edges[2:-1:2], edges[-1] = starts, stops, len(points)
    in_word = np.repeat(np.arange(len(edges) - 1) & 1 == 1, edges[1:] - edges[:-1])

    codes[stops], spelled = SPACE, in_word.copy()  # for a moment, so that split() can part the words
    spelled[stops] = True
    words = as_text(codes[spelled]).lower().replace("’", "'").split()
    codes[stops], codes[starts] = points[stops], WORD

    kept = ~in_word
    kept[starts], kept[starts - 1], kept[stops] = True, ~is_space[starts - 1], ~is_space[stops]
    return Units(codes[kept], words)


def units_of_terms(terms: Sequence[str]) -> Units:
    return split_units(as_points(joined(terms)))


def count_units(terms: Sequence[str]) -> np.ndarray:
    return np.diff(units_of_terms(terms).ends) - 1


def joins_words(codes: np.ndarray) -> np.ndarray:
    """Which units would read as part of a word beside them, so that a term's name needs a space there."""
    return (codes == WORD) | (KINDS.take(codes, mode="clip") != _OTHER)


def _word_spans(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A word is a run of letters and digits with at least one letter. It may have apostrophes inside."""
    kinds = KINDS.take(points, mode="clip")
    inside = kinds >= _DIGIT
    apostrophes = np.flatnonzero(kinds == _APOSTROPHE)
    inside[apostrophes] = inside[apostrophes - 1] & inside[apostrophes + 1]
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, stops = edges[::2], edges[1::2]
    has_letter = np.maximum.reduceat(kinds, starts) == LETTER
    return starts[has_letter], stops[has_letter]
