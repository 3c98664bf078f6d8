"""What a selector chose on one split."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from featsieve.selectors.notes import Note
from featsieve.selectors.registry.method import Sizing
from featsieve.selectors.selection import Projection


@dataclass(frozen=True)
class SplitSelection:
    """A Selection on one split. Its columns are numbered as in the whole matrix."""

    split: int
    sizing: Sizing
    k: int | None
    order: np.ndarray
    """Columns of the matrix, best first; or the numbers of the components."""
    seconds: float
    """With the time of the parts that it was made from."""
    scores: np.ndarray | None = None
    """For each column of the split's vocabulary."""
    natural_size: int | None = None
    components: np.ndarray | None = None
    """Their values on the training rows and then on the test rows."""
    notes: Sequence[Note] = ()
    history: Sequence[float] = ()
    vocabulary: np.ndarray | None = None
    """The matrix's column behind each of `scores`. It is not stored, and nor is `projection`."""
    projection: Projection | None = None
    """What makes the components from the columns of the vocabulary."""

    def served(self, ks: Iterable[int]) -> dict[int | None, int]:
        """The values of k that this selection answers for, each with its number of features."""
        if self.sizing in ("all", "prefix"):
            return {k: min(k, len(self.order)) for k in ks}
        return {self.k: len(self.order)}


def subsets_at(selections: Iterable[SplitSelection], k: int | None) -> list[np.ndarray]:
    """The features that each split chose at this k."""
    served = ((selection, selection.served([k] if k else [])) for selection in selections)
    return [selection.order[: sizes[k]].copy() for selection, sizes in served if k in sizes]
