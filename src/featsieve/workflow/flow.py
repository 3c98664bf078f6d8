"""What the Snakefile uses: the plan, each job's key file, and running a job's script."""

import atexit
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, NamedTuple

from snakemake.exceptions import WorkflowError

from featsieve.errors import InputError, describe
from featsieve.storage.receipts import Receipts
from featsieve.workflow.answer import describe_failures, print_answer
from featsieve.workflow.earlier_results import put_aside_earlier_results, record_data
from featsieve.workflow.home import HOME
from featsieve.workflow.keys import Key, fill, key_of
from featsieve.workflow.lock import hold_lock
from featsieve.workflow.progress import Progress, say
from featsieve.workflow.study_file import plan_of
from featsieve.workflow.workers import WORKERS

Check = Callable[[Any], None]


class _Job(NamedTuple):
    """What `run` needs to know of a job, beyond the arguments that Snakemake gives."""

    key: Key
    folder: Path | None
    check: Callable[[], None]
    key_now: Callable[[], Key]


class Flow:
    def __init__(self, workflow: Any, config: Mapping[str, Any], rules: Any) -> None:
        self._workflow, self._rules = workflow, rules
        try:
            self.plan = plan_of(config, workflow.config_settings)
        except (InputError, OSError) as error:
            sys.exit(f"featsieve: {describe(error)}")
        self.receipts = Receipts(self.plan.paths)
        self._key_files: dict[tuple[str, ...], str] = {}  # by rule and wildcards
        self._jobs: dict[str, _Job] = {}  # by key file
        self._failures: dict[tuple[str, Path], str] = {}
        self._any_stale = False
        self._progress = Progress(on_interrupt=WORKERS.stop, on_nothing_to_do=self._repeat_answer)

    def key(
        self, rule: str, script: str = "", folder: Path | None = None, check: Check = lambda _: None
    ) -> Callable[[Any], str]:
        """The input function that gives a job of `rule` its key file.

        The job runs scripts/`script`.py, by default the one named after the rule. `folder` is for files whose
        names are not known beforehand: the script gets it as `output.folder`, and writes it through
        `output.receipts`. `check(wildcards)` runs on every start, as soon as the job's outputs are there.
        """
        source = HOME / "scripts" / f"{script or rule}.py"

        def key_file(wildcards: Any) -> str:
            job = (rule, *sorted(map("=".join, wildcards.items())))
            if job not in self._key_files:
                try:
                    key_now = partial(key_of, getattr(self._rules, rule), wildcards, source, self.plan.paths)
                    key = key_now()
                    planned = _Job(key, folder and fill(folder, wildcards), lambda: check(wildcards), key_now)
                    file = self._refresh(planned) if self._workflow.is_main_process else key.file
                except (InputError, OSError) as error:
                    sys.exit(f"featsieve: {describe(error)}")
                except KeyError as error:
                    raise WorkflowError(f"the study has no {error}. Check the names in the path.") from None
                self._key_files[job], self._jobs[file.as_posix()] = file.as_posix(), planned
            return self._key_files[job]

        return key_file

    def run(self, input: Any, output: Any, params: Any, threads: int) -> None:
        """Run the job's script in a worker, and give its outputs their receipts."""
        key, folder, check, key_now = self._jobs[input.key]
        more = {"folder": folder, "receipts": self.receipts} if folder else {}
        arguments = _named(input), _named(output, **more), SimpleNamespace(**dict(params.items()))
        try:
            if not key.is_on_disk():  # a job in a cluster's queue plans again when it starts
                raise InputError("the study or its data changed during the run. Run again.")
            self.receipts.claim(key.log)
            with self.receipts.writing(key.outputs), self._progress.running(key.job, key.log):
                WORKERS.run(key.script, arguments, threads, key.log)
                if key_now() != key:  # a word list or the user's own code was edited since planning
                    raise InputError("the study or its data changed during the run. Run again.")
                check()
            self._failures.pop((key.job, key.log), None)  # of an earlier attempt
        except (InputError, OSError) as error:
            self._failures[key.job, key.log] = describe(error)
            raise WorkflowError(f"{key.job}: {describe(error)} (log: {key.log})") from None

    def warm_up(self, dataset: str) -> None:
        """Start a worker for each core that has none, with the imports that this data set needs."""
        if self._workflow.is_main_process:
            WORKERS.start_spares(self._workflow.cores, self.plan.datasets[dataset].survey.kind)

    def show_progress(self) -> None:
        """Replace Snakemake's lines for each job with a progress bar, unless the jobs go to a cluster."""
        if self._workflow.local_exec and not self._workflow.output_settings.verbose:
            self._progress.start()

    def finish(self, succeeded: bool) -> None:
        """Print the answer, if the whole study ran, and exit with what failed."""
        self._progress.stop()
        WORKERS.release()
        _cancel_scheduler_timers()
        only_refusals = [job for job, _ in self._failures] == ["verdict"]
        has_answer = self._progress.has_run(self.plan.paths.complete) and not self._workflow.touch
        if has_answer and (succeeded or only_refusals):
            print_answer(self.plan)
        if self._progress.interrupted:
            sys.exit("featsieve: interrupted. Run the same command again to resume.")
        if not succeeded:
            failures = describe_failures(self._failures, self.plan.paths, self._progress.errors)
            sys.exit(f"featsieve: {failures}")

    def _repeat_answer(self) -> None:
        if ("all",) in self._key_files and not self._any_stale:
            print_answer(self.plan)

    def _refresh(self, planned: _Job) -> Path:
        """Rewrite the key file if it differs, or if an output is missing or damaged.

        A run that only looks, such as a dry run, gets a temporary key file instead.
        """
        key, folder, check, _ = planned
        writes = self._writes
        if folder and self._workflow.executor_plugin is None and key.outputs[0].exists():
            atexit.register(self._follow_deletion, key.outputs[0].absolute(), folder.absolute())
        files = [*key.outputs, *((self.receipts.files_in(folder) or [folder]) if folder else ())]
        if key.is_on_disk() and all(map(self.receipts.is_intact, files)):
            check()
            return key.file
        self._any_stale = True
        for file in key.outputs if self._workflow.executor_plugin is None else ():
            self._keep_if_deleted(file)
        for file in (*files, key.log) if writes else ():  # Snakemake deletes outputs before the job starts
            if kept := self.receipts.protect(file):
                say(f"{file} is not as featsieve wrote it, so it is kept as {kept.name}.")
        file = key.file if writes else self._scratch / key.file.relative_to(self.plan.paths.state)
        key.write(file)
        return file

    @cached_property
    def _writes(self) -> bool:
        """Whether jobs will run or be touched. If so, the first call prepares the results folder.

        Snakemake has chosen its executor only by the time that it asks for the first key.
        """
        if self._workflow.executor_plugin is None or self._workflow.dryrun:
            return False
        hold_lock(self.plan.paths.state)
        for news in () if self._workflow.touch else put_aside_earlier_results(self.plan, self.receipts):
            say(news)
        record_data(self.plan)
        self._progress.listen()
        return True

    def _keep_if_deleted(self, output: Path) -> None:
        """Copy an edited output, in case this is --delete-all-output. The copy goes if the output stays."""
        with suppress(OSError):  # a folder that cannot be written is safe from deletion too
            if kept := self.receipts.protect(output.absolute()):
                atexit.register(lambda original: original.exists() and kept.unlink(), output.absolute())

    def _follow_deletion(self, output: Path, folder: Path) -> None:
        """If --delete-all-output took a job's output, delete our files in its folder too."""
        if not output.exists():
            with suppress(InputError):  # it was a run in another process that took it
                hold_lock(self.receipts.state)
                self.receipts.withdraw([folder])

    @cached_property
    def _scratch(self) -> Path:
        folder = TemporaryDirectory(prefix="featsieve-")
        atexit.register(folder.cleanup)
        return Path(folder.name)


def _cancel_scheduler_timers() -> None:
    """Snakemake's scheduler leaves timers of a second running, and Python would wait for them to exit."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer) and "JobScheduler" in repr(thread.function):
            thread.cancel()


def _named(files: Any, **more: Any) -> SimpleNamespace:
    """Snakemake's named files as paths, and lists of paths, that can be sent to a worker."""
    paths = {
        name: Path(each) if isinstance(each, str) else [*map(Path, each)] for name, each in files.items()
    }
    return SimpleNamespace(**paths, **more)
