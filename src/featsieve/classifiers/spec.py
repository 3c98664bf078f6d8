"""A classifier as the user wrote it and checked. Importing this loads no numeric library."""

from collections.abc import Mapping
from typing import Any, Self, get_args

from pydantic import BaseModel

from featsieve.classifiers.registry import ENTRIES, LEARNERS, USERS_OWN, ClassifierEntry
from featsieve.errors import InputError, suggest
from featsieve.learning.schemes import Scheme
from featsieve.target.forms import FORMS, TargetKind, check_applies

COMMON_OPTIONS = ("max_rows", "weighting")


class ClassifierSpec(BaseModel, frozen=True):
    """Everything that decides a classifier's fit, but for the data and the seed."""

    method: str
    """A registry name, or a user's `file.py:name` or `module:name`."""
    options: dict[str, Any] = {}
    max_rows: int | None = None
    """Above this many training rows, it is fitted to a stratified sample."""
    weighting: Scheme = "tfidf"
    """What it sees of term counts."""
    target: TargetKind = "classes"

    @property
    def is_users(self) -> bool:
        return ":" in self.method

    @property
    def entry(self) -> ClassifierEntry:
        return USERS_OWN if self.is_users else LEARNERS[self.target][self.method]

    @property
    def precision(self) -> str:
        """The type of the term weights that it is fitted to."""
        return "float32" if self.options.get(self.entry.rounding_option) else "float64"

    @classmethod
    def resolve(
        cls,
        given: Mapping[str, Any],
        weighting: Scheme = "tfidf",
        target: TargetKind = "classes",
        kind: str | None = None,
    ) -> Self:
        """From a `{method: ..., option: ...}` mapping. `weighting` applies if the mapping has none.

        Raises NotApplicable if it does not take this target, or this `kind` of data.
        """
        method, entry = given["method"], USERS_OWN
        options = {key: given[key] for key in given if key not in ("name", "method", *COMMON_OPTIONS)}
        if ":" not in method:
            named = [each for each in ENTRIES if each.name == method]
            if not named:
                hint = suggest(method, LEARNERS[target])
                raise InputError(f"unknown {FORMS[target].learner} {method!r}. {hint}")
            entry = LEARNERS[target].get(method, named[0])
            check_applies(method, entry.kinds, entry.targets, kind or entry.kinds[0], target)
            known = [*entry.options.split(), *COMMON_OPTIONS]
            for key in options:
                if key not in known:
                    raise InputError(f"{method} has no option {key!r}. {suggest(key, known)}")
        max_rows = given.get("max_rows", entry.max_rows)
        if max_rows is not None and (not isinstance(max_rows, int) or max_rows < 2):
            raise InputError(f"max_rows must be a whole number above 1, or null, not {max_rows!r}.")
        if (weighting := given.get("weighting", weighting)) not in get_args(Scheme):
            raise InputError(f"unknown weighting {weighting!r}. {suggest(weighting, get_args(Scheme))}")
        return cls(method=method, options=options, max_rows=max_rows, weighting=weighting, target=target)
