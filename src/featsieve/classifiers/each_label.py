"""Several labels by a classifier of two classes: one fit for each label, against the rows without it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.linear import CompactLinear, Linear
from featsieve.target.base import score_of
from featsieve.target.classes import CLASSES

CERTAIN = 10.0
"""The margin of a label that no training row has, or that all have."""


@dataclass(frozen=True)
class EachLabel(Classifier):
    parts: tuple[Classifier, ...]
    fixed: np.ndarray
    """For each label, its margin if it has no part, and otherwise 0."""

    def preferences(self, x: Any) -> np.ndarray:
        margins = np.tile(self.fixed, (x.shape[0], 1))
        for label, part in zip(np.flatnonzero(self.fixed == 0), self.parts, strict=True):
            margins[:, label] = score_of(part.preferences(x))
        return margins

    @property
    def rows_held(self) -> int:
        return max((part.rows_held for part in self.parts), default=0)


def fit(training: Training, fit_two_classes: Callable[[Training], Classifier]) -> Classifier:
    """Linear parts are joined into one matrix of weights."""
    x, y = training.x, training.y
    fixed = CERTAIN * (y.all(axis=0).astype(float) - ~y.any(axis=0))
    shared = replace(training, unnormalised=x, target=CLASSES)
    parts = tuple(fit_two_classes(replace(shared, y=has.astype(np.intp))) for has in y.T[fixed == 0])
    linear = [part for part in parts if isinstance(part, Linear)]
    if not linear or len(linear) < len(parts):
        return EachLabel(parts, fixed)
    weights = np.zeros((y.shape[1], x.shape[1] + 1))
    weights[:, -1] = fixed
    for label, part in zip(np.flatnonzero(fixed == 0), linear, strict=True):
        rows = np.column_stack([part.weights, part.intercept])
        weights[label] = rows[0] if len(rows) == 1 else rows[1] - rows[0]
    joined = Linear(weights[:, :-1].copy(), weights[:, -1].copy())
    return CompactLinear.rounding(joined) if isinstance(linear[0], CompactLinear) else joined
