"""Paired tests between two results of one data set. Which test applies depends on how the rows were split."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split
from featsieve.evaluation.statistics import Difference, bootstrap_difference, mcnemar, resampled_difference
from featsieve.target.bootstrap import Bootstrap

TestName = Literal["corrected_t", "mcnemar", "bootstrap"]


class PairedTest(NamedTuple):
    name: TestName
    run: Callable[[Cell, Cell, float], Difference]
    """It tests the first result against the second, after taking the third argument off the first's score.

    Scores are given times their metric's `sign`, so a positive difference means that the first is better.
    """


def t_test(scores: Mapping[Cell, np.ndarray], splits: Sequence[Split]) -> PairedTest:
    """The corrected resampled t-test, from each result's score on each of several splits."""
    ratio = sum(len(split.test) for split in splits) / sum(len(split.train) for split in splits)

    def run(a: Cell, b: Cell, optimism: float) -> Difference:
        gaps = scores[a] - scores[b] - optimism
        defined = gaps[~np.isnan(gaps)]  # a ranking metric is undefined on a split that lacks a class
        return resampled_difference(defined, ratio) if len(defined) else Difference(np.nan, np.nan, np.nan)

    return PairedTest("corrected_t", run)


def mcnemar_test(outcomes: Iterable[tuple[Cell, Outcome]], n_rows: int) -> PairedTest:
    """McNemar's test of the accuracy of two models on the same test rows."""
    right = {cell: np.packbits(outcome.predicted == outcome.truth) for cell, outcome in outcomes}

    def run(a: Cell, b: Cell, optimism: float) -> Difference:
        only_a, only_b = (int(np.bitwise_count(right[x] & ~right[y]).sum()) for x, y in ((a, b), (b, a)))
        return mcnemar(max(only_a - round(optimism * n_rows), 0), only_b, n_rows)

    return PairedTest("mcnemar", run)


def bootstrap_test(
    outcomes: Iterable[tuple[Cell, Outcome]], scores: Mapping[Cell, np.ndarray], bootstrap: Bootstrap
) -> PairedTest:
    """A paired bootstrap of one split's test rows, for any metric."""
    draws = {
        cell: bootstrap.metric.sign * bootstrap.scores(outcome.split, outcome.tested)[0]
        for cell, outcome in outcomes
    }

    def run(a: Cell, b: Cell, optimism: float) -> Difference:
        return bootstrap_difference(float(scores[a][0] - scores[b][0]) - optimism, draws[a] - draws[b])

    return PairedTest("bootstrap", run)
