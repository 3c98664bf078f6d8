"""Errors that a user can act on. They are shown as one message, without a traceback."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

DISK_FULL = "the disk is full. Free some space and run again."
# What some models and some kinds of input need beyond requirements-predict.txt, by the name of its module.
_OPTIONAL = {
    **{name: name for name in ("jieba", "numba", "opencc", "pandas", "pyarrow", "pyreadstat", "rjieba")},
    **{"docx": "python-docx", "PIL": "pillow", "python_calamine": "python-calamine"},
    **{"selectolax": "selectolax", "sklearn": "scikit-learn"},
}


class InputError(ValueError):
    """A mistake in a file, a setting or the data. The message names the cause and the remedy."""


class Refusal(InputError):
    """A method cannot take this input. The workflow records it as a result, and other cells go on."""


def suggest(word: object, valid: Iterable[object], most: int = 50) -> str:
    """A sentence that offers the nearest valid word, or lists them when none is near."""
    words = [str(each) for each in valid]
    if near := get_close_matches(str(word).lower(), words, n=1):
        return f"Did you mean {near[0]!r}?"
    shown = ", ".join(words[:most]) + (", ..." if len(words) > most else "")
    return f"Choose from: {shown}." if words else "There are none to choose from."


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put the file or key in which it happened before an InputError's message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


@contextmanager
def needing_packages() -> Iterator[None]:
    """Name the package that an install for prediction alone turns out to lack."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(describe(error)) from None


def describe(error: BaseException) -> str:
    """Any error as one message."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        module = str(error.name).partition(".")[0]
        if package := _OPTIONAL.get(module):
            return f"this needs {package}, which is not installed. Run: pip install {package}"
        if module in ("platformdirs", "ruamel", "snakemake"):
            return f"this needs {module}. Studies need a full install of featsieve, without --no-deps."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    return f"{type(error).__name__}: {error}"
