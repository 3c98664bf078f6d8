"""Labels as class codes, and what follows from the classes' sizes."""

import re
from collections.abc import Collection, Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

ClassWeight = Literal["balanced", "sqrt"] | Mapping[int, float] | None

_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_AFFIRMATIVE = re.compile(r"\+?1(\.0+)?|true|yes|y|positive|pos|是|阳性", re.IGNORECASE)


def coded(labels: ArrayLike) -> tuple[list[str], np.ndarray]:
    """The sorted classes, and each row's index into them. Hashing beats NumPy's sort of strings."""
    listed = np.asarray(labels).tolist()
    classes = sorted(set(listed))
    code_of = {label: code for code, label in enumerate(classes)}
    return classes, np.fromiter(map(code_of.__getitem__, listed), np.intp, len(listed))


def named_class(classes: Collection[str], given: str) -> str | None:
    """The class that a setting names. YAML turns TRUE into True, and a user may write 1.0 for 1."""
    spellings = (given.casefold(), given.removesuffix(".0"))
    return (
        given if given in classes else next((each for each in classes if each.casefold() in spellings), None)
    )


def in_order(classes: Collection[str]) -> list[str]:
    """The classes in numeric order if all are numbers, as scikit-learn has them; otherwise sorted as text."""
    by_text = sorted(classes)
    return sorted(by_text, key=float) if all(map(_NUMBER.fullmatch, by_text)) else by_text


def positive_class(sizes: Mapping[str, int], given: str | None) -> str | None:
    """Of two classes: the one that the user named; else one such as 1, true or yes; else the rarer.

    `sizes` has the training rows of each class. Of two equally large classes the later is taken.
    """
    if len(sizes) != 2:
        return None
    if named := named_class(sizes, given or ""):
        return named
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
