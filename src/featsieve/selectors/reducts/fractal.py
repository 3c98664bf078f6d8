"""Backward elimination by fractal dimension (Xia and Zhu, after Traina et al. 2000)."""

import logging
from collections.abc import Sequence

import numpy as np

from featsieve.compiled import njit
from featsieve.selectors.narrowing import candidate_columns, in_order_of, sample_rows
from featsieve.selectors.problem import Problem
from featsieve.selectors.reducts.row_keys import multipliers
from featsieve.selectors.selection import Note, Selection

log = logging.getLogger(__name__)

REMOVALS_PER_REPORT = 50

MAX_LEVELS = 10
MIN_SHARING = 4
"""A grid is used while its cells are this many times fuller than the groups of identical rows."""


class Grids:
    """The cell that each row falls in, on grids of side 1/2, 1/4 and so on, over the remaining columns."""

    def __init__(self, table: np.ndarray, labels: np.ndarray | None = None) -> None:
        """With `labels`, rows of different classes never share a cell."""
        spread = np.ptp(table, axis=0)
        scaled = (table - table.min(axis=0)) / np.where(spread > 0, spread, 1)
        finest = np.minimum(scaled * 2**MAX_LEVELS, 2**MAX_LEVELS - 1)
        self._cells = np.ascontiguousarray(finest.T, dtype=np.uint16)
        self._weights = multipliers(table.shape[1] + 1)
        classes = np.zeros(len(table), dtype=np.uint64) if labels is None else labels.astype(np.uint64)
        self._shifts = np.arange(MAX_LEVELS - 1, -1, -1, dtype=np.uint16)
        self._keys = np.tile(classes * self._weights[-1], (MAX_LEVELS, 1))
        for column in range(table.shape[1]):
            self._keys += self._key_terms(column)

        floor = _sum_of_squared_counts(np.column_stack([scaled, classes]))
        self.levels = max(1, sum(_sum_of_squared_counts(keys) >= MIN_SHARING * floor for keys in self._keys))
        self._keys, self._shifts = self._keys[: self.levels], self._shifts[: self.levels]

    def dimension(self) -> float:
        return float(self._slope(np.array([[_sum_of_squared_counts(keys) for keys in self._keys]]))[0])

    def dimension_without_each(self, columns: np.ndarray) -> np.ndarray:
        return self._slope(_occupancy_without(self._keys, self._cells, self._shifts, self._weights, columns))

    def remove(self, column: int) -> None:
        self._keys -= self._key_terms(column)

    def _key_terms(self, column: int) -> np.ndarray:
        return (self._cells[column] >> self._shifts[:, None]) * self._weights[column]

    def _slope(self, occupancy: np.ndarray) -> np.ndarray:
        """Least squares through level 0 too, where one cell holds every row."""
        steps = np.arange(self.levels + 1) - self.levels / 2
        entropies = -np.log2(occupancy / self._cells.shape[1] ** 2)
        return (entropies * steps[1:]).sum(axis=1) / (steps @ steps)


def fractal(
    problem: Problem,
    k: int | None,
    *,
    own_size: bool,
    include_label: bool,
    max_columns: int | None,
    max_rows: int | None,
    parts: Sequence[Selection] = (),
) -> Selection:
    """Rank by reversed order of removal. With `own_size`, keep ⌊D2⌋ + 1 features."""
    ranking = parts[0].order if parts else None
    candidates, notes = candidate_columns(problem, max_columns, ranking)
    columns = np.union1d(candidates, problem.keep)
    sample, sampling = sample_rows(problem.subset(columns), max_rows)
    table = sample.x if problem.kind == "table" else (sample.x > 0).toarray().astype(np.float64)
    grids = Grids(table, sample.y if include_label else None)
    dimension = grids.dimension()
    notes += (*sampling, Note.of("fractal.dimension", dimension=dimension, grids=grids.levels))
    if grids.levels == 1:
        notes += (Note.of("fractal.one_grid"),)

    if ranking is not None:
        candidates = in_order_of(ranking, candidates)
    removed = _eliminate(grids, np.searchsorted(columns, candidates[::-1]))
    order = np.concatenate([problem.keep, columns[removed[::-1]]])
    size = min(len(order), max(int(round(dimension, 9)) + 1, len(problem.keep)))
    if own_size:
        return Selection(order[:size], notes=notes)
    return Selection(in_order_of(order, np.arange(problem.n_features)), natural_size=size, notes=notes)


def _eliminate(grids: Grids, remaining: np.ndarray) -> list[int]:
    """Remove, again and again, the column that changes the dimension least; on ties the first."""
    removed: list[int] = []
    dimension = grids.dimension()
    while len(remaining):
        without = grids.dimension_without_each(remaining)
        position = np.round(np.abs(dimension - without), 12).argmin()
        dimension = without[position]
        removed.append(remaining[position])
        grids.remove(removed[-1])
        remaining = np.delete(remaining, position)
        if len(removed) % REMOVALS_PER_REPORT == 0:
            log.info("%d columns remain, of dimension %.3f", len(remaining), dimension)
    return removed


def _sum_of_squared_counts(rows: np.ndarray) -> int:
    return int((np.unique(rows, axis=0 if rows.ndim > 1 else None, return_counts=True)[1] ** 2).sum())


@njit(cache=True, nogil=True)
def _occupancy_without(
    keys: np.ndarray, cells: np.ndarray, shifts: np.ndarray, weights: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """Columns x levels: the sum of squared cell counts once that column is left out."""
    n_levels, n_rows = keys.shape
    bits = int(np.log2(n_rows)) + 4  # a roomy hash table, so that probing is rare
    slots = np.zeros(1 << bits, np.uint32)  # 1 + the first row with the key
    mask, spare_bits = np.uint64(len(slots) - 1), np.uint64(64 - bits)
    reduced = np.empty(n_rows + 1, np.uint64)
    counts = np.empty(n_rows + 1, np.int64)
    occupancy = np.empty((len(columns), n_levels), np.int64)
    for position, column in enumerate(columns):
        for level in range(n_levels):
            slots.fill(0)
            counts.fill(0)
            pairs = 0
            for row in range(n_rows):
                key = keys[level, row] - np.uint64(cells[column, row] >> shifts[level]) * weights[column]
                reduced[row + 1] = key
                slot = key >> spare_bits
                while slots[slot] and reduced[slots[slot]] != key:
                    slot = (slot + np.uint64(1)) & mask
                if slots[slot]:
                    counts[slots[slot]] += 1
                    pairs += counts[slots[slot]]
                else:
                    slots[slot] = row + 1
            occupancy[position, level] = n_rows + 2 * pairs
    return occupancy
