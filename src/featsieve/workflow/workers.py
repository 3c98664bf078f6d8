"""Warm worker processes. A fresh interpreter for each job would spend two seconds on imports."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor
from loky.process_executor import ShutdownExecutorError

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


class Workers:
    """Each worker has an executor of its own, so that its death fails one job."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.stay_warm = False
        """Keep the workers after a run, for a process that will start another."""
        self._environment, self._lock = environment, Lock()
        self._threads: dict[ProcessPoolExecutor, int] = {}  # of every worker
        self._idle: list[ProcessPoolExecutor] = []

    def start_first(self) -> None:
        """Start one worker now, so that it does its imports while Snakemake starts."""
        if not self._threads:
            self._add_idle(_FOR_READING)

    def start_spares(self, cores: int, kind: str) -> None:
        with self._lock:
            for _ in range(min(cores - len(self._threads), _MOST_SPARES)):
                self._add_idle((*_FOR_READING, "featsieve.storage.splits", _FOR_THE_REST[kind]))

    def run(self, script: Path, arguments: Sequence[Any], threads: int, log: Path) -> None:
        """Call the script's `main(*arguments)` in a worker. Raises InputError with the cause if it fails."""
        if failure := self.call((worker.run_script, script, arguments, threads, log, Path.cwd()), threads):
            raise InputError(failure)

    def call(self, call: Sequence[Any], threads: int, meanwhile: Callable = lambda _: None) -> str | None:
        """Run a function with its arguments in a worker, and `meanwhile(future)` here. Gives any failure."""
        with self._lock:
            executor, future = self._submit(call, threads)
        meanwhile(future)
        if isinstance(future.exception(), BrokenProcessPool | ShutdownExecutorError):
            return "its process was killed, perhaps for lack of memory. Run again, with fewer cores if so."
        with self._lock:
            if executor in self._threads:
                self._idle.append(executor)
        return future.result()

    def release(self) -> None:
        """Called when a run is over."""
        if not self.stay_warm:
            self.stop()

    def stop(self) -> None:
        """Kill every worker, busy or idle. That is quicker than a normal exit, which unloads libraries."""
        with self._lock:
            for executor in list(self._threads):
                self._kill(executor)

    def _submit(self, call: Sequence[Any], threads: int) -> tuple[ProcessPoolExecutor, Any]:
        for executor in [each for each in reversed(self._idle) if self._threads[each] == threads]:
            self._idle.remove(executor)
            with suppress(BrokenProcessPool):  # it died while idle
                return executor, executor.submit(*call)
            self._kill(executor)
        if self._idle:  # none has that many threads. Stop one to free its memory for the new one
            self._kill(self._idle[0])
        executor = self._start(threads)
        return executor, executor.submit(*call)

    def _add_idle(self, modules: Sequence[str]) -> None:
        self._idle.insert(0, self._start(1))
        self._idle[0].submit(worker.preload, modules)

    def _start(self, threads: int) -> ProcessPoolExecutor:
        # Libraries size their thread pools as they load, so the limit must be there from the start.
        environment = self._environment | {f"{each}_NUM_THREADS": str(threads) for each in _THREAD_VARIABLES}
        executor = ProcessPoolExecutor(1, initializer=worker.start, initargs=(os.getpid(),), env=environment)
        self._threads[executor] = threads
        return executor

    def _kill(self, executor: ProcessPoolExecutor) -> None:
        self._idle = [each for each in self._idle if each is not executor]
        del self._threads[executor]
        executor.shutdown(wait=False, kill_workers=True)


WORKERS = Workers(_ENVIRONMENT)
"""This process's workers, which the command line and the Snakefile share."""
