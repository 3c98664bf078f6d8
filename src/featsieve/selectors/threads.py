"""Keeps a job within its share of the cores."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def limit_threads(n: int) -> Iterator[None]:
    """Bound BLAS, OpenMP and numba to n threads.

    It reaches the libraries that are loaded already and imports none, so enter it after the imports.
    """
    with ExitStack() as stack:
        if numba := sys.modules.get("numba"):
            stack.callback(numba.set_num_threads, numba.get_num_threads())
            numba.set_num_threads(min(n, numba.config.NUMBA_NUM_THREADS))
        stack.enter_context(_thread_pools(len(sys.modules)).limit(limits=n))
        yield


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """The search for libraries takes milliseconds, and only an import can change what it finds."""
    return ThreadpoolController()


def thread_map(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """`map` on some threads, for functions that release the GIL. Results keep their order."""
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(function, items)
