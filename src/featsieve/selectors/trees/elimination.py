"""Recursive elimination of the columns that add least to boosted trees."""

import numpy as np

from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank
from featsieve.selectors.selection import Selection
from featsieve.selectors.trees.importance import held_out_gain, held_out_rows, round_cost, sample_of

STAGE_COST = 15_000_000
"""The cells that one stage reads at an effort of 1. It sets the rounds of boosting and the repeats."""
FEWEST_ROUNDS, MOST_ROUNDS = 4, 40
MOST_REPEATS = 6
COLUMN_SHARE = 0.5
WIDE = 40
"""A stage drops half of the columns if there are more than this, and otherwise a quarter."""
LAST = 4
"""This many columns are ranked by the last stage, without further elimination."""
MEMORY = 0.5
"""The weight of the earlier stages' importance. It steadies the ranking at no cost."""


def tree_rfe(problem: Problem, k: int | None, *, effort: float, max_rows: int | None) -> Selection:
    rng = np.random.default_rng(problem.seed)
    sample = sample_of(problem, max_rows, rng)
    folds = held_out_rows(sample.strata, rng)
    remaining = np.setdiff1d(np.flatnonzero(~problem.constant), problem.keep)
    dropped, importance = [np.flatnonzero(problem.constant)], np.zeros(problem.n_features)
    while len(remaining) > 1:
        columns = np.union1d(remaining, problem.keep)
        stage = sample.subset(columns)
        affordable = int(effort * STAGE_COST / round_cost(stage))
        rounds = int(np.clip(affordable, FEWEST_ROUNDS, MOST_ROUNDS))
        repeats = int(np.clip(affordable // rounds, 1, max(1, MOST_REPEATS * effort)))
        importance *= MEMORY
        for seed in rng.integers(2**31, size=repeats).tolist():
            gain = held_out_gain(stage, next(folds), rounds, COLUMN_SHARE, seed, problem.threads)
            importance[columns] += gain / repeats
        order = remaining[rank(importance[remaining])]
        n_kept = len(order) // 2 if len(order) > WIDE else len(order) * 3 // 4
        if n_kept < LAST:
            n_kept = 0
        dropped.append(order[n_kept:])
        remaining = np.sort(order[:n_kept])
    return Selection(np.concatenate([remaining, *reversed(dropped)]))
