"""The audit's findings and questions in words: the one source for the terminal, the card and the report."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from featsieve.audit.findings import Finding
from featsieve.config.advice import USES_KEYWORDS, argument
from featsieve.text import CONTROL_CHARACTERS
from featsieve.wording import LANGUAGES, fill, load_wording

_FOLDER = Path(__file__).parent
_OF_SUBJECTS = ("possible_subject", "alike_names", "alike_rows", "blank_groups")
_SCORES = {"spells": "later", **dict.fromkeys(_OF_SUBJECTS, "subjects")}
_WORDED_AS = {"leaking_field": "leaking_line"}
_NAMED = 4
_HARMLESS = ("undecodable",)
"""These are worth a note, but cannot raise a score."""

_ABOUT_ROWS = ("group_near_duplicates",)
ANSWERS = {
    **dict.fromkeys(("leaking_column", "trusted_column", "id_column"), ("ignore", "trust")),
    **dict.fromkeys(("possible_subject", "subject_column"), ("group", "trust")),
    **dict.fromkeys(("leaking_line", "leaking_field", "leaking_mark"), ("remove", "trust")),
    **dict.fromkeys(("alike_rows", "alike_names", "blank_groups"), _ABOUT_ROWS),
    "possible_counter": ("ignore", "trust"),
    "spells": ("time", "trust"),
}
"""By kind of finding, the keys that answer it. The first takes the cautious reading."""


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
    subjects: Sequence[str] = ()
    """All that it is about, of which `found` names a few."""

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
    """What was checked and how it ended, to stand beside the score."""
    sections: list[StatementList]
    """What was done, then what remains in doubt. Empty ones are left out."""
    settings: str
    """One block of YAML that settles the doubts that a setting can settle; or empty."""
    settings_heading: str

    @property
    def in_doubt(self) -> bool:
        return any(section.in_doubt for section in self.sections)

    def lines(self) -> list[str]:
        """For a terminal: each heading with a line for each note, and then the verdict."""
        lines = []
        for section in self.sections:
            lines.append(section.heading)
            lines += [f"  - {note if section.in_doubt else note.brief}" for note in section.notes]
        return [*lines, self.verdict]


def explain(findings: Sequence[Finding], language: str = "en", is_near_perfect: bool = False) -> Explanation:
    """Put an audit's findings into words, in `en` or `zh`. `is_near_perfect` is said of the study's score.

    >>> found = Finding(kind="id_column", subject="row", handled=True)
    >>> print(*explain([found]).lines()[:2], sep="\\n")
    What the safeguards did
      - The column row numbers or names the rows. It is not used as a feature.
    """
    if is_near_perfect and all(each.handled or each.kind in _HARMLESS for each in findings):
        findings = [*findings, Finding(kind="near_perfect")]
    done = alike_findings(each for each in findings if each.handled)
    doubts = alike_findings(each for each in findings if not each.handled)
    n_doubts = sum(some[0].kind not in _HARMLESS for some in doubts)
    sections = [
        StatementList(say(heading, language), [statement(some, language) for some in listed], in_doubt)
        for heading, listed, in_doubt in (("all.done", done, False), ("all.doubts", doubts, n_doubts > 0))
        if listed
    ]
    off = any(finding.kind == "safeguards_off" for finding in findings)
    verdict = "off" if off else "in_doubt" if n_doubts else "handled" if done else "clean"
    checked = "" if off else say("all.checked", language) + say("all.gap", language)
    verdict = checked + say(f"all.{verdict}", language, n=n_doubts or len(done))
    settings = "\n".join(dict.fromkeys(each.setting for each in findings if each.setting))
    return Explanation(verdict, sections, settings, say("all.settings", language))


def alike_findings(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings in sets that share one statement."""
    alike: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for each in findings:
        kind = _WORDED_AS.get(each.kind, each.kind)
        alike[kind, "" if f"{kind}.several" in load_wording(_FOLDER) else each.subject].append(each)
    return list(alike.values())


def statement(findings: Sequence[Finding], language: str) -> Statement:
    """For one finding, or for several of a kind."""
    first, gap, n = findings[0], say("all.gap", language), len(findings)
    kind = _WORDED_AS.get(first.kind, first.kind)
    subjects = say("all.comma", language).join(each.subject for each in findings[:_NAMED])
    if n > _NAMED:
        subjects = say("all.more", language, subjects=subjects, n=n - _NAMED)
    if n == 1:
        found = say(f"{first.kind}.found", language, subject=first.subject, **first.figures)
    else:
        found = say(f"{kind}.several", language, subjects=subjects, n=n)
    if "cautious" in first.figures:
        scores = {key: f"{100 * first.figures[key]:.0f}" for key in ("as_given", "cautious")}
        found += gap + say(f"scores.{_SCORES.get(kind, 'left_out')}", language, n=n, **scores)
    action = say(f"{kind}.{'done' if first.handled else 'advice'}", language, n=n)
    why = say(f"{'subject_column' if kind in _OF_SUBJECTS else kind}.why", language, n=n)
    return Statement(found, why, action, gap, [without_controls(each.subject) for each in findings])


def say(key: str, language: str, /, **fields: Any) -> str:
    """A sentence of wording.toml, or "" if it has none."""
    texts = load_wording(_FOLDER).get(key)
    return without_controls(fill(texts[LANGUAGES.index(language)], **fields)) if texts else ""


def without_controls(text: str) -> str:
    """The user's text, with a space for each character that could command a terminal."""
    return re.sub(f"[{CONTROL_CHARACTERS}]", " ", text)


def question(findings: list[Finding], language: str = "en") -> str:
    """Every open question, with both scores and the flags that answer it; or "" if there is none."""
    asked = alike_findings(each for each in findings if each.asked)
    if not asked:
        return ""
    lines = [say("question.opening", language, n=len(asked))]
    for some in asked:
        note, keys, names = statement(some, language), ANSWERS[some[0].kind], list(map(named_by_user, some))
        keys += ("group",) * some[0].figures.get("may_group", False)
        if keys == _ABOUT_ROWS:
            answers = {argument(keys[0], value): str(value).lower() for value in (True, False)}
        else:  # one line or mark answers for all, while each column needs its own answer
            names = names[:1] if keys[0] == "remove" else names
            answers = {argument(k, names[0] if k in ("group", "time") else names): k for k in keys}
        width, n = max(map(len, answers)) + 3, len(some)
        lines += ["", note.found + note.gap + note.why]
        lines += [f"  {flag:{width}}{say(f'question.{k}', language, n=n)}" for flag, k in answers.items()]
    closing = say("question.keywords" if USES_KEYWORDS.get() else "question.flags", language)
    return "\n".join([*lines, "", closing])


def named_by_user(finding: Finding) -> str | int:
    """Its subject, as a setting names it: a column of a table without a header goes by its number."""
    return finding.figures.get("column", finding.subject)
