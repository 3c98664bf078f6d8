"""Measuring an exported model on new labelled rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from featsieve.errors import InputError
from featsieve.learning.plain_rows import for_scipy
from featsieve.model.drift import Shift, summary_of_sums
from featsieve.model.evaluation import Evaluation
from featsieve.model.evidence import Evidence
from featsieve.model.inputs import Columns
from featsieve.model.judges import JUDGES
from featsieve.model.labelled import Labelled
from featsieve.model.parts import ModelParts
from featsieve.model.pipeline import Decisions
from featsieve.target.base import Target, Tested
from featsieve.target.bootstrap import Bootstrap
from featsieve.target.metrics import METRICS


class Scoring:
    """A model's answers to new rows. It keeps a few numbers for each row, and no text."""

    def __init__(self, model: ModelParts, batches: Iterable[Labelled]) -> None:
        self.model, self._judge = model, JUDGES[model.head.target.kind](model)
        self._evidence, self._sums = Evidence(), np.zeros((3, 1))
        self.predicted: list[np.ndarray] = []
        """For each batch, the coded answers to all its rows."""
        self.labelled: list[tuple[np.ndarray, ...]] = []
        """For each batch with labels, the arrays of a `Tested`."""
        for batch in batches:
            self._add(batch)
        self._evidence.check()

    def _add(self, batch: Labelled) -> None:
        model, judge, first = self.model, self._judge, self._evidence.rows
        decided = []
        for x, decisions in model.batches(batch.inputs, self._evidence):
            decided.append(decisions)
            if model.profile:
                self._sums = self._sums + model.profile.sums(for_scipy(x))
        if (n_rows := self._evidence.rows - first) != len(batch.labels):
            raise InputError(
                f"there are {n_rows:,} rows, but {len(batch.labels):,} labels. Give one for each row."
            )
        decisions = Decisions(*map(np.concatenate, zip(*decided or [model.no_rows], strict=True)))
        self.predicted.append(predicted := model.head.predicted(decisions))
        if any(batch.labels):
            truth, kept = judge.parse(batch.labels, batch.decimal, first)
            if kept.any():
                decisions = Decisions(*(each[kept] for each in decisions))
                judge.add(decisions, truth[kept])
                tested = judge.target.tested(truth[kept], predicted[kept], decisions.preferences)
                self.labelled.append(tested[:3])

    def judged(self) -> tuple[Target, Tested, dict[str, Any]]:
        if not self.labelled:
            raise InputError("there is no labelled row. Check the file and its label column.")
        return self._judge.verdict(Tested(*map(np.concatenate, zip(*self.labelled, strict=True))))

    def evaluation(self) -> Evaluation:
        (target, tested, fields), about = self.judged(), self.model.about
        metrics = {name: each for name, each in fields["metrics"].items() if not np.isnan(each)}
        metric, n_rows = METRICS[about["metric"]], len(tested.truth)
        if metric.name not in metrics:
            raise InputError(
                f"{metric.name}, this model's metric, needs rows with different labels. Add some."
            )
        draws = Bootstrap(target, metric, {0: np.arange(n_rows)}).scores(0, tested)[0]
        counted = set(np.array(target.names)[tested.counted])
        fields |= {"metrics": metrics, "drift": fields["drift"] + self.drift()}
        return Evaluation(
            metric=metric.name,
            interval=metric.interval(target, tested, metrics[metric.name], draws),
            promised=about["score"],
            promised_interval=tuple(about["interval"]),
            classes=target.names,
            absent=[name for name in self.model.head.target.names if name not in counted],
            n_rows=n_rows,
            n_unlabelled=self._evidence.rows - n_rows,
            **fields,
        )

    def drift(self) -> list[Shift]:
        """The drift that shows without labels."""
        model, evidence = self.model, self._evidence
        unseen = {column: rows.count for (kind, column), rows in evidence.lacking.items() if kind == "unseen"}
        shifts = [Shift("unseen", column, 0, count / evidence.rows) for column, count in unseen.items()]
        if model.profile:
            categories = model.inputs.categories if isinstance(model.inputs, Columns) else None
            categories = None if model.layout.is_sparse else categories
            shifts += model.profile.shifts(summary_of_sums(self._sums), model.features, categories)
        dates = {("mean", name) for name, kind in model.layout.columns.items() if kind == "date"}
        return [each._replace(kind="date") if (each.kind, each.name) in dates else each for each in shifts]
