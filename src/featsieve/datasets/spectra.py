"""What the names of a table's columns say about a spectrum. Importing this loads no numeric library."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

FEWEST_BANDS = 30
SHORTEST_WAVELENGTH = 100
"""Numbers that run on one by one from below this only count the columns."""
_LAST_NUMBER = re.compile(r"(?<![\d.])\.?(\d+(?:\.\d+)?)\D*(?:-1)?$")  # as in NIR.900 nm, or 4000cm-1


def band_columns(names: Sequence[str]) -> list[int]:
    """The longest run of columns whose names differ only in a number. Empty if it is too short a spectrum."""
    stems = [_LAST_NUMBER.sub("", name) for name in names]
    run = max((list(each) for _, each in groupby(range(len(names)), stems.__getitem__)), key=len, default=[])
    return run if len(run) >= FEWEST_BANDS else []


def wavelengths(names: Sequence[str]) -> list[float]:
    """The numbers in the bands' names, if they are wavelengths or wavenumbers.

    >>> wavelengths(["NIR.900 nm", "NIR.902 nm"]), wavelengths(["4000.5cm-1", "3998.6cm-1"])
    ([900.0, 902.0], [4000.5, 3998.6])
    >>> wavelengths(["x_001", "x_002"])
    []
    """
    numbers = [float(found[1]) for name in names if (found := _LAST_NUMBER.search(name))]
    steps = {after - before for before, after in pairwise(numbers)}
    is_ordered = len(numbers) == len(names) and (min(steps) > 0 or max(steps) < 0)
    return numbers if is_ordered and (steps != {1} or numbers[0] >= SHORTEST_WAVELENGTH) else []
