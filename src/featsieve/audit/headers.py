"""Header and footer lines that give the class away.

A line is either a field, which is a name and a value, as in `Category: sport`, or a plain line that recurs,
such as a journal's name. It leaks if only some classes have it, or if a field's value tells the class. It is
a header only in texts with a body of their own: the lines of a form, a chat or a template are the content.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median

from featsieve.audit.findings import Finding
from featsieve.audit.line_evidence import accuracy_of_values, uneven_presence
from featsieve.audit.lines import SampledText
from featsieve.config.yaml_lines import as_setting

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
_MAIL_NAME = re.compile(r"received:|\w+-\w", re.IGNORECASE | re.ASCII)
_TOKEN = re.compile(r"\d+|[A-Za-z]+|\S")
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\d_\u3400-\u9fff]+")
_FEWEST_TEXTS, _LONGEST_LINE, _LONG_TEXT, _MOST_HEADERS = 5, 120, 1000, 200
_PHRASE_WORDS = 4

# The share of some class that must have a line.
_SHARE = 0.2
_SHARE_OF_CATALOGUE_LINE = 0.04  # a bracketed field, or the top of a long text: nobody's own words
_SHARE_IN_MAIL = 0.5  # the reader has removed a mail's headers, so its sender wrote what is left
_SHARE_OF_SHORT_LINE = 0.8  # "Thanks" or 好评 may well be what a class says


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


def line_key(line: str) -> str:
    """Equal for lines that differ only in their numbers and spacing."""
    return re.sub(r"\d+", "0", "".join(line.split()))


def find_headers(sample: Sequence[SampledText], is_mail: bool) -> list[tuple[Finding, str]]:
    """Each with the pattern that removes it, fields that name the class first. `handled` marks sure ones."""
    lines = [each for each in _gather(sample, is_mail).values() if len(each.values) >= _FEWEST_TEXTS]
    prose = [_is_prose(line) for line in lines]
    bodies = [sum(map(len, text.lines)) for text in sample]
    for line, is_prose in zip(lines, prose, strict=True):
        for text, value in line.values.items():
            bodies[text] -= len(line.spelling) + (0 if is_prose else len(value))
    sizes = Counter(text.label for text in sample)
    found = [
        (finding.kind != "leaking_field", -len(line.values), finding.subject, finding, pattern)
        for line, is_prose in zip(lines, prose, strict=True)
        for finding, pattern in _judge(line, is_prose, sample, sizes, bodies, is_mail)
    ]
    return [each[3:] for each in sorted(found, key=lambda each: each[:3])[:_MOST_HEADERS]]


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


def _is_prose(line: _Line) -> bool:
    """Whether a field holds content, as a title or an abstract does. Only its name can then be left out."""
    values = list(line.values.values())
    if not line.is_field or _MAIL_NAME.match(line.spelling):
        return False
    if (
        _CONTENT_NAME.search("".join(_WORD.findall(line.spelling)))
        or median(map(len, values)) > _LONGEST_LINE
    ):
        return True
    wordy = [
        len(_WORD.findall(value)) >= _PHRASE_WORDS and not re.search(r"[:：@/=]", value) for value in values
    ]
    return len(set(values)) > 0.8 * len(values) and fmean(wordy) > 0.5


def _judge(
    line: _Line,
    is_prose: bool,
    sample: Sequence[SampledText],
    sizes: Counter[str],
    bodies: list[int],
    is_mail: bool,
) -> Iterator[tuple[Finding, str]]:
    is_speaker = len(line.places) > 1.3 * len(line.values) and not _MAIL_NAME.match(line.spelling)
    if is_speaker or not _WORD.search(line.spelling):
        return
    labels, values = [sample[text].label for text in line.values], list(line.values.values())
    body = median(bodies[text] for text in line.values)
    start = r"^\s*" + _spaced(line.spelling)

    if line.is_field and (accuracy := accuracy_of_values(labels, values, whole_only=is_prose)):
        names_class = fmean(map(str.__eq__, labels, values)) > 0.5
        sure = body >= 8 or names_class
        if sure or median(map(len, values)) <= 6:  # in a form, a short code is worth a doubt
            figures = {"accuracy": accuracy}
            finding = Finding(kind="leaking_field", subject=line.spelling, figures=figures, handled=sure)
            yield _with_setting(finding, start + ".*")
        return

    is_long = median(sample[text].length for text in line.values) >= _LONG_TEXT
    if is_mail:
        share = _SHARE_IN_MAIL
    elif is_long and (line.spelling[0] in "【〔" or median(line.places) < 4):
        share = _SHARE_OF_CATALOGUE_LINE
    elif not any(values) and len(_WORD.findall(line.spelling)) < _PHRASE_WORDS and not _is_marked(line):
        share = _SHARE_OF_SHORT_LINE
    else:
        share = _SHARE
    shown = median(sum(map(len, sample[text].lines)) for text in line.values)
    if body >= max(8, shown / 5) and (presence := uneven_presence(Counter(labels), sizes, share)):
        finding = Finding(kind="leaking_line", subject=line.spelling, figures=presence, handled=True)
        whole_line = start + (".*" if line.is_field else r"\s*$")
        yield _with_setting(finding, start if line.is_field and (is_prose or not any(values)) else whole_line)


def _is_marked(line: _Line) -> bool:
    """Brackets, numbers and addresses mark a line as a program's work."""
    return bool(re.search(r"[\d【〔\[<※©]|\w\.\w", line.spelling))


def _spaced(spelling: str) -> str:
    """A pattern for it with any numbers, and any spacing."""
    tokens = _TOKEN.findall(spelling)
    return r"\s*".join(r"\d+" if token.isdecimal() else re.escape(token) for token in tokens)


def _with_setting(finding: Finding, pattern: str) -> tuple[Finding, str]:
    finding.setting = as_setting("text", {"drop_headers": [pattern]})
    return finding, pattern
