"""Errors and progress in a study's language.

The code writes them in English, and they are translated where they are shown, a sentence at a time, from
zh.toml. A sentence that is not there stays English. So no job depends on the language of its messages.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from featsieve.errors import InputError

_QUOTED = r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*`"""
SENTENCE = re.compile(rf"(?P<words>(?=\S)(?>{_QUOTED}|.)+?)(?P<end>(?<! )[.?](?: |$)|$)", re.MULTILINE)
"""A full stop inside quotes is the user's, and ends no sentence."""
_STOPS = str.maketrans(".?", "。？")
_FIELD = "(.*?)(?<!:)"
_CLAUSE = re.compile(rf"((?>{_QUOTED}|.)+?): ")


def translate(message: str, language: object) -> str:
    """Names and values stay as they are, and so does a place such as `a.csv: ` before a sentence.

    >>> translate("read d: a.csv has no column 'No. 1', which `label` names. Did you mean 'No. 2'?", "zh")
    "read d: a.csv 中没有 `label` 指定的列 'No. 1'。是否应为 'No. 2'？"
    """

    def sentence(found: re.Match) -> str:
        chinese = _in_chinese(found["words"])
        return found[0] if chinese == found["words"] else chinese + found["end"].strip().translate(_STOPS)

    return SENTENCE.sub(sentence, message) if language == "zh" else message


def translate_job(name: str, language: str) -> str:
    """A job such as `classify wine/fisher/svm`, or a step of it such as `split 3`."""
    stage, space, rest = translate(name, language).partition(" ")
    return catalog()["stages"].get(stage, stage) + space + rest if language == "zh" else name


@contextmanager
def errors_in(language: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (translate(str(error), language),)
        raise


@cache
def catalog() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("zh.toml").read_text(encoding="utf-8"))


def _in_chinese(words: str) -> str:
    """The first entry that fits all the words, or what follows a colon. Its fields are translated in turn."""
    if re.fullmatch(_QUOTED, words):
        return words
    starts = [0, *(clause.end() for clause in _CLAUSE.finditer(words))]
    for pattern, chinese in _entries():
        for start in reversed(starts):
            if found := pattern.fullmatch(words, start):
                place = f"{_in_chinese(words[: start - 2])}: " if start else ""
                return place + chinese.format(*map(_in_chinese, found.groups()))
    return words


@cache
def _entries() -> list[tuple[re.Pattern, str]]:
    """The longest first, so that `Set {}` does not take the place of `Set {} or {}`."""
    texts = catalog()["sentences"] | catalog()["composed"]
    keys = sorted(filter(texts.get, texts), key=lambda key: -len(key.replace("{}", "")))
    return [(re.compile(_FIELD.join(map(re.escape, key.split("{}")))), texts[key]) for key in keys]
