"""The one message that asks what only the user can know."""

from featsieve.audit.explanation import alike_findings, say, statement
from featsieve.audit.findings import Finding
from featsieve.config.advice import USES_KEYWORDS, argument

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


def question(findings: list[Finding]) -> str:
    """Every open question, with both scores and the flags that answer it; or "" if there is none."""
    asked = alike_findings([each for each in findings if each.asked])
    if not asked:
        return ""
    lines = [say("question.opening", "en", n=len(asked))]
    for some in asked:
        note, keys, names = statement(some, "en"), ANSWERS[some[0].kind], list(map(named_by_user, some))
        keys += ("group",) * some[0].figures.get("may_group", False)
        if keys == _ABOUT_ROWS:
            answers = {argument(keys[0], value): f"question.{str(value).lower()}" for value in (True, False)}
        else:  # one line or mark answers for all, while each column needs its own answer
            names = names[:1] if keys[0] == "remove" else names
            answers = {
                argument(key, names[0] if key in ("group", "time") else names): f"question.{key}"
                for key in keys
            }
        width = max(map(len, answers)) + 3
        lines += ["", f"{note.found} {note.why}"]
        lines += [f"  {flag:{width}}{say(key, 'en', n=len(some))}" for flag, key in answers.items()]
    return "\n".join(
        [*lines, "", say("question.keywords" if USES_KEYWORDS.get() else "question.flags", "en")]
    )


def named_by_user(finding: Finding) -> str | int:
    """Its subject, as a setting names it: a column of a table without a header goes by its number."""
    return finding.figures.get("column", finding.subject)
