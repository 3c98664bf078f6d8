"""Running a study for `compare`: only as far as a Result needs, or whole."""

import shutil
from collections.abc import Mapping
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

from featsieve.api.progress import progress_lines
from featsieve.config.paths import Paths
from featsieve.config.plan import Plan
from featsieve.workflow.background import launch_in_background
from featsieve.workflow.planning import make_plan


def run_study(study: Mapping[str, Any], folder: Path, cores: int | None, progress: bool, whole: bool) -> Plan:
    """Run it with `folder` as the working directory. `whole` adds the page, the figures and the tables.

    Unlike `featsieve run`, it does not fail if a selector refuses the data: the Result says so.
    """
    with chdir(folder):
        plan = make_plan(study, folder)
    targets = [plan.paths.report] if whole else []
    for name, dataset in plan.datasets.items():
        paths = plan.paths.of(name)
        targets += [paths.summary, paths.audit]
        targets += [paths.export] if dataset.export else []
        targets += [] if dataset.is_text else [paths.column_sheet]
    with progress_lines(progress) as show:
        launch_in_background(study, folder, cores, [each.as_posix() for each in targets], show)
    return replace(plan, paths=Paths(folder / plan.paths.root))


def save_study(
    study: Mapping[str, Any], folder: Path, results: Path, cores: int | None, progress: bool, output: Path
) -> Path:
    """Run the whole study into `output`, and return its page. A new folder starts as a copy of `results`."""
    output = output.expanduser().absolute()
    if results.is_dir() and not output.exists() and not output.is_relative_to(results):
        shutil.copytree(results, output, ignore=lambda at, _: ["earlier"] if Path(at) == results else [])
    return run_study({**study, "output": str(output)}, folder, cores, progress, whole=True).paths.report
