"""The head of a model of several labels: a threshold and a calibrated probability for each."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from featsieve.errors import InputError
from featsieve.model.calibration import Calibration
from featsieve.model.heads import Columns, Facts, Head
from featsieve.model.pipeline import Decisions
from featsieve.target.base import Target
from featsieve.target.label_cuts import LabelCuts
from featsieve.target.labels import Labels


@dataclass(frozen=True)
class LabelHead(Head):
    labels: list[str]
    set_aside: dict[str, int]
    thresholds: np.ndarray
    at_least_one: bool
    calibrations: np.ndarray
    """A row for each label: the numbers of its `Calibration` as two classes, without and with it."""

    @classmethod
    def of(cls, target: Target) -> Self:
        assert isinstance(target, Labels)
        width = len(target.names)
        return cls(target.names, target.set_aside, np.zeros(width), False, np.ones((width, 5)))

    @property
    def target(self) -> Target:
        return Labels(self.labels, None, self.set_aside)

    @property
    def fits(self) -> list[Calibration]:
        return [Calibration(a, b, c, bias) for a, b, c, *bias in self.calibrations.tolist()]

    def fitted(self, decisions: Decisions, truth: np.ndarray, y: np.ndarray, goal: str) -> tuple[Self, Facts]:
        fits = map(Calibration.fit, _as_two_classes(decisions), 1 * truth.T)
        table = np.array([(each.scale, each.linear, each.logarithmic, *each.bias) for each in fits])
        cuts = LabelCuts.fit(decisions.preferences, truth, goal)
        head = replace(self, **cuts._asdict(), calibrations=table)
        sizes = dict(zip(self.labels, y.sum(axis=0).tolist(), strict=True))
        return head, {"rows": len(y), "class_sizes": sizes, "set_aside": self.set_aside}

    def predicted(self, decisions: Decisions) -> np.ndarray:
        return LabelCuts(self.thresholds, self.at_least_one).apply(decisions.preferences)

    def scores(self, decisions: Decisions) -> np.ndarray:
        """Rows x labels: how far each margin is above its threshold."""
        return decisions.preferences - self.thresholds

    def typed(self, y: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """A list of labels for each row."""
        names, ends = classes[np.nonzero(y)[1]].tolist(), y.sum(axis=1).cumsum().tolist()
        return np.fromiter((names[a:b] for a, b in pairwise([0, *ends])), object, len(y))

    def probabilities(self, decisions: Decisions) -> np.ndarray:
        """Rows x labels. A row's need not sum to 1."""
        pairs = map(Calibration.probabilities, self.fits, _as_two_classes(decisions))
        return np.column_stack([each[:, 1] for each in pairs])

    def confidence(self, decisions: Decisions) -> np.ndarray:
        raise InputError(
            "this model gives several labels, so a row has no single confidence. "
            "For each label's probability, use predict_proba or --proba."
        )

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


def _as_two_classes(decisions: Decisions) -> np.ndarray:
    """Labels x rows x 2: the preferences for being without the label, and with it."""
    return decisions.preferences.T[..., None] * [0, 1]
