"""The stored predictions of a data set, scored cell by cell for the choice of a model."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from featsieve.errors import Refusal
from featsieve.evaluation.choice import Cell
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split
from featsieve.target.base import Target
from featsieve.target.bootstrap import DRAWS, Bootstrap
from featsieve.target.forms import FORMS
from featsieve.target.metrics import METRICS, Metric


@dataclass
class CellScores:
    """One cell's results over some splits. They are merits: scores divided by `StoredOutcomes.unit`."""

    scores: list[float] = field(default_factory=list)
    n_features: list[int] = field(default_factory=list)
    _draws: list[np.ndarray] = field(default_factory=list)

    def add(self, score: float, n_features: int, resampled: np.ndarray) -> None:
        self.n_features.append(n_features)
        self.scores.append(score)
        self._draws.append(resampled)

    @property
    def mean(self) -> float:
        return _mean_of_defined(self.scores)

    def resampled(self) -> np.ndarray:
        """2 x draws: the mean on each bootstrap sample, and on the rows that the sample left out.

        A sample often lacks a tiny class, which shifts a macro mean. Centring on the real mean undoes that.
        """
        counts = (~np.isnan(self._draws)).sum(axis=0)
        means, known = np.nan_to_num(self._draws).sum(axis=0, dtype=float) / np.maximum(counts, 1), counts > 0
        centre = means.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        return self.mean + np.where(known, means - centre, 0)


@dataclass(frozen=True)
class StoredOutcomes:
    """What a study has stored about one data set."""

    outcomes: Callable[[str, str], Iterable[Outcome]]
    """Of a selector and a classifier. It raises the selector's Refusal."""
    splits: Sequence[Split]
    groups: np.ndarray | None
    y: np.ndarray
    target: Target
    n_columns: int
    metric: Metric
    seed: int
    is_text: bool = False

    @cached_property
    def unit(self) -> float:
        """A score divided by this is a merit: higher is better, and 0.01 is one point, by any metric."""
        return self.metric.unit(self.guessing_score(self.splits))

    def bootstrap(self, splits: Sequence[Split]) -> Bootstrap:
        tests = {split.number: split.test for split in splits}
        return Bootstrap(self.target, self.metric, tests, self.groups, self.seed)

    def records(self, splits: Sequence[Split], pairs: Iterable[tuple[str, str]]) -> dict[Cell, CellScores]:
        """The cells of those pairs of a selector and a classifier, on those splits."""
        numbers, bootstrap = {split.number for split in splits}, self.bootstrap(splits)
        records: dict[Cell, CellScores] = {}
        for selector, classifier in pairs:
            with suppress(Refusal):
                for outcome in self.outcomes(selector, classifier):
                    if outcome.split in numbers:
                        cell = Cell(selector=selector, classifier=classifier, k=outcome.k)
                        score = self.metric.score(self.target, outcome.tested)
                        draws = bootstrap.scores(outcome.split, outcome.tested)
                        record = records.setdefault(cell, CellScores())
                        record.add(score / self.unit, outcome.n_features, draws / self.unit)
        return records

    def of_cell(self, cell: Cell, splits: Sequence[Split]) -> list[Outcome]:
        numbers = {split.number for split in splits}
        every = self.outcomes(cell.selector, cell.classifier)
        return [each for each in every if each.k == cell.k and each.split in numbers]

    def also_quoted(self, cell: Cell, splits: Sequence[Split]) -> dict[str, tuple[float, float]]:
        """`Choice.by_metric`."""
        metrics = [METRICS[name] for name in FORMS[self.target.kind].also_quoted]
        own = self.of_cell(cell, splits) if metrics else []
        return {
            metric.name: (
                _mean_of_defined(metric.score(self.target, each.tested) for each in own),
                replace(self, metric=metric).guessing_score(splits),
            )
            for metric in metrics
        }

    def interval(
        self, cell: Cell, splits: Sequence[Split], score: float, draws: np.ndarray
    ) -> tuple[float, float]:
        """The 95% interval of that cell's score on those splits."""
        own = Outcome.joined(self.of_cell(cell, splits))
        n_units = len(np.unique(own.rows if self.groups is None else self.groups[own.rows]))
        return self.metric.interval(self.target, own.tested, score, draws, len(own.rows) / n_units)

    def guessing_score(self, splits: Sequence[Split]) -> float:
        scores = [self.metric.baseline(self.target, self.y[each.train], self.y[each.test]) for each in splits]
        return _mean_of_defined(scores)

    def guessing_merits(self, splits: Sequence[Split]) -> np.ndarray:
        """2 x draws, as `CellScores.resampled`. Rows that are hard for a model are hard to guess too."""
        record, bootstrap = CellScores(), self.bootstrap(splits)
        for split in splits:
            trained, truth = self.y[split.train], self.y[split.test]
            guess = self.target.guess(trained, truth)
            draws = bootstrap.scores(split.number, guess) if guess else np.zeros((2, DRAWS))
            record.add(self.metric.baseline(self.target, trained, truth) / self.unit, 0, draws / self.unit)
        return record.resampled()


def _mean_of_defined(scores: Iterable[float]) -> float:
    """A ranking metric is undefined on a split that lacks a class."""
    return float(np.mean([each for each in scores if not np.isnan(each)] or [0]))
