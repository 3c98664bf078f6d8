"""The successive projections algorithm (Araújo et al., 2001), which finds columns that overlap least."""

import numpy as np

from featsieve.learning.row_batches import row_batches
from featsieve.selectors.narrowing import candidate_columns, in_order_of, sample_rows
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import significant
from featsieve.selectors.selection import Selection

LONGEST_CHAIN = 30
"""Without k, chains are followed this far."""
EXHAUSTED = 1e-12
"""A standardised column with less variance left than this lies in the span of the chain."""


def spa(
    problem: Problem, k: int | None, *, own_size: bool, max_starts: int, max_rows: int | None
) -> Selection:
    sample, notes = sample_rows(problem, max_rows)
    x, owner = model_input(sample)
    x -= x.mean(axis=0)
    starts = np.flatnonzero(np.isin(owner, candidate_columns(problem, None)[0]))
    if not len(starts):
        return Selection(problem.keep)
    starts = starts[np.linspace(0, len(starts) - 1, min(max_starts, len(starts))).astype(np.intp)]
    kept = np.flatnonzero(np.isin(owner, problem.keep))
    beginnings = np.column_stack([np.tile(kept, (len(starts), 1)), starts])
    length = max(len(kept) + 1, min(k or LONGEST_CHAIN, len(x) - 2, x.shape[1]))
    batches = row_batches(len(starts), length * len(x) + x.shape[1])
    chains, errors = map(
        np.vstack, zip(*(_chains(x, sample.y, beginnings[b], length) for b in batches), strict=True)
    )
    errors[:, : len(kept) if own_size else length - 1] = np.inf
    best, last = np.unravel_index(significant(errors).argmin(), errors.shape)
    order = np.array(list(dict.fromkeys(owner[chains[best, : last + 1 if own_size else length]])))
    return Selection(order if own_size else in_order_of(order, np.arange(problem.n_features)), notes=notes)


def _chains(
    x: np.ndarray, y: np.ndarray, beginnings: np.ndarray, length: int
) -> tuple[np.ndarray, np.ndarray]:
    """Chains x steps: the columns taken, and the leave-one-out error of least squares on them so far."""
    n_chains, n_rows = len(beginnings), len(x)
    chains, errors = np.empty((n_chains, length), dtype=np.intp), np.empty((n_chains, length))
    basis = np.zeros((n_chains, length, n_rows))
    unspanned = np.tile(np.square(x).sum(axis=0), (n_chains, 1))
    left, leverage = np.tile(y - y.mean(), (n_chains, 1)), np.full((n_chains, n_rows), 1 / n_rows)
    for at in range(length):
        chains[:, at] = beginnings[:, at] if at < beginnings.shape[1] else unspanned.argmax(axis=1)
        new = x.T[chains[:, at]]
        new -= (new[:, None] @ basis[:, :at].mT @ basis[:, :at])[:, 0]
        squares = np.vecdot(new, new)[:, None]
        basis[:, at] = new = new / np.sqrt(np.where(squares > EXHAUSTED * n_rows, squares, np.inf))
        unspanned -= np.square(new @ x)
        unspanned[np.arange(n_chains), chains[:, at]] = -np.inf
        left -= np.vecdot(left, new)[:, None] * new
        leverage += np.square(new)
        errors[:, at] = np.square(left / np.maximum(1 - leverage, EXHAUSTED)).sum(axis=1)
    return chains, errors
