"""The audit in the report's language."""

from collections import Counter
from collections.abc import Iterator, Mapping

from featsieve.audit.findings import Audit, Finding
from featsieve.datasets.dataset import SKIP_REASONS
from featsieve.reporting.words import Words

_LISTED = 40


def finding(found: Finding, words: Words) -> str:
    return words.translated(f"finding.{found.kind}", str(found), subject=found.subject, **found.figures)


def facts(audit: Audit, words: Words) -> Iterator[tuple[str, str]]:
    """Each with its heading."""

    def counted(counts: Mapping[str, int]) -> str:
        return words.some([f"{name} ({count:,})" for name, count in counts.items()], _LISTED)

    reading = audit.reading
    yield words("audit.read"), f"{audit.rows:,}"
    yield words("audit.kept"), f"{audit.kept:,}"
    unused = reading.skipped.get("unused_column")
    roles = {
        "label_column": reading.label_column,
        "text_columns": words.listed(reading.text_columns),
        "group_column": reading.group_column,
        "unused_columns": unused and words.listed(unused.examples),
    }
    yield from ((words(f"audit.{role}"), names) for role, names in roles.items() if names)
    yield words("audit.classes", n=len(audit.classes)), counted(audit.classes)
    for key in ("empty", "duplicates", "conflicts", "overlap"):
        if count := getattr(audit, key):
            examples = words.listed(audit.examples.get(key, [])[:3])
            yield words(f"audit.{key}"), words(f"audit.of_{audit.kind}", n=count, examples=examples)
        elif key in ("duplicates", "conflicts"):
            yield words(f"audit.{key}"), "0"
    if lengths := audit.lengths:
        yield words("audit.near_duplicates"), f"{audit.near_duplicates:,}"
        yield words("audit.length"), words("audit.lengths", **dict(lengths))
        yield words("audit.terms"), f"{audit.terms:,}"
    if audit.kind == "table":
        kinds = Counter(words(f"audit.{kind}") for kind in audit.columns.values())
        yield words("audit.columns"), counted(kinds)
        yield words("audit.missing"), counted(audit.missing) or "0"
    if audit.constant_columns:
        yield words("audit.constant"), words.some(audit.constant_columns, _LISTED)
    if reading.encodings:
        yield words("audit.encodings"), counted(reading.encodings)
        yield words("audit.undecodable"), f"{reading.undecodable_bytes:,}"
    if reading.skipped:
        reasons = {
            words.translated(f"skipped.{key}", SKIP_REASONS[key].replace("`", "")): each.count
            for key, each in reading.skipped.items()
        }
        yield words("audit.skipped"), counted(reasons)
    if reading.credit:
        yield words("audit.credit"), f"{reading.credit}. {reading.terms}"
