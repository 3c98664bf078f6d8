"""Counting a fixed list of terms in new texts."""

from collections.abc import Sequence

import numpy as np

from featsieve.learning.plain_rows import PlainRows, count_cells
from featsieve.text.segmenter import Segmenter
from featsieve.text.trie import Trie


class Vocabulary:
    """The terms that a model reads. It counts them exactly as `count_terms` did, and threads can share it."""

    def __init__(self, terms: Sequence[str], segmenter: Segmenter) -> None:
        self._segmenter, self._width = segmenter, len(terms)
        if segmenter.settings.tokens == "mixed":
            self._trie = Trie(terms)
        else:
            # From 1, so that `filter` drops other words and no term.
            self._numbers = {term: number for number, term in enumerate(terms, 1)}

    def count(self, texts: Sequence[str], points: np.ndarray | None = None) -> PlainRows:
        """A row for each raw text, and a column for each term. `points` saves cleaning them again."""
        if self._segmenter.settings.tokens == "mixed":
            units = self._segmenter.units(self._segmenter.clean.points(texts) if points is None else points)
            places, columns = self._trie.find(units)
            return count_cells(units.rows().take(places), columns, (len(texts), self._width))

        clean, pieces, number_of = self._segmenter.clean, self._segmenter.word_terms.pieces, self._numbers.get
        found: list[int] = []
        ends = [0]
        for text in texts:
            found.extend(filter(None, map(number_of, pieces(clean(text)))))
            ends.append(len(found))
        rows = np.repeat(np.arange(len(texts)), np.diff(ends))
        return count_cells(rows, np.array(found, dtype=np.int32) - 1, (len(texts), self._width))
