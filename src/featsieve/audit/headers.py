"""Header and footer lines that give the class away, sought in a sample of each class's texts.

A line is either a field, which is a name and a value, as in `Category: sport`, or a plain line that recurs,
such as a journal's name. It leaks if only some classes have it, or if a field's value tells the class. It is
a header only in texts with a body of their own: the lines of a form, a chat or a template are the content.

A complaint or an error message looks the same, and is honest. So a line is certainly a leak only if it
records where the text was filed.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import comb
from statistics import fmean, median
from typing import Any, NamedTuple
from zlib import crc32

from featsieve.audit.grouping import agreement, repeats
from featsieve.audit.suspect import Suspect
from featsieve.target.classes import coded
from featsieve.text.cleaning import INVISIBLE

_HEAD_LINES, _TAIL_LINES, _END_CHARACTERS = 50, 15, 4000
_INVISIBLE = re.compile("|".join(INVISIBLE))

_FIELD = re.compile(
    r"[【〔\[][^\d【】〔〕\[\]]{2,20}[】〕\]]"  # 【分类名】
    r"|<[A-Za-z][\w-]{0,30}>"
    r"|https?://(?=[^\s]+$)"
    r"""|[^\w\s>]{0,3}\s?[^\W\d][\w\s-]{0,30}?["*]{0,2}\s?(?:[:：](?!//)|=)"""
)
_CONTENT_NAME = re.compile(
    r"标题|题目|主题|摘要|提要|关键[词字]|正文|内容|title|subject|abstract|summary|keyword|body|content$|text"
    r"|^(?:re|fwd?|回复|答复|转发)$",  # what follows these is a subject
    re.I,
)
_FILING_NAME = re.compile(
    r"分类|类别|栏目|频道|版[块面]|标签|来源|出处|编辑|categor|class$|label|section|channel|newsgroup|source$|^xref|^http",
    re.I,
)
_MAIL_NAME = re.compile(r"received:|\w+-\w", re.IGNORECASE | re.ASCII)
_TOKEN = re.compile(r"\d+|[A-Za-z]+|\S")
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\d_\u3400-\u9fff]+")
_FEWEST_TEXTS, _LONGEST_LINE, _LONG_TEXT, _MOST_HEADERS = 5, 120, 1000, 200
_PHRASE_WORDS = 4

_LEAST_SHARE, _SURE_SHARE = 0.04, 0.2
"""The share of some class that must have a line: for it to be a suspect, and for it to be certain."""

_CHANCE = 1e-6  # many lines are tried against many classes

_PARTS_OF_A_VALUE: tuple[Callable[[str], str], ...] = (
    lambda value: value,
    lambda value: re.sub(r"\d+", "", value),  # sport/0412
    lambda value: value[:2],  # a shelf mark
    lambda value: value[:4],  # a year
    lambda value: re.split(r"[:：@]", value)[-1],  # the last of several fields, or a domain
    lambda value: value.partition("/")[0],  # a host
    lambda value: re.sub(r"\d+", "", value.rpartition("/")[0]),  # a folder
)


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
    texts = ((label, text, length) for label, kept in sorted(drawn.items()) for _, text, length in kept)
    return [SampledText(label, text, _end_lines(text), length) for label, text, length in texts]


def _ends(text: str) -> str:
    if len(text) <= 2 * _END_CHARACTERS:
        return text
    head, tail = text[:_END_CHARACTERS], text[-_END_CHARACTERS:]
    return head + ("\n" if "\n" in text[_END_CHARACTERS:-_END_CHARACTERS] else "") + tail


def _end_lines(text: str) -> list[str]:
    lines = list(filter(None, map(str.strip, _INVISIBLE.sub("", text).splitlines())))
    lines[_HEAD_LINES:-_TAIL_LINES] = []
    return lines if len(lines) > 1 else []


@dataclass
class _Line:
    """A line that may recur, and the sampled texts that have it."""

    spelling: str
    """A field's name, or the whole line, as first seen."""
    is_field: bool
    values: dict[int, str] = field(default_factory=dict)
    """By the number of the text. What follows a field's name."""
    places: list[int] = field(default_factory=list)
    """The line's number in its text, for each time that it occurs."""

    @property
    def name(self) -> str:
        return "".join(_WORD.findall(self.spelling))

    @cached_property
    def is_prose(self) -> bool:
        """Whether it is a field with content, such as a title. Only its name can then be left out."""
        values = list(self.values.values())
        if not self.is_field or _MAIL_NAME.match(self.spelling):
            return False
        if _CONTENT_NAME.search(self.name) or median(map(len, values)) > _LONGEST_LINE:
            return True
        wordy = (len(_WORD.findall(v)) >= _PHRASE_WORDS and not re.search(r"[:：@/=]", v) for v in values)
        return len(set(values)) > 0.8 * len(values) and fmean(wordy) > 0.5


def line_key(line: str) -> str:
    """Equal for lines that differ only in their numbers and spacing."""
    return re.sub(r"\d+", "0", "".join(line.split()))


def find_headers(sample: Sequence[SampledText], is_mail: bool) -> list[Suspect]:
    """A suspect for each line, with the pattern that removes it. Fields that give the class come first."""
    lines = [each for each in _gather(sample, is_mail).values() if len(each.values) >= _FEWEST_TEXTS]
    bodies = [sum(map(len, text.lines)) for text in sample]
    for line in lines:
        for text, value in line.values.items():
            bodies[text] -= len(line.spelling) + (0 if line.is_prose else len(value))
    sizes = Counter(text.label for text in sample)
    found = [(each, line) for line in lines for each in _suspect(line, sample, sizes, bodies, is_mail)]
    found.sort(key=lambda each: (each[0].kind != "leaking_field", -len(each[1].values), each[1].spelling))
    # Long documents with one filing field come from an archive, which added their other headers too.
    is_filed = any(suspect.certain and suspect.kind == "leaking_field" for suspect, _ in found)
    is_archive = is_filed and fmean(text.length for text in sample) >= _LONG_TEXT
    added = {suspect for suspect, line in found if is_archive and (line.is_field or median(line.places) < 4)}
    return [replace(each, certain=True) if each in added else each for each, _ in found[:_MOST_HEADERS]]


def _gather(sample: Sequence[SampledText], is_mail: bool) -> dict[tuple[str, bool], _Line]:
    lines: dict[tuple[str, bool], _Line] = {}
    for number, text in enumerate(sample):
        for place, line in enumerate(text.lines):
            name = _FIELD.match(line)
            if (is_mail and place == 0) or not (name or len(line) <= _LONGEST_LINE):  # a mail's subject stays
                continue
            spelling = name[0] if name else line
            key = line_key(spelling), bool(name)
            seen = lines.get(key) or lines.setdefault(key, _Line(spelling, bool(name)))
            seen.values.setdefault(number, line[len(spelling) :].strip())
            seen.places.append(place)
    return lines


def _suspect(
    line: _Line, sample: Sequence[SampledText], sizes: Counter[str], bodies: list[int], is_mail: bool
) -> Iterator[Suspect]:
    is_speaker = len(line.places) > 1.3 * len(line.values) and not _MAIL_NAME.match(line.spelling)
    if is_speaker or not line.name:
        return
    labels, values = [sample[text].label for text in line.values], list(line.values.values())
    body = median(bodies[text] for text in line.values)
    start = r"^\s*" + _spaced(line.spelling)
    is_filing = line.is_field and bool(_FILING_NAME.search(line.name) or _MAIL_NAME.match(line.spelling))

    if line.is_field and _tells_class(labels, values, whole_only=line.is_prose):
        names_class = fmean(map(str.__eq__, labels, values)) > 0.5
        if body >= 8 or names_class:  # the fields of a form are its content
            yield Suspect("leaking_field", (line.spelling,), {}, names_class or is_filing, (start + ".*",))
        return

    shown = median(sum(map(len, sample[text].lines)) for text in line.values)
    if body >= max(8, shown / 5) and (presence := _uneven_presence(Counter(labels), sizes)):
        only_name = line.is_field and (line.is_prose or not any(values))
        pattern = start if only_name else start + (".*" if line.is_field else r"\s*$")
        # A name such as Title: says nothing. What the reader left of a mail, its sender wrote.
        certain = (is_filing or only_name) and presence["share"] >= _SURE_SHARE and not is_mail
        yield Suspect("leaking_line", (line.spelling,), presence, certain, (pattern,))


def _spaced(spelling: str) -> str:
    """A pattern for it with any numbers, and any spacing."""
    tokens = _TOKEN.findall(spelling)
    return r"\s*".join(r"\d+" if token.isdecimal() else re.escape(token) for token in tokens)


def _uneven_presence(counts: Counter[str], sizes: Counter[str]) -> dict[str, Any]:
    """The figures of a line that is common in one class and rare in others, beyond chance; else nothing.

    `counts` are the texts of each class that have it, out of `sizes`.
    """
    label = max(counts, key=lambda each: (counts[each] / (sizes[each] + 10), each))
    share = counts[label] / sizes[label]
    rare_in = [each for each in sizes if counts[each] / sizes[each] <= max(share / 5, share - 0.6)]
    if share < _LEAST_SHARE or not rare_in:
        return {}
    found, tried = sum(counts[each] for each in rare_in), sum(sizes[each] for each in rare_in)
    ways = comb(sizes[label], counts[label]) * comb(tried, found)
    if ways / comb(sizes[label] + tried, counts[label] + found) > _CHANCE:  # hypergeometric
        return {}
    other = min(rare_in, key=lambda each: ((counts[each] + 1) / (sizes[each] + 1), each))
    return {"label": label, "share": share, "other": other, "other_share": counts[other] / sizes[other]}


def _tells_class(labels: Sequence[str], values: Sequence[str], whole_only: bool) -> bool:
    """Whether most of a field's values, or a part of them, recur and have their class follow them."""
    classes, parts = coded(labels)[1], _PARTS_OF_A_VALUE[:1] if whole_only else _PARTS_OF_A_VALUE
    groupings = (coded(list(map(part, values)))[1] for part in parts)
    return any(agreement(each, classes) * repeats(each).mean() >= 0.6 for each in groupings)
