"""Measuring an exported model on new labelled rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from featsieve.datasets.spellings import matcher
from featsieve.datasets.tables.matching import row_label
from featsieve.errors import InputError
from featsieve.learning.plain_rows import for_scipy
from featsieve.model.calibration import log_loss
from featsieve.model.drift import Moments, Shift, find_shifts, summary_of_shares
from featsieve.model.evaluation import Coverage, Evaluation
from featsieve.model.evidence import Evidence
from featsieve.model.inputs import Columns
from featsieve.model.labelled import Labelled
from featsieve.target.base import Tested
from featsieve.target.bootstrap import Bootstrap
from featsieve.target.class_scores import confusion
from featsieve.target.classes import Classes
from featsieve.target.metrics import METRICS, all_scores

if TYPE_CHECKING:
    from featsieve.model.predictor import Model

MOST_NEW_CLASSES = 100
UNLABELLED = -1


def evaluate(model: Model, batches: Iterable[Labelled]) -> Evaluation:
    """It keeps a few numbers for each row, and no text."""
    classes, evidence, moments = list(model.classes), Evidence(), Moments()
    code_of = _label_coder(model, classes)
    rows, loss = [np.zeros((4, 0))], 0.0
    for inputs, labels in batches:
        truth, done = np.fromiter(map(code_of, labels), np.intp), 0
        for answers in model.answers(inputs, evidence):
            own, done = truth[done : done + len(answers.codes)], done + len(answers.codes)
            if done > len(truth):
                continue
            if model.profile:
                moments.add(model.profile.measures(for_scipy(answers.x)))
            confidence = answers.confidence if model.calibration else np.ones(len(own))
            rows.append(
                np.stack([own, answers.codes, answers.decisions.score, confidence])[:, own != UNLABELLED]
            )
            if model.calibration and (known := (own >= 0) & (own < len(model.classes))).any():
                loss += known.sum() * log_loss(answers.probabilities[known], own[known])
        if done != len(truth):
            raise InputError(f"there are {done:,} rows, but {len(truth):,} labels. Give one for each row.")
    evidence.check()
    columns = np.concatenate(rows, axis=1)
    (truth, predicted), (scores, confidence) = columns[:2].astype(np.intp), columns[2:]
    if not (n_known := int((truth < len(model.classes)).sum())):
        raise InputError(_no_known_label(model, classes))

    table, metric = confusion(truth, predicted, len(classes)), model.about["metric"]
    counted = table.any(axis=1) & (np.arange(len(classes)) < len(model.classes))
    target, tested = Classes(classes, model.positive), Tested(truth, predicted, scores, counted)
    metrics = {name: value for name, value in all_scores(target, tested).items() if not np.isnan(value)}
    if np.ptp(truth) == 0:
        del metrics["mcc"]
    if model.calibration:
        metrics["log_loss"] = float(loss / n_known)
    if metric not in metrics:
        raise InputError(f"{metric}, this model's metric, needs rows of more than one class. Add some.")
    draws = Bootstrap(target, METRICS[metric], {0: np.arange(len(truth))}).scores(0, tested)[0]
    return Evaluation(
        metric=metric,
        interval=METRICS[metric].interval(target, tested, metrics[metric], draws),
        promised=model.about["score"],
        promised_interval=tuple(model.about["interval"]),
        metrics=metrics,
        classes=classes,
        confusion=table,
        coverage=_coverage(model, confidence, truth == predicted),
        drift=_drift(model, classes, table.sum(axis=1), moments, evidence),
        absent=[name for name, occurs in zip(model.classes, counted, strict=False) if not occurs],
        n_unlabelled=evidence.rows - len(truth),
    )


def _label_coder(model: Model, classes: list[str]) -> Callable[[str], int]:
    """A function from a label, however it is spelt, to its index in `classes`, which new ones join."""
    renamed = model.reader_keys.get("class_names", {})
    match, match_old = matcher(model.classes), matcher(renamed)

    @cache
    def code_of(cell: str) -> int:
        if not (label := match(cell) or row_label(cell)):
            return UNLABELLED
        old = match_old(label)
        label = label if label in model.classes or old is None else renamed[old]
        if label not in classes:
            classes.append(label)
        if len(classes) > len(model.classes) + MOST_NEW_CLASSES:
            raise InputError(_no_known_label(model, classes, f"more than {MOST_NEW_CLASSES} labels are no"))
        return classes.index(label)

    return code_of


def _no_known_label(model: Model, classes: list[str], start: str = "none of the labels is a") -> str:
    if not (new := classes[len(model.classes) :]):
        return "there is no labelled row. Check the file and its label column."
    return (
        f"{start} class of this model: it has {', '.join(map(repr, model.classes[:5]))}, and the data has "
        f"{', '.join(repr(each[:30]) for each in new[:5])}. Check the label column, and how it spells them."
    )


def _coverage(model: Model, confidence: np.ndarray, is_right: np.ndarray) -> list[Coverage]:
    return [
        Coverage(
            promised["confidence"],
            float(kept.mean()),
            float(is_right[kept].mean()),
            promised["coverage"],
            promised["accuracy"],
        )
        for promised in model.about.get("coverage", ())
        if (kept := confidence >= promised["confidence"]).any()
    ]


def _drift(
    model: Model, classes: list[str], sizes: np.ndarray, moments: Moments, evidence: Evidence
) -> list[Shift]:
    n_known, trained = (
        len(model.classes),
        np.array([model.about["class_sizes"].get(name, 0) for name in classes]),
    )
    shifts = [
        Shift("new_class", classes[at], 0, float(sizes[at] / sizes.sum()))
        for at in range(n_known, len(classes))
    ]
    before, now = (summary_of_shares(each)[:, :n_known] for each in (trained, sizes))
    shifts += find_shifts([("class", name) for name in model.classes], before, now)
    shifts += [
        Shift("unseen", column, 0, tally.count / evidence.rows)
        for (kind, column), tally in evidence.lacking.items()
        if kind == "unseen"
    ]
    if model.profile:
        categories = model.inputs.categories if isinstance(model.inputs, Columns) else None
        shifts += model.profile.shifts(moments.summary(), model.features, categories)
    dates = {("mean", name) for name, kind in model.layout.columns.items() if kind == "date"}
    return [each._replace(kind="date") if (each.kind, each.name) in dates else each for each in shifts]
