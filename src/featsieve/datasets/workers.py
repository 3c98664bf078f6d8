"""Working on batches in other processes while the next are read."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Done = TypeVar("Done")

_MOST_WORKERS = 4  # with more, reading is the slower side
_BATCHES_WORTH_WORKERS = 4
_IDLE_SECONDS = 30  # so that workers do not outlive a killed command

_work: Callable[[Any], Any]


def map_batches(work: Callable[[Batch], Done], batches: Iterable[Batch]) -> Iterator[Done]:
    """Apply `work` to each batch, in order. It uses processes, since decoding and cleaning hold the GIL."""
    batches = iter(batches)
    batches = chain(start := list(islice(batches, _BATCHES_WORTH_WORKERS)), batches)
    if len(start) < _BATCHES_WORTH_WORKERS or (workers := _worker_count()) == 1:
        yield from map(work, batches)
        return
    from loky import ProcessPoolExecutor

    with ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, initializer=_install, initargs=(work,)) as pool:
        pending = deque(pool.submit(_run, batch) for batch in islice(batches, 2 * workers))
        for batch in batches:
            pending.append(pool.submit(_run, batch))
            yield pending.popleft().result()
        yield from (each.result() for each in pending)


def _worker_count() -> int:
    from loky import cpu_count

    return min(_MOST_WORKERS, cpu_count())


def _install(work: Callable[[Any], Any]) -> None:
    """Give a worker the function once, so that what it loads, such as a dictionary, is loaded once."""
    global _work
    _work = work


def _run(batch: Any) -> Any:
    return _work(batch)
