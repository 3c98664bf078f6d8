"""Cleaned text to terms, for every kind of `tokens` but `mixed`."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cached_property, lru_cache, partial
from itertools import zip_longest

from featsieve.config.text import TextSettings
from featsieve.errors import InputError
from featsieve.text.cleaning import HAN
from featsieve.text.word_lists import UserWord

_ALL_HAN = re.compile(f"[{HAN}]+")
_LETTER = f"[^{HAN}\\W_]"
# To `re` a combining mark, such as a vowel sign of Hindi, is no letter.
_MARKS = "".join(each for each in map(chr, range(0x300, 0x2000)) if unicodedata.category(each)[0] == "M")

Cutter = Callable[[str], list[str]]


class WordTerms:
    """Cuts a text into pieces, and says which pieces are terms.

    The two steps are apart so that counting can ask about each distinct piece once.
    """

    def __init__(
        self, settings: TextSettings, user_words: Sequence[UserWord], stop_words: Set[str], model_format: int
    ) -> None:
        self._settings, self._stop_words, self._format_1 = settings, stop_words, model_format == 1
        # Chinese user words go into the dictionary. Others, such as c++ or k近邻, are matched as written.
        self._chinese = tuple(each for each in user_words if _ALL_HAN.fullmatch(each.word))
        self._literals = {each.word: each for each in user_words if not _ALL_HAN.fullmatch(each.word)}
        self._tags = {word: each.tag for word, each in self._literals.items()}
        after_marks = f"|[{_MARKS}]+{_LETTER}*" if model_format > 3 else ""
        word = f"{_LETTER}{_LETTER}*(?:'{_LETTER}+{after_marks})*"  # `re` finds a single first letter faster
        literals = [
            re.escape(each) + (f"(?!{_LETTER})" if re.fullmatch(_LETTER, each[-1]) else "")
            for each in sorted(self._literals, key=lambda each: (-len(each), each))
        ]
        self._other_words = re.compile(f"({'|'.join([*literals, word])})")
        self._joins_words = settings.tokens != "chars" and settings.ngrams != (1, 1)
        banned = [word for word, each in self._literals.items() if each.frequency == 0]
        if banned and not self._format_1:
            raise InputError(
                f"user_dict: the frequency 0 splits only a Chinese word, not {banned[0]!r}. "
                "To drop it, put it in stop_words."
            )

    def pieces(self, cleaned: str) -> list[str]:
        """The words or n-grams of a text. `is_term` then drops punctuation and stop words."""
        words = self._words(cleaned)
        if not self._joins_words:
            return words
        words, (shortest, longest) = list(filter(self.is_term, words)), self._settings.ngrams
        return [
            " ".join(words[start : start + n])
            for start in range(len(words))
            for n in range(shortest, min(longest, len(words) - start) + 1)
        ]

    def is_term(self, piece: str) -> bool:
        if len(piece) < self._settings.min_length or piece in self._stop_words:
            return False
        if piece in self._literals or self._settings.tokens == "segmented":
            return True
        if self._settings.tokens == "han_words":
            return bool(_ALL_HAN.fullmatch(piece)) or (self._joins_words and " " in piece.strip())
        return piece.isalpha() or any(map(str.isalpha, piece)) or (self._joins_words and " " in piece.strip())

    def _words(self, cleaned: str) -> list[str]:
        if self._settings.tokens == "segmented":
            return (cleaned.lower() if self._settings.normalise else cleaned).split()
        cut = self._cut
        if self._settings.tokens == "han_words" and not self._literals:
            return cut(cleaned)
        # Both jiebas mangle words such as café, so they see only what lies between words of other scripts.
        stretches = self._other_words.split(cleaned.lower().replace("’", "'"))
        pieces, before, tags = [], "", self._settings.pos
        for stretch, word in zip_longest(stretches[::2], stretches[1::2]):
            if not stretch.isascii():  # jieba cuts differently next to a letter, so a digit stands in for it
                pieces += cut(f"{before}{stretch}{'0' if word else ''}")
            if word and (not tags or (self._tags.get(word) or "eng").startswith(tags)):
                pieces.append(word)
            before = "0"
        return pieces

    @cached_property
    def _cut(self) -> Cutter:
        if self._settings.tokens == "chars":
            return partial(_character_ngrams, *self._settings.ngrams)
        banned = frozenset(each.word for each in self._chinese if each.frequency == 0 and not self._format_1)
        if self._settings.pos:
            return _tag_cutter(self._chinese, self._settings.pos, banned)
        return _word_cutter(self._chinese, banned)


def _word_cutter(user_words: Sequence[UserWord], banned: frozenset[str]) -> Cutter:
    """jieba's algorithm and dictionary, through its Rust port.

    A word with the frequency 0 is `banned`. jieba may still guess it as a new word, and then splits it.
    """
    import rjieba

    if not user_words:
        return rjieba.cut
    private = rjieba.Jieba()
    for word, frequency, tag in user_words:
        private.add_word(word, frequency, tag)
    if not banned:
        return private.cut
    return lambda text: [part for word in private.cut(text) for part in (word if word in banned else [word])]


@lru_cache(maxsize=1)  # a worker tags many shards, and loading takes seconds
def _tag_cutter(user_words: tuple[UserWord, ...], tags: tuple[str, ...], banned: frozenset[str]) -> Cutter:
    """Words with the given tags, by jieba itself: the port's tags differ from it."""
    from jieba import Tokenizer
    from jieba.posseg import POSTokenizer

    # Built by hand, because initialize() would load a cache from the temp folder that all users share.
    tokenizer = Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for word, frequency, tag in user_words:
        if frequency == 0:  # add_word would ban it in every tokenizer of this process
            tokenizer.FREQ[word] = 0
        else:
            tokenizer.add_word(word, frequency, tag)
    tagger = POSTokenizer(tokenizer)
    # Most of its time goes to runs of single characters, which recur.
    tag_run = tagger._POSTokenizer__cut
    tagger._POSTokenizer__cut = lru_cache(maxsize=200_000)(lambda run: tuple(tag_run(run)))
    for word, _, _ in user_words:
        tagger.word_tag_tab.setdefault(word, "n")

    def tagged(text: str) -> Iterator[tuple[str, str]]:
        for word, tag in tagger.cut(text):
            if word in banned:
                yield from ((character, tagger.word_tag_tab.get(character, "x")) for character in word)
            else:
                yield word, tag

    return lambda text: [word for word, tag in tagged(text) if tag.startswith(tags)]


def _character_ngrams(shortest: int, longest: int, text: str) -> list[str]:
    """The n-grams within each run of Chinese characters."""
    return [
        run[start : start + n]
        for run in _ALL_HAN.findall(text)
        for n in range(shortest, min(longest, len(run)) + 1)
        for start in range(len(run) - n + 1)
    ]
