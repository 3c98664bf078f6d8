"""The audit's findings in words: the one source for the terminal, the model card and the report."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from featsieve.audit.findings import Finding
from featsieve.plurals import fill

LANGUAGES = ("en", "zh")
_NAMED = 4
_HARMLESS = ("undecodable", "pruned_terms")
"""These are worth a note, but cannot raise a score."""
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Statement:
    """Whole sentences of plain text. They quote the user's data, so a page or a card must escape them."""

    found: str
    why: str
    """Why it matters."""
    action: str
    """What was done, or for a doubt, what the user can do."""
    gap: str = " "
    """What goes between sentences in this language."""

    def __str__(self) -> str:
        return self.gap.join(filter(None, (self.found, self.why, self.action)))

    @property
    def brief(self) -> str:
        """Without why it matters."""
        return self.gap.join(filter(None, (self.found, self.action)))


@dataclass(frozen=True)
class StatementList:
    heading: str
    notes: list[Statement]
    in_doubt: bool


@dataclass(frozen=True)
class Explanation:
    verdict: str
    """One sentence to stand beside the score."""
    sections: list[StatementList]
    """What was done, then what remains in doubt. Empty ones are left out."""
    settings: str
    """One block of YAML that settles the doubts that a setting can settle; or empty."""
    settings_heading: str

    @property
    def in_doubt(self) -> bool:
        return any(section.in_doubt for section in self.sections)

    def lines(self) -> list[str]:
        """For a terminal: the verdict if nothing was found, otherwise each heading and a line a note."""
        lines = []
        for section in self.sections:
            lines.append(section.heading)
            lines += [f"  - {note if section.in_doubt else note.brief}" for note in section.notes]
        return lines or [self.verdict]


def explain(findings: Sequence[Finding], language: str = "en") -> Explanation:
    """Put an audit's findings into words, in `en` or `zh`.

    >>> found = Finding(kind="id_column", subject="row", figures={}, handled=True)
    >>> print(*explain([found]).lines(), sep="\\n")
    What the safeguards did
      - The column row numbers or names the rows. It is not used as a feature.
    """
    alike: dict[tuple[bool, str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        kind: str = "leaking_line" if finding.kind == "leaking_field" else finding.kind
        alike[finding.handled, kind, "" if "several" in _wording()[kind] else finding.subject].append(finding)
    notes: dict[bool, list[Statement]] = {True: [], False: []}
    for (handled, kind, _), some in alike.items():
        why = _say(kind, "why", language)
        action = _say(kind, "done" if handled else "advice", language, n=len(some))
        notes[handled].append(
            Statement(what_was_found(some, language), why, action, _say("all", "gap", language))
        )
    done, doubts = notes[True], notes[False]
    n_doubts = sum(not handled and kind not in _HARMLESS for handled, kind, _ in alike)
    sections = [
        StatementList(_say("all", "done", language), done, in_doubt=False),
        StatementList(_say("all", "doubts", language), doubts, in_doubt=n_doubts > 0),
    ]
    off = any(finding.kind == "safeguards_off" for finding in findings)
    verdict = "off" if off else "in_doubt" if n_doubts else "handled" if done else "clean"
    return Explanation(
        _say("all", verdict, language, n=n_doubts or len(done)),
        [section for section in sections if section.notes],
        _merged_settings([finding.setting for finding in findings if not finding.handled]),
        _say("all", "settings", language),
    )


def what_was_found(findings: Sequence[Finding], language: str) -> str:
    """One sentence for one finding, or for several of a kind."""
    first = findings[0]
    if len(findings) == 1:
        return _say(first.kind, "found", language, subject=first.subject, **first.figures)
    subjects = _say("all", "comma", language).join(finding.subject for finding in findings[:_NAMED])
    if len(findings) > _NAMED:
        subjects = _say("all", "more", language, subjects=subjects, n=len(findings) - _NAMED)
    return _say(first.kind, "several", language, subjects=subjects, n=len(findings))


def without_controls(text: str) -> str:
    """The user's text, with a space for each character that could command a terminal."""
    return _CONTROL.sub(" ", text)


def _merged_settings(settings: Sequence[str]) -> str:
    import yaml

    def joined(old: Any, new: Any) -> Any:
        if isinstance(old, dict):
            return old | {key: joined(old.get(key), value) for key, value in new.items()}
        return list(dict.fromkeys(old + new)) if isinstance(old, list) else new

    merged: dict[str, Any] = {}
    for setting in filter(None, settings):
        merged = joined(merged, yaml.safe_load(setting))
    return yaml.safe_dump(merged, allow_unicode=True, sort_keys=False, width=float("inf")) if merged else ""


def _say(section: str, key: str, language: str, /, **fields: Any) -> str:
    texts = _wording()[section].get(key)
    return without_controls(fill(texts[LANGUAGES.index(language)], **fields)) if texts else ""


@cache
def _wording() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
