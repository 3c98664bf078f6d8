"""Suspects inside the texts: a class's own name, its tag, such as 【差评】 or (Reuters), or a stamp."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from featsieve.audit.headers import SampledText
from featsieve.audit.suspect import Suspect

_BRACKETED = re.compile(r"[【\[(（<#][^\n【】\[\]()（）<>#]{1,20}[】\])）>#]")
_BEFORE_A_BAR = re.compile(r"[^\W\d_]{2,12}\s?[:：|_]")
_AFTER_A_BAR = re.compile(r"[|_—-]\s?[^\W\d_]{2,12}\Z")
_FIRST_WORD, _LAST_WORD = re.compile(r"[A-Za-z]{3,}|\w{4}"), re.compile(r"(?:[A-Za-z]{3,}|\w{4})\Z")
_STAMP_SHARE = 0.95  # no class's own words start or end its texts so regularly, while a stamp does
_END_CHARACTERS, _FEWEST_TEXTS = 300, 8
_TIMES_THE_REST = 4
_LETTER = re.compile(r"[^\W\d]")


def marks(sample: Sequence[SampledText], header_names: str) -> Iterator[Suspect]:
    """A suspect for each mark that is far commoner in one class than in the rest, and no header's name."""
    sizes = Counter(text.label for text in sample)
    names = {label: re.compile(literal(label)) for label in sizes if len(label) > 1 and _LETTER.search(label)}
    holders: dict[str, list[int]] = defaultdict(list)
    tags: set[str] = set()
    for number, (_, text, *_) in enumerate(sample):
        start, end = text[:_END_CHARACTERS].lstrip(), text[-_END_CHARACTERS:].rstrip()
        at_ends = filter(None, (_BEFORE_A_BAR.match(start), _AFTER_A_BAR.search(end[-20:])))
        found = {*_BRACKETED.findall(f"{start}\n{end}"), *(each[0] for each in at_ends)}
        words = {each[0] for each in (_FIRST_WORD.match(start), _LAST_WORD.search(end[-20:])) if each}
        lower = text.lower()
        found |= {label for label, name in names.items() if label.lower() in lower and name.search(text)}
        tags |= found
        for mark in found | words:
            holders[mark].append(number)
    for mark in sorted(holders, key=lambda mark: (-len(mark), mark)):
        if len(holders[mark]) >= _FEWEST_TEXTS and _LETTER.search(mark) and mark not in header_names:
            label, count = Counter(sample[each].label for each in holders[mark]).most_common(1)[0]
            elsewhere = (len(holders[mark]) - count + 1) / max(len(sample) - sizes[label], 1)
            share = count / sizes[label]
            if share > max(_TIMES_THE_REST * elsewhere, _STAMP_SHARE * (mark not in tags)):
                figures = {"label": label, "share": share}
                yield Suspect("leaking_mark", (mark,), figures, leave_out=(literal(mark),))


def literal(mark: str) -> str:
    """A pattern for it in either letter case, and not as a part of an English word."""
    before = "(?<![a-z])" if mark[0].isascii() and mark[0].isalpha() else ""
    after = "(?![a-z])" if mark[-1].isascii() and mark[-1].isalpha() else ""
    return f"(?i){before}{re.escape(mark)}{after}"
