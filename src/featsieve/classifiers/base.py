"""What a classifier is given, and what it returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from featsieve.learning.weighting import TermWeighting
from featsieve.target.base import Target
from featsieve.target.classes import CLASSES, class_weights


@dataclass(frozen=True)
class Training:
    """Training rows on the chosen features. `fit_pipelines` encodes them, and hands them to a `fit`."""

    unnormalised: Any
    """A table, or term weights whose rows are not yet scaled to length 1. Most classifiers read `x`."""
    y: np.ndarray
    """As `target` codes it. Classes are numbered from 0, and each occurs."""
    weighting: TermWeighting | None = None
    """None for a table or components."""
    categorical: np.ndarray | None = None
    """For a classifier that takes raw cells, which columns hold category codes."""
    seed: int = 0
    text_length: float | None = None
    """The median number of distinct terms in a training text, before selection."""
    target: Target = CLASSES

    @cached_property
    def x(self) -> Any:
        """Normalises `unnormalised` in place. Do not use that array afterwards."""
        return self.weighting.normalise(self.unnormalised) if self.weighting else self.unnormalised

    def of_rows(self, rows: np.ndarray) -> "Training":
        return replace(self, unnormalised=self.x[rows], y=self.y[rows])

    def for_scikit_learn(self, options: dict[str, Any]) -> dict[str, Any]:
        """The options, with `class_weight: sqrt` spelled out, since scikit-learn lacks it."""
        if options.get("class_weight") != "sqrt":
            return options
        return options | {"class_weight": dict(enumerate(class_weights(self.y, "sqrt")))}


class Classifier:
    """A fitted classifier. Built-in ones are dataclasses of plain arrays, which a model file stores."""

    def preferences(self, x: Any) -> np.ndarray:
        """Rows x classes; the highest wins."""
        raise NotImplementedError

    def predicted(self, x: Any, preferences: np.ndarray) -> np.ndarray:
        """Each row's class code."""
        return preferences.argmax(axis=1)

    @property
    def rows_held(self) -> int:
        """How many training rows it keeps, which the model card must disclose: its `rows` or `vectors`."""
        return sum(getattr(self, name).shape[0] for name in ("rows", "vectors") if hasattr(self, name))

    @property
    def by_cosine(self) -> bool:
        """Whether it compares by cosine. If so it takes unnormalised rows, and has `preferences_by_size`."""
        return False

    def preferences_by_size(self, x: Any, sizes: Sequence[int]) -> Iterator[np.ndarray]:
        """What it would prefer if fitted to just the first `size` columns, for each increasing size."""
        raise NotImplementedError


class Regressor(Classifier):
    """A fitted model of a number. Its one output is its prediction."""

    def values(self, x: Any) -> np.ndarray:
        """Each row's prediction, in the target's own units."""
        raise NotImplementedError

    def preferences(self, x: Any) -> np.ndarray:
        return np.asarray(self.values(x), dtype=np.float64)[:, None]

    def predicted(self, x: Any, preferences: np.ndarray) -> np.ndarray:
        return preferences[:, 0]


def margins_as_preferences(margins: np.ndarray) -> np.ndarray:
    """Rows x classes. The single margin of two classes becomes the second column, beside a column of 0."""
    margins = margins.reshape(len(margins), -1)
    return margins if margins.shape[1] > 1 else np.column_stack([np.zeros(len(margins)), margins])


def is_positive_number(value: object) -> bool:
    return isinstance(value, int | float) and 0 < value < np.inf


def check_count(option: str, value: object) -> None:
    if not isinstance(value, int) or value < 1:
        raise ValueError(f"{option} must be a positive whole number, not {value!r}.")
