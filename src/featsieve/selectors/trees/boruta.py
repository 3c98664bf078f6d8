"""Boruta (Kursa and Rudnicki, 2010): keep every column that beats shuffled copies of the columns."""

import numpy as np
from scipy.special import bdtr

from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Note, NothingChosen, Selection
from featsieve.selectors.trees.importance import FOLDS, held_out_gain, held_out_rows, sample_of

ROUNDS = 15
COLUMN_SHARE = 0.12
"""Each split chooses among this share of the columns, so that a column's near-copies get their turn."""
FEWEST_SHADOWS = 20
REJECTED, UNDECIDED, CONFIRMED = range(3)


def boruta(
    problem: Problem, k: int | None, *, alpha: float, max_trials: int, own_size: bool, max_rows: int | None
) -> Selection:
    """The confirmed columns, most important first. Without `own_size`, the undecided and rejected follow."""
    rng = np.random.default_rng(problem.seed)
    sample = sample_of(problem, max_rows, rng)
    varying = np.flatnonzero(~problem.constant)
    verdict = np.where(problem.constant, REJECTED, UNDECIDED)
    hits, trials, importance = np.zeros((3, problem.n_features))
    trial = 0
    while trial < max_trials and (undecided := verdict == UNDECIDED).any():
        trial += 1
        columns = np.flatnonzero(verdict != REJECTED)
        shadows = np.resize(rng.permutation(varying), max(FEWEST_SHADOWS, len(varying)))
        gain = _gain_beside_shadows(sample, columns, shadows, rng)
        hits[columns] += gain[: len(columns)] > max(0, gain[len(columns) :].max())
        trials[columns] += 1
        importance[columns] += gain[: len(columns)]
        # Binomial tests against a fair coin. Confirming is corrected for the number of columns tested.
        verdict[undecided & (bdtr(trial - hits, trial, 0.5) < alpha / len(varying))] = CONFIRMED
        verdict[undecided & (bdtr(hits, trial, 0.5) < alpha / trial)] = REJECTED

    rejected, left_open, confirmed = np.bincount(verdict, minlength=3).tolist()
    if own_size and not confirmed and not len(problem.keep):
        raise NothingChosen(
            f"no column beat its shuffled copies in {trial} trials. Set own_size to false to rank them."
        )
    note = Note.of(
        "boruta.verdicts", trials=trial, confirmed=confirmed, undecided=left_open, rejected=rejected
    )
    order = np.lexsort((-importance / np.maximum(trials, 1), -verdict, problem.constant))
    return Selection(order[:confirmed] if own_size else order, natural_size=confirmed, notes=(note,))


def _gain_beside_shadows(
    sample: Problem, columns: np.ndarray, shadows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The importance of `columns`, and then that of a shuffled copy of each of `shadows`."""
    both = sample.subset(np.concatenate([columns, shadows]))
    both.x[:, len(columns) :] = rng.permuted(both.x[:, len(columns) :], axis=0)
    folds, seeds = held_out_rows(sample.strata, rng), rng.integers(2**31, size=FOLDS).tolist()
    gains = [held_out_gain(both, next(folds), ROUNDS, COLUMN_SHARE, seed) for seed in seeds]
    return np.mean(gains, axis=0)
