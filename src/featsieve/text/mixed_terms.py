"""All the terms of `tokens: mixed` in some texts: n-grams of units, and the dictionary's longer words.

Nothing is segmented. A dictionary word counts wherever its characters stand together, so a text's terms
depend on no other text, and a model can count its own terms without the dictionary.
"""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from featsieve.config.text import TextSettings
from featsieve.text.cleaning import HAN
from featsieve.text.code_points import N_CODE_POINTS
from featsieve.text.trie import Trie
from featsieve.text.units import GAP, WORD, Units, count_units, joins_words
from featsieve.text.word_lists import UserWord

_JOINTS = pa.array(["", " "])


class TermPlaces(NamedTuple):
    """Where terms occur in an array of units."""

    places: np.ndarray
    terms: np.ndarray
    """For each place, an index into `names`."""
    names: pa.Array


class MixedTerms:
    """Lists the terms in texts. Stop words of several units are already cut out of the units it is given."""

    def __init__(self, settings: TextSettings, user_words: Sequence[UserWord], stop_words: Set[str]) -> None:
        self._shortest, self._longest = settings.ngrams
        added = tuple(each.word.replace("’", "'") for each in user_words)
        self._dictionary = _dictionary(added, *settings.ngrams)
        self._stop_words = {word.replace("’", "'") for word in stop_words}
        self._never_terms = self._stop_words | {each.word for each in user_words if each.frequency == 0}
        self._min_length = settings.min_length

    def find(self, units: Units) -> TermPlaces:
        """Every occurrence of every term: the n-grams from the shortest up, then the dictionary's words."""
        places, terms, names, n_names = [], [], [], 0
        for part, wanted in (*self._ngrams(units), self._dictionary_words(units)):
            wanted = wanted & (pc.utf8_length(part.names).to_numpy() >= self._min_length)
            wanted &= ~_is_in(part.names, self._never_terms)
            numbers = np.where(wanted, n_names + wanted.cumsum() - 1, -1).astype(np.int32).take(part.terms)
            kept = numbers >= 0
            places.append(part.places[kept])
            terms.append(numbers[kept])
            names.append(part.names.filter(wanted))
            n_names += len(names[-1])
        return TermPlaces(np.concatenate(places), np.concatenate(terms), pa.concat_arrays(names))

    def _ngrams(self, units: Units) -> Iterator[tuple[TermPlaces, np.ndarray]]:
        """For each length, the n-gram at every place, and which of the distinct n-grams are terms."""
        numbers, codes, spellings = _number_units(units)
        is_word, joins, is_unit = codes == WORD, joins_words(codes), codes > GAP
        is_stop = _is_in(spellings, self._stop_words)
        grams, names, last, whole, stopped = numbers, spellings, np.arange(len(codes)), is_unit, is_stop
        for n in range(1, min(self._longest, len(numbers)) + 1):
            if n > 1:  # an n-gram is a shorter one and the unit after it
                grams, keys = _number(grams[:-1] * np.int64(len(codes)) + numbers[n - 1 :])
                head, tail = np.divmod(keys, len(codes))
                spaced = (is_word[last[head]] & joins[tail]) | (joins[last[head]] & is_word[tail])
                joints = _JOINTS.take(spaced.view(np.int8))
                names = pc.binary_join_element_wise(names.take(head), spellings.take(tail), joints)
                last, whole, stopped = tail, whole[head] & is_unit[tail], stopped[head] | is_stop[tail]
            if n >= self._shortest:
                wanted = whole & ~stopped
                if n > 1 and stopped.any():  # 目的 is a word of its own, though 的 is a stop word
                    wanted |= _is_in(names, self._dictionary.ngrams)
                yield TermPlaces(np.arange(len(grams), dtype=np.int32), grams, names), wanted

    def _dictionary_words(self, units: Units) -> tuple[TermPlaces, np.ndarray]:
        words, trie = self._dictionary.others, self._dictionary.trie
        places, found = trie.find(units)
        terms, distinct = _number(found)
        return TermPlaces(places.astype(np.int32), terms, words.take(distinct)), np.ones(len(distinct), bool)


def _number(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value's index among the distinct values, and those. Arrow hashes where NumPy would sort."""
    coded = pa.array(values).dictionary_encode()
    return coded.indices.to_numpy(), coded.dictionary.to_numpy()


def _number_units(units: Units) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    """Each unit's index among the distinct units, and the code and the spelling of each of those."""
    words = pa.array(units.words, pa.string()).dictionary_encode()
    codes = units.codes.astype(np.int32)
    codes[np.flatnonzero(codes == WORD)] = N_CODE_POINTS + words.indices.to_numpy()
    numbers, distinct = _number(codes)
    spelled = words.dictionary.to_pylist()
    spellings = [chr(c) if c < N_CODE_POINTS else spelled[c - N_CODE_POINTS] for c in distinct.tolist()]
    return numbers, np.where(distinct < N_CODE_POINTS, distinct, WORD), pa.array(spellings, pa.string())


def _is_in(names: pa.Array, listed: Set[str]) -> np.ndarray:
    if not listed:
        return np.zeros(len(names), dtype=bool)
    return np.fromiter(map(listed.__contains__, names.to_pylist()), bool, len(names))


class _Dictionary:
    """jieba's Chinese words and the user's words, for n-grams of `shortest` to `longest` units."""

    def __init__(self, user_words: tuple[str, ...], shortest: int, longest: int) -> None:
        chinese = _jiebas_words()
        words = pa.concat_arrays([chinese, pa.array(user_words, pa.string())]).unique()
        lengths = np.append(pc.utf8_length(chinese), count_units(words[len(chinese) :].to_pylist()))
        is_ngram = (shortest <= lengths) & (lengths <= longest)
        self._ngrams, self.others = words.filter(is_ngram), words.filter(~is_ngram)
        pa.default_memory_pool().release_unused()
        self.trie = Trie(self.others.to_pylist())
        """Finds the words that are not counted as n-grams anyway."""

    @cached_property
    def ngrams(self) -> frozenset[str]:
        """The words that are counted as n-grams."""
        return frozenset(self._ngrams.to_pylist())


_dictionary = lru_cache(maxsize=1)(_Dictionary)  # a worker counts many shards


def forget_dictionary() -> None:
    """Free the 50 MB that the dictionary takes. Loading it again takes a third of a second."""
    _dictionary.cache_clear()


def _jiebas_words() -> pa.Array:
    """The words of two or more Chinese characters in jieba's dictionary."""
    package = find_spec("jieba")  # not imported, since only its file is needed
    assert package and package.origin
    listed = csv.read_csv(
        Path(package.origin).with_name("dict.txt"),
        csv.ReadOptions(column_names=["word", "frequency", "tag"], use_threads=False),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        csv.ConvertOptions(include_columns=["word"]),
    )
    words = listed["word"].combine_chunks()
    return words.filter(pc.match_substring_regex(words, f"^[{HAN}]{{2,}}$")).unique()
