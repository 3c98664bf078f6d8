"""What `Model.score` returns, and how `featsieve evaluate` prints it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from featsieve.datasets.tables.dates import as_dates
from featsieve.model.drift import Shift
from featsieve.target.class_scores import scores_by_class
from featsieve.target.metrics import METRICS, Curves
from featsieve.wording import fill

_CLASSES_SHOWN, _CONFUSIONS_SHOWN, _SHIFTS_SHOWN = 20, 5, 15
_RISKS_SHOWN = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
_METRICS_SHOWN = ["accuracy", "macro_f1", "balanced_accuracy", "mcc", "roc_auc", "average_precision"]
_METRICS_SHOWN += [name for name, metric in METRICS.items() if "classes" not in metric.targets]
_VERDICTS = {
    "worse": "It does clearly worse than that.",
    "as_promised": "The two intervals overlap.",
    "better": "It does clearly better. Check that these rows were not trained on.",
}
_SHIFTS = {
    "new_class": "{now:.1%} of the rows are of the class {name!r}, which is new. They count as wrong.",
    "new_label": "{now:.1%} of the rows have the label {name!r}, which is new. It is not scored.",
    "class": "The class {name!r} has {now:.1%} of the rows, and had {training:.1%} in training.",
    "target": "The true values have a mean of {now:.6g}; in training, {training:.6g}.",
    "no_term": "{now:.1%} of the texts have no term that the model knows; in training, {training:.1%}.",
    "terms_per_text": "A text has {now:.1f} terms that the model knows; in training, {training:.1f}.",
    "term": "The term {name!r} is in {now:.1%} of the texts; in training, {training:.1%}.",
    "mean": "The mean of {name!r} is {now:.6g}; in training, {training:.6g}.",
    "date": "The mean of {name!r} is {now}; in training, {training}.",
    "spread": "{name!r} is within its usual range in {now:.1%} of the rows; in training, {training:.1%}.",
    "category": "{name!r} holds in {now:.1%} of the rows; in training, {training:.1%}.",
    "missing": "{name!r} is missing in {now:.1%} of the rows; in training, {training:.1%}.",
    "unseen": "{name!r} has a category that training did not in {now:.1%} of the rows.",
}


class Coverage(NamedTuple):
    """The share of rows whose label is at least this probable, and the share of those that is right."""

    confidence: float
    coverage: float
    accuracy: float
    promised_coverage: float
    promised_accuracy: float


class IntervalCoverage(NamedTuple):
    """The share of rows that an interval should hold, the share that it did, and its mean width."""

    promised_coverage: float
    coverage: float
    width: float


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """A model's results on new labelled rows.

    Attributes
    ----------
    metric : str
        The metric of the model's study.
    score, interval : float, (float, float)
        That metric on these rows, and its 95% interval.
    promised, promised_interval : float, (float, float)
        The same from the model's card.
    verdict : {"worse", "as_promised", "better"}
        `as_promised` if the two intervals overlap.
    metrics : dict of str to float
        Every metric.
    classes : list of str
        The model's classes, and then any others that the labels have.
    confusion : ndarray of shape (n_classes, n_classes)
        The rows of each true class, by the class that they were given.
    confusions : list of (label, predicted, rows)
        The mistakes, the commonest first.
    coverage : list of Coverage
        What each minimum confidence on the card does to these rows.
    curves : Curves or None
        With two classes: `auc` and its `interval`, and the points of `roc`, `calibration` and `decision`.
    drift : list of Shift
        What is not as in training, each with its `kind`, `name`, and its values `training` and `now`.
    label_totals : ndarray of shape (3, n_labels)
        For several labels, in place of `confusion`: each one's right, true and predicted rows.
    absent : list of str
        The model's classes that no row has. A mean over classes leaves them out, and any new class too.
    intervals : list of IntervalCoverage
        For a number, how many rows its prediction intervals hold. The attributes about classes are empty.
    n_rows, n_unlabelled : int
        The rows that were scored, and those that had no label.
    """

    metric: str
    interval: tuple[float, float]
    promised: float
    promised_interval: tuple[float, float]
    metrics: dict[str, float]
    drift: list[Shift]
    n_rows: int
    n_unlabelled: int
    classes: list[str]
    absent: list[str]
    confusion: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), dtype=int))
    coverage: list[Coverage] = field(default_factory=list)
    curves: Curves | None = None
    label_totals: np.ndarray = field(default_factory=lambda: np.zeros((3, 0), dtype=int))
    intervals: list[IntervalCoverage] = field(default_factory=list)

    @property
    def score(self) -> float:
        return self.metrics[self.metric]

    @property
    def verdict(self) -> str:
        sign = METRICS[self.metric].sign
        low, high = sorted(sign * end for end in self.interval)
        promised_low, promised_high = sorted(sign * end for end in self.promised_interval)
        if high < promised_low:
            return "worse"
        return "better" if low > promised_high and not self.absent else "as_promised"

    @property
    def confusions(self) -> list[tuple[str, str, int]]:
        cells = [(true, said) for true, said in np.argwhere(self.confusion).tolist() if true != said]
        cells.sort(key=lambda cell: -self.confusion[cell])
        return [(self.classes[cell[0]], self.classes[cell[1]], int(self.confusion[cell])) for cell in cells]

    def to_json(self) -> str:
        """Every attribute, with the shifts and the coverage as objects."""
        lists = ("coverage", "drift", "intervals")
        records = {name: [each._asdict() for each in getattr(self, name)] for name in lists}
        plain = {"score": self.score, "verdict": self.verdict, **vars(self), **records}
        plain["curves"] = self.curves and self.curves._asdict()
        return json.dumps(plain | {name: plain[name].tolist() for name in ("confusion", "label_totals")})

    def __float__(self) -> float:
        return self.score

    def __repr__(self) -> str:
        tables = self._by_class(), self._mistakes(), self._coverage(), self._curves(), self._intervals()
        sections = self._scores(), *tables, drift_lines(self.drift)
        return "\n\n".join(filter(None, map("\n".join, sections)))

    def _scores(self) -> Iterator[str]:
        def scored(score: float, interval: tuple[float, float]) -> str:
            score_text, low, high = (METRICS[self.metric].text(each, 1) for each in (score, *interval))
            return f"{score_text} (95% interval {low} to {high})"

        rows = fill("{n:,} row{n:/s}", n=self.n_rows)
        yield f"{self.metric} on {rows}: {scored(self.score, self.interval)}"
        verdict = "" if self.absent and self.verdict != "worse" else _VERDICTS[self.verdict]
        yield f"The card promised {scored(self.promised, self.promised_interval)}. {verdict}".strip()
        if self.absent:
            names = ", ".join(map(repr, self.absent[:5])) + ", ..." * (len(self.absent) > 5)
            yield f"No row here is of {names}. The card's score is over all classes, so the two may differ."
        others = [name for name in _METRICS_SHOWN if name in self.metrics and name != self.metric]
        others += ["micro_f1"] * (self.label_totals.size > 0 and self.metric != "micro_f1")
        shown = [f"{name} {METRICS[name].text(self.metrics[name], 1)}" for name in others]
        if "log_loss" in self.metrics:
            shown.append(f"log_loss {self.metrics['log_loss']:.3f}")
        yield ", ".join(shown)
        if self.n_unlabelled:
            yield fill("{n:,} row{n:/s} without a label {n:was/were} not scored.", n=self.n_unlabelled)

    def _by_class(self) -> Iterator[str]:
        if not self.classes:
            return
        table = self.confusion
        totals = np.array([table.diagonal(), table.sum(1), table.sum(0)]) if table.size else self.label_totals
        precision, recall, f1, rows = scores_by_class(*totals)
        present = np.flatnonzero(totals[1] + totals[2])
        yield f"     rows  precision  recall     F1  {'class' if table.size else 'label'}, the weakest first"
        for at in present[np.argsort(f1[present], kind="stable")][:_CLASSES_SHOWN]:
            scores = f"{100 * precision[at]:11.1f}{100 * recall[at]:8.1f}{100 * f1[at]:7.1f}"
            yield f"{rows[at]:9,}{scores}  {self.classes[at]}"
        if len(present) > _CLASSES_SHOWN:
            yield f"and {len(present) - _CLASSES_SHOWN:,} more"

    def _mistakes(self) -> Iterator[str]:
        if confusions := self.confusions[:_CONFUSIONS_SHOWN]:
            yield "     rows  commonest mistakes"
            yield from (f"{rows:9,}  {label} taken for {predicted}" for label, predicted, rows in confusions)

    def _coverage(self) -> Iterator[str]:
        if self.coverage:
            yield "confidence  labelled (promised)  right (promised)"
        for least, coverage, accuracy, *promised in self.coverage:
            first, second = (f"({each:.1%})".rjust(11) for each in promised)
            yield f"{least:10g}{coverage:10.1%}{first}{accuracy:7.1%}{second}"

    def _curves(self) -> Iterator[str]:
        if not (curves := self.curves):
            return
        yield "AUC {:.3f} (95% interval {:.3f} to {:.3f})".format(curves.auc, *curves.interval)
        if curves.calibration:
            yield "     rows  predicted  observed  share of the positive class"
            yield from (f"{rows:9,}{said:11.1%}{seen:10.1%}" for said, seen, rows in curves.calibration)
            yield " act from  sensitivity  specificity  net benefit  of acting on all"
        for least, benefit, always, hits, passes in curves.decision:
            if least in _RISKS_SHOWN:
                yield f"{least:9.0%}{hits:13.1%}{passes:13.1%}{benefit:13.3f}{always:18.3f}"

    def _intervals(self) -> Iterator[str]:
        if self.intervals:
            yield "interval  rows inside  mean width"
        for promised, coverage, width in self.intervals:
            yield f"{promised:8.0%}{coverage:13.1%}{METRICS['mae'].text(width, 1):>12}"


def drift_lines(drift: list[Shift]) -> Iterator[str]:
    yield "What has drifted" if drift else "No drift from the training data was found."
    for shift in drift[:_SHIFTS_SHOWN]:
        said = shift._asdict()
        if shift.kind == "date":  # with the time of day only if both fall on one day
            whole = np.floor(days := np.array([shift.training, shift.now]))
            said["training"], said["now"] = as_dates(whole if np.ptp(whole) else np.round(days * 1440) / 1440)
        yield f"  - {_SHIFTS[shift.kind].format(**said)}"
    if len(drift) > _SHIFTS_SHOWN:
        yield f"  and {len(drift) - _SHIFTS_SHOWN:,} more"
