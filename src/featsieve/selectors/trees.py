"""`tree_rfe` and `boruta`, by what a column adds to boosted trees on rows that they were not grown on.

The usual importance, the gain on the training rows, grows with the number of ways to split a column, so it
favours continuous and many-valued noise. On held-out rows a split of noise gains nothing, or loses.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import bdtr

from featsieve.learning.boosted_trees import binned, read_trees, sums_below, train_booster
from featsieve.selectors.each_label import two_class_problems
from featsieve.selectors.narrowing import balanced_rows
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import eliminate
from featsieve.selectors.selection import Note, NothingChosen, Selection
from featsieve.target.stratification import places_in_class

FOLDS = 3
NODE_COST = 600
"""Searching a column's bins for the splits of one tree takes about as long as counting this many rows."""
TREE_COST = 10
"""A tree's work that does not depend on the columns is about that of this many columns."""
STAGE_COST = 15_000_000
"""The cells that one stage reads at an effort of 1. It sets the rounds of boosting and the repeats."""
FEWEST_ROUNDS, MOST_ROUNDS = 4, 40
MOST_REPEATS = 6
STAGE_SHARE = 0.5
WIDE, LAST = 40, 5
MEMORY = 0.5
"""The weight of the earlier stages' importance. It steadies the ranking at no cost."""
ROUNDS = 15
COLUMN_SHARE = 0.12
"""Each split chooses among this share of the columns, so that a column's near-copies get their turn."""
TREE_SHARE, FEWEST_IN_TREE = 0.25, 100
"""LightGBM counts every column of a tree at each split, so on a wide table a tree gets only this share."""
BINS: dict[str, Any] = {"max_bin": 15, "min_data_in_bin": 1, "enable_bundle": False}
FEWEST_SHADOWS = 20
REJECTED, UNDECIDED, CONFIRMED = range(3)


def sample_of(problem: Problem, max_rows: int | None, rng: np.random.Generator) -> Problem:
    """The rows that the trees work on, with NaN for missing cells and with categories numbered from 0."""
    if problem.target.kind == "number":  # LightGBM works in single precision
        problem = replace(problem, y=(problem.y - problem.y.mean()) / (problem.y.std() or 1), _views={})
    sample = problem.on_rows(balanced_rows(problem, max_rows, rng))
    for column in np.flatnonzero(problem.categorical):
        sample.x[:, column] = np.unique(sample.x[:, column], return_inverse=True)[1]
    return replace(sample, x=sample.cells, missing=None)


def held_out_rows(y: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Masks of a third of each class, without end. Three in a row hold out every row once."""
    has_others = np.bincount(y)[y] > 1  # the only row of a class is needed to grow the trees
    while True:
        folds = (places_in_class(y, rng) + y) % FOLDS
        yield from ((folds == fold) & has_others for fold in range(FOLDS))


def held_out_gain(
    sample: Problem, held: np.ndarray, rounds: int, bins: Any = None, leaf: float = np.inf, **options: Any
) -> np.ndarray:
    """Grow trees without the `held` rows, and sum by column what their splits gain on those rows.

    `bins` spares binning the sample again. The fewest rows that a leaf must have are at most `leaf`.
    `options` are LightGBM's. Each label gets trees of its own.
    """
    if sample.y.ndim == 2:
        # A leaf must be able to hold the rows of a rare label alone.
        sized = ((each, each.class_sizes.min() // 4) for each in two_class_problems(sample))
        return np.mean([held_out_gain(each, held, rounds, bins, n, **options) for each, n in sized], axis=0)
    if not held.any():  # every class has a single row
        return np.zeros(sample.n_features)
    target, width = sample.target, sample.target.n_outputs(sample.y)  # a round has this many trees
    weights, n_classes = target.row_weights(sample.y, "balanced"), max(width, 2)
    n_grown = len(grown := np.flatnonzero(~held))
    smallest_leaf = int(np.clip(min(n_grown // (8 * n_classes), leaf), 1, 20))
    booster = train_booster(
        bins.subset(grown.tolist()).construct() if bins else binned(sample.x[grown], sample.categorical),
        sample.y[grown],
        weights[grown],
        target,
        rounds,
        num_threads=sample.threads,
        learning_rate=min(0.3, 4 / rounds),
        num_leaves=int(np.clip(n_grown // (20 * width), 4, 24)),
        min_data_in_leaf=smallest_leaf,
        min_data_per_group=smallest_leaf,
        cat_smooth=min(10, smallest_leaf),
        lambda_l2=1.0,
        boost_from_average=False,
        **BINS | options,
    )
    trees = read_trees(booster)
    reached = booster.predict(sample.x[held], pred_leaf=True, num_threads=sample.threads)
    leaves = np.reshape(reached, (held.sum(), -1)).T
    weights, truth = weights[held], target.outputs(sample.y)[held].T
    margins, values = np.zeros(truth.shape), trees["leaf_value"]
    leaf_residuals, leaf_weights = np.zeros((2, *values.shape))
    for first in range(0, len(values), width):
        of_round, n_cells = slice(first, first + width), width * values.shape[1]
        cells = leaves[of_round] + values.shape[1] * np.arange(width)[:, None]
        residuals = weights * (truth - target.expected(margins.T).T)
        leaf_residuals[of_round].flat = np.bincount(cells.ravel(), residuals.ravel(), n_cells)
        leaf_weights[of_round].flat = np.bincount(cells.ravel(), np.tile(weights, width), n_cells)
        margins += values[of_round].take(cells)
    gains = _split_gains(trees, leaf_residuals, leaf_weights)
    columns, is_split = trees["split_feature"][:, ::-1], trees["is_split"][:, ::-1]
    return np.bincount(columns[is_split], gains[:, ::-1][is_split], sample.x.shape[1]) / len(weights)


def _split_gains(trees: dict[str, np.ndarray], residuals: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Trees x splits: the covariance of each split's prediction with the rows' residuals.

    `residuals` and `weights` are trees x leaves: their sums over the rows in each leaf.
    """

    def of_children(of_nodes: np.ndarray) -> list[np.ndarray]:
        return [np.take_along_axis(of_nodes, trees[side], axis=1) for side in ("left_child", "right_child")]

    left_value, right_value = of_children(np.hstack([trees["internal_value"], trees["leaf_value"][:, ::-1]]))
    left_residual, right_residual = of_children(sums_below(trees, residuals))
    left_weight, right_weight = of_children(sums_below(trees, weights))
    weight = left_weight + right_weight
    excess = (left_residual * right_weight - right_residual * left_weight) / np.where(weight, weight, 1)
    return (left_value - right_value) * excess


def tree_rfe(problem: Problem, k: int | None, *, effort: float, max_rows: int | None) -> Selection:
    """Recursive elimination of the columns that add least to boosted trees."""
    rng = np.random.default_rng(problem.seed)
    sample = sample_of(problem, max_rows, rng)
    folds, total = held_out_rows(sample.strata, rng), np.zeros(problem.n_features)

    def importance(columns: np.ndarray) -> np.ndarray:
        stage, width = sample.subset(columns), sample.target.n_outputs(sample.y)
        round_cost = width * (len(columns) + TREE_COST) * (sample.n_rows + NODE_COST)
        affordable = int(effort * STAGE_COST / round_cost)
        rounds = int(np.clip(affordable, FEWEST_ROUNDS, MOST_ROUNDS))
        repeats = int(np.clip(affordable // rounds, 1, max(1, MOST_REPEATS * effort)))
        total[:] *= MEMORY
        for seed in rng.integers(2**31, size=repeats).tolist():
            gain = held_out_gain(stage, next(folds), rounds, seed=seed, feature_fraction_bynode=STAGE_SHARE)
            total[columns] += gain / repeats
        return total

    return eliminate(problem, importance, _n_kept)


def _n_kept(n: int) -> int:
    """A stage drops half of very many columns, and otherwise a quarter. The last few are ranked at once."""
    return n // 2 if n > WIDE else n * 3 // 4 if n > LAST else 0


def boruta(
    problem: Problem, k: int | None, *, alpha: float, max_trials: int, own_size: bool, max_rows: int | None
) -> Selection:
    """Kursa and Rudnicki (2010): keep every column that beats shuffled copies of the columns."""
    rng = np.random.default_rng(problem.seed)
    sample = sample_of(problem, max_rows, rng)
    varying = np.flatnonzero(~problem.constant)
    verdict = np.where(problem.constant, REJECTED, UNDECIDED)
    hits, trials, importance = np.zeros((3, problem.n_features))
    trial, level, bins = 0, alpha / max(len(varying), 1), None
    shadows = np.resize(rng.permutation(varying), max(FEWEST_SHADOWS, len(varying)))
    while trial < max_trials and (undecided := verdict == UNDECIDED).any():
        if own_size and trial and bdtr(trial - hits[undecided].max(), max_trials, 0.5) >= level:
            break  # no run of hits could confirm another column
        trial += 1
        columns = np.flatnonzero(verdict != REJECTED)
        gain, bins = _gain_beside_shadows(sample, columns, shadows, rng, bins)
        hits[columns] += gain[: len(columns)] > max(0, gain[len(columns) :].max())
        trials[columns] += 1
        importance[columns] += gain[: len(columns)]
        # Binomial tests against a fair coin. Confirming is corrected for the number of columns tested.
        verdict[undecided & (bdtr(trial - hits, trial, 0.5) < level)] = CONFIRMED
        verdict[undecided & (bdtr(hits, trial, 0.5) < alpha / trial)] = REJECTED

    rejected, left_open, confirmed = np.bincount(verdict, minlength=3).tolist()
    if own_size and not confirmed and not len(problem.keep):
        raise NothingChosen(
            f"no column beat its shuffled copies in {trial} trials. Set own_size to false to rank them."
        )
    verdicts = {"confirmed": confirmed, "undecided": left_open, "rejected": rejected}
    note = Note.of("boruta.verdicts", trials=trial, **verdicts)
    order = np.lexsort((-importance / np.maximum(trials, 1), -verdict, problem.constant))
    return Selection(order[:confirmed] if own_size else order, natural_size=confirmed, notes=(note,))


def _gain_beside_shadows(
    sample: Problem, columns: np.ndarray, shadows: np.ndarray, rng: np.random.Generator, bins: Any
) -> tuple[np.ndarray, Any]:
    """The importance of `columns` and of a shuffled copy of each of `shadows`, and bins for the next call."""
    both = sample.subset(np.concatenate([columns, shadows]))
    both.x[:, len(columns) :] = rng.permuted(both.x[:, len(columns) :], axis=0)
    # Shuffling moves no bin, so they hold until a column is rejected.
    like = bins if bins and bins.num_feature() == both.n_features else None
    parameters = {**BINS, "feature_pre_filter": False, "num_threads": sample.threads}
    data = binned(both.x, both.categorical, like, **parameters)
    share = min(max(TREE_SHARE, FEWEST_IN_TREE / both.n_features), 1)
    shares = {"feature_fraction": share, "feature_fraction_bynode": COLUMN_SHARE / share}
    folds, seeds = held_out_rows(sample.strata, rng), rng.integers(2**31, size=FOLDS).tolist()
    gains = [held_out_gain(both, next(folds), ROUNDS, data, seed=seed, **shares) for seed in seeds]
    return np.mean(gains, axis=0), like or data
