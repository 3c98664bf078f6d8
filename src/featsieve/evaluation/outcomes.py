"""What a classifier said about one split's test rows, and its scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.evaluation.metrics import confusion, overall_scores, ranking_scores, spam_rates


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
    """With two classes, how much the second is preferred to the first. With more, the winner's score."""

    def measure(self, n_classes: int, positive: int | None) -> dict[str, Any]:
        table = confusion(self.truth, self.predicted, n_classes)
        scores: dict[str, Any] = overall_scores(table)
        if positive is not None:
            scores |= spam_rates(table, positive)
            scores |= ranking_scores(self.truth == positive, self.score if positive else -self.score)
        return {
            "n_features": self.n_features,
            "empty_rows": self.empty_rows,
            **{name: float(value) for name, value in scores.items()},
            "confusion": table.ravel(),
        }


def positive_class(classes: list[str], given: str | None) -> str | None:
    """Of two classes, the one that the user named, or else the later in sorted order, such as 1 or spam."""
    return None if len(classes) != 2 else given if given in classes else classes[1]
