"""`featsieve inspect`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from featsieve.cli.given_study import Language, find_study, with_data_flags
from featsieve.errors import within
from featsieve.translation import errors_in

if TYPE_CHECKING:
    from featsieve.config.plan import DatasetPlan
    from featsieve.datasets.dataset import Reading


@with_data_flags
def inspect(
    data: Annotated[str, typer.Argument(help="A folder, an archive, a table, catalog:NAME or a study file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON; for a study, by data set.")] = False,
    language: Language = None,
    **flags: Any,
) -> None:
    """Show what was read, and what looks wrong."""
    from rich.console import Console

    from featsieve.cli.audit_view import show
    from featsieve.config.plan import DOWNLOADS
    from featsieve.workflow import inspection

    given = find_study(data, **flags)
    language = given.config["language"] = language or given.config.get("language", "en")
    plans = given.plan().datasets
    with errors_in(language):
        audits = {name: inspection.examine(it.source, it.text, DOWNLOADS)[0] for name, it in plans.items()}
    if as_json:
        dumps = {name: audit.model_dump(mode="json") for name, audit in audits.items()}
        document = json.dumps(dumps if given.file else dumps.popitem()[1], ensure_ascii=False, indent=1)
        sys.stdout.buffer.write(f"{document}\n".encode())  # JSON is UTF-8, whatever the console's encoding
    else:
        console = Console(highlight=False)
        for name, audit in audits.items():
            if given.file:
                console.rule(name)
            show(audit, console, language)
    for name, audit in audits.items():
        with within(name), errors_in(language):
            _check_as_a_run_would(audit.reading, plans[name])


def _check_as_a_run_would(reading: "Reading", plan: "DatasetPlan") -> None:
    """Refuse too many classes, or one that is too small for the folds."""
    import numpy as np

    from featsieve.evaluation.splits import check_classes

    if not reading.classes:
        return
    labels = np.repeat(np.array(list(reading.classes), dtype=object), list(reading.classes.values()))
    is_test = np.zeros(len(labels), dtype=bool)
    if reading.parts:  # a given split has no folds to fill, and the audit names a class that training lacks
        labels, is_test = np.append(labels, labels[0]), np.append(is_test, True)
    check_classes(labels, is_test, plan.evaluation.splitting)
