"""A model's head: what turns its pipeline's outputs into answers. Each form of target has one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from featsieve.errors import InputError
from featsieve.model.calibration import Calibration, log_loss
from featsieve.model.pipeline import Decisions, cut_at
from featsieve.target.base import Target, score_of
from featsieve.target.classes import Classes

CONFIDENCES = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
"""The values of `--min-confidence` for which the card gives the coverage and the accuracy."""

Columns = dict[str, list[Any]]
"""Columns of a CSV file, by heading."""
Facts = dict[str, Any]
"""What the model's card tells of its head and its training rows."""


class Extras(NamedTuple):
    """What `featsieve predict` is asked for beside the labels."""

    explain: bool = False
    proba: bool = False
    min_confidence: float = 0
    coverage: float | None = None


class Head(ABC):
    """A frozen dataclass, which a model file stores."""

    @classmethod
    def of(cls, target: Target) -> Self:
        """Not yet fitted."""
        return cls()

    @property
    @abstractmethod
    def target(self) -> Target: ...

    @abstractmethod
    def fitted(self, decisions: Decisions, truth: np.ndarray, y: np.ndarray, goal: str) -> tuple[Self, Facts]:
        """Fit to out-of-fold `decisions` and their `truth`. `y` has all training rows; `goal` is a metric."""

    def predicted(self, decisions: Decisions) -> np.ndarray:
        """Coded as the target's `y` is."""
        return decisions.predicted

    def scores(self, decisions: Decisions) -> np.ndarray:
        return score_of(decisions.preferences)

    def typed(self, y: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Coded values as `Model.predict` gives them. `classes` is the model's `classes_`."""
        return classes[y] if len(classes) else y

    def columns(self, decisions: Decisions, extras: Extras) -> Columns:
        """What `featsieve predict` writes, starting with `label`. It refuses extras that it lacks."""
        # The names as training spelt them, so that +1 and TRUE stay as they were.
        labels = np.array(self.target.cells(self.predicted(decisions)), dtype=object)
        columns = {"label": self.if_confident(labels, decisions, extras.min_confidence, "").tolist()}
        if extras.coverage is not None:
            columns["low"], columns["high"] = self.intervals(decisions, extras.coverage).T.tolist()
        for at, column in enumerate(self.probabilities(decisions).T.tolist() if extras.proba else ()):
            columns[f"p_{self.target.names[at]}"] = [f"{each:.6g}" for each in column]
        return columns

    def if_confident(self, labels: np.ndarray, decisions: Decisions, least: float, blank: Any) -> np.ndarray:
        """Those labels, with `blank` for each whose probability is below `least`."""
        if not 0 <= least <= 1:
            raise InputError(
                f"the minimum confidence is a probability from 0 to 1, such as 0.9, not {least:g}."
            )
        return np.where(self.confidence(decisions) < least, blank, labels) if least else labels

    @abstractmethod
    def mistakes(self, decisions: Decisions, truth: np.ndarray) -> tuple[np.ndarray, Columns]:
        """The rows for errors.csv, the worst first, and the columns that say how bad each is."""

    @abstractmethod
    def contrast(self, decisions: Decisions) -> np.ndarray:
        """Rows x outputs: the weighted sum of the outputs that an explanation splits among the features."""

    def importance(self, effects: np.ndarray) -> np.ndarray:
        """How much each effect is worth naming in an explanation. One below 0 is left out."""
        return effects

    def probabilities(self, decisions: Decisions) -> np.ndarray:
        raise InputError(
            "this model predicts a number, so it has no probabilities or confidence. "
            "Ask for an interval instead: predict_interval, or --coverage."
        )

    def confidence(self, decisions: Decisions) -> np.ndarray:
        """The probability of each row's label."""
        probabilities = self.probabilities(decisions)
        return probabilities[np.arange(len(probabilities)), self.predicted(decisions)]

    def intervals(self, decisions: Decisions, coverage: float) -> np.ndarray:
        raise InputError(
            "only a model of a number has intervals. For probabilities, use predict_proba or --proba."
        )


@dataclass(frozen=True)
class ClassHead(Head):
    classes: list[str]
    positive: str | None
    threshold: float | None = None
    calibration: Calibration | None = None
    """Models of format 1 have none."""

    @classmethod
    def of(cls, target: Target) -> Self:
        return cls(target.names, target.positive)

    @property
    def target(self) -> Target:
        return Classes(self.classes, self.positive)

    def fitted(self, decisions: Decisions, truth: np.ndarray, y: np.ndarray, goal: str) -> tuple[Self, Facts]:
        """Calibrate, and note how accuracy rises as doubtful rows are left out."""
        head = replace(self, calibration=Calibration.fit(decisions.preferences, truth))
        is_right, confidence = head.predicted(decisions) == truth, head.confidence(decisions)
        coverage = [
            {
                "confidence": least,
                "coverage": round(kept.mean(), 4),
                "accuracy": round(is_right[kept].mean(), 4),
                "rows": int(kept.sum()),
                "right": int(is_right[kept].sum()),
            }
            for least in CONFIDENCES
            if (kept := confidence >= least).any()
        ]
        return head, {
            "class_sizes": dict(zip(self.classes, np.bincount(y).tolist(), strict=True)),
            "coverage": coverage,
            "log_loss": round(log_loss(head.probabilities(decisions), truth), 4),
        }

    def predicted(self, decisions: Decisions) -> np.ndarray:
        if self.threshold is None or self.positive is None:
            return decisions.predicted
        return cut_at(self.scores(decisions), self.threshold, self.classes.index(self.positive))

    def scores(self, decisions: Decisions) -> np.ndarray:
        """With two classes, how much the positive one is preferred. With more, the winner's score."""
        scores = super().scores(decisions)
        return 0.0 - scores if self.positive == self.classes[0] else scores

    def probabilities(self, decisions: Decisions) -> np.ndarray:
        if not self.calibration:
            raise InputError(
                "this model is in format 1, which holds no probabilities. "
                "Export it again: rerun its study with this version of featsieve."
            )
        return self.calibration.probabilities(decisions.preferences)

    def columns(self, decisions: Decisions, extras: Extras) -> Columns:
        common = super().columns(decisions, extras)
        columns = {"label": common.pop("label"), "score": self.scores(decisions).tolist()}
        if extras.proba or extras.min_confidence:
            columns["confidence"] = [f"{each:.6g}" for each in self.confidence(decisions).tolist()]
        if extras.explain:
            common["runner_up"] = self.target.cells(self.contrast(decisions).argmin(axis=1))
        return columns | common

    def mistakes(self, decisions: Decisions, truth: np.ndarray) -> tuple[np.ndarray, Columns]:
        """Rows whose own label is least probable come first: those labels are likeliest to be wrong."""
        predicted, probabilities = self.predicted(decisions), self.probabilities(decisions)
        wrong = np.flatnonzero(predicted != truth)
        wrong = wrong[np.argsort(probabilities[wrong, truth[wrong]], kind="stable")]
        return wrong, {
            f"{name}_probability": [float(f"{each:.3g}") for each in probabilities[wrong, y[wrong]].tolist()]
            for name, y in (("label", truth), ("predicted", predicted))
        }

    def contrast(self, decisions: Decisions) -> np.ndarray:
        """The label's lead over the runner-up."""
        codes = np.arange(len(self.classes))
        is_label = codes == self.predicted(decisions)[:, None]
        runner_up = np.where(is_label, -np.inf, decisions.preferences).argmax(axis=1)
        return is_label.astype(float) - (codes == runner_up[:, None])
