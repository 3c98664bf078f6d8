"""The fitted steps from the chosen features to a class. A trial and an exported model both use this."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from featsieve.classifiers.base import Classifier
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.model.stand_ins import StandIns
from featsieve.selectors.selection import Projection
from featsieve.target.base import score_of


class Decisions(NamedTuple):
    predicted: np.ndarray
    """Class codes."""
    preferences: np.ndarray
    """Rows x classes; the highest wins."""

    @property
    def score(self) -> np.ndarray:
        """With two classes, how much the second is preferred to the first. With more, the winner's score."""
        return score_of(self.preferences)


@dataclass(frozen=True)
class Pipeline:
    """It takes term counts, or a table with category codes and with NaN for a missing cell."""

    transform: TermWeighting | TableEncoding | Projection | None
    """None if the classifier takes the input as it is."""
    classifier: Classifier
    stand_ins: StandIns | None = None

    def decide(self, x: Any) -> Decisions:
        x = self.encode(x)
        score = self.classifier.preferences
        preferences = self.stand_ins.preferences(x, score) if self.stand_ins else score(x)
        return Decisions(self.classifier.predicted(x, preferences), preferences)

    def encode(self, x: Any) -> Any:
        """What the classifier sees."""
        if isinstance(self.transform, TermWeighting) and self.classifier.by_cosine:
            return self.transform.scale(x)  # normalising the rows would round ties differently
        return self.transform.apply(x) if self.transform else x


def cut_at(scores: np.ndarray, threshold: float, positive: int) -> np.ndarray:
    """The class codes of two classes, where a row is positive if its score is above the threshold."""
    return np.where(scores > threshold, positive, 1 - positive)
