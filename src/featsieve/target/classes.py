"""A target with one class a row."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import repeat
from types import ModuleType
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from featsieve.errors import InputError, suggest
from featsieve.target import class_scores
from featsieve.target.base import Target, Tested

ClassWeight = Literal["balanced", "sqrt"] | Mapping[int, float] | None

_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_AFFIRMATIVE = re.compile(r"\+?1(\.0+)?|true|yes|y|positive|pos|是|阳性", re.IGNORECASE)


@dataclass(frozen=True)
class Classes(Target):
    """`y` holds indices into `names`, which `in_order` sorts. Methods of `y` alone need no names."""

    kind = "classes"
    formulas: ClassVar[ModuleType] = class_scores

    @classmethod
    def of(cls, cells: ArrayLike) -> Self:
        sizes = Counter(np.asarray(cells).tolist())
        names = in_order(sizes)
        return cls(names, positive_class({name: sizes[name] for name in names}))

    def with_positive(self, given: str | None) -> Self:
        named = named_class(self.names, given) if given and self.positive is not None else None
        return self if named is None else replace(self, positive=named)

    def parse(self, cells: ArrayLike) -> np.ndarray:
        """A cell that is none of the classes gets the code -1."""
        listed, code_of = np.asarray(cells).tolist(), {name: code for code, name in enumerate(self.names)}
        return np.fromiter(map(code_of.get, listed, repeat(-1)), np.intp, len(listed))

    def from_file(self, cells: list[Any]) -> np.ndarray:
        return self.parse([known_name(self.names, cell) for cell in cells])

    def as_classes(self, y: np.ndarray) -> np.ndarray:
        return y

    def outputs(self, y: np.ndarray) -> np.ndarray:
        """A 0/1 column for each class. Two classes have just the second's."""
        n_classes = int(y.max()) + 1
        return (y[:, None] == np.arange(1 if n_classes == 2 else 0, n_classes)).astype(float)

    def nearest(self, outputs: np.ndarray, known: np.ndarray) -> np.ndarray:
        return outputs.argmax(axis=1) if outputs.shape[1] > 1 else (outputs[:, 0] > 0.5).astype(np.intp)

    def n_outputs(self, y: np.ndarray) -> int:
        return 1 if (n_classes := int(y.max()) + 1) <= 2 else n_classes

    def loss(self, y: np.ndarray) -> dict[str, Any]:
        n_classes = int(y.max()) + 1
        return {"objective": "binary"} if n_classes == 2 else {"objective": "softmax", "num_class": n_classes}

    def expected(self, margins: np.ndarray) -> np.ndarray:
        from scipy.special import expit, softmax

        return np.asarray(expit(margins) if margins.shape[1] == 1 else softmax(margins, axis=1))

    def tallies(self, tested: Tested) -> dict[str, np.ndarray]:
        """The cells of the flattened confusion matrix that are not zero."""
        cells, counts = np.unique(tested.truth * len(self.names) + tested.predicted, return_counts=True)
        return {"confusion_cells": cells, "confusion_counts": counts}

    def row_weights(self, y: np.ndarray, rule: ClassWeight) -> np.ndarray:
        return class_weights(y, rule)[y]


CLASSES = Classes()
"""For code that has class codes, and no need of their names."""


def coded(labels: ArrayLike) -> tuple[list[str], np.ndarray]:
    """The sorted classes, and each row's index into them. Hashing beats NumPy's sort of strings."""
    classes = Classes(sorted(set(np.asarray(labels).tolist())))
    return classes.names, classes.parse(labels)


def named_class(classes: Collection[str], given: str) -> str | None:
    """The class that a setting names. YAML turns TRUE into True, and a user may write 1.0 for 1."""
    spellings = (given.casefold(), given.removesuffix(".0"))
    spelt_alike = (each for each in classes if each.casefold() in spellings)
    return given if given in classes else next(spelt_alike, None)


def known_name(names: Collection[str], cell: str) -> str:
    """The name in a cell, which may have the apostrophe that keeps a spreadsheet from running it."""
    if (name := named_class(names, cell) or named_class(names, cell.removeprefix("'"))) is None:
        raise InputError(f"the data has no label {cell!r}. {suggest(cell, names)}")
    return name


def in_order(classes: Collection[str]) -> list[str]:
    """The classes in numeric order if all are numbers, as scikit-learn has them; otherwise sorted as text."""
    by_text = sorted(classes)
    return sorted(by_text, key=float) if all(map(_NUMBER.fullmatch, by_text)) else by_text


def positive_class(sizes: Mapping[str, int]) -> str | None:
    """Of two classes with these training rows: one such as 1, true or yes; else the rarer; else the later."""
    if len(sizes) != 2:
        return None
    return min(reversed(list(sizes)), key=lambda name: (not _AFFIRMATIVE.fullmatch(name), sizes[name]))


def class_weights(y: np.ndarray, rule: ClassWeight) -> np.ndarray:
    """How much a row of each class counts in a fit.

    `balanced` gives every class the same total. `sqrt` goes half of the way there, which suits F1.
    """
    sizes = np.bincount(y)
    if isinstance(rule, Mapping):
        return np.array([float(rule.get(code, 1)) for code in range(len(sizes))])
    if rule not in (None, "balanced", "sqrt"):
        raise ValueError(f"class_weight must be balanced, sqrt or null, not {rule!r}.")
    balanced = sizes.sum() / (len(sizes) * sizes)
    if rule == "sqrt":
        return np.sqrt(balanced) / np.average(np.sqrt(balanced), weights=sizes)
    return balanced if rule else np.ones(len(sizes))
