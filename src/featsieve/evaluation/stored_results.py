"""The stored predictions of a data set, scored cell by cell for the choice of a model."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from featsieve.errors import Refusal
from featsieve.evaluation.choice import Cell
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.resampling import DRAWS, Resampling
from featsieve.evaluation.splits import Split
from featsieve.target.metrics import class_totals, cost_of_unseen_errors, guessing_score


@dataclass
class CellScores:
    """One cell's results over some splits."""

    scores: list[float] = field(default_factory=list)
    n_features: list[int] = field(default_factory=list)
    _sums: np.ndarray = field(default_factory=lambda: np.zeros((2, DRAWS)))
    _counts: np.ndarray = field(default_factory=lambda: np.zeros((2, DRAWS)))

    def add(self, score: float, n_features: int, resampled: np.ndarray) -> None:
        self.n_features.append(n_features)
        if not np.isnan(score):  # a ranking metric is undefined on a split that lacks a class
            self.scores.append(score)
        self._sums += np.nan_to_num(resampled)
        self._counts += ~np.isnan(resampled)

    @property
    def mean(self) -> float:
        return float(np.mean(self.scores or [0]))

    def resampled(self) -> np.ndarray:
        """2 x draws: the mean on each bootstrap sample, and on the rows that the sample left out.

        A sample often lacks a tiny class, which shifts a macro mean. Centring on the real mean undoes that.
        """
        means = self._sums / np.maximum(self._counts, 1)
        known = self._counts > 0
        centre = means.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        return self.mean + np.where(known, means - centre, 0)


@dataclass(frozen=True)
class StoredResults:
    """What a study has stored about one data set."""

    outcomes: Callable[[str, str], Iterable[Outcome]]
    """Of a selector and a classifier. It raises the selector's Refusal."""
    splits: Sequence[Split]
    groups: np.ndarray | None
    y: np.ndarray
    positive: int | None
    n_columns: int
    metric: str
    seed: int
    is_text: bool = False

    @property
    def n_classes(self) -> int:
        return int(self.y.max()) + 1

    def records(self, splits: Sequence[Split], pairs: Iterable[tuple[str, str]]) -> dict[Cell, CellScores]:
        """The cells of those pairs of a selector and a classifier, on those splits."""
        n_classes, numbers = self.n_classes, {split.number for split in splits}
        resampling = Resampling(splits, self.groups, n_classes, self.metric, self.seed, self.positive)
        records: dict[Cell, CellScores] = {}
        for selector, classifier in pairs:
            with suppress(Refusal):
                for outcome in self.outcomes(selector, classifier):
                    if outcome.split in numbers:
                        cell = Cell(selector=selector, classifier=classifier, k=outcome.k)
                        score = outcome.score_by(self.metric, n_classes, self.positive)
                        record = records.setdefault(cell, CellScores())
                        record.add(score, outcome.n_features, resampling.scores(outcome))
        return records

    def cost_of_unseen_errors(self, cell: Cell, splits: Sequence[Split]) -> float:
        """The rule of three for that cell's predictions on those splits."""
        numbers, tested = {split.number for split in splits}, np.concatenate([each.test for each in splits])
        totals = [
            class_totals(each.truth, each.predicted, self.n_classes)
            for each in self.outcomes(cell.selector, cell.classifier)
            if each.k == cell.k and each.split in numbers
        ]
        n_units = len(np.unique(tested if self.groups is None else self.groups[tested]))
        return cost_of_unseen_errors(self.metric, np.sum(totals, axis=0), len(tested) / n_units)

    def guessing_score(self, splits: Sequence[Split]) -> float:
        sizes = (np.bincount(self.y[split.test], minlength=self.n_classes) for split in splits)
        return float(np.mean([guessing_score(self.metric, each, self.positive) for each in sizes]))
