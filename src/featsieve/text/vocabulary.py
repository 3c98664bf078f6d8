"""Counting a fixed list of terms in new texts."""

from collections.abc import Iterable, Sequence

import numpy as np

from featsieve.learning.plain_rows import PlainRows
from featsieve.text.code_points import chunks
from featsieve.text.count_matrix import count_cells, stack_rows
from featsieve.text.segmenter import Segmenter
from featsieve.text.trie import Trie

_CHUNK_CHARACTERS = 1 << 18  # the arrays of one chunk stay in the processor's cache


class Vocabulary:
    """The terms that a model reads. It counts them exactly as `count_terms` did, and threads can share it."""

    def __init__(self, terms: Sequence[str], segmenter: Segmenter) -> None:
        self._segmenter, self._width = segmenter, len(terms)
        if segmenter.settings.tokens == "mixed":
            self._trie, self._count = Trie(terms), self._count_mixed
        else:
            # From 1, so that `filter` drops other words and no term.
            self._numbers = {term: number for number, term in enumerate(terms, 1)}
            self._count = self._count_words

    def count(self, texts: Iterable[str]) -> PlainRows:
        """A row for each raw text, and a column for each term."""
        return stack_rows([self._count(chunk) for chunk in chunks(texts, _CHUNK_CHARACTERS)], self._width)

    def _count_mixed(self, texts: list[str]) -> PlainRows:
        units = self._segmenter.units(self._segmenter.clean.points(texts))
        places, columns = self._trie.find(units)
        return count_cells(units.rows().take(places), columns, (len(texts), self._width))

    def _count_words(self, texts: list[str]) -> PlainRows:
        clean, pieces, number_of = self._segmenter.clean, self._segmenter.word_terms.pieces, self._numbers.get
        found: list[int] = []
        ends = [0]
        for text in texts:
            found.extend(filter(None, map(number_of, pieces(clean(text)))))
            ends.append(len(found))
        rows = np.repeat(np.arange(len(texts)), np.diff(ends))
        return count_cells(rows, np.array(found, dtype=np.int32) - 1, (len(texts), self._width))
