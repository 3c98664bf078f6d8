"""Lines that give the class away: a header or a footer of some classes only, or a field that names it."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import lgamma, log
from statistics import median
from zlib import crc32

from featsieve.audit.findings import Finding, as_setting
from featsieve.text.cleaning import INVISIBLE

_TEXTS_PER_CLASS = 150
_HEAD_LINES, _TAIL_LINES, _END_CHARACTERS = 50, 15, 4000
_LONGEST_LINE = 120
_MOST_FINDINGS = 20
_LEAST_SHARE = 0.2
_CHANCE = log(1e-6)  # many lines are tried against many classes

_FIELD = re.compile(r"[【〔\[][^\d【】〔〕\[\]]{2,20}[】〕\]]|[^\W\d][\w -]{1,30}?[:：](?!//)")
_DIGITS = re.compile(r"\d+")
_NUMBER = "⟨n⟩"
_LETTER = re.compile(r"[^\W\d_]")
_HAN = re.compile("[\u4e00-\u9fff]")
_INVISIBLE = re.compile("|".join(INVISIBLE))

Seen = list[tuple[str, str]]
"""For each text that has a line, its class and the rest of the line."""


class LineSample:
    """The first and last lines of some distinct texts of each class, drawn as the texts go by."""

    def __init__(self) -> None:
        self._lots: dict[str, list[int]] = defaultdict(list)
        self._lines: dict[str, dict[int, list[str]]] = defaultdict(dict)

    def add(self, labels: Iterable[str], texts: Iterable[str]) -> None:
        for label, text in zip(labels, texts, strict=True):
            if "\n" not in text:  # its only line is the text itself
                continue
            middle = len(text) // 2
            lot = crc32(text[middle : middle + 100].encode("utf-8", "replace"), len(text))
            lots, lines = self._lots[label], self._lines[label]
            if lot in lines or (len(lots) == _TEXTS_PER_CLASS and lot < lots[0]):
                continue
            if len(ends := _end_lines(text)) > 1:
                lines[lot] = ends
                heapq.heappush(lots, lot)
                if len(lots) > _TEXTS_PER_CLASS:
                    del lines[heapq.heappop(lots)]

    def findings(self, patterns: Sequence[str], class_sizes: dict[str, int]) -> list[Finding]:
        """Lines that the cleaning `patterns` already deal with are not reported."""
        dropped = [re.compile(pattern) for pattern in patterns]
        seen: dict[tuple[str, bool], Seen] = defaultdict(list)
        for label, texts in self._lines.items():
            for lines in texts.values():
                kept = (line for line in lines if not any(pattern.search(line) for pattern in dropped))
                for key, value in dict(filter(None, map(_split, kept))).items():
                    seen[key].append((label, value))
        # A class of one-line texts has no sample, and has none of these lines either.
        sizes = {
            label: len(self._lines.get(label, ())) or min(size, _TEXTS_PER_CLASS)
            for label, size in class_sizes.items()
        }
        found = [
            (finding.kind != "leaking_field", -len(places), key, finding)
            for key, places in seen.items()
            if len(places) >= 5 and (finding := _judge(*key, places, sizes))
        ]
        return [each[-1] for each in sorted(found, key=lambda each: each[:3])[:_MOST_FINDINGS]]


def _end_lines(text: str) -> list[str]:
    if len(text) > 2 * _END_CHARACTERS:
        head, tail = text[:_END_CHARACTERS].splitlines()[:-1], text[-_END_CHARACTERS:].splitlines()[1:]
        lines = head + tail
    else:
        lines = text.splitlines()
    lines = [line for line in lines if line.strip()]
    lines[_HEAD_LINES:-_TAIL_LINES] = []
    return [_INVISIBLE.sub("", line) for line in lines]


def _split(line: str) -> tuple[tuple[str, bool], str] | None:
    """What may recur (a field's name, or the line but for its numbers), which it is, and the rest."""
    line = line.strip()
    if field := _FIELD.match(line):
        return (field[0], True), line[field.end() :].strip()
    if len(line) <= _LONGEST_LINE and _LETTER.search(line):
        return (_DIGITS.sub(_NUMBER, " ".join(line.split())), False), ""
    return None


def _judge(line: str, is_field: bool, places: Seen, sizes: dict[str, int]) -> Finding | None:
    values = [value for _, value in places]
    if (
        is_field
        and len(set(values)) > 0.8 * len(values)
        and median(len(_HAN.findall(v)) for v in values) >= 8
    ):
        return None  # a title or an abstract, which is content
    pattern = r"\s*".join(map(re.escape, line.split()))
    pattern = rf"^\s*{pattern}" if is_field else r"^\s*" + pattern.replace(_NUMBER, r"\d+") + r"\s*$"
    setting = as_setting("text", {"drop_lines": [pattern]})

    if is_field and (accuracy := _accuracy_of_values(places)):
        return Finding(kind="leaking_field", subject=line, figures={"accuracy": accuracy}, setting=setting)

    counts = Counter(label for label, _ in places)
    label = max(counts, key=lambda each: (counts[each] / (sizes[each] + 10), each))
    other = min(sizes, key=lambda each: ((counts[each] + 1) / (sizes[each] + 1), each))
    share, other_share = counts[label] / sizes[label], counts[other] / sizes[other]
    if share < _LEAST_SHARE or other_share > share / 10:
        return None
    if _log_chance(counts[label], sizes[label], counts[other], sizes[other]) > _CHANCE:
        return None
    figures = {"label": label, "share": share, "other": other, "other_share": other_share}
    return Finding(kind="leaking_line", subject=line, figures=figures, setting=setting)


def _accuracy_of_values(places: Seen) -> float:
    """How often other texts with the same value tell a text's class; 0 unless that is far above guessing."""
    by_value: dict[str, Counter[str]] = defaultdict(Counter)
    for label, value in places:
        by_value[value][label] += 1
    right = 0
    for classes in by_value.values():
        (_, most), (_, second) = [*classes.most_common(2), ("", 0)][:2]
        right += most if most - 1 > second else 0
    accuracy = right / len(places)
    guessing = max(Counter(label for label, _ in places).values()) / len(places)
    return accuracy if len(places) >= 16 and guessing < 0.9 and 1 - accuracy <= (1 - guessing) / 3 else 0


def _log_chance(a: int, of_a: int, b: int, of_b: int) -> float:
    """The hypergeometric probability of so uneven a split between two classes."""

    def ways(n: int, k: int) -> float:
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)

    return ways(of_a, a) + ways(of_b, b) - ways(of_a + of_b, a + b)
