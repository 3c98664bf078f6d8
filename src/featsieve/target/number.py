"""A target with one number a row."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from featsieve.target import number_scores
from featsieve.target.base import Target, Tested
from featsieve.target.stratification import mid_ranks

MOST_CLASSES, ROWS_PER_CLASS = 5, 20
MOST_STRATA, ROWS_PER_STRATUM = 10, 10


@dataclass(frozen=True)
class Number(Target):
    """`y` holds finite float64 values, in the user's own units."""

    kind = "number"
    formulas: ClassVar[ModuleType] = number_scores

    @classmethod
    def of(cls, cells: ArrayLike) -> Self:
        return cls()

    def parse(self, cells: ArrayLike) -> np.ndarray:
        """The reader has spelled each cell as Python does."""
        return np.asarray(cells).astype(np.float64)

    def as_classes(self, y: np.ndarray) -> np.ndarray:
        return quantile_bins(y, min(len(y) // ROWS_PER_CLASS, MOST_CLASSES))

    def strata(self, y: np.ndarray) -> np.ndarray:
        return quantile_bins(y, min(len(y) // ROWS_PER_STRATUM, MOST_STRATA))

    def outputs(self, y: np.ndarray) -> np.ndarray:
        return y[:, None]

    def nearest(self, outputs: np.ndarray, known: np.ndarray) -> np.ndarray:
        return outputs[:, 0].clip(known.min(), known.max())

    def loss(self, y: np.ndarray) -> dict[str, Any]:
        return {"objective": "l2"}

    def expected(self, margins: np.ndarray) -> np.ndarray:
        return margins

    def guess(self, trained: np.ndarray, truth: np.ndarray) -> Tested:
        mean = np.full(len(truth), trained.mean())
        return Tested(truth, mean, mean)


def quantile_bins(y: np.ndarray, n_bins: int) -> np.ndarray:
    """Codes from 0 for ranges with about equally many rows, at least two. Equal values stay together."""
    bins = (mid_ranks(y) - 0.5) * max(n_bins, 2) // len(y)
    return np.unique(bins, return_inverse=True)[1]
