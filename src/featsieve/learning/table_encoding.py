"""A table of numbers and category codes to classifier input."""

from dataclasses import dataclass
from typing import Self

import numpy as np

MAX_CATEGORIES = 100
"""Rarer ones count as unseen. A column of names or dates would otherwise make the table square."""


@dataclass(frozen=True)
class TableEncoding:
    """Standardises numeric columns and gives each category seen in training a 0/1 column."""

    owner: np.ndarray
    """The input column behind each output column."""
    category: np.ndarray
    """The code that an output column stands for; NaN for a numeric one."""
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, table: np.ndarray, categorical: np.ndarray, standardise: bool = True) -> Self:
        codes = {column: _commonest(table[:, column]) for column in np.flatnonzero(categorical)}
        widths = np.ones(table.shape[1], dtype=np.intp)
        widths[list(codes)] = [len(each) for each in codes.values()]
        owner = np.repeat(np.arange(table.shape[1]), widths)
        category = np.full(len(owner), np.nan)
        category[categorical[owner]] = np.concatenate([np.empty(0), *codes.values()])
        scaled = ~categorical & standardise
        mean = np.where(scaled, table.mean(axis=0), 0.0)
        scale = np.where(scaled & (np.ptp(table, axis=0) > 0), table.std(axis=0), 1.0)
        return cls(owner, category, mean[owner], scale[owner])

    def apply(self, table: np.ndarray) -> np.ndarray:
        encoded = np.asarray(table, dtype=np.float64).take(self.owner, axis=1)
        encoded -= self.mean
        encoded /= self.scale
        nominal = ~np.isnan(self.category)
        encoded[:, nominal] = encoded[:, nominal] == self.category[nominal]
        return encoded


def _commonest(codes: np.ndarray) -> np.ndarray:
    seen, counts = np.unique(codes, return_counts=True)
    return seen[np.sort(np.argsort(-counts, kind="stable")[:MAX_CATEGORIES])]
