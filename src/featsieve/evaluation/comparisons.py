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
    """Holm's correction among one classifier's cells at one k, with those that have no k, such as `all`.

    A baseline is named beforehand, so the comparisons with it are a family of their own. Among the others
    the family is every pair, so that it holds for a pair that is picked after seeing the scores.
    """

    def __init__(self, cells: Sequence[Cell], test: PairedTest, baselines: Sequence[str]) -> None:
        self._cells, self._test, self._baselines = cells, test, baselines
        self._adjusted = cache(self._adjust)

    def between(self, a: Cell, b: Cell) -> tuple[Difference, float]:
        """The difference and its adjusted p-value."""
        return self._test.run(a, b), self._adjusted(a.classifier, a.k or b.k)[frozenset((a, b))]

    def _adjust(self, classifier: str, k: int | None) -> dict[frozenset[Cell], float]:
        column = [cell for cell in self._cells if cell.classifier == classifier and cell.k in (k, None)]
        families: dict[str | None, list[tuple[Cell, Cell]]] = {}
        for a, b in combinations(column, 2):
            baseline = next((name for name in self._baselines if name in (a.selector, b.selector)), None)
            families.setdefault(baseline, []).append((a, b))
        adjusted: dict[frozenset[Cell], float] = {}
        for pairs in families.values():
            p = holm(np.array([self._test.run(*pair).p for pair in pairs]))
            adjusted.update(zip(map(frozenset, pairs), p.tolist(), strict=True))
        return adjusted
