"""What a detector returns: a possible leak, and the cautious way to read the data if it is one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Self

import numpy as np

from featsieve.audit.grouping import joined


@dataclass(frozen=True, eq=False)
class Suspect:
    kind: str
    names: tuple[str, ...]
    """The columns, lines or marks that it is about. For a suspect about rows, one row's id as an example."""
    figures: dict[str, Any] = field(default_factory=dict)
    """What its sentence in wording.toml quotes."""
    certain: bool = False
    """Whether the data alone shows that it is a leak. Otherwise only the user can know."""

    # The cautious reading. Arrays have an entry for every row of the data set.
    leave_out: tuple[str, ...] = ()
    """Names of columns, or patterns of text."""
    groups: np.ndarray | None = None
    """Rows with the same number stay in one fold."""
    times: np.ndarray | None = None
    """Models are tested on later rows than they learn from."""
    unused: np.ndarray | None = None
    """A mask of the rows that are neither learnt from nor scored."""

    own_score: float = 0.0
    """What a short rule scores on the suspect alone. The probe may not find that rule among many columns."""

    def spread(self, used: np.ndarray) -> Self:
        """For a suspect that was found among the rows of the mask `used`, the same for all rows."""
        n, arrays = len(used), dict[str, Any]()
        for key, blank in (("groups", -1 - np.arange(n)), ("times", np.zeros(n)), ("unused", used & False)):
            if (found := getattr(self, key)) is not None:
                blank[used], arrays[key] = found, blank
        return replace(self, **arrays)


def all_groups(suspects: Iterable[Suspect]) -> np.ndarray | None:
    """The groups that keep those of every suspect whole."""
    return reduce(joined, (each.groups for each in suspects), None)


def used_rows(suspects: Iterable[Suspect], n_rows: int) -> np.ndarray:
    """A mask of the rows that no suspect leaves out."""
    return ~np.any([np.zeros(n_rows), *(each.unused for each in suspects if each.unused is not None)], axis=0)
