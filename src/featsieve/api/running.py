"""Running a study for `compare`: only as far as a Result needs, or whole."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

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
    with _progress_lines(progress) as show:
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


@contextmanager
def _progress_lines(shown: bool) -> Iterator[Callable[[str], None]]:
    """A function that shows a line of progress: in a notebook in place of the last, elsewhere on stderr."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not shown:
        yield lambda _: None
    elif not hasattr(shell, "kernel"):
        yield lambda line: print(line, file=sys.stderr)
    else:
        display = sys.modules["IPython"].display.display
        place = display({"text/plain": "Starting."}, raw=True, display_id=True)

        def show(line: str) -> None:
            if re.match(r"Running \d+ job|\d+/\d+ jobs", line):
                place.update({"text/plain": line}, raw=True)
            else:  # news of the user's files must stay in sight
                print(line, file=sys.stderr)

        try:
            yield show
        finally:
            place.update({"text/plain": ""}, raw=True)
