"""Stop words and the user's dictionary."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from featsieve.config.text import TextSettings
from featsieve.errors import InputError

_ENTRY = re.compile(r"(\S+)(?: (\d+))?(?: ([a-z]{1,4}))?")


class UserWord(NamedTuple):
    word: str
    frequency: int | None
    tag: str | None


def with_lists_read(settings: TextSettings) -> TextSettings:
    """The settings with the word lists themselves in place of their paths."""
    lists = {key: _read_lines(key, path) for key, path in settings.files.items()}
    if settings.stop_words is True:
        from stopwordsiso import stopwords

        lists["stop_words"] = tuple(sorted(stopwords(["zh", "en"])))
    return settings.model_copy(update=lists)


def parse_stop_words(settings: TextSettings, clean: Callable[[str], str]) -> frozenset[str]:
    """The stop words, in the form that they have among terms."""
    words = map(clean, settings.stop_words if isinstance(settings.stop_words, tuple) else ())
    return frozenset(map(str.lower, words) if settings.normalise else words)


def parse_user_words(settings: TextSettings, clean: Callable[[str], str]) -> list[UserWord]:
    """The dictionary's entries, in the form that they have in cleaned text."""
    words = []
    for number, line in enumerate(settings.user_dict if isinstance(settings.user_dict, tuple) else (), 1):
        if not (entry := clean(line)):
            continue
        match = _ENTRY.fullmatch(entry)
        # "big data" would read as the word big with the tag data.
        if not match or (match[3] and not match[2] and match[1].isascii() and len(match[3]) > 2):
            raise InputError(
                f"user_dict, line {number}: {line!r} can never match, since a word holds no space. "
                "Write one word a line, with an optional frequency and tag after it."
            )
        words.append(UserWord(match[1].lower(), int(match[2]) if match[2] else None, match[3]))
    return words


def _read_lines(key: str, path: Path) -> tuple[str, ...]:
    from featsieve.datasets.decoding import decode

    try:
        return tuple(decode(path.read_bytes(), None).text.splitlines())
    except OSError as error:
        raise InputError(f"{key}: cannot read {path}: {error.strerror}. Check the path.") from None
