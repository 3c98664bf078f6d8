"""What a model said about one split's test rows, and its scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from featsieve.model.pipeline import Decisions
from featsieve.target.base import Target, Tested
from featsieve.target.metrics import all_scores


@dataclass(frozen=True)
class Outcome:
    split: int
    k: int | None
    n_features: int
    empty_rows: int
    """Test documents that hold none of the chosen terms."""
    rows: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    score: np.ndarray
    """As in `Tested`."""
    fit_seconds: float = 0.0
    predict_seconds: float = 0.0
    outputs: np.ndarray | None = None
    """Rows x outputs: the preference for each class, or the number. Read from a file only on request."""

    @property
    def tested(self) -> Tested:
        return Tested(self.truth, self.predicted, self.score)

    @property
    def decisions(self) -> Decisions:
        return Decisions(self.predicted, np.asarray(self.outputs, dtype=np.float64))

    def at(self, places: np.ndarray) -> Self:
        """Just the rows at those places."""
        return replace(self, **{name: each[places] for name, each in self._by_row.items()})

    @classmethod
    def joined(cls, outcomes: Sequence[Self]) -> Self:
        """The rows of several splits, one after another. The other fields are those of the first."""
        arrays = outcomes[0]._by_row
        arrays |= {name: np.concatenate([each._by_row[name] for each in outcomes]) for name in arrays}
        return replace(outcomes[0], **arrays)

    @classmethod
    def once_each(cls, outcomes: Sequence[Self]) -> Self:
        """Joined, with a row that several splits tested taken from the first."""
        joined = cls.joined(outcomes)
        return joined.at(np.sort(np.unique(joined.rows, return_index=True)[1]))

    @property
    def _by_row(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}

    def measure(self, target: Target) -> dict[str, Any]:
        """Its row in the table of measures."""
        facts = ("n_features", "empty_rows", "fit_seconds", "predict_seconds")
        scores = all_scores(target, self.tested) | target.tallies(self.tested)
        return {name: getattr(self, name) for name in facts} | scores
