"""The part of `Model.score` that depends on the form of the target."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from featsieve.datasets.cells import matcher, row_label
from featsieve.datasets.tables.typer import Typer, label_numbers
from featsieve.errors import InputError
from featsieve.model.calibration import log_loss
from featsieve.model.curves import curves_of
from featsieve.model.drift import Shift, find_shifts, summary_of_shares
from featsieve.model.evaluation import Coverage, IntervalCoverage
from featsieve.model.heads import ClassHead
from featsieve.model.parts import ModelParts
from featsieve.model.pipeline import Decisions
from featsieve.target.base import Target, Tested
from featsieve.target.class_scores import confusion
from featsieve.target.classes import Classes
from featsieve.target.forms import TargetKind
from featsieve.target.metrics import all_scores

MOST_NEW_CLASSES = 100
UNLABELLED = -1


class Judge(ABC):
    """It sees the rows a batch at a time, and keeps a few numbers for each."""

    def __init__(self, model: ModelParts) -> None:
        self.model, self.target = model, model.head.target

    @abstractmethod
    def parse(self, cells: Sequence[str], decimal: str, rows_before: int) -> tuple[np.ndarray, np.ndarray]:
        """The true values, and which rows have one."""

    def add(self, decisions: Decisions, truth: np.ndarray) -> None:  # noqa: B027 (most need nothing)
        """Note what else is needed of these labelled rows."""

    @abstractmethod
    def verdict(self, tested: Tested) -> tuple[Target, Tested, dict[str, Any]]:
        """What the metrics are measured on, and the Evaluation's `metrics`, `drift` and own fields."""

    def _drift(self, new: str, sizes: Mapping[str, int], n_rows: int) -> list[Shift]:
        """`sizes` has the rows of each class or label now, and `new` is the kind of Shift for a new one."""
        names, about = self.target.names, self.model.about
        trained, known = Counter(about["class_sizes"]), {*names, *about.get("set_aside", ())}
        before = summary_of_shares([trained[name] for name in names], about.get("rows", trained.total()))
        now = summary_of_shares([sizes.get(name, 0) for name in names], n_rows)
        found = [Shift(new, name, 0, size / n_rows) for name, size in sizes.items() if name not in known]
        return found + find_shifts([("class", name) for name in names], before, now)


class ClassJudge(Judge):
    def __init__(self, model: ModelParts) -> None:
        super().__init__(model)
        self._classes = list(self.target.names)
        """The model's, and then those that are new."""
        self._renamed = model.reader_keys.get("class_names", {})
        self._match, self._match_old = matcher(self.target.names), matcher(self._renamed)
        self._is_calibrated = isinstance(model.head, ClassHead) and model.head.calibration
        self._confidence: list[np.ndarray] = []
        self._risks: list[np.ndarray] = []
        self._loss = 0.0

    def parse(self, cells: Sequence[str], decimal: str, rows_before: int) -> tuple[np.ndarray, np.ndarray]:
        codes = {cell: self._code_of(cell) for cell in dict.fromkeys(cells)}
        truth = np.fromiter(map(codes.__getitem__, cells), np.intp)
        return truth, truth != UNLABELLED

    def add(self, decisions: Decisions, truth: np.ndarray) -> None:
        if self._is_calibrated:
            self._confidence.append(self.model.head.confidence(decisions))
            probabilities = self.model.head.probabilities(decisions)
            self._risks.append(probabilities[:, self.target.positive_code or 0].copy())
            if (known := truth < len(self.target.names)).any():
                self._loss += known.sum() * log_loss(probabilities[known], truth[known])

    def verdict(self, tested: Tested) -> tuple[Target, Tested, dict[str, Any]]:
        names, classes = self.target.names, self._classes
        if not (n_known := int((tested.truth < len(names)).sum())):
            raise InputError(self._no_known_label("none of the labels is a"))
        table = confusion(tested.truth, tested.predicted, len(classes))
        counted = table.any(axis=1) & (np.arange(len(classes)) < len(names))
        target, tested = Classes(classes, self.target.positive), tested._replace(counted=counted)
        metrics = all_scores(target, tested)
        if np.ptp(tested.truth) == 0:
            del metrics["mcc"]
        if self._is_calibrated:
            metrics["log_loss"] = float(self._loss / n_known)
        sizes = dict(zip(classes, table.sum(axis=1).tolist(), strict=True))
        drift = self._drift("new_class", sizes, len(tested.truth))
        fields = {"metrics": metrics, "confusion": table, "coverage": self._coverage(tested), "drift": drift}
        if not np.isnan(metrics.get("roc_auc", np.nan)):
            fields["curves"] = curves_of(target, tested, np.concatenate(self._risks) if self._risks else None)
        return target, tested, fields

    def _code_of(self, cell: str) -> int:
        """A label's index among the classes, however it is spelt. A new class joins them."""
        if not (label := self._match(cell) or row_label(cell)):
            return UNLABELLED
        old = self._match_old(label)
        label = label if label in self.target.names or old is None else self._renamed[old]
        if label not in self._classes:
            self._classes.append(label)
        if len(self._classes) > len(self.target.names) + MOST_NEW_CLASSES:
            raise InputError(self._no_known_label(f"more than {MOST_NEW_CLASSES} labels are no"))
        return self._classes.index(label)

    def _no_known_label(self, start: str) -> str:
        names = self.target.names
        new = ", ".join(repr(each[:30]) for each in self._classes[len(names) :][:5])
        return (
            f"{start} class of this model: it has {', '.join(map(repr, names[:5]))}, and the data has {new}. "
            "Check the label column, and how it spells them."
        )

    def _coverage(self, tested: Tested) -> list[Coverage]:
        is_right = tested.truth == tested.predicted
        levels = map(itemgetter("confidence", "coverage", "accuracy"), self.model.about.get("coverage", ()))
        return [
            Coverage(least, float(kept.mean()), float(is_right[kept].mean()), *promised)
            for least, *promised in levels
            if (kept := np.concatenate(self._confidence) >= least).any()
        ]


class NumberJudge(Judge):
    def parse(self, cells: Sequence[str], decimal: str, rows_before: int) -> tuple[np.ndarray, np.ndarray]:
        layout, keys, first_rows = self.model.layout, self.model.reader_keys, dict[str, int]()
        for row, cell in enumerate(cells, rows_before + 1):
            first_rows.setdefault(cell, row)
        typer = Typer("the labels", [*first_rows.values()], decimal, keys.get("missing", ()))
        name, renamed = layout.label_column or "label", keys.get("class_names", {})
        typed = label_numbers(typer, name, first_rows, renamed, layout.label_unit)
        numbers = dict(zip(first_rows, typed.values, strict=True))
        truth = np.fromiter(map(numbers.__getitem__, cells), float)
        return truth, ~np.isnan(truth)

    def verdict(self, tested: Tested) -> tuple[Target, Tested, dict[str, Any]]:
        truth, about = tested.truth, self.model.about
        decisions, intervals = Decisions(tested.predicted, tested.predicted[:, None]), []
        for promised in about["coverage"]:
            low, high = self.model.head.intervals(decisions, promised["coverage"]).T
            covered, width = np.mean((low <= truth) & (truth <= high)), np.mean(high - low)
            intervals.append(IntervalCoverage(promised["coverage"], float(covered), float(width)))
        trained = about["target_summary"]
        before = np.array([[trained["rows"]], [trained["mean"]], [trained["sd"] ** 2]])
        drift = find_shifts([("target", "")], before, np.array([[len(truth)], [truth.mean()], [truth.var()]]))
        fields = {"metrics": all_scores(self.target, tested), "drift": drift, "intervals": intervals}
        return self.target, tested, fields


class LabelJudge(Judge):
    """Labels that the model lacks are not scored, as in its study. New ones are reported as drift."""

    def __init__(self, model: ModelParts) -> None:
        super().__init__(model)
        self._sizes = Counter[str]()

    def parse(self, cells: Sequence[str], decimal: str, rows_before: int) -> tuple[np.ndarray, np.ndarray]:
        """`labelled_batches` has spelled the cells as a study stores them."""
        lists = [cell or "[]" for cell in cells]
        self._sizes.update(name for cell in lists for name in json.loads(cell))
        return self.target.parse(lists), np.fromiter(map(bool, cells), bool)

    def verdict(self, tested: Tested) -> tuple[Target, Tested, dict[str, Any]]:
        names = self.target.names
        if not (counted := tested.truth.sum(axis=0) > 0).any():
            raise InputError(
                f"no row has a label of this model, such as {names[0]!r}. Check how they are spelt."
            )
        tested = tested._replace(counted=counted)
        drift = self._drift("new_label", dict(sorted(self._sizes.items())), len(tested.truth))
        totals = np.array(list(self.target.tallies(tested).values()))
        fields = {"metrics": all_scores(self.target, tested), "label_totals": totals, "drift": drift}
        return self.target, tested, fields


JUDGES: dict[TargetKind, type[Judge]] = {"classes": ClassJudge, "number": NumberJudge, "labels": LabelJudge}
