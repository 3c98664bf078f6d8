"""What the Snakefile uses: the plan, each job's key file, and running a job's script."""

import atexit
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from snakemake.exceptions import WorkflowError

from featsieve.config.plan import Plan
from featsieve.errors import InputError, describe, within
from featsieve.storage.receipts import Receipts
from featsieve.translation import errors_in, translate
from featsieve.workflow.adapter import Events, Snakemake, fill, unsupported
from featsieve.workflow.answer import describe_failures, print_answer
from featsieve.workflow.home import EXAMPLE, HOME
from featsieve.workflow.keys import Job
from featsieve.workflow.planning import make_plan
from featsieve.workflow.progress import Progress
from featsieve.workflow.results_folder import hold_lock, put_aside_earlier_results, record_data
from featsieve.workflow.study_file import read_study
from featsieve.workflow.workers import WORKERS

Check = Callable[[Any], None]
_INTERRUPTED = "featsieve: interrupted. Run the same command again to resume."
_CHANGED = "the study or its data changed during the run. Run again."


class Flow:
    def __init__(self, workflow: Any, config: Mapping[str, Any], rules: Any) -> None:
        with _exiting_on_error():
            self._snakemake = Snakemake(workflow, rules)
            self.plan = _plan(config, self._snakemake)
        self.receipts = Receipts(self.plan.paths)
        self._key_files: dict[tuple[str, ...], str] = {}  # by rule and wildcards
        self._jobs: dict[str, Job] = {}  # by key file
        self._failures: dict[tuple[str, Path], str] = {}
        self._any_stale = False
        self._language = self.plan.study.language
        self._progress = Progress(self._language)
        # On an interrupt the workers are killed, or Snakemake would wait for their jobs.
        self._events = Events(
            on_interrupt=WORKERS.stop, on_nothing_to_do=self._repeat_answer, on_close=self._show_last_error
        )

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
            declare = partial(self._snakemake.declaration, rule, wildcards)
            name = (rule, *sorted(map("=".join, wildcards.items())))
            if name not in self._key_files:
                try:
                    with _exiting_on_error(), errors_in(self._language):
                        its_folder = folder and fill(folder, wildcards)
                        job = Job(declare, source, self.plan.paths, its_folder, partial(check, wildcards))
                        file = self._refresh(job) if self._snakemake.is_main_process else job.key_file
                except KeyError as error:
                    raise WorkflowError(f"the study has no {error}. Check the names in the path.") from None
                self._key_files[name], self._jobs[file.as_posix()] = file.as_posix(), job
            return self._key_files[name]

        return key_file

    def run(self, input: Any, output: Any, params: Any, threads: int) -> None:
        """Run the job's script in a worker, and give its outputs their receipts."""
        job = self._jobs[input.key]
        more = {"folder": job.folder, "receipts": self.receipts} if job.folder else {}
        # A question is no output, so its language stays out of the job's key.
        values = SimpleNamespace(**dict(params.items()), ask_in=self._language)
        arguments = _named(input), _named(output, **more), values
        try:
            if not job.key_is_on_disk():  # a job in a cluster's queue plans again when it starts
                raise InputError(_CHANGED)
            self.receipts.claim(job.log)
            with self.receipts.writing(job.outputs), self._progress.running(job.name, job.log):
                WORKERS.run(job.script, arguments, threads, job.log)
                if job.has_changed():
                    raise InputError(_CHANGED)
                job.check()
            self._failures.pop((job.name, job.log), None)  # of an earlier attempt
        except (InputError, OSError) as error:
            self._failures[job.name, job.log] = describe(error)
            raise WorkflowError(f"{job.name}: {describe(error)} (log: {job.log})") from None

    def warm_up(self, dataset: str) -> None:
        """Start a worker for each core that has none, with the imports that this data set needs."""
        if self._snakemake.is_main_process:
            WORKERS.start_spares(self._snakemake.cores, self.plan.datasets[dataset].survey.kind)

    def start(self) -> None:
        """Called before the first job. It shows a progress bar in place of Snakemake's lines for each job."""
        if self._jobs and not (self._writes and self._events.total):  # they would run without the lock
            sys.exit(f"featsieve: {unsupported('it starts a run in another order')}")
        if self._snakemake.is_brief:
            self._events.silence_console()
            self._progress.start(lambda: self._events.done, self._events.total)

    def finish(self, succeeded: bool) -> None:
        """Print the answer, if the whole study ran, and exit with what failed."""
        self._progress.stop()
        WORKERS.release()
        self._snakemake.cancel_timers()
        only_refusals = [job for job, _ in self._failures] == ["verdict"]
        is_whole = self.plan.paths.complete.as_posix() in self._events.outputs
        if is_whole and (succeeded or only_refusals) and not self._snakemake.only_touches:
            print_answer(self.plan)
        if self._events.interrupted:
            sys.exit(translate(_INTERRUPTED, self._language))
        if not succeeded:
            failures = describe_failures(self._failures, self.plan.paths, self._events.errors)
            sys.exit(f"featsieve: {translate(failures, self._language)}")

    def _show_last_error(self) -> None:
        """If `finish` was never called, Snakemake itself failed while its console was silenced."""
        if self._progress.stop():
            self._progress.say("\n".join(self._events.errors[-1:]))

    def _repeat_answer(self) -> None:
        if ("all",) in self._key_files and not self._any_stale:
            print_answer(self.plan)

    def _refresh(self, job: Job) -> Path:
        """Rewrite the key file if it differs, or if an output is missing or damaged.

        A run that only looks, such as a dry run, gets a temporary key file instead.
        """
        folder, writes = job.folder, self._writes
        files = [*job.outputs, *((self.receipts.files_in(folder) or [folder]) if folder else ())]
        if not self._snakemake.has_executor:
            self._prepare_for_deletion(job)
        if job.key_is_on_disk() and all(map(self.receipts.is_intact, files)):
            job.check()
            return job.key_file
        self._any_stale = True
        for file in (*files, job.log) if writes else ():  # Snakemake deletes outputs before the job starts
            if kept := self.receipts.protect(file):
                self._progress.say(f"{file} is not as featsieve wrote it, so it is kept as {kept.name}.")
        file = job.key_file if writes else self._scratch / job.key_file.relative_to(self.plan.paths.state)
        job.write_key(file)
        return file

    @cached_property
    def _writes(self) -> bool:
        """Whether jobs will run or be touched. If so, the first call locks and prepares the folder."""
        if not self._snakemake.writes:
            return False
        hold_lock(self.plan.paths.state)
        if not self._snakemake.only_touches:
            for news in put_aside_earlier_results(self.plan, self.receipts):
                self._progress.say(news)
        record_data(self.plan)
        self._events.listen()
        return True

    def _prepare_for_deletion(self, job: Job) -> None:
        """This may be --delete-all-output, which cannot be told from --summary until the outputs are gone.

        So edited outputs are copied now. At exit, the copies go if nothing was deleted; otherwise our files
        in the job's folder go too.
        """
        present, copies = [file.absolute() for file in job.outputs if file.exists()], []
        folder = job.folder and job.folder.absolute()
        with suppress(OSError):  # a folder that cannot be written is safe from deletion too
            copies = list(filter(None, map(self.receipts.protect, present)))

        @atexit.register
        def settle() -> None:
            if all(file.exists() for file in present):
                for copy in copies:
                    copy.unlink()
            elif folder:
                with suppress(InputError):  # the outputs were taken by a run in another process
                    hold_lock(self.receipts.state)
                    self.receipts.withdraw([folder])

    @cached_property
    def _scratch(self) -> Path:
        folder = TemporaryDirectory(prefix="featsieve-")
        atexit.register(folder.cleanup)
        return Path(folder.name)


def _plan(config: Mapping[str, Any], snakemake: Snakemake) -> Plan:
    """The plan of a Snakefile's `config`; of the example, if that names no data."""
    files = snakemake.config_files
    if not files and "datasets" not in config:  # as a default config, it would merge into a user's study
        files, config = [EXAMPLE], {**read_study(EXAMPLE), **config}
    with within(files[-1] if files else "config"):
        config = snakemake.with_file_reread(config, read_study)  # which is stricter than Snakemake's reader
        return make_plan(config, files[-1].absolute().parent if files else Path.cwd())


@contextmanager
def _exiting_on_error() -> Iterator[None]:
    """Snakemake would wrap an exception in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"featsieve: {describe(error)}")


def _named(files: Any, **more: Any) -> SimpleNamespace:
    """Snakemake's named files as paths, and lists of paths, that can be sent to a worker."""
    paths = {name: Path(it) if isinstance(it, str) else [*map(Path, it)] for name, it in files.items()}
    return SimpleNamespace(**paths, **more)
