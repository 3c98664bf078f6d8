"""Warm worker processes. A fresh interpreter for each job would spend two seconds on imports."""

import os
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from featsieve.errors import InputError
from featsieve.workflow import worker

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")
_ENVIRONMENT = {
    # Arrow's own allocator keeps what one job freed from the next job's NumPy.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    # glibc then reuses arrays of a few MB, and returns larger ones at once.
    "MALLOC_MMAP_THRESHOLD_": str(8 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
}
_FOR_READING = ("featsieve.storage.content", "featsieve.datasets.loading", "pandas", "scipy.sparse")
_FOR_THE_REST = {"text": "featsieve.text.signatures", "table": "lightgbm"}
"""What brings in the slowest library that each kind of data needs: numba, or LightGBM and scikit-learn."""
_MOST_SPARES = 7


def worker_process(environment: dict[str, str]) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, initializer=worker.start, initargs=(os.getpid(),), env=environment)


class Workers:
    """Each worker has an executor of its own, so that its death fails one job."""

    def __init__(self) -> None:
        self.stay_warm = False
        """Keep the workers after a run, for a process that will start another."""
        self._lock = Lock()
        self._idle: list[tuple[int, ProcessPoolExecutor]] = []
        self._all: list[ProcessPoolExecutor] = []

    def start_first(self) -> None:
        """Start one worker now, so that it does its imports while Snakemake starts."""
        if not self._all:
            self._add_idle(_FOR_READING)

    def start_spares(self, cores: int, kind: str) -> None:
        with self._lock:
            for _ in range(min(cores - len(self._all), _MOST_SPARES)):
                self._add_idle((*_FOR_READING, "featsieve.storage.splits", _FOR_THE_REST[kind]))

    def run(self, script: Path, arguments: Sequence[Any], threads: int, log: Path) -> None:
        """Call the script's `main(*arguments)` in a worker. Raises InputError with the cause if it fails."""
        call = worker.run_script, script, arguments, threads, log, Path.cwd()
        try:
            with self._lock:
                executor, future = self._submit(call, threads)
            failure = future.result()
        except (BrokenProcessPool, RuntimeError):
            raise InputError(
                "its process was killed, perhaps for lack of memory. Run again, with fewer cores if so."
            ) from None
        with self._lock:
            if executor in self._all:
                self._idle.append((threads, executor))
        if failure:
            raise InputError(failure)

    def release(self) -> None:
        """Called when a run is over."""
        if not self.stay_warm:
            self.stop()

    def stop(self) -> None:
        """Kill every worker, busy or idle. That is quicker than a normal exit, which unloads libraries."""
        executors, self._all, self._idle = self._all, [], []
        for executor in executors:
            executor.shutdown(wait=False, kill_workers=True)

    def _submit(self, call: Sequence[Any], threads: int) -> tuple[ProcessPoolExecutor, Any]:
        while executor := self._take(threads):
            try:
                return executor, executor.submit(*call)
            except BrokenProcessPool:  # it died while idle
                self._all.remove(executor)
        executor = self._start(threads)
        return executor, executor.submit(*call)

    def _add_idle(self, modules: Sequence[str]) -> None:
        executor = self._start(1)
        executor.submit(worker.preload, modules)
        self._idle.insert(0, (1, executor))

    def _take(self, threads: int) -> ProcessPoolExecutor | None:
        for place in reversed(range(len(self._idle))):
            if self._idle[place][0] == threads:
                return self._idle.pop(place)[1]
        if self._idle:  # none has that many threads. Stop one to free its memory for the new one
            self._all.remove(unwanted := self._idle.pop(0)[1])
            unwanted.shutdown(wait=False, kill_workers=True)
        return None

    def _start(self, threads: int) -> ProcessPoolExecutor:
        # Libraries size their thread pools as they load, so the limit must be there from the start.
        limits = {f"{library}_NUM_THREADS": str(threads) for library in _THREAD_VARIABLES}
        self._all.append(worker_process(_ENVIRONMENT | limits))
        return self._all[-1]


WORKERS = Workers()
"""This process's workers, which the command line and the Snakefile share."""
