"""Stability selection (Meinshausen and Bühlmann, 2010): keep what is picked on most halves of the rows."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from featsieve.selectors.narrowing import candidate_columns, in_order_of
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Note, NothingChosen, Selection
from featsieve.target.stratification import places_in_class


def stability(
    problem: Problem,
    k: int | None,
    *,
    of: Callable[[Problem, int], Selection],
    pairs: int,
    threshold: float,
    false_picks: float,
    per_run: int | None,
    own_size: bool,
) -> Selection:
    """`of` runs the inner selector to a size. A score is a share of the runs."""
    candidates = candidate_columns(problem, None)[0]
    if not len(candidates):
        return Selection(problem.keep)
    # The bound on false picks is per_run² / room.
    room = (2 * threshold - 1) * len(candidates)
    per_run = min(len(candidates), per_run or max(1, int(np.sqrt(false_picks * room))))
    rng = np.random.default_rng(problem.seed)
    votes, places = np.zeros((2, problem.n_features))
    for rows in _halves(problem.strata, pairs, rng):
        # Shuffled, or a selector that breaks ties by position would pick the same noise every time.
        columns = np.concatenate([problem.keep, rng.permutation(candidates)])
        half = replace(problem.on_rows(rows).subset(columns), seed=int(rng.integers(2**31)))
        size = len(problem.keep) + per_run
        with suppress(NothingChosen):  # on half of the rows, that is a result like any other
            picks = columns[of(half, size).order[len(problem.keep) : size]]
            votes[picks] += 1
            places[picks] += np.arange(len(picks))
    shares = votes / (2 * pairs)
    order = candidates[np.lexsort((places[candidates], -votes[candidates]))]
    n_stable = int((shares >= threshold).sum())
    if own_size and not n_stable and not len(problem.keep):
        raise NothingChosen(
            f"no feature was picked in {threshold:.0%} of the runs; the steadiest had {shares.max():.0%}. "
            "Raise false_picks, or set own_size to false to rank them all."
        )
    figures = {"threshold": threshold, "runs": 2 * pairs, "per_run": per_run, "bound": per_run**2 / room}
    note = Note.of("stability.bound", n=n_stable, of=len(candidates), **figures)
    if not own_size:
        order = in_order_of(order, np.arange(problem.n_features))
    return Selection(order[:n_stable] if own_size else order, shares, n_stable, notes=(note,))


def _halves(y: np.ndarray, pairs: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Pairs of stratified halves that share no row, but for the only row of a class."""
    is_alone = np.bincount(y)[y] == 1
    for _ in range(pairs):
        side = (places_in_class(y, rng) + y) % 2
        yield from (np.flatnonzero((side == each) | is_alone) for each in (0, 1))
