"""What the Snakefile and its rules ask of the study."""

import signal
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Lock
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import ancient

from featsieve.errors import InputError, describe, within
from featsieve.storage.files import write_text
from featsieve.study.loading import read_study
from featsieve.study.plan import make_plan
from featsieve.workflow import seals
from featsieve.workflow.home import EXAMPLE
from featsieve.workflow.job import Job
from featsieve.workflow.lock import hold_lock
from featsieve.workflow.stages import jobs_of
from featsieve.workflow.workers import Workers

_COMMON_IMPORTS = ("featsieve.storage.splits", "sklearn.model_selection", "numba", "rjieba")


class Flow:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self._workflow, self._workers, self._first_job = workflow, Workers(), Lock()
        files = [Path(file) for file in workflow.overwrite_configfiles or ()]
        if not files and "datasets" not in config:  # loaded as a default, it would merge into a user's study
            files, config = [EXAMPLE], {**read_study(EXAMPLE), **config}
        try:
            with within(files[-1] if files else "config"):
                plan = make_plan(config, files[-1].absolute().parent if files else Path.cwd())
            self.paths = plan.paths
            self._stamp = self.paths.state / "started"
            self._jobs = {_identity(job.rule, job.wildcards): job for job in jobs_of(plan)}
            if workflow.is_main_process:
                self._begin()
            else:  # Snakemake does not hand this on, and would start a process for each job of a group
                workflow.execution_settings.use_threads = True
        except (InputError, OSError) as error:
            sys.exit(f"featsieve: {describe(error)}")

    @property
    def targets(self) -> list[Path]:
        return [output for job in self._jobs.values() for output in job.outputs]

    def inputs(self, rule: str) -> Callable[[Any], list[Any]]:
        """The outputs of the jobs that it needs, and the stamp, which counts only if its seal is broken."""

        def inputs(wildcards: Any) -> list[Any]:
            job = self._job(rule, wildcards)
            stamp = ancient(str(self._stamp)) if seals.is_sealed(job) else str(self._stamp)
            return [*(str(output) for need in job.needs for output in need.outputs), stamp]

        return inputs

    def threads(self, rule: str) -> Callable[[Any], int]:
        return lambda wildcards: self._job(rule, wildcards).cost.threads

    def resources(self, rule: str) -> dict[str, Callable[[Any, int], int]]:
        """Each retry doubles the memory and the time."""
        return {
            "mem_mb": lambda wildcards, attempt: (
                self._job(rule, wildcards).cost.memory_mb * 2 ** (attempt - 1)
            ),
            "runtime": lambda wildcards, attempt: (
                self._job(rule, wildcards).cost.minutes * 2 ** (attempt - 1)
            ),
        }

    def run(self, rule: str, wildcards: Any, threads: int) -> None:
        job = self._job(rule, wildcards)
        if self._first_job.acquire(blocking=False) and job.rule in ("download", "read"):
            self._warm_up()
        start = time.perf_counter()
        try:
            seals.mark_started(job)
            failure = _unsealed_input(job) or self._workers.run(job, threads)
            if not failure:
                return seals.seal(job, time.perf_counter() - start)
        except OSError as error:
            failure = describe(error)
        seals.mark_failed(job, failure)
        raise WorkflowError(f"{job}: {failure} (log: {job.log})")

    def _begin(self) -> None:
        if not self._workflow.dryrun:
            hold_lock(self.paths.state.absolute())
        # New in time and in content, so Snakemake reruns every job that has it as a plain input.
        write_text(self._stamp, f"{time.time_ns()}\n")

        def interrupt(*_: object) -> None:
            self._workers.stop()  # or Snakemake would wait for the running jobs
            raise KeyboardInterrupt

        signal.signal(signal.SIGINT, interrupt)

    def _warm_up(self) -> None:
        if self._workflow.is_main_process:
            self._workers.warm_up(min(self._workflow.resource_settings.cores or 1, 8) - 1, _COMMON_IMPORTS)

    def _job(self, rule: str, wildcards: Any) -> Job:
        if not (job := self._jobs.get(_identity(rule, wildcards))):
            raise WorkflowError(
                f"the study has no job {rule} {'/'.join(wildcards)}. Check the names in the path."
            )
        return job


def _identity(rule: str, wildcards: Any) -> tuple[str, frozenset[tuple[str, str]]]:
    return rule, frozenset(wildcards.items())


def _unsealed_input(job: Job) -> str | None:
    """A queued job plans again when it starts, and by then the study or the data may have changed."""
    for need in job.needs:
        if not seals.is_sealed(need):
            return f"the result of {need} changed or went out of date during the run. Run again."
    return None
