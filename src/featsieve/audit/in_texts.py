"""Judging a corpus's raw texts: which header lines and marks are left out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from featsieve.audit.headers import SampledText, find_headers, line_key, sample_lines
from featsieve.audit.judging import Judgement
from featsieve.audit.marks import literal, marks
from featsieve.audit.probe import Probe
from featsieve.audit.safeguards import Safeguards
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.config.text import TextSettings
from featsieve.datasets.cells import name_key
from featsieve.errors import InputError, suggest
from featsieve.target.classes import coded
from featsieve.text.counting import count_terms
from featsieve.text.patterns import Pattern
from featsieve.text.segmenter import Segmenter

_TEXTS, _FEWEST_OF_A_CLASS, _PROBED_CHARACTERS = 1200, 200, 400_000
_DROPS = {"drop_lines", "drop_headers", "drop_text"}


def judge_texts(judgement: Judgement, texts: Iterable[str], settings: TextSettings) -> Safeguards:
    """The header lines and the marks to take out. A given test part has no say in them."""
    reading, labels = judgement.reading, judgement.truth.labels(judgement.rows, judgement.reading)
    labelled = compress(zip(labels, texts, strict=True), ~judgement.truth.is_test)
    sample = sample_lines(labelled, max(_FEWEST_OF_A_CLASS, _TEXTS // len(set(labels))))
    sample = _without_dropped_lines(sample, settings)
    headers = find_headers(sample, 2 * reading.formats.get("mail", 0) > reading.rows)
    found = list(marks(sample, "\n".join(each.names[0] for each in headers)))
    suspects = [each for each in headers if each.certain]
    is_answered = judgement.source.trust or judgement.source.remove
    for doubtful in ([each for each in headers if not each.certain], found):
        if doubtful and (is_answered or _could_matter(doubtful, sample)):
            # They hide each other, so they are measured, asked about and answered for together.
            names, patterns = zip(*((*each.names, *each.leave_out) for each in doubtful), strict=True)
            suspects.append(replace(doubtful[0], names=names, leave_out=patterns))
    suspects, others = _answered(judgement, suspects)
    probe = _probe(sample, settings.model_copy(update={"drop_text": (*settings.drop_text, *others)}))
    judgement.measure(judgement.take_certain(suspects), probe)
    return _dropping([pattern for each in judgement.acted_on for pattern in each.leave_out] + others)


def _could_matter(suspects: list[Suspect], sample: Sequence[SampledText]) -> bool:
    """Whether enough texts have one to be worth the probe. The longer a text, the less one adds."""
    shares: dict[str | None, float] = defaultdict(float)
    for each in suspects:
        shares[each.figures.get("label")] += each.figures.get("share", 1)
    reach = sum(min(share, 1) for share in shares.values()) / len({each.label for each in sample})
    return None in shares or reach >= np.clip(np.median([each.length for each in sample]) / 3000, 0.05, 0.4)


def _answered(judgement: Judgement, suspects: list[Suspect]) -> tuple[list[Suspect], list[str]]:
    """Apply `trust` and `remove`. Returns the suspects, and patterns for what else `remove` names."""
    source, columns = judgement.source, set(map(name_key, judgement.reading.file_columns))
    by_key = {line_key(name): each for each in suspects for name in each.names}
    for name in (str(each) for each in source.trust if name_key(str(each)) not in columns):
        if line_key(name) not in by_key:
            near = suggest(name, [*(n for each in suspects for n in each.names), *judgement.reading.columns])
            raise InputError(f"`trust` names {name!r}, which the audit does not doubt. {near}")
        judgement.trusted.update(by_key[line_key(name)].names)
    removed = {by_key.get(line_key(name)) for name in source.remove}
    others = [literal(name) for name in source.remove if line_key(name) not in by_key]
    return [replace(each, certain=True) if each in removed else each for each in suspects], others


def _probe(sample: Sequence[SampledText], settings: TextSettings) -> Probe:
    step = sum(len(each.text) for each in sample) // _PROBED_CHARACTERS + 1
    sample = sample[::step]

    def counts(rows: np.ndarray, left_out: frozenset[str]) -> Any:
        cautious = _dropping(sorted(left_out, key=lambda each: (-len(each), each))).text_settings(settings)
        segmenter = Segmenter(tokens="chars", **cautious.model_dump(include=_DROPS))
        return count_terms(segmenter, [sample[row].text for row in rows]).counts

    return Probe(counts, Truth(coded([each.label for each in sample])[1]))


def _dropping(patterns: list[str]) -> Safeguards:
    headers = [each for each in patterns if each[0] == "^"]
    return Safeguards(headers=headers, marks=[each for each in patterns if each not in headers])


def _without_dropped_lines(sample: list[SampledText], settings: TextSettings) -> list[SampledText]:
    """Lines that the user's own patterns deal with need no safeguard."""
    tests = [Pattern("drop_lines", each).search for each in settings.drop_lines]
    for key in ("drop_text", "drop_headers"):
        tests += [Pattern(key, each).match for each in getattr(settings, key)]
    kept = ([line for line in text.lines if not any(test(line) for test in tests)] for text in sample)
    return [text._replace(lines=lines) for text, lines in zip(sample, kept, strict=True)]
