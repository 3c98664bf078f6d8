"""An audit on the console."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from featsieve.audit.findings import Audit
from featsieve.audit.plurals import fill
from featsieve.datasets.dataset import SKIP_REASONS

_MOST_LISTED = 40
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_REPEATS = {
    "empty": "Empty texts",
    "duplicates": "Duplicates",
    "conflicts": "Conflicting labels",
    "overlap": "Test rows in training",
}


def show(audit: Audit, console: Console) -> None:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_column(overflow="fold")
    for name, value in _facts(audit):
        facts.add_row(name, _plain(value))
    console.print(facts)

    console.print(Text(f"\n{'To look at' if audit.findings else 'No sign of a leak.'}", style="bold"))
    for finding in audit.findings:
        console.print(_plain(f"- {finding}"))
        if finding.setting:  # unwrapped, so that it can be copied
            console.print(_plain(f"    {finding.setting}", "cyan"), soft_wrap=True)


def _facts(audit: Audit) -> Iterator[tuple[str, str]]:
    reading = audit.reading
    parts = f" ({_counts(reading.parts)})" if reading.parts else ""
    yield "Read", f"{audit.rows:,} {'texts' if audit.kind == 'text' else 'rows'}{parts}"
    yield "Files", _counts(reading.formats)
    if reading.encodings:
        undecodable = fill("{n:,} undecodable byte{n:/s}", n=reading.undecodable_bytes)
        yield "Encoding", f"{_counts(reading.encodings)}; {undecodable}"
    for reason, tally in reading.skipped.items():
        yield "Skipped", f"{tally.count:,}, {SKIP_REASONS[reason]}: {_some(tally.examples[:3], tally.count)}"
    if reading.label_column:
        yield "Label column", reading.label_column + ("" if reading.header else " (no header)")
    if reading.text_columns:
        yield "Text column", ", ".join(reading.text_columns)
    if reading.group_column:
        yield "Group column", reading.group_column
    yield f"{len(audit.classes)} classes", _counts(audit.classes)

    if lengths := audit.lengths:
        yield "Length", f"{lengths.min:,} to {lengths.max:,} characters, median {lengths.median:,.0f}"
        yield "Terms", f"{audit.terms:,}"
    for kind, count in Counter(audit.columns.values()).items():
        names = (name for name, each in audit.columns.items() if each == kind)
        yield f"{count:,} {kind}", _some(list(names)[:12], count)
    if audit.kind == "table":
        yield "Missing cells", _counts(audit.missing) or "0"
    if constant := audit.constant_columns:
        yield "Constant columns", _some(constant[:12], len(constant))

    fate = "dropped" if audit.kind == "text" else "kept"
    for key, name in _REPEATS.items():
        if count := getattr(audit, key):
            yield name, f"{count:,}, {fate}: {_some(audit.examples[key][:3], count)}"
        elif key in ("duplicates", "conflicts"):
            yield name, "0"
    if audit.kind == "text":
        yield "Near-duplicates", f"{audit.near_duplicates:,}"
        yield "Kept", fill("{n:,} text{n:/s}", n=audit.kept)
    if reading.credit:
        yield "Credit", f"{reading.credit}. {reading.terms}"


def _counts(counts: dict[str, int]) -> str:
    return _some([f"{name}: {count:,}" for name, count in counts.items()][:_MOST_LISTED], len(counts))


def _some(shown: Iterable[str], total: int) -> str:
    shown = list(shown)
    return ", ".join(shown + ["..."] * (total > len(shown)))


def _plain(text: str, style: str = "") -> Text:
    """A user's text is neither markup nor a terminal's escape code."""
    return Text(_CONTROL.sub(" ", text), style=style)
