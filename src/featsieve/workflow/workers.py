"""Warm worker processes. A fresh interpreter for each job would spend two seconds on imports."""

import os
from collections.abc import Sequence
from threading import Lock

from loky import BrokenProcessPool, ProcessPoolExecutor

from featsieve.workflow import worker
from featsieve.workflow.job import Job

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")


class Workers:
    """Each worker has an executor of its own, so that its death fails one job."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._idle: list[tuple[int, ProcessPoolExecutor]] = []
        self._all: list[ProcessPoolExecutor] = []

    def warm_up(self, count: int, modules: Sequence[str]) -> None:
        """Let spare workers do their imports while the first jobs, which cannot fill the cores, run."""
        for _ in range(count):
            executor = self._start(1)
            executor.submit(worker.preload, modules)
            self._release(1, executor)

    def run(self, job: Job, threads: int) -> str | None:
        """Why the job failed, if it did."""
        executor = self._take(threads) or self._start(threads)
        arguments = {"paths": job.paths, **job.arguments, **job.unkeyed}
        try:
            failure = executor.submit(worker.run_script, job.script, arguments, threads, job.log).result()
        except (BrokenProcessPool, RuntimeError):
            return "its process was killed, perhaps for lack of memory. Run again, with fewer cores if so."
        self._release(threads, executor)
        return failure

    def stop(self) -> None:
        for executor in self._all:
            executor.shutdown(wait=False, kill_workers=True)

    def _take(self, threads: int) -> ProcessPoolExecutor | None:
        with self._lock:
            for place in reversed(range(len(self._idle))):
                if self._idle[place][0] == threads:
                    return self._idle.pop(place)[1]
        return None

    def _release(self, threads: int, executor: ProcessPoolExecutor) -> None:
        with self._lock:
            self._idle.append((threads, executor))

    def _start(self, threads: int) -> ProcessPoolExecutor:
        # Libraries size their thread pools as they load, so the limit must be there from the start.
        limits = {f"{library}_NUM_THREADS": str(threads) for library in _THREAD_VARIABLES}
        executor = ProcessPoolExecutor(1, initializer=worker.start, initargs=(os.getpid(),), env=limits)
        self._all.append(executor)
        return executor
