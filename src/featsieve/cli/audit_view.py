"""An audit on the console."""

from textwrap import indent

from rich.console import Console
from rich.table import Table
from rich.text import Text

from featsieve.audit.explanation import explain, question, without_controls
from featsieve.audit.findings import Audit
from featsieve.reporting import data_quality
from featsieve.reporting.words import Words


def show(audit: Audit, console: Console, language: str = "en") -> None:
    words = Words(language)
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_column(overflow="fold")
    for name, value in data_quality.facts(audit, words):
        facts.add_row(name, Text(without_controls(value)))  # neither markup nor a terminal's escape code
    console.print(facts)

    asked = question(audit.findings, language)
    explanation = explain([finding for finding in audit.findings if not finding.asked], language)
    for section in explanation.sections:
        console.out(f"\n{section.heading}", style="bold")
        for note in section.notes:
            console.print(Text(f"- {note}"))
    if explanation.settings:  # unwrapped, so that they can be copied
        console.out(f"\n{explanation.settings_heading}")
        console.out(indent(explanation.settings, "    "), style="cyan")
    console.out(f"\n{words('terminal.would_stop') + asked if asked else explanation.verdict}")
