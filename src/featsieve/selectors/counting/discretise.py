"""Numeric columns to bins: by MDL, equal width or equal frequency."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from featsieve.learning.row_batches import ENTRIES_PER_BLOCK, row_batches
from featsieve.selectors.categories import category_codes
from featsieve.selectors.problem import Problem


@dataclass(frozen=True)
class Codes:
    """A table of small whole numbers."""

    values: np.ndarray
    """Rows x columns, unsigned, from 0. A bin may be empty."""
    levels: np.ndarray
    """Each column's largest code, plus 1."""

    @cached_property
    def offsets(self) -> np.ndarray:
        """Where each column starts in a list of every column's levels, and where the last one ends."""
        return np.concatenate([[0], np.cumsum(self.levels)])

    @cached_property
    def constant(self) -> np.ndarray:
        return self.values.min(axis=0) == self.levels - 1


def discrete_codes(problem: Problem, method: str, bins: int = 10) -> Codes:
    """Bins of the numeric columns, and the categories of the others. Missing cells get their own code."""
    if not problem.categorical.any() and problem.missing is None:
        values = discretise(problem.x, problem.y, method, bins)
    else:
        values = np.empty(problem.x.shape, dtype=np.uint32)
        missing = np.zeros(values.shape, dtype=bool) if problem.missing is None else problem.missing
        has_gaps = missing.any(axis=0) & ~missing.all(axis=0)
        whole = ~problem.categorical & ~has_gaps
        values[:, whole] = discretise(problem.x[:, whole], problem.y, method, bins)
        for column in np.flatnonzero(~problem.categorical & has_gaps).tolist():
            known = ~missing[:, column]
            codes = discretise(problem.x[known, column, None], problem.y[known], method, bins)[:, 0]
            values[known, column], values[~known, column] = codes, int(codes.max()) + 1
        for column in np.flatnonzero(problem.categorical).tolist():
            values[:, column] = category_codes(problem, column)
    levels = values.max(axis=0).astype(np.intp) + 1
    return Codes(np.ascontiguousarray(values, np.uint8 if levels.max() <= 256 else np.uint32), levels)


def codes_of(problem: Problem, method: str, bins: int) -> Codes:
    """`discrete_codes`, computed once for a problem. MDL ignores `bins`, so that is left out of its key."""
    return problem.view(discrete_codes, *(("mdl",) if method == "mdl" else (method, bins)))


def discretise(table: np.ndarray, y: np.ndarray, method: str, bins: int = 10) -> np.ndarray:
    """The bin of each value. Only "mdl" reads the labels, and it chooses its own number of bins."""
    if method == "mdl":
        from featsieve.selectors.counting.mdl import mdl  # numba is slow to import

        return mdl(table, y)
    return equal_width(table, bins) if method == "equal_width" else equal_frequency(table, bins)


def equal_width(table: np.ndarray, bins: int) -> np.ndarray:
    low = table.min(axis=0)
    span = table.max(axis=0) - low
    span[span == 0] = 1
    codes: np.ndarray = np.empty(table.shape, dtype=np.min_scalar_type(bins - 1))
    for rows in row_batches(len(table), table.shape[1], ENTRIES_PER_BLOCK):
        scaled = table[rows] - low
        scaled *= bins
        scaled /= span
        codes[rows] = np.minimum(scaled, bins - 1, out=scaled)
    return codes


def equal_frequency(table: np.ndarray, bins: int) -> np.ndarray:
    """Cuts at the quantiles. A value equal to a cut goes to the lower bin."""
    codes: np.ndarray = np.zeros(table.shape, dtype=np.min_scalar_type(bins - 1))
    for cuts in quantile_cuts(table, bins):
        codes += table > cuts
    return codes


def quantile_cuts(values: np.ndarray, bins: int) -> np.ndarray:
    """The value at or below each quantile. It cuts the rows as the quantile does, without rounding error."""
    return np.sort(values, axis=0)[np.arange(1, bins) * (len(values) - 1) // bins]
