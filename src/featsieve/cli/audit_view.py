"""An audit on the console."""

import re

from rich.console import Console
from rich.table import Table
from rich.text import Text

from featsieve.audit.findings import Audit
from featsieve.reporting import data_quality
from featsieve.reporting.words import Words

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def show(audit: Audit, console: Console) -> None:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_column(overflow="fold")
    for name, value in data_quality.facts(audit, Words("en")):
        facts.add_row(name, _plain(value))
    console.print(facts)

    console.print(Text(f"\n{'To look at' if audit.findings else 'No sign of a leak.'}", style="bold"))
    for finding in audit.findings:
        console.print(_plain(f"- {finding}"))
        if finding.setting:  # unwrapped, so that it can be copied
            console.print(_plain(f"    {finding.setting}", "cyan"), soft_wrap=True)


def _plain(text: str, style: str = "") -> Text:
    """A user's text is neither markup nor a terminal's escape code."""
    return Text(_CONTROL.sub(" ", text), style=style)
