"""What a selector returns."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from featsieve.errors import Refusal
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import TermWeighting
from featsieve.wording import load_wording


class Note(str):
    """An English sentence, about a selector's run, that carries its Chinese translation."""

    translations: dict[str, str]
    """The sentence by language code. Store this, and get the note back with `Note(**translations)`."""

    def __new__(cls, en: str, zh: str) -> Self:
        note = super().__new__(cls, en)
        note.translations = {"en": en, "zh": zh}
        return note

    @classmethod
    def of(cls, key: str, /, **fields: object) -> Self:
        """The sentence that wording.toml has under `key`, with its fields filled in."""
        return cls(*(text.format(**fields) for text in load_wording(Path(__file__).parent)[key]))

    def __reduce__(self) -> tuple[type, tuple[str, ...]]:
        return Note, tuple(self.translations.values())


class NothingChosen(Refusal):
    """The method ran, and no feature passed its test."""


@dataclass(frozen=True)
class Projection:
    """A linear map from input columns to components."""

    columns: np.ndarray
    """The input columns that it reads."""
    encoding: TermWeighting | TableEncoding
    mean: np.ndarray
    axes: np.ndarray
    """Encoded columns x components, best component first."""

    def filling(self, fill: np.ndarray) -> Self:
        """The same map for a table with missing cells. `fill` has a value for each column of that table."""
        assert isinstance(self.encoding, TableEncoding)
        return replace(self, encoding=self.encoding.filling(fill[self.columns]))

    def apply(self, x: Any, k: int | None = None) -> np.ndarray:
        axes = self.axes[:, :k]
        return np.asarray(self.encoding.apply(x[:, self.columns]) @ axes - self.mean @ axes)


@dataclass(frozen=True)
class PenaltyPath:
    """The lasso's path, with an entry for each penalty λ from the one that leaves no weight."""

    penalties: np.ndarray
    sizes: np.ndarray
    """How many features have a weight."""
    losses: np.ndarray
    """The cross-validated mean squared error, or deviance."""
    standard_errors: np.ndarray
    weights: list[Any]
    """Sparse arrays of outputs x encoded columns, from the second penalty on."""
    owner: np.ndarray
    """The feature behind each encoded column."""
    chosen: int
    """The place of the penalty that the rule took."""


@dataclass(frozen=True)
class Selection:
    """The result of one run on one set of training rows."""

    order: np.ndarray
    """Column indices, best first. With a projection, 0 to the number of components."""
    scores: np.ndarray | None = None
    """One for each input column, higher is better, where the method has scores."""
    natural_size: int | None = None
    """How much of a ranking passes the method's own threshold, for a chain without `pool_size`."""
    projection: Projection | None = None
    notes: tuple[Note, ...] = ()
    """Sentences for the report, such as which form of an algorithm ran."""
    history: tuple[float, ...] = field(default=(), repr=False)
    """A search's best fitness in each generation."""
    path: PenaltyPath | None = field(default=None, repr=False)
    excluded: dict[int, str] = field(default_factory=dict, repr=False)
    """The columns that failed a limit, each with its value and that limit, such as "VIF 7.2 > 5"."""
