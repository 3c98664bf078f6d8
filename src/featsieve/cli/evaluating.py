"""What `featsieve evaluate` adds to `Model.score`: data without labels, and the model to be replaced."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from featsieve.cli.output import write_rows
from featsieve.errors import InputError, within
from featsieve.evaluation.statistics import ALPHA, bootstrap_difference
from featsieve.model.evaluation import drift_lines
from featsieve.model.labelled import Labelled, labelled_batches, unlabelled_batches
from featsieve.model.predictor import Model
from featsieve.model.scoring import Scoring
from featsieve.target.base import Tested
from featsieve.target.bootstrap import Bootstrap
from featsieve.target.metrics import METRICS
from featsieve.wording import fill

CHANGES_SHOWN = 10
_VERDICTS = {
    "better": "The new model is clearly better.",
    "worse": "The new model is clearly worse.",
    "no_clear_difference": "That may be chance.",
}


class ScoredFile(Scoring):
    """It also keeps each row's label. If the data has none, `lack` says why."""

    def __init__(self, model: Model, data: Path, label: str | None, keys: dict[str, Any]) -> None:
        self.model, self.lack, self.labels, self._ids = model, "", list[str](), list[str]()
        self._unlabelled = lambda: unlabelled_batches(self.model, data, **keys)
        super().__init__(self.model, self._batches(data, label, keys))
        if not self.labels:
            raise InputError(f"{data} has no rows.")

    def _batches(self, data: Path, label: str | None, keys: dict[str, Any]) -> Iterator[Labelled]:
        batches = iter(labelled_batches(self.model, data, label, keys))
        try:
            batches = chain(list(islice(batches, 1)), batches)
        except InputError as error:
            if label:
                raise
            self.lack = f"\n  {error}"
            batches = (Labelled(each.inputs, [""] * len(each.ids)) for each in self._unlabelled())
        for batch in batches:
            self.labels += map(sys.intern, batch.labels)
            self._ids += batch.ids
            yield batch

    def ids(self) -> list[str]:
        return self._ids or [name for batch in self._unlabelled() for name in batch.ids]

    def answers(self) -> list[Any]:
        return self.model.head.target.cells(np.concatenate(self.predicted))


def report(
    model: Model, against: Model | None, data: Path, label: str | None, out: Path | None, **keys: Any
) -> tuple[dict[str, Any], list[str]]:
    """The findings for a program to read, and for a person."""
    if against and against.head.target.kind != model.head.target.kind:
        raise InputError(f"--against: the two must predict the same thing, but are {model} and {against}.")
    new = ScoredFile(model, data, label, keys)
    if new.labelled:
        evaluation = new.evaluation()
        facts, lines = json.loads(evaluation.to_json()), [str(evaluation)]
    else:
        drift = new.drift()
        facts = {"n_rows": 0, "n_unlabelled": len(new.labels), "drift": [each._asdict() for each in drift]}
        print(f"No labels were found, so nothing is scored.{new.lack}", file=sys.stderr)
        lines = list(drift_lines(drift))
    if against:
        with within("--against"):
            old = ScoredFile(against, data, label, keys)
            if list(map(bool, old.labels)) != list(map(bool, new.labels)):
                raise InputError("the old model reads other rows or labels. Name their column with --label.")
        test, sentences = _paired_test(new, old) if new.labelled else ({}, [])
        changed = _changes(new, old)
        facts["against"] = test | {"changed": changed}
        lines += ["", *sentences, *_change_lines(changed, len(new.labels), out)]
        if out:
            write_rows([("id", "label", "old", "new"), *(list(each.values()) for each in changed)], out)
    return facts, lines


def _paired_test(new: ScoredFile, old: ScoredFile) -> tuple[dict[str, Any], list[str]]:
    """By the new model's metric, on the same bootstrap samples of the rows."""
    metric, scores, draws = METRICS[new.model.about["metric"]], [], []
    with within("--against"):
        sides = [each.judged()[:2] for each in (new, old)]
    # A mean covers the same names for both. A class that one model lacks counts against that model.
    names = {name for target, tested in sides for name in np.array(target.names)[tested.counted]}
    shared = set(sides[0][0].names) & set(sides[1][0].names)
    for target, tested in sides:
        target, counted = replace(target, positive=sides[0][0].positive), np.isin(target.names, [*names])
        if tested.truth.ndim == 2:  # several labels: each model's truth holds only its own
            at = np.isin(target.names, [*shared])
            tested, counted = Tested(*(each[:, at] for each in tested[:3])), counted[at]
        tested = tested._replace(counted=counted)
        scores.append(metric.score(target, tested))
        draws.append(Bootstrap(target, metric, {0: np.arange(len(tested.truth))}).scores(0, tested)[0])
    lead, margin, p = bootstrap_difference(scores[0] - scores[1], draws[0] - draws[1])
    verdict = "no_clear_difference" if p >= ALPHA else "better" if metric.sign * lead > 0 else "worse"
    interval = lead - margin, lead + margin
    ours, theirs, by, low, high = (metric.text(it, 1, like=scores[0]) for it in (*scores, lead, *interval))
    test = {"score": scores[0], "old_score": scores[1], "interval": interval, "p": p, "verdict": verdict}
    return test, [
        f"{metric.name} is {ours}, against the old model's {theirs}.",
        f"The difference is {by} (95% interval {low} to {high}; p = {p:.2g}). {_VERDICTS[verdict]}",
    ]


def _changes(new: ScoredFile, old: ScoredFile) -> list[dict[str, Any]]:
    rows = zip(new.ids(), new.labels, old.answers(), new.answers(), strict=True)
    changed = [dict(zip(("id", "label", "old", "new"), row, strict=True)) for row in rows if row[2] != row[3]]
    are_numbers = not new.model.head.target.names
    return sorted(changed, key=lambda row: -abs(row["new"] - row["old"])) if are_numbers else changed


def _change_lines(changed: list[dict[str, Any]], n_rows: int, out: Path | None) -> Iterator[str]:
    yield fill("{n:,} of {rows:,} {rows:row/rows} changed.", n=len(changed), rows=n_rows)
    for row in changed[:CHANGES_SHOWN]:
        old, new = (f"{it:.6g}" if isinstance(it, float) else repr(it) for it in (row["old"], row["new"]))
        yield f"  {row['id']}: {old} became {new}" + f"; the label is {row['label']}" * bool(row["label"])
    if len(changed) > CHANGES_SHOWN:
        where = f"in {out}" if out else "which --out FILE lists"
        yield f"  and {len(changed) - CHANGES_SHOWN:,} more, {where}"
