"""Measuring an exported model on new labelled rows."""

from collections.abc import Iterable

import numpy as np

from featsieve.errors import InputError
from featsieve.learning.plain_rows import for_scipy
from featsieve.model.drift import Moments, Shift
from featsieve.model.evaluation import Evaluation
from featsieve.model.evidence import Evidence
from featsieve.model.inputs import Columns
from featsieve.model.judges import JUDGES
from featsieve.model.labelled import Labelled
from featsieve.model.parts import ModelParts
from featsieve.model.pipeline import Decisions
from featsieve.target.base import Tested
from featsieve.target.bootstrap import Bootstrap
from featsieve.target.metrics import METRICS


def evaluate(model: ModelParts, batches: Iterable[Labelled]) -> Evaluation:
    """It keeps a few numbers for each row, and no text."""
    judge, evidence, moments, rows = JUDGES[model.head.target.kind](model), Evidence(), Moments(), []
    for inputs, labels, decimal in batches:
        (truth, is_labelled), done = judge.parse(labels, decimal, evidence.rows), 0
        for x, decisions in model.batches(inputs, evidence):
            span = slice(done, done := done + len(decisions.predicted))
            if done > len(truth):
                continue
            if model.profile:
                moments.add(model.profile.measures(for_scipy(x)))
            if (kept := is_labelled[span]).any():
                own, decisions = truth[span][kept], Decisions(*(each[kept] for each in decisions))
                judge.add(decisions, own)
                predicted = model.head.predicted(decisions)
                rows.append(judge.target.tested(own, predicted, decisions.preferences)[:3])
        if done != len(truth):
            raise InputError(f"there are {done:,} rows, but {len(truth):,} labels. Give one for each row.")
    evidence.check()
    if not rows:
        raise InputError("there is no labelled row. Check the file and its label column.")

    target, tested, fields = judge.verdict(Tested(*map(np.concatenate, zip(*rows, strict=True))))
    metrics = fields["metrics"] = {
        name: each for name, each in fields["metrics"].items() if not np.isnan(each)
    }
    metric, n_rows = METRICS[model.about["metric"]], len(tested.truth)
    if metric.name not in metrics:
        raise InputError(f"{metric.name}, this model's metric, needs rows with different labels. Add some.")
    draws = Bootstrap(target, metric, {0: np.arange(n_rows)}).scores(0, tested)[0]
    fields["drift"] += _drift_of_features(model, moments, evidence)
    return Evaluation(
        metric=metric.name,
        interval=metric.interval(target, tested, metrics[metric.name], draws),
        promised=model.about["score"],
        promised_interval=tuple(model.about["interval"]),
        n_rows=n_rows,
        n_unlabelled=evidence.rows - n_rows,
        **fields,
    )


def _drift_of_features(model: ModelParts, moments: Moments, evidence: Evidence) -> list[Shift]:
    shifts = [
        Shift("unseen", column, 0, tally.count / evidence.rows)
        for (kind, column), tally in evidence.lacking.items()
        if kind == "unseen"
    ]
    if model.profile:
        categories = (
            model.inputs.categories
            if isinstance(model.inputs, Columns) and not model.layout.is_sparse
            else None
        )
        shifts += model.profile.shifts(moments.summary(), model.features, categories)
    dates = {("mean", name) for name, kind in model.layout.columns.items() if kind == "date"}
    return [each._replace(kind="date") if (each.kind, each.name) in dates else each for each in shifts]
