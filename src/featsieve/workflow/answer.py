"""How a run ends: the short answer, and what failed."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from featsieve.audit.findings import Audit
from featsieve.config.paths import Paths
from featsieve.config.plan import Plan
from featsieve.errors import DISK_FULL
from featsieve.evaluation.choice import Exported
from featsieve.reporting.brief import answer_lines, best_rows
from featsieve.reporting.column_sheet import ColumnSheet, read_column_sheet
from featsieve.reporting.summary import Summary, read_summary
from featsieve.reporting.words import Words, file_size

_MOST_FAILURES = 5


def read_answer(paths: Paths, exports: bool) -> tuple[Summary, Exported | None, Audit, ColumnSheet | None]:
    """The files that a data set's answer is made from. Texts and sparse tables have no column sheet."""
    audit = Audit.model_validate_json(paths.audit.read_bytes())
    exported = Exported.model_validate_json(paths.export.read_bytes()) if exports else None
    has_sheet = audit.kind == "table" and not audit.reading.is_sparse
    sheet = read_column_sheet(paths.column_sheet) if has_sheet else None
    return read_summary(paths.summary), exported, audit, sheet


def print_answer(plan: Plan) -> None:
    """What `featsieve run` and `snakemake` print last."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(highlight=False, markup=False, emoji=False)
    words = Words(plan.study.language, plan.study.report.decimals)
    for name, dataset in plan.datasets.items():
        paths = plan.paths.of(name)
        summary, exported, audit, sheet = read_answer(paths, dataset.export is not None)
        console.out("\n" + words("terminal.best", dataset=name) if summary.selectors else f"\n{name}")
        if summary.selectors:
            headings, *rows = best_rows(summary, words)
            table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
            for column in table.columns[2:]:
                column.justify = "right"
            for row in rows:
                table.add_row(*row)
            console.print(table)
        headline, *lines = answer_lines(summary, exported, audit, sheet, words)
        console.out(f"\n{headline}", style="bold")
        console.out("\n".join(lines))
        if exported and not exported.obstacle:
            console.out(words("terminal.model", path=paths.model, size=file_size(exported.n_bytes)))
    console.out("\n" + words("terminal.report", path=plan.paths.report))


def describe_failures(failures: Mapping[tuple[str, Path], str], paths: Paths, others: Sequence[str]) -> str:
    """Each cause once, with the first job that it stopped.

    `failures` has the cause by the job's name and log. `others` are Snakemake's own error messages.
    """
    causes: dict[str, list[tuple[str, Path]]] = defaultdict(list)
    for job, cause in failures.items():
        causes[cause].append(job)
    lines = [
        f"{name}{f' (and {len(more)} more)' if more else ''}: {cause}\n  log: {log}"
        for cause, ((name, log), *more) in causes.items()
    ]
    if len(lines) > _MOST_FAILURES:
        lines[_MOST_FAILURES:] = [f"and {len(lines) - _MOST_FAILURES} other failures."]
    if not lines and shutil.disk_usage(paths.root).free < 100_000:  # too full even for a word on the cause
        return DISK_FULL
    return "\n".join(lines) or "\n".join(["Snakemake failed.", *others[:1]])
