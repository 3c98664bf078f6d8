"""What a selector chose on one split."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from featsieve.selectors.registry.method import Sizing
from featsieve.selectors.selection import Selection


@dataclass(frozen=True, kw_only=True)
class SplitSelection(Selection):
    """A Selection on one split. `order` has columns of the whole matrix, or numbers of components.

    `scores` and `projection` refer to the split's `vocabulary`. That and `projection` are not stored.
    """

    split: int
    sizing: Sizing
    k: int | None
    seconds: float
    """With the time of the parts that it was made from."""
    components: np.ndarray | None = None
    """Their values on the training rows and then on the test rows."""
    vocabulary: np.ndarray | None = None
    """The matrix's column behind each column that the selector saw."""

    def served(self, ks: Iterable[int]) -> dict[int | None, int]:
        """The values of k that this selection answers for, each with its number of features."""
        if self.sizing in ("all", "prefix"):
            return {k: min(k, len(self.order)) for k in ks}
        return {self.k: len(self.order)}


def subsets_at(selections: Iterable[SplitSelection], k: int | None) -> list[np.ndarray]:
    """The features that each split chose at this k."""
    served = ((selection, selection.served([k] if k else [])) for selection in selections)
    return [selection.order[: sizes[k]].copy() for selection, sizes in served if k in sizes]
