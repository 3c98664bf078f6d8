"""What the chosen model says about rows that it was not fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split
from featsieve.model.pipeline import Decisions


@dataclass(frozen=True)
class HeldOut:
    """Each tested row once, as the first split that tested it saw it."""

    rows: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    outputs: np.ndarray
    in_test_part: np.ndarray
    """The rows of a test split, which must have no say in the model."""

    @classmethod
    def gather(cls, outcomes: Sequence[Outcome], splits: Sequence[Split]) -> Self:
        """`outcomes` are the chosen cell's, with their outputs."""
        parts = [
            (o.rows, o.truth, o.predicted, o.outputs, np.full(len(o.rows), splits[o.split].purpose == "test"))
            for o in outcomes
        ]
        columns = list(map(np.concatenate, zip(*parts, strict=True)))
        first = np.sort(np.unique(columns[0], return_index=True)[1])
        return cls(*(column[first] for column in columns))

    def decisions(self, rows: np.ndarray | slice = slice(None)) -> Decisions:
        return Decisions(self.predicted[rows], self.outputs[rows].astype(np.float64))
