"""Paired tests among one data set's cells, corrected for how many there are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.resampling import Resampling
from featsieve.evaluation.splits import Split
from featsieve.evaluation.statistics import (
    Difference,
    bootstrap_difference,
    holm,
    mcnemar,
    resampled_difference,
)

TestName = Literal["corrected_t", "mcnemar", "bootstrap"]


class PairedTest(NamedTuple):
    name: TestName
    run: Callable[[Cell, Cell], Difference]


def across_splits(scores: Mapping[Cell, np.ndarray], splits: Sequence[Split]) -> PairedTest:
    ratio = sum(len(split.test) for split in splits) / sum(len(split.train) for split in splits)
    return PairedTest("corrected_t", lambda a, b: resampled_difference(scores[a] - scores[b], ratio))


def on_rows_right(outcomes: Iterable[tuple[Cell, Outcome]], n_rows: int) -> PairedTest:
    """For accuracy on one split. A bit is kept for each row."""
    right = {cell: np.packbits(outcome.predicted == outcome.truth) for cell, outcome in outcomes}

    def only(a: Cell, b: Cell) -> int:
        return int(np.bitwise_count(right[a] & ~right[b]).sum())

    return PairedTest("mcnemar", lambda a, b: mcnemar(only(a, b), only(b, a), n_rows))


def on_rows_drawn(
    outcomes: Iterable[tuple[Cell, Outcome]], scores: Mapping[Cell, np.ndarray], resampling: Resampling
) -> PairedTest:
    """For any metric on one split."""
    draws = {cell: resampling.scores(outcome)[0] for cell, outcome in outcomes}
    return PairedTest(
        "bootstrap",
        lambda a, b: bootstrap_difference(float(scores[a][0] - scores[b][0]), draws[a] - draws[b]),
    )


class Comparisons:
    """A family is one classifier's cells at one k, with those that have no k, such as `all`.

    Holm's correction covers every pair in a family, so it holds for a pair picked after seeing the scores.
    """

    def __init__(self, cells: Sequence[Cell], test: PairedTest) -> None:
        self._cells, self._test = cells, test
        self._adjusted = cache(self._adjust)

    def between(self, a: Cell, b: Cell) -> tuple[Difference, float]:
        """The difference and its adjusted p-value, for two cells of one family."""
        return self._test.run(a, b), self._adjusted(a.classifier, a.k or b.k)[frozenset((a, b))]

    def _adjust(self, classifier: str, k: int | None) -> dict[frozenset[Cell], float]:
        family = [cell for cell in self._cells if cell.classifier == classifier and cell.k in (k, None)]
        pairs = list(combinations(family, 2))
        adjusted = holm(np.array([self._test.run(*pair).p for pair in pairs]))
        return dict(zip(map(frozenset, pairs), adjusted.tolist(), strict=True))
