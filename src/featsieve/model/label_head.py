"""The head of a model of several labels: a threshold and a calibrated probability for each."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from featsieve.errors import InputError
from featsieve.model.heads import Columns, Extras, Head
from featsieve.model.pipeline import Decisions
from featsieve.target.base import Target
from featsieve.target.label_cuts import LabelCuts
from featsieve.target.labels import Labels

_LARGEST = 1e12
"""Naive Bayes can give the largest float as a margin."""


@dataclass(frozen=True)
class LabelHead(Head):
    labels: list[str]
    set_aside: dict[str, int]
    thresholds: np.ndarray
    at_least_one: bool
    platt: np.ndarray
    """2 x labels: the slope and the intercept that turn a margin into log odds."""

    @classmethod
    def of(cls, target: Target) -> Self:
        assert isinstance(target, Labels)
        width = len(target.names)
        return cls(target.names, target.set_aside, np.zeros(width), False, np.zeros((2, width)))

    @property
    def target(self) -> Target:
        return Labels(self.labels, None, self.set_aside)

    def fitted(self, decisions: Decisions, truth: np.ndarray, y: np.ndarray) -> tuple[Self, dict[str, Any]]:
        margins = decisions.preferences.clip(-_LARGEST, _LARGEST)
        platt = np.array([_platt(*each) for each in zip(margins.T, truth.T, strict=True)]).T.copy()
        head = replace(self, **LabelCuts.fit(margins, truth)._asdict(), platt=platt)
        sizes = dict(zip(self.labels, y.sum(axis=0).tolist(), strict=True))
        return head, {"rows": len(y), "class_sizes": sizes, "set_aside": self.set_aside}

    def predicted(self, decisions: Decisions) -> np.ndarray:
        return LabelCuts(self.thresholds, self.at_least_one).apply(decisions.preferences)

    def scores(self, decisions: Decisions) -> np.ndarray:
        """Rows x labels: how far each margin is above its threshold."""
        return decisions.preferences - self.thresholds

    def typed(self, y: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """A list of labels for each row."""
        return np.fromiter((classes[row].tolist() for row in y), object, len(y))

    def probabilities(self, decisions: Decisions) -> np.ndarray:
        """Rows x labels. A row's need not sum to 1."""
        slope, intercept = self.platt
        return self.target.expected(slope * decisions.preferences.clip(-_LARGEST, _LARGEST) + intercept)

    def confidence(self, decisions: Decisions) -> np.ndarray:
        raise InputError(
            "this model gives several labels, so a row has no single confidence. "
            "For each label's probability, use predict_proba or --proba."
        )

    def columns(self, decisions: Decisions, extras: Extras) -> Columns:
        if extras.coverage is not None:
            self.intervals(decisions, extras.coverage)
        if extras.min_confidence:
            self.confidence(decisions)
        columns = {"label": self.target.cells(self.predicted(decisions))}
        return columns | self._probability_columns(decisions) if extras.proba else columns

    def mistakes(self, decisions: Decisions, truth: np.ndarray) -> tuple[np.ndarray, Columns]:
        """A row comes first if the data's word on one of its labels is very improbable."""
        is_wrong = self.predicted(decisions) != truth
        wrong = np.flatnonzero(is_wrong.any(axis=1))
        of_the_data = np.abs(~truth[wrong] - self.probabilities(decisions)[wrong])
        least = np.where(is_wrong[wrong], of_the_data, 1).min(axis=1)
        order = np.argsort(least, kind="stable")
        return wrong[order], {"label_probability": [float(f"{each:.3g}") for each in least[order].tolist()]}

    def contrast(self, decisions: Decisions) -> np.ndarray:
        """The sum of the margins of the row's labels; without any, that of the nearest."""
        return LabelCuts(self.thresholds, True).apply(decisions.preferences).astype(float)


def _platt(margins: np.ndarray, has: np.ndarray) -> tuple[float, float]:
    """Platt's scaling. His smoothed targets keep a label without errors from promising certainty."""
    from scipy.optimize import minimize

    n_true, centre, scale = has.sum(), margins.mean(), margins.std() or 1
    goals = np.where(has, (n_true + 1) / (n_true + 2), 1 / (len(has) - n_true + 2))
    x = (margins - centre) / scale

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = weights[0] * x + weights[1]
        excess = 0.5 + 0.5 * np.tanh(logits / 2) - goals
        return np.logaddexp(0, logits).sum() - goals @ logits, np.array([excess @ x, excess.sum()])

    start = [0, np.log(goals.mean() / (1 - goals.mean()))]
    bounds, options = [(0, None), (None, None)], {"ftol": 1e-6}
    slope, intercept = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    return slope / scale, intercept - slope * centre / scale
