"""What a model said about one split's test rows, and its scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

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

    def measure(self, target: Target) -> dict[str, Any]:
        """Its row in the table of measures."""
        facts = ("n_features", "empty_rows", "fit_seconds", "predict_seconds")
        scores = all_scores(target, self.tested) | target.tallies(self.tested)
        return {name: getattr(self, name) for name in facts} | scores
