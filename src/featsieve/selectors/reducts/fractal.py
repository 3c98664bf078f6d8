"""Backward elimination by fractal dimension (Xia and Zhu, after Traina et al. 2000)."""

import logging
from collections.abc import Sequence

import numpy as np

from featsieve.selectors.narrowing import candidate_columns, in_order_of, sample_rows
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.reducts.box_counting import Grids
from featsieve.selectors.selection import Selection

log = logging.getLogger(__name__)

REMOVALS_PER_REPORT = 50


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
