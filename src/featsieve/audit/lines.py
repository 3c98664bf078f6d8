"""A sample of each class's texts, in which headers and marks are sought."""

import heapq
import re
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
    heaps: dict[str, list[int]] = defaultdict(list)
    drawn: dict[str, dict[int, str]] = defaultdict(dict)
    lengths: dict[int, int] = {}
    for label, text in labelled_texts:
        middle = len(text) // 2
        lot = crc32(text[max(0, middle - 100) : middle + 100].encode("utf-8", "replace"), len(text))
        heap, texts = heaps[label], drawn[label]
        if lot in texts or (len(heap) == per_class and lot < heap[0]):
            continue
        texts[lot], lengths[lot] = _ends(text), len(text)
        heapq.heappush(heap, lot)
        if len(heap) > per_class:
            del texts[heapq.heappop(heap)]
    return [
        SampledText(label, text, _end_lines(text), lengths[lot])
        for label, texts in sorted(drawn.items())
        for lot, text in sorted(texts.items())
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
