"""The fitted form of the linear classifiers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from featsieve.classifiers.base import Classifier, margins_as_preferences

STEPS_TO_LARGEST, STEPS_TO_TYPICAL = 31, 2
"""Weights are rounded to whole steps. A step is at most 1/31 of the class's largest weight, and at most half
of its typical weight (the root mean square), since with very many terms the small weights add up.
"""


@dataclass(frozen=True)
class Linear(Classifier):
    coef: np.ndarray
    """Classes x columns. Two classes have one row, which speaks for the second."""
    intercept: np.ndarray

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """From a fitted linear model of scikit-learn."""
        return cls(estimator.coef_, np.zeros(len(estimator.coef_)) + estimator.intercept_)

    def preferences(self, x: Any) -> np.ndarray:
        return margins_as_preferences(np.asarray(x @ self._by_column + self.intercept))

    @cached_property
    def _by_column(self) -> np.ndarray:
        """The transposed weights, kept because a sparse product would copy them at every call."""
        return np.ascontiguousarray(self.weights.T)

    @property
    def weights(self) -> np.ndarray:
        return self.coef


@dataclass(frozen=True)
class CompactLinear(Linear):
    """Each weight is a small whole number of its class's steps, which compresses to a few bits."""

    step: np.ndarray
    """For each row of `coef`, the weight that 1 stands for."""

    @classmethod
    def rounding(cls, linear: Linear) -> Self:
        largest = np.array([max(np.abs(row).max(), 1e-12) for row in linear.coef], dtype=np.float64)
        squares = np.einsum("ct,ct->c", linear.coef, linear.coef, dtype=np.float64)
        typical = np.sqrt(squares / linear.coef.shape[1])
        steps = np.maximum(largest * STEPS_TO_TYPICAL / np.maximum(typical, 1e-12), STEPS_TO_LARGEST)
        step, kind = largest / steps, np.min_scalar_type(-int(steps.max()) - 2)
        whole = [np.rint(row / each).astype(kind) for row, each in zip(linear.coef, step, strict=True)]
        return cls(np.array(whole), linear.intercept, step)

    @property
    def weights(self) -> np.ndarray:
        return (np.ascontiguousarray(self.coef.T) * self.step).T  # laid out as `_by_column` needs it
