"""Running studies for a host program, such as a notebook, whose threads, signals and streams are its own.

Snakemake runs in a process of its own, which stays with its warm workers for the next call.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from featsieve.config.advice import KEYWORDS_VARIABLE
from featsieve.errors import InputError
from featsieve.workflow import progress, worker
from featsieve.workflow.launch import run_snakemake
from featsieve.workflow.workers import WORKERS, worker_process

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
    with _ONE_AT_A_TIME, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (lines := Path(scratch, "progress")).touch()
        call = _launch_here, dict(config), folder.absolute(), cores, targets, lines
        try:
            try:
                future = _process().submit(*call)
            except BrokenProcessPool:  # it died while idle, as when another cell is interrupted
                stop_background()
                future = _process().submit(*call)
            with lines.open(encoding="utf-8") as stream:
                running = True
                while running:
                    running = bool(wait([future], timeout=0.2).not_done)
                    for line in stream.readlines():
                        on_progress(line.rstrip("\n"))
            failure = future.result()
        except BaseException as error:
            stop_background()
            if isinstance(error, BrokenProcessPool):
                raise InputError("the run was killed, perhaps for lack of memory. Run it again.") from None
            raise
    if failure:
        raise InputError(failure)


def stop_background() -> None:
    """End the background process and its workers, which frees their memory."""
    if _process.cache_info().currsize:
        _process().shutdown(kill_workers=True)
        _process.cache_clear()


@cache
def _process() -> ProcessPoolExecutor:
    return worker_process({KEYWORDS_VARIABLE: "1"})


def _launch_here(
    config: dict[str, Any], folder: Path, cores: int | None, targets: Sequence[str], lines: Path
) -> str | None:
    """Runs in the background process. Returns why the study failed, if it did."""
    WORKERS.stay_warm = True
    with (
        lines.open("a", encoding="utf-8") as progress.CONSOLE,
        redirect_stdout(StringIO()),
        worker.inside(folder),
    ):
        try:
            run_snakemake(config, cores, targets=targets)
        except InputError as error:
            return str(error)
    return None
