"""Text to terms: all that it has, or the counts of a fixed list."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from featsieve.config.text import TextSettings
from featsieve.errors import InputError
from featsieve.learning.plain_rows import PlainRows, count_cells
from featsieve.text import LATEST_RULES
from featsieve.text.cleaning import Cleaner
from featsieve.text.trie import Trie
from featsieve.text.units import Units, count_units, split_units
from featsieve.text.word_lists import parse_stop_words, parse_user_words, with_lists_read
from featsieve.text.word_terms import WordTerms

if TYPE_CHECKING:
    from featsieve.text.mixed_terms import MixedTerms


class Segmenter:
    """Clean a text and list its terms in order.

    It can be the `analyzer` of scikit-learn's `CountVectorizer` or `TfidfVectorizer`. It is picklable,
    and one instance's dictionary never affects another's.

    Parameters
    ----------
    **settings
        The keys of a study's `text` block, such as `tokens`, `ngrams`, `stop_words` and `user_dict`.
        Here `tokens` is `"words"` by default, while a study's default is `"mixed"`.
        `min_df` is a matter of many texts, so give it to the vectorizer.

    Attributes
    ----------
    settings : TextSettings
        The settings in full, with the contents of word lists in place of their paths.
    clean : callable
        Takes a text, and returns it as it is just before it is cut.

    Raises
    ------
    InputError
        If a key is unknown or does not apply to `tokens`, or a word list cannot be read.

    Examples
    --------
    >>> from featsieve import Segmenter
    >>> Segmenter()("我喜欢小狗。Café 2024")
    ['我', '喜欢', '小狗', 'café']
    >>> Segmenter(ngrams=(1, 2), stop_words=["我"])("我喜欢小狗")
    ['喜欢', '喜欢 小狗', '小狗']

    The terms of a default study:

    >>> Segmenter(tokens="mixed")("计算机 is OK!")
    ['计', '计算', '计算机', '算', '算机', '机', '机is', 'is', 'is ok', 'ok', 'ok!', '!']

    With scikit-learn:

    >>> from sklearn.feature_extraction.text import CountVectorizer
    >>> vectorizer = CountVectorizer(analyzer=Segmenter(), min_df=2).fit(["我喜欢小狗", "小狗吃鱼"])
    >>> vectorizer.get_feature_names_out().tolist()
    ['小狗']
    """

    def __init__(self, **settings: Any) -> None:
        # A study's block in full is welcome, since the study itself applies min_df.
        if "min_df" in settings and settings.keys() != TextSettings.model_fields.keys():
            raise InputError("min_df has no effect on one text. Give it to the vectorizer instead.")
        self.__setstate__(({"tokens": "words", **settings}, LATEST_RULES))

    @classmethod
    def of_model(cls, stored: Mapping[str, Any]) -> Self:
        """The segmenter that a model was trained with, from the settings in its file."""
        settings = dict(stored)
        model_format = settings.pop("rules", 3 if "normalise" in stored else 1)
        if model_format == 1:  # every text was normalised, and only `chars` had n-grams
            settings |= {"normalise": True} | ({} if stored["tokens"] == "chars" else {"ngrams": (1, 1)})
        segmenter = cls.__new__(cls)
        segmenter.__setstate__((settings, model_format))
        return segmenter

    def for_model(self) -> dict[str, Any]:
        return {**self.settings.model_dump(mode="json", exclude={"min_df"}), "rules": self._model_format}

    def __call__(self, text: str) -> list[str]:
        """The terms of one text, with repeats, in the order in which they start."""
        if self.settings.tokens == "mixed":
            found = self.mixed_terms.find(self.units(self.clean.points([text])))
            return found.names.take(found.terms[found.places.argsort(kind="stable")]).to_pylist()
        return list(filter(self.word_terms.is_term, self.word_terms.pieces(self.clean(text))))

    def __getstate__(self) -> tuple[dict[str, Any], int]:
        return self.settings.model_dump(), self._model_format

    def __setstate__(self, state: tuple[dict[str, Any], int]) -> None:
        settings, self._model_format = state
        self.settings = with_lists_read(TextSettings.parse(settings))
        self.clean = Cleaner(self.settings, self._model_format)
        # A pattern that drops lines of text must not drop lines of a word list.
        patterns = () if self._model_format == 1 else ("drop_lines", "drop_headers", "drop_text")
        clean_word = Cleaner(self.settings.model_copy(update=dict.fromkeys(patterns, ())), self._model_format)
        self._user_words = parse_user_words(self.settings, clean_word)
        self._stop_words = parse_stop_words(self.settings, clean_word)

    @cached_property
    def word_terms(self) -> WordTerms:
        """What cuts a cleaned text, unless `tokens` is `mixed`."""
        return WordTerms(self.settings, self._user_words, self._stop_words, self._model_format)

    @cached_property
    def mixed_terms(self) -> "MixedTerms":
        """What lists the terms of `tokens: mixed`. Prediction never asks for it, nor loads its dictionary."""
        from featsieve.text.mixed_terms import MixedTerms

        return MixedTerms(self.settings, self._user_words, self._stop_words)

    def units(self, cleaned: np.ndarray) -> Units:
        """The units of texts from `clean.points`, with the stop words of several units cut out."""
        units = split_units(cleaned)
        return units.without(self._stop_phrases.covered(units)) if self._stop_phrases else units

    @cached_property
    def _stop_phrases(self) -> Trie | None:
        words: Sequence[str] = sorted(self._stop_words)
        phrases = [word for word, length in zip(words, count_units(words), strict=True) if length > 1]
        return Trie(phrases) if phrases else None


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
        found = [list(filter(None, map(number_of, pieces(clean(text))))) for text in texts]
        rows = np.repeat(np.arange(len(texts)), np.fromiter(map(len, found), np.intp))
        return count_cells(rows, np.fromiter(chain(*found), np.int32) - 1, (len(texts), self._width))
