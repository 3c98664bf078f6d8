"""Running Snakemake on the Snakefile that came with the package.

A command runs it in its own process. For a host program, such as a notebook, whose threads, signals and
streams are its own, it runs in a background process, which stays with its warm workers for the next call.
"""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import chdir, redirect_stdout
from hashlib import sha256
from io import StringIO
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Lock
from typing import Any

from platformdirs import user_cache_path

from featsieve.config.advice import KEYWORDS_VARIABLE
from featsieve.config.plan import Plan
from featsieve.config.source import spelled
from featsieve.errors import InputError
from featsieve.files import write_text
from featsieve.translation import translate
from featsieve.workflow import progress
from featsieve.workflow.answer import print_answer
from featsieve.workflow.home import HOME
from featsieve.workflow.planning import make_plan
from featsieve.workflow.results_folder import release_locks
from featsieve.workflow.shortcut import Shortcut
from featsieve.workflow.workers import WORKERS, Workers

_PROFILES = HOME / "profiles"
_NOTHING_TO_DO = "Nothing to be done: every result is up to date."
BACKGROUND = Workers({KEYWORDS_VARIABLE: "1"})
"""The process that runs Snakemake. Stopping it also ends its workers, which frees their memory."""
_ONE_AT_A_TIME = Lock()


def launch(
    config: Mapping[str, Any], cores: int | None = None, extra: Sequence[str] = (), plan: Plan | None = None
) -> None:
    """Run a study and print its answer, or raise InputError with what failed.

    Paths in `config` are relative to the working directory. `extra` are arguments for Snakemake.
    `plan` is the study's, if the caller has made it already.
    """
    plan = plan or make_plan(config, Path.cwd())
    if not _is_writable(Path(".snakemake")):  # where Snakemake keeps its records, whatever the output is
        root, state = plan.paths.root.absolute(), plan.paths.state.absolute()
        if not _is_writable(state / ".snakemake"):
            raise InputError(translate(f"cannot write to {root}. Set another output.", plan.study.language))
        config = {**config, "folder": str(plan.study.folder.expanduser().absolute()), "output": str(root)}
        with chdir(state):
            return launch(config, cores, extra)
    if extra:
        return run_snakemake(config, cores, extra)
    shortcut = Shortcut(plan)
    if shortcut.applies():
        print(translate(_NOTHING_TO_DO, plan.study.language))
        return print_answer(plan)
    run_snakemake(config, cores)
    return shortcut.record()


def run_snakemake(
    config: Mapping[str, Any], cores: int | None, extra: Sequence[str] = (), targets: Sequence[str] = ()
) -> None:
    """Run a study, or only as far as the files `targets` need. Raises InputError with what failed."""
    if not _is_writable(user_cache_path("snakemake")):  # Snakemake does not start without that cache
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake", "cache").absolute())
    if not extra:
        WORKERS.start_first()
    from featsieve.workflow.adapter import run_command  # slow to import, so the first worker starts before

    # Named by its content: jobs that wait in a cluster's queue read it when they start.
    study = json.dumps({"folder": str(Path.cwd()), **_with_classes_spelled(config)}, default=str, indent=1)
    file = Path(".snakemake", "studies", f"{sha256(study.encode()).hexdigest()[:12]}.json")
    if not file.exists():
        write_text(file, study)
    arguments = list(extra)
    for at, (option, name) in enumerate(pairwise(extra), 1):  # `--profile slurm` is ours, unless one is here
        if option == "--profile" and (_PROFILES / name).is_dir() and not any(Path(name).glob("*.yaml")):
            arguments[at] = str(_PROFILES / name)
    if "--" in arguments:  # what follows it are targets, so our own options must come before it
        at = arguments.index("--")
        arguments, targets = arguments[:at], [*arguments[at + 1 :], *targets]
    arguments += ["--snakefile", str(HOME / "Snakefile"), "--configfile", str(file)]
    if "--workflow-profile" not in extra:  # or a profiles/ folder of the user's would take its place
        arguments += ["--workflow-profile", str(_PROFILES / "default")]
    options = {each.partition("=")[0] for each in extra}
    if "--profile" not in options:  # $SNAKEMAKE_PROFILE is for the user's other workflows
        arguments += ["--profile", "none"]
    if cores or not {"--cores", "-c", "--profile", "--executor"} & options:
        arguments += ["--cores", str(cores or "all")]
    try:
        if run_command([*arguments, "--", *targets] if targets else arguments, quietly=not extra):
            print(translate(_NOTHING_TO_DO, config.get("language")))
    finally:
        release_locks()
        WORKERS.release()


def _with_classes_spelled(config: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the keys of `class_names` into text first: JSON would write True as true, and 1.0 not as 1."""
    datasets = dict(config["datasets"])
    for name, keys in datasets.items():
        if isinstance(keys, Mapping) and (names := keys.get("class_names")):
            datasets[name] = {**keys, "class_names": {spelled(old): new for old, new in names.items()}}
    return {**config, "datasets": datasets}


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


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
    with lines.open("a", encoding="utf-8") as progress.CONSOLE, redirect_stdout(StringIO()), chdir(folder):
        try:
            run_snakemake(config, cores, targets=targets)
        except InputError as error:
            return str(error)
    return None
