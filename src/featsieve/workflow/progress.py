"""Progress on the console: how many jobs are done, and the last line in the log of each that is running."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import Any

from featsieve.translation import translate, translate_job

CONSOLE: Any = sys.__stderr__
"""Where progress goes. The launcher silences sys.stderr, where Snakemake writes."""
_SECONDS_BETWEEN_LINES = 5


class Progress:
    """A bar on a terminal; elsewhere a line every few seconds."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._running: dict[str, Path] = {}
        self._over = Event()
        self._thread: Thread | None = None

    @contextmanager
    def running(self, job: str, log: Path) -> Iterator[None]:
        self._running[job] = log
        try:
            yield
        finally:
            del self._running[job]

    def start(self, done: Callable[[], int], total: int) -> None:
        self.say(f"Running {total} job{'' if total == 1 else 's'}.")
        draw = self._draw_bar if CONSOLE.isatty() else self._print_lines
        self._thread = Thread(target=draw, args=(done, total), daemon=True)
        self._thread.start()

    def stop(self) -> bool:
        """Returns whether the progress was showing."""
        self._over.set()
        thread, self._thread = self._thread, None
        if thread:
            thread.join()
        return bool(thread)

    def say(self, line: str) -> None:
        print(translate(line, self._language), file=CONSOLE, flush=True)

    def _print_lines(self, done: Callable[[], int], total: int) -> None:
        start = monotonic()
        while not self._over.wait(_SECONDS_BETWEEN_LINES):
            self.say(f"{done()}/{total} jobs done in {monotonic() - start:.0f} s. {self._doing()}")

    def _draw_bar(self, done: Callable[[], int], total: int) -> None:
        from tqdm import tqdm

        layout = "{bar:20} {n}/{total} {elapsed} {desc}"
        with tqdm(total=total, file=CONSOLE, leave=False, dynamic_ncols=True, bar_format=layout) as bar:
            while not self._over.wait(0.3):
                bar.n = done()
                bar.set_description_str(self._doing())

    def _doing(self) -> str:
        running = list(self._running.items())
        return "; ".join(translate_job(job, self._language) + self._last_step(log) for job, log in running)

    def _last_step(self, log: Path) -> str:
        with suppress(OSError, IndexError):
            last = log.read_text("utf-8", errors="replace").splitlines()[-1]
            if last[:2].isdecimal():  # a line of our own, which starts with the time
                return f" ({translate_job(last.partition(' ')[2], self._language)})"
        return ""
