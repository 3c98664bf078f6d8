"""A target with a set of labels a row."""

import json
from collections import Counter
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from featsieve.target import label_scores
from featsieve.target.base import Target, Tested
from featsieve.target.classes import coded, in_order, known_name

FEWEST_ROWS = 5
"""A label with fewer training rows cannot be tested in each of the usual five folds."""
MARK = "|"


@dataclass(frozen=True)
class Labels(Target):
    """A cell is a JSON list of names. `y` is a boolean array with a column for each of `names`."""

    kind = "labels"
    formulas: ClassVar[ModuleType] = label_scores

    set_aside: dict[str, int] = field(default_factory=dict)
    """The labels that are on too few training rows to be predicted, with their numbers of rows."""

    @classmethod
    def of(cls, cells: ArrayLike) -> Self:
        sets, sizes = Counter(np.asarray(cells).tolist()), Counter[str]()
        for cell, rows in sets.items():
            sizes.update(dict.fromkeys(json.loads(cell), rows))
        names = in_order([name for name, rows in sizes.items() if rows >= FEWEST_ROWS])
        return cls(names, None, {name: sizes[name] for name in in_order(sizes.keys() - set(names))})

    def noting(self, cells: ArrayLike) -> Self:
        names = {name for cell in set(np.asarray(cells).tolist()) for name in json.loads(cell)}
        unseen = in_order(names - {*self.names, *self.set_aside})
        return replace(self, set_aside=self.set_aside | dict.fromkeys(unseen, 0))

    def parse(self, cells: ArrayLike) -> np.ndarray:
        """A label that is not among `names` is left out."""
        (distinct, codes), column_of = coded(cells), {name: at for at, name in enumerate(self.names)}
        sets = np.zeros((len(distinct), len(self.names)), dtype=bool)
        for has, cell in zip(sets, distinct, strict=True):
            has[[column_of[name] for name in json.loads(cell) if name in column_of]] = True
        return sets[codes]

    def cells(self, y: np.ndarray) -> list[Any]:
        """Names joined by a mark, or as JSON lists if a name holds that mark."""
        names = np.array(self.names, dtype=object)
        if any(MARK in name for name in self.names):
            return [json.dumps(names[row].tolist(), ensure_ascii=False) for row in y]
        return [MARK.join(names[row]) for row in y]

    def names_in(self, cell: str) -> list[str]:
        """The inverse of `cells`, for one cell."""
        if any(MARK in name for name in self.names):
            return json.loads(cell)
        return cell.split(MARK) if cell else []

    def from_file(self, cells: list[Any]) -> np.ndarray:
        known = [*self.names, *self.set_aside]
        return self.parse([json.dumps([known_name(known, e) for e in self.names_in(cell)]) for cell in cells])

    def as_classes(self, y: np.ndarray) -> np.ndarray:
        """Each row's rarest label. The rows without a label are one more class."""
        order = np.argsort(y.sum(axis=0), kind="stable")
        rarest_first = np.column_stack([y[:, order], np.ones(len(y), bool)])
        return np.unique(rarest_first.argmax(axis=1), return_inverse=True)[1]

    def outputs(self, y: np.ndarray) -> np.ndarray:
        return y.astype(float)

    def nearest(self, outputs: np.ndarray, known: np.ndarray) -> np.ndarray:
        """Each label goes to the same share of rows as have it in `known`: those with its highest outputs."""
        return (-outputs).argsort(axis=0).argsort(axis=0) < (len(outputs) * known.mean(axis=0)).round()

    def n_outputs(self, y: np.ndarray) -> int:
        return int(y.shape[1])

    def tested(self, truth: np.ndarray, predicted: np.ndarray, outputs: np.ndarray) -> Tested:
        return Tested(truth, predicted if predicted.ndim == 2 else outputs > 0, outputs)

    def tallies(self, tested: Tested) -> dict[str, np.ndarray]:
        rows = {"right": tested.truth & tested.predicted, "true": tested.truth, "predicted": tested.predicted}
        return {f"label_{name}": each.sum(axis=0) for name, each in rows.items()}
