"""How a run ends: a short table of results, and what failed."""

import csv
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

from rich import box
from rich.console import Console
from rich.table import Table

from featsieve.evaluation.choice import Choice
from featsieve.errors import DISK_FULL
from featsieve.study.paths import Paths
from featsieve.study.plan import Plan
from featsieve.workflow import seals
from featsieve.workflow.job import Job

_MOST_SELECTORS = 12
_MOST_FAILURES = 5


def print_summary(plan: Plan) -> None:
    cells: dict[str, dict[tuple[str, ...], list[dict[str, str]]]] = defaultdict(lambda: defaultdict(list))
    with plan.paths.scores.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            cells[row["dataset"]][row["selector"], row["classifier"], row["k"]].append(row)
    console = Console(highlight=False, markup=False, emoji=False)
    for name, dataset in plan.datasets.items():
        if cells[name]:
            console.print(f"\n{name}: each selector at its best, which flatters it", style="bold")
            console.print(_best_cells(list(cells[name].values()), dataset.evaluation.metric))
        choice = Choice.model_validate_json(plan.paths.of(name).choice.read_bytes())
        if choice.cell and choice.score is not None:
            console.out(
                f"Use {choice.cell.selector} with {choice.cell.classifier} and {choice.n_features:,} "
                f"features: {choice.metric} {100 * choice.score:.1f} ({choice.estimate.replace('_', ' ')})."
            )
        if dataset.export and (receipt := plan.paths.of(name).export).exists():
            obstacle = receipt.read_text(encoding="utf-8")
            console.out(f"No model: {obstacle}" if obstacle else f"Model: {plan.paths.of(name).model}")
    console.out(f"\nReport: {plan.paths.report}")


def describe_failures(jobs: Sequence[Job], paths: Paths, log: Path | None) -> str:
    """Each cause once, with the first job that it stopped."""
    causes: dict[str, list[Job]] = defaultdict(list)
    for job in jobs:
        if cause := seals.failure_of(job):
            causes[cause].append(job)
    lines = [
        f"{first}{f' (and {len(more)} more)' if more else ''}: {cause}\n  log: {first.log}"
        for cause, (first, *more) in causes.items()
    ]
    if len(lines) > _MOST_FAILURES:
        lines[_MOST_FAILURES:] = [f"and {len(lines) - _MOST_FAILURES} other failures."]
    if not lines and shutil.disk_usage(paths.root).free < 100_000:  # too full even for a word on the cause
        return DISK_FULL
    return "\n".join(lines) or f"Snakemake failed. See {log or 'its messages above'}."


def _best_cells(cells: list[list[dict[str, str]]], metric: str) -> Table:
    table = Table("selector", "classifier", "features", metric, box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns[2:]:
        column.justify = "right"
    best: dict[str, list[dict[str, str]]] = {}
    for splits in sorted(cells, key=lambda splits: -fmean(float(row[metric]) for row in splits)):
        best.setdefault(splits[0]["selector"], splits)
    for selector, splits in list(best.items())[:_MOST_SELECTORS]:
        scores = [100 * float(row[metric]) for row in splits]
        spread = f" ± {stdev(scores):4.1f}" if len(scores) > 1 else ""
        size = fmean(int(row["n_features"]) for row in splits)
        table.add_row(selector, splits[0]["classifier"], f"{size:,.0f}", f"{fmean(scores):.1f}{spread}")
    return table
