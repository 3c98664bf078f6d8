"""The spelling of a class, which settings and data must share."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}|(-?\d+)\.0+")


@lru_cache(maxsize=4096)
def as_label(cell: str) -> str:
    """One spelling for a class or a code: no spaces round it, and 1 for 1.0."""
    cell = cell.strip()
    whole = _WHOLE.fullmatch(cell)
    return (whole[1] or whole[2]) if whole else cell


def labels_cell(names: Iterable[str]) -> str:
    """How a row's several labels are stored: as a JSON list, in order."""
    return json.dumps(sorted(set(names)), ensure_ascii=False)
