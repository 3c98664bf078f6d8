"""Display names, sweeps and ablations: how a study's selectors and classifiers are presented."""

import json
from math import isfinite
from typing import Any, Literal

from pydantic import BaseModel

Role = Literal["selector", "classifier"]
OTHER_ROLE: dict[Role, Role] = {"selector": "classifier", "classifier": "selector"}


class Titles(BaseModel, frozen=True):
    """The display names given with `title:`. Whatever has none goes by its name."""

    dataset: str = ""
    dataset_translated: str = ""
    """For the caption in the other language."""
    selectors: dict[str, str] = {}
    classifiers: dict[str, str] = {}

    def selector(self, name: str) -> str:
        return self.selectors.get(name, name)

    def classifier(self, name: str) -> str:
        return self.classifiers.get(name, name)


class Sweep(BaseModel, frozen=True):
    """One method, run at several values of its options. Each run is a selector or classifier of the study."""

    name: str
    title: str
    role: Role
    options: tuple[str, ...]
    symbols: tuple[str, ...]
    """What a table or an axis calls each option."""
    members: dict[str, tuple[Any, ...]]
    """Each run's name, with its value of each option."""
    main: str
    """The run in tables with one row a method: the one at the entry's own options, or else the first."""


class Ablation(BaseModel, frozen=True):
    """One method, and copies of it that each lack a part."""

    name: str
    role: Role
    whole: str
    """The name of the run that lacks nothing."""
    variants: dict[str, str]
    """The user's label for each copy, with the name of its run."""
    hidden: tuple[str, ...]
    """The runs that exist for the ablation alone, and that other tables leave out."""


def shown(value: Any) -> str:
    """An option's value as a study file spells it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def displayed(option: str, value: Any) -> str:
    """A swept value as a table shows it. Term weights have the names that papers give them."""
    if option == "weighting" and str(value).startswith("tf"):
        return f"TF-{value[2:].lstrip('_').upper()}"
    return shown(value)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)
