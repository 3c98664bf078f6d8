"""The head of a model of a number: prediction intervals from its out-of-fold errors.

They are conformal. Each error is divided by the typical error of predictions of its size, so that a dear
house gets a wider interval than a cheap one. A new row's error is as likely to take any place among the n
known ones, so the k-th smallest covers k / (n + 1) of new rows.
"""

from dataclasses import dataclass, field
from math import inf
from typing import Self

import numpy as np

from featsieve.errors import InputError
from featsieve.model.heads import Columns, Extras, Facts, Head
from featsieve.model.pipeline import Decisions
from featsieve.target.base import Target
from featsieve.target.number import Number

COVERAGE, COVERAGES = 0.9, (0.5, 0.8, 0.9, 0.95)
"""The default, and those that the card and `evaluate` report."""
MOST_BANDS, ROWS_PER_BAND = 8, 100
"""The typical error is measured in bands of predictions."""
LEAST_SPREAD = 0.1
"""No band's typical error is taken for less than this share of that of all rows."""
MOST_RATIOS = 201


@dataclass(frozen=True)
class Intervals(Head):
    n_errors: int = 0
    ratios: np.ndarray = field(default_factory=lambda: np.zeros(1))
    """Evenly spaced quantiles of the absolute errors, each divided by its typical error."""
    spreads: np.ndarray = field(default_factory=lambda: np.array([[0.0], [1.0]]))
    """2 x bands: the mean prediction, and the mean absolute error."""
    never_negative: bool = False
    """No training row was below 0, so no interval reaches below it."""

    @property
    def target(self) -> Target:
        return Number()

    def fitted(self, decisions: Decisions, truth: np.ndarray, y: np.ndarray, goal: str) -> tuple[Self, Facts]:
        predicted, n = decisions.predicted, len(truth)
        errors = np.abs(truth - predicted)
        n_bands = np.clip(n // ROWS_PER_BAND, 1, MOST_BANDS)
        bands = np.array_split(np.argsort(predicted, kind="stable"), n_bands)
        spreads = np.array([(predicted[rows].mean(), errors[rows].mean()) for rows in bands]).T.copy()
        spreads[0] = np.maximum.accumulate(spreads[0])  # rounding could disorder the means of equal values
        spreads[1] = np.maximum(spreads[1], LEAST_SPREAD * errors.mean() or 1)
        ratios = np.quantile(errors / np.interp(predicted, *spreads), np.linspace(0, 1, min(n, MOST_RATIOS)))
        head = type(self)(n, ratios, spreads, bool(y.min() >= 0))
        summary = {"mean": y.mean(), "sd": y.std(), "min": y.min(), "max": y.max()}
        return head, {
            "target_summary": {"rows": len(y), **{name: float(value) for name, value in summary.items()}},
            "coverage": [
                {"coverage": each, "width": float(np.diff(head.intervals(decisions, each)).mean())}
                for each in COVERAGES
                if each <= head.highest_coverage
            ],
        }

    @property
    def highest_coverage(self) -> float:
        return self.n_errors / (self.n_errors + 1)

    def intervals(self, decisions: Decisions, coverage: float) -> np.ndarray:
        """Rows x 2: the lowest and the highest value."""
        if not 0 < coverage < 1:
            raise InputError(f"the coverage is a share between 0 and 1, such as 0.9, not {coverage:g}.")
        if coverage > self.highest_coverage:
            raise InputError(
                f"the model knows {self.n_errors:,} errors, too few for a coverage of {coverage:g}. "
                f"Ask for at most {int(1e4 * self.highest_coverage) / 1e4:g}, or train on more rows."
            )
        places = np.linspace(1, self.n_errors, len(self.ratios))
        ratio = np.interp(coverage * (self.n_errors + 1), places, self.ratios)
        predicted = decisions.predicted
        ends = predicted[:, None] + np.outer(ratio * np.interp(predicted, *self.spreads), [-1, 1])
        least = np.minimum(predicted, 0)[:, None] if self.never_negative else -inf
        return np.maximum(ends, least)

    def columns(self, decisions: Decisions, extras: Extras) -> Columns:
        coverage = self._usual if extras.coverage is None else extras.coverage
        return super().columns(decisions, extras._replace(coverage=coverage))

    def mistakes(self, decisions: Decisions, truth: np.ndarray) -> tuple[np.ndarray, Columns]:
        """The rows outside their usual interval, the largest error first."""
        (low, high), errors = self.intervals(decisions, self._usual).T, decisions.predicted - truth
        wrong = np.flatnonzero((truth < low) | (truth > high))
        wrong = wrong[np.argsort(-np.abs(errors[wrong]), kind="stable")]
        return wrong, {"error": errors[wrong].tolist()}

    def contrast(self, decisions: Decisions) -> np.ndarray:
        return np.ones(decisions.preferences.shape)

    def importance(self, effects: np.ndarray) -> np.ndarray:
        """A feature that lowers the number matters as much as one that raises it."""
        return np.where(effects == 0, -1, np.abs(effects))

    @property
    def _usual(self) -> float:
        return min(COVERAGE, self.highest_coverage)
