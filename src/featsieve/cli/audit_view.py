"""An audit on the console."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from featsieve.audit.explanation import explain, question, without_controls
from featsieve.audit.findings import Audit
from featsieve.reporting import data_quality
from featsieve.reporting.words import Words


def show(audit: Audit, console: Console) -> None:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_column(overflow="fold")
    for name, value in data_quality.facts(audit, Words("en")):
        facts.add_row(name, _plain(value))
    console.print(facts)

    asked = question(audit.findings)
    explanation = explain([finding for finding in audit.findings if not finding.asked])
    for section in explanation.sections:
        console.print(Text(f"\n{section.heading}", style="bold"))
        for note in section.notes:
            console.print(_plain(f"- {note}"))
    if explanation.settings:
        console.print(f"\n{explanation.settings_heading}")
        for line in explanation.settings.splitlines():  # unwrapped, so that they can be copied
            console.print(_plain(f"    {line}", "cyan"), soft_wrap=True)
    if asked:
        console.print(Text(f"\nA run would stop here: {asked}"), soft_wrap=True)
    else:
        console.print(Text(f"\n{explanation.verdict}", style="bold"))


def _plain(text: str, style: str = "") -> Text:
    """A user's text is neither markup nor a terminal's escape code."""
    return Text(without_controls(text), style=style)
