"""One run at a time in a results folder."""

from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from featsieve.errors import InputError


@cache
def hold_lock(state: Path) -> FileLock:
    """Held until the process ends, however it ends: the kernel releases it, so nothing needs unlocking."""
    lock = FileLock(state / "lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"another run is writing to {state.parent}. Wait for it, or give this study its own output."
        ) from None
    except OSError as error:
        raise InputError(f"cannot write to {state.parent}: {error.strerror}. Set another output.") from None
    return lock
