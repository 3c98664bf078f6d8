"""The one message that asks what only the user can know."""

import re
import shlex

from featsieve.audit.explanation import explain, without_controls
from featsieve.audit.findings import Finding
from featsieve.config.yaml_lines import as_setting
from featsieve.plurals import fill

_IGNORE = "it is filled in after the class is known: leave it out"
_ANSWERS = {
    "leaking_column": {
        "ignore": _IGNORE,
        "trust": "it is known when a prediction is made: keep it",
        "group": "it names a subject or a batch: keep its rows in one fold",
    },
    "possible_subject": {
        "group": "it names a subject, such as a patient: keep its rows in one fold",
        "trust": "it is an ordinary feature, and new rows will have the same values: keep it",
        "ignore": _IGNORE,
    },
}


def open_questions(findings: list[Finding]) -> list[Finding]:
    """The findings that stop a run."""
    if any(finding.kind == "safeguards_off" for finding in findings):
        return []
    return [finding for finding in findings if finding.kind in _ANSWERS]


def question(findings: list[Finding]) -> str:
    """Every open question with the flags that answer it; or "" if there is none."""
    asked = open_questions(findings)
    if not asked:
        return ""
    lines = [fill("the audit needs your answer about {n} column{n:/s} before any score.", n=len(asked))]
    for finding in asked:
        note, column = explain([finding]).sections[0].notes[0], _quoted(str(finding.figures["column"]))
        lines += ["", f"{note.found} {note.why}"]
        lines += [
            f"  {f'--{key} {column}':{len(column) + 12}}{when}"
            for key, when in _ANSWERS[finding.kind].items()
            if key != "group" or finding.figures.get("may_group", True)
        ]
    example = as_setting("trust", [asked[0].figures["column"]])
    closing = (
        f"Run with one flag for each column. In a study file, give the data set that key, as in `{example}`."
    )
    return "\n".join([*lines, "", closing])


def _quoted(name: str) -> str:
    """For a shell. Double quotes also work on Windows, so they are used where they are enough."""
    name = without_controls(name)
    if re.fullmatch(r"[\w.-]+", name):
        return name
    return shlex.quote(name) if re.search(r'["$`\\!]', name) else f'"{name}"'
