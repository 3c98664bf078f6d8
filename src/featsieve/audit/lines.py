"""A sample of each class's texts, in which headers and marks are sought."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from featsieve.text.cleaning import INVISIBLE

_HEAD_LINES, _TAIL_LINES, _END_CHARACTERS = 50, 15, 4000
_INVISIBLE = re.compile("|".join(INVISIBLE))


class SampledText(NamedTuple):
    label: str
    text: str
    """Of a long text, only its two ends."""
    lines: list[str]
    """The first and the last ones. Empty for a text of one line: that line is the text itself."""
    length: int


def sample_lines(labelled_texts: Iterable[tuple[str, str]], per_class: int) -> list[SampledText]:
    """Some distinct texts of each class. They are drawn by a hash, so their order does not matter."""
    drawn: dict[str, list[tuple[int, str, int]]] = defaultdict(list)
    for label, text in labelled_texts:
        middle, kept = len(text) // 2, drawn[label]
        lot = crc32(text[max(0, middle - 100) : middle + 100].encode("utf-8", "replace"), len(text))
        at = bisect(kept, (lot,))
        if (at or len(kept) < per_class) and (at == len(kept) or kept[at][0] != lot):
            kept.insert(at, (lot, _ends(text), len(text)))
            del kept[:-per_class]
    return [
        SampledText(label, text, _end_lines(text), length)
        for label, kept in sorted(drawn.items())
        for _, text, length in kept
    ]


def _ends(text: str) -> str:
    if len(text) <= 2 * _END_CHARACTERS:
        return text
    head, tail = text[:_END_CHARACTERS], text[-_END_CHARACTERS:]
    return head + ("\n" if "\n" in text[_END_CHARACTERS:-_END_CHARACTERS] else "") + tail


def _end_lines(text: str) -> list[str]:
    lines = list(filter(None, map(str.strip, _INVISIBLE.sub("", text).splitlines())))
    lines[_HEAD_LINES:-_TAIL_LINES] = []
    return lines if len(lines) > 1 else []
