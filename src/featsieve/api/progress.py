"""Showing a run's progress to a caller in Python."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_lines(shown: bool) -> Iterator[Callable[[str], None]]:
    """A function that shows a line of progress: in a notebook in place of the last, elsewhere on stderr."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not shown:
        yield lambda _: None
    elif not hasattr(shell, "kernel"):
        yield lambda line: print(line, file=sys.stderr)
    else:
        display = sys.modules["IPython"].display.display
        place = display({"text/plain": "Starting."}, raw=True, display_id=True)

        def show(line: str) -> None:
            if re.match(r"Running \d+ job|\d+/\d+ jobs", line):
                place.update({"text/plain": line}, raw=True)
            else:  # news of the user's files must stay in sight
                print(line, file=sys.stderr)

        try:
            yield show
        finally:
            place.update({"text/plain": ""}, raw=True)
