"""Running studies for a host program, such as a notebook, whose threads, signals and streams are its own.

Snakemake runs in a process of its own, which stays with its warm workers for the next call.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from featsieve.config.advice import KEYWORDS_VARIABLE
from featsieve.errors import InputError
from featsieve.workflow import progress
from featsieve.workflow.launch import run_snakemake
from featsieve.workflow.workers import WORKERS, Workers

BACKGROUND = Workers({KEYWORDS_VARIABLE: "1"})
"""The process that runs Snakemake. Stopping it also ends its workers, which frees their memory."""
_ONE_AT_A_TIME = Lock()


def launch_in_background(
    config: Mapping[str, Any],
    folder: Path,
    cores: int | None,
    targets: Sequence[str],
    on_progress: Callable[[str], None],
) -> None:
    """Make the files `targets` of a study, with `folder` as the working directory.

    It may be called from any thread. `on_progress` gets each line of progress, in the calling thread.
    An interrupt stops the run, and a later call resumes it.
    """

    def show_progress(run: Future) -> None:
        with lines.open(encoding="utf-8") as stream:
            running = True
            while running:
                running = bool(wait([run], timeout=0.2).not_done)
                for line in stream.readlines():
                    on_progress(line.rstrip("\n"))

    with _ONE_AT_A_TIME, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (lines := Path(scratch, "progress")).touch()
        call = _launch_here, dict(config), folder.absolute(), cores, targets, lines
        try:
            failure = BACKGROUND.call(call, 1, show_progress)
        except BaseException:
            BACKGROUND.stop()
            raise
    if failure:
        raise InputError(failure)


def _launch_here(
    config: dict[str, Any], folder: Path, cores: int | None, targets: Sequence[str], lines: Path
) -> str | None:
    """Runs in the background process. Returns why the study failed, if it did."""
    WORKERS.stay_warm = True
    with (
        lines.open("a", encoding="utf-8") as progress.CONSOLE,
        redirect_stdout(StringIO()),
        chdir(folder),
    ):
        try:
            run_snakemake(config, cores, targets=targets)
        except InputError as error:
            return str(error)
    return None
