"""The fitted steps from the chosen features to a class. A trial and an exported model both use this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from featsieve.classifiers.base import Classifier
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.selectors.selection import Projection

DRAWS = 16


@dataclass(frozen=True)
class StandIns:
    """Scores a category that training lacked, as the mean of the row's scores with typical ones in that cell.

    A tree would score it as a missing cell, or as one particular category.
    """

    columns: np.ndarray
    """The categorical columns."""
    seen: np.ndarray
    """Those columns x codes: whether training had that category."""
    typical: np.ndarray
    """DRAWS x those columns: cells that are distributed as in training, missing ones too."""

    @classmethod
    def fit(cls, table: np.ndarray, categorical: np.ndarray) -> Self | None:
        """None if no column is categorical."""
        if not len(columns := np.flatnonzero(categorical)):
            return None
        cells = np.sort(table[:, columns], axis=0)
        seen = np.zeros((len(columns), int(np.nan_to_num(cells).max()) + 1), dtype=bool)
        for known, codes in zip(seen, cells.T, strict=True):
            known[codes[~np.isnan(codes)].astype(np.intp)] = True
        quantiles = cells[(2 * np.arange(DRAWS) + 1) * len(cells) // (2 * DRAWS)]
        return cls(columns, seen, np.random.default_rng(0).permuted(quantiles, axis=0))

    def preferences(self, x: np.ndarray, score: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """`score(x)`, but with the mean over the stand-ins for the rows that need them."""
        cells, found = x[:, self.columns], score(x)
        codes = np.nan_to_num(cells).astype(np.intp).clip(0, self.seen.shape[1] - 1)
        is_new = ~np.isnan(cells) & ((codes != cells) | ~self.seen[np.arange(len(self.columns)), codes])
        if len(rows := np.flatnonzero(is_new.any(axis=1))):
            found[rows], copy = 0, x[rows]
            for typical in self.typical:
                copy[:, self.columns] = np.where(is_new[rows], typical, cells[rows])
                found[rows] += score(copy) / len(self.typical)
        return found


class Decisions(NamedTuple):
    predicted: np.ndarray
    """Class codes."""
    preferences: np.ndarray
    """Rows x classes; the highest wins."""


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
