"""What happens inside a worker process."""

import ctypes
import gc
import inspect
import logging
import os
import runpy
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from featsieve.errors import InputError, describe

_tidy_after: dict[Path, Callable[[], None]] = {}


def start(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # at once, even inside compiled code
    threading.Thread(target=_die_with, args=[parent], daemon=True).start()
    os.chdir(Path(sys.executable).anchor)  # between jobs, so that the user can delete their folder
    gc.set_threshold(50_000)  # jobs make many objects and few cycles
    logging.getLogger("featsieve").setLevel(logging.INFO)


def preload(modules: Sequence[str]) -> None:
    for module in modules:
        import_module(module)


def run_script(script: Path, arguments: Sequence[Any], threads: int, log: Path, folder: Path) -> str | None:
    """Call the script's `main` in the working directory `folder`. Returns why it failed, if it did."""
    try:
        with chdir(folder), _output_to(log):
            main = _load(script)
            takes_threads = "threads" in inspect.signature(main).parameters
            started = time.perf_counter()
            main(*arguments, **({"threads": threads} if takes_threads else {}))
            print(f"Finished in {time.perf_counter() - started:.3f} s.")
    except BaseException as error:  # a user's code may call sys.exit
        return describe(error)
    finally:  # return freed memory to the system, or a worker stays as large as its largest job
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)
    return None


def _load(script: Path) -> Callable[..., None]:
    """The script's `main`. A script that keeps things for its next job frees them in `before_other_work`."""
    for other in _tidy_after.keys() - {script}:
        _tidy_after.pop(other)()
    names = runpy.run_path(str(script))
    if "before_other_work" in names:
        _tidy_after[script] = names["before_other_work"]
    return names["main"]


def _die_with(parent: int) -> None:
    if sys.platform == "win32":  # where a process keeps its dead parent's id
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(0.1)
    os._exit(1)


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    log.parent.mkdir(parents=True, exist_ok=True)
    file = log.open("w", buffering=1, encoding="utf-8", errors="backslashreplace")
    try:
        # A Windows console's streams do not follow their descriptors, so Python's are replaced as well.
        with redirect_stdout(file), redirect_stderr(file):
            os.dup2(file.fileno(), 1)  # for the messages of compiled libraries
            os.dup2(file.fileno(), 2)
            logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S", force=True)
            yield
    except BaseException as error:
        print(error if isinstance(error, InputError) else traceback.format_exc().rstrip(), file=file)
        raise
    finally:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            for descriptor in (1, 2):  # Windows could not replace a log that is still open
                os.dup2(nowhere.fileno(), descriptor)
        with suppress(OSError):  # the disk may be full
            file.close()
