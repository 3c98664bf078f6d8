"""Scoring a category that training did not have, for classifiers that take category codes as they are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

DRAWS = 16


@dataclass(frozen=True)
class StandIns:
    """A row with a new category gets the mean of its scores with typical categories in that cell.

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
