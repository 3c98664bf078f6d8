"""What the audit knows of each row beside its features: its target, its id and its part."""

from typing import Any, NamedTuple, Self

import numpy as np

from featsieve.datasets.arrays import Rows
from featsieve.datasets.dataset import Reading
from featsieve.target.targets import TARGETS


class Truth(NamedTuple):
    classes: np.ndarray
    """Codes from 0, which most detectors work on. A number's are its lower and its upper half."""
    numbers: np.ndarray | None = None
    ids: Any = None
    is_test: Any = None

    @classmethod
    def of(cls, rows: Rows, reading: Reading) -> Self:
        target = TARGETS[reading.target].of(rows.label)
        y = target.parse(rows.label)
        codes = target.as_classes(y)
        classes, numbers = (codes, None) if target.names else (2 * codes // (codes.max() + 1), y)
        return cls(classes, numbers, rows.id, rows.part == "test")

    def take(self, rows: np.ndarray) -> "Truth":
        return Truth._make(each if each is None else each[rows] for each in self)

    def labels(self, rows: Rows, reading: Reading) -> np.ndarray:
        """A name for each row's class: its shortest set of labels, or the half of a number."""
        if self.numbers is None:
            target, order = TARGETS[reading.target].of(rows.label), np.argsort([*map(len, rows.label)])
            cells = rows.label[order[np.unique(self.classes[order], return_index=True)[1]]]
            return np.array([each or "–" for each in target.cells(target.parse(cells))], object)[self.classes]
        middle = self.numbers[self.classes == self.classes.max()].min()
        return np.array([f"< {middle:g}", f"≥ {middle:g}"], dtype=object)[self.classes]

    @property
    def outputs(self) -> np.ndarray:
        """What a model is fitted to: the number, or a 0/1 column for each class."""
        return np.eye(self.classes.max() + 1)[self.classes] if self.numbers is None else self.numbers[:, None]

    def predicted(self, outputs: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """From a model's outputs, and their means in training. Rare classes are favoured, as in a study."""
        return (outputs / np.sqrt(usual + 1e-9)).argmax(axis=1) if self.numbers is None else outputs[:, 0]

    def score(self, predicted: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """Macro-F1 or R², and about how much of it each row loses. Rows without a prediction must weigh 0."""
        predicted = np.nan_to_num(predicted)
        if (y := self.numbers) is not None:
            spread = weights @ (y - np.average(y, weights=weights)) ** 2
            losses = weights * (y - predicted) ** 2 / max(spread, 1e-300)
            return float(1 - losses.sum()), losses
        y, size = self.classes, self.classes.max() + 1
        true, claimed = np.bincount(y, weights, size), np.bincount(predicted.astype(int), weights, size)
        f1 = 2 * np.bincount(y, weights * (y == predicted), size)[true > 0] / (true + claimed)[true > 0]
        return float(f1.mean()), weights * (y != predicted) / true[y].clip(1e-9) / len(f1)
