"""A table of numbers and category codes to classifier input."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

_ROWS_FOR_A_MEDIAN = 10_000
MAX_CATEGORIES = 100
"""Only this many of a column's commonest categories are encoded. A column of names would have one a row."""
IS_MISSING = np.inf
"""The `category` of an output column that says whether its input cell is missing."""


@dataclass(frozen=True)
class TableEncoding:
    """Fills missing cells, standardises numeric columns and gives each training category a 0/1 column."""

    owner: np.ndarray
    """The input column behind each output column."""
    category: np.ndarray
    """The code that an output column stands for, or IS_MISSING; NaN for a numeric one."""
    mean: np.ndarray
    scale: np.ndarray
    fill: np.ndarray | None = None
    """For each input column, what stands in for a missing cell."""

    @classmethod
    def fit(
        cls,
        table: np.ndarray,
        categorical: np.ndarray,
        standardise: bool = True,
        fill: np.ndarray | None = None,
        flag_missing: bool = False,
    ) -> Self:
        """Missing cells need `fill`. `flag_missing` adds a 0/1 column for each column that has any."""
        flagged = np.flatnonzero(np.isnan(table.min(axis=0))) if flag_missing else np.empty(0, dtype=np.intp)
        table = filled(table, fill)
        codes = {column: _commonest(table[:, column]) for column in np.flatnonzero(categorical)}
        widths = np.ones(table.shape[1], dtype=np.intp)
        widths[list(codes)] = [len(each) for each in codes.values()]
        owner = np.append(np.repeat(np.arange(table.shape[1]), widths), flagged)
        category = np.append(np.full(widths.sum(), np.nan), np.full(len(flagged), IS_MISSING))
        category[categorical[owner] & np.isnan(category)] = np.concatenate([np.empty(0), *codes.values()])
        scaled = ~categorical & standardise
        mean = np.where(scaled, table.mean(axis=0), 0.0)
        scale = np.where(scaled & (np.ptp(table, axis=0) > 0), table.std(axis=0), 1.0)
        return cls(owner, category, mean[owner], scale[owner], fill)

    def filling(self, fill: np.ndarray) -> Self:
        return replace(self, fill=fill)

    def apply(self, table: np.ndarray) -> np.ndarray:
        table = np.asarray(table, dtype=np.float64)
        encoded = filled(table, self.fill).take(self.owner, axis=1)
        encoded -= self.mean
        encoded /= self.scale
        nominal, flags = np.isfinite(self.category), self.category == IS_MISSING
        encoded[:, nominal] = encoded[:, nominal] == self.category[nominal]
        encoded[:, flags] = np.isnan(table[:, self.owner[flags]])
        return encoded


def _commonest(codes: np.ndarray) -> np.ndarray:
    seen, counts = np.unique(codes, return_counts=True)
    return seen[np.sort(np.argsort(-counts, kind="stable")[:MAX_CATEGORIES])]


def category_means(
    column: np.ndarray, outputs: np.ndarray, fold: np.ndarray, prior_rows: float
) -> np.ndarray:
    """For each row, the mean outputs of the rows of other folds that have its category.

    It is pulled towards the mean of all rows, with the weight of `prior_rows` rows.
    """
    codes = np.unique(column, return_inverse=True)[1]
    sums = np.zeros((fold.max() + 1, codes.max() + 1, outputs.shape[1] + 1))
    np.add.at(sums, (fold, codes), np.column_stack([outputs, np.ones(len(codes))]))
    others = (sums.sum(axis=0) - sums)[fold, codes]
    return (others[:, :-1] + prior_rows * outputs.mean(axis=0)) / (others[:, -1:] + prior_rows)


def fill_values(table: np.ndarray, categorical: np.ndarray) -> np.ndarray:
    """For each column its median, or its commonest category; 0 if every cell is missing."""
    # A column with no missing cell needs a value only for new data, so some of its rows will do.
    fill = np.median(table[:: len(table) // _ROWS_FOR_A_MEDIAN + 1], axis=0)
    for column in np.flatnonzero(np.isnan(table.min(axis=0)) | categorical):
        known = table[~np.isnan(table[:, column]), column]
        if not len(known):
            fill[column] = 0
        elif categorical[column]:
            fill[column] = np.bincount(known.astype(np.intp)).argmax()
        else:
            fill[column] = np.median(known)
    return fill


def filled(table: np.ndarray, fill: np.ndarray | None) -> np.ndarray:
    """The table with `fill` in its missing cells. It is copied only if it has any."""
    if fill is None or not (missing := np.isnan(table)).any():
        return table
    return np.where(missing, fill, table)
