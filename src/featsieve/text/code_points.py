"""Many texts as one array of code points, which NumPy works through far faster than Python does strings."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

END, NEWLINE, SPACE = 0, ord("\n"), ord(" ")
N_CODE_POINTS = 0x110000
_TEXTS_AT_A_TIME = 1 << 13


def joined(texts: Sequence[str]) -> str:
    """One string, with END (the NUL character) before, between and after the texts."""
    return "\0".join(["", *texts, ""])


def split(text: str) -> list[str]:
    return text.split("\0")[1:-1]


def as_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def as_text(points: np.ndarray) -> str:
    return str(points.data, "utf-32-le")


def chunks(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    """The texts in order, in lists of about that many characters. No texts give one empty list."""
    stream = iter(texts)
    some = list(islice(stream, _TEXTS_AT_A_TIME))
    while True:
        chunk_numbers = np.fromiter(map(len, some), np.intp, len(some)).cumsum() // characters
        cuts = np.flatnonzero(chunk_numbers[1:] != chunk_numbers[:-1]) + 1
        yield from (some[start:stop] for start, stop in pairwise([0, *cuts.tolist(), len(some)]))
        if not (some := list(islice(stream, _TEXTS_AT_A_TIME))):
            return
