"""The interface that every form of target has."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from featsieve.target.forms import TargetKind


class Tested(NamedTuple):
    """What a metric reads of some test rows."""

    truth: np.ndarray
    predicted: np.ndarray
    score: np.ndarray
    """With two classes, how much the second is preferred to the first. Otherwise the highest output.

    For several labels, every output.
    """
    counted: np.ndarray | slice = slice(None)
    """The classes that a mean over classes covers."""


def score_of(outputs: np.ndarray) -> np.ndarray:
    return outputs[:, 1] - outputs[:, 0] if outputs.shape[1] == 2 else outputs.max(axis=1)


@dataclass(frozen=True)
class Target(ABC):
    """What is predicted, and how it is coded. It holds no rows.

    The rows' values are a plain array `y` with a row on the first axis, so `y[rows]` takes rows in any form.
    """

    kind: ClassVar[TargetKind]
    formulas: ClassVar[ModuleType]
    """The module that has a function for each of its metrics."""

    names: list[str] = field(default_factory=list)
    """What the codes in `y` stand for. A number has none."""
    positive: str | None = None
    """Of two classes, the one that a higher score speaks for."""

    @classmethod
    @abstractmethod
    def of(cls, cells: ArrayLike) -> Self:
        """From the training rows' cells, which are text."""

    @property
    def positive_code(self) -> int | None:
        return None if self.positive is None else self.names.index(self.positive)

    def with_positive(self, given: str | None) -> Self:
        """With the data set's key `positive` applied, where that means something."""
        return self

    def noting(self, cells: ArrayLike) -> Self:
        """With a note of what these cells have that training lacked, where that is no error."""
        return self

    @abstractmethod
    def parse(self, cells: ArrayLike) -> np.ndarray:
        """`y` for those cells."""

    def cells(self, y: np.ndarray) -> list[Any]:
        """The inverse of `parse`, for a file: names as text, and numbers as floats."""
        return (np.array(self.names, dtype=object)[y] if self.names else y).tolist()

    def from_file(self, cells: list[Any]) -> np.ndarray:
        """The inverse of `cells`, for what a user wrote. Raises InputError for a name that is not known."""
        return self.parse(cells)

    def stored(self) -> dict[str, Any]:
        """As JSON values, which `load_target` reads."""
        return {"kind": self.kind, **asdict(self)}

    @abstractmethod
    def as_classes(self, y: np.ndarray) -> np.ndarray:
        """Class codes from 0, each of which occurs, for the methods that can only count classes."""

    def strata(self, y: np.ndarray) -> np.ndarray:
        """Codes from 0 for the groups of rows whose shares a split or a sample should keep."""
        return self.as_classes(y)

    @abstractmethod
    def outputs(self, y: np.ndarray) -> np.ndarray:
        """Rows x outputs, as floats: what a perfect model would give."""

    @abstractmethod
    def nearest(self, outputs: np.ndarray, known: np.ndarray) -> np.ndarray:
        """The `y` that estimates of `outputs` stand for. `known` is the `y` of some rows like them."""

    def n_outputs(self, y: np.ndarray) -> int:
        """The width of `outputs`, which the cost of a fit grows with."""
        return 1

    def loss(self, y: np.ndarray) -> dict[str, Any]:
        """The loss that trees minimise, as LightGBM's parameters. Several labels are boosted as classes."""
        raise NotImplementedError

    def expected(self, margins: np.ndarray) -> np.ndarray:
        """The outputs that raw scores of that loss stand for. Its slope is `expected - outputs`."""
        raise NotImplementedError

    def tested(self, truth: np.ndarray, predicted: np.ndarray, outputs: np.ndarray) -> Tested:
        """What the metrics read of a model's answers."""
        return Tested(truth, predicted, score_of(outputs))

    def guess(self, trained: np.ndarray, truth: np.ndarray) -> Tested | None:
        """What ignoring the features predicts, having seen `trained`. None if that is to answer at random."""
        return None

    def tallies(self, tested: Tested) -> dict[str, np.ndarray]:
        """What the report needs of one split's test rows, beside the metrics."""
        return {}

    def row_weights(self, y: np.ndarray, rule: Any) -> np.ndarray:
        """How much each row counts in a fit. `rule` is a value of the option `class_weight`."""
        return np.ones(len(y))
