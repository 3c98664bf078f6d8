"""`featsieve inspect`."""

import json
import sys
from typing import Annotated, Any

import typer

from featsieve.cli.given_study import find_study, with_data_flags


@with_data_flags
def inspect(
    data: Annotated[str, typer.Argument(help="A folder, an archive, a table, catalog:NAME or a study file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON; for a study, by data set.")] = False,
    **flags: Any,
) -> None:
    """Show what was read, and what looks wrong."""
    from rich.console import Console

    from featsieve.audit import inspection
    from featsieve.cli.audit_view import show
    from featsieve.config.plan import DOWNLOADS

    given = find_study(data, **flags)
    audits = {
        name: inspection.inspect(each.source, each.text, DOWNLOADS)
        for name, each in given.plan().datasets.items()
    }
    if as_json:
        dumps = {name: audit.model_dump(mode="json") for name, audit in audits.items()}
        document = json.dumps(dumps if given.file else dumps.popitem()[1], ensure_ascii=False, indent=1)
        sys.stdout.buffer.write(f"{document}\n".encode())  # JSON is UTF-8, whatever the console's encoding
        return
    console = Console(highlight=False)
    for name, audit in audits.items():
        if given.file:
            console.rule(name)
        show(audit, console)
