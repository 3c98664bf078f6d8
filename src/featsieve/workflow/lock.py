"""One run at a time in a results folder."""

import errno
from pathlib import Path

from filelock import FileLock, Timeout

from featsieve.errors import InputError

_HELD: dict[Path, FileLock] = {}


def hold_lock(state: Path) -> None:
    """The system releases the lock however the process ends, so a killed run needs no unlocking."""
    if (file := state.absolute() / "lock") in _HELD:
        return
    lock, root = FileLock(file, thread_local=False), file.parents[1]
    try:
        lock.acquire(timeout=0)
    except Timeout:
        remedy = "Wait for it, or give this study its own output."
        raise InputError(f"another run is writing to {root}. {remedy}") from None
    except OSError as error:
        if error.errno != errno.ENOLCK:  # some network file systems have no locks: run without
            raise InputError(f"cannot write to {root}: {error.strerror}. Set another output.") from None
    _HELD[file] = lock


def release_locks() -> None:
    while _HELD:
        _HELD.popitem()[1].release()
