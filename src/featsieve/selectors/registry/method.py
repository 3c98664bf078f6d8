"""What the registry says about a method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["counts", "table"]

Sizing = Literal["all", "prefix", "per_k", "own"]
"""How a result depends on k.

all: one run ranks every feature. prefix: a run to depth k starts with the run to any smaller depth.
per_k: each k needs its own run. own: the method picks its size, and k is at most a cap.
"""


@dataclass(frozen=True)
class Option:
    """One setting of a method. Its default is written here and nowhere else."""

    type: Any
    """A type that pydantic can check, such as PositiveInt or Literal["max", "avg"]."""
    default: Any
    help: str
    on_text: Any = ...
    """The default on term counts, where it differs."""

    def default_for(self, kind: Kind) -> Any:
        return self.on_text if kind == "counts" and self.on_text is not ... else self.default


@dataclass(frozen=True)
class Method:
    """A selector: a function `(problem, k, **options) -> Selection`, or a recipe made of others.

    A method with a true `own_size` option picks its own size, whatever `sizing` says.
    """

    name: str
    family: str
    summary: str
    target: str = ""
    """`module:function`, relative to featsieve.selectors."""
    sizing: Sizing = "all"
    sizing_if: Mapping[tuple[str, Any], Sizing] = field(default_factory=dict)
    """The sizing where an option has a certain value."""
    kinds: tuple[Kind, ...] = ("counts", "table")
    view: Literal["counts", "presence", "tfidf"] = "presence"
    """What it looks at on text."""
    options: Mapping[str, Option] = field(default_factory=dict)
    pool: int | None = None
    """On text it starts from this many terms, by round-robin information gain."""
    parts: Callable[[Mapping[str, Any]], list[Any]] | None = None
    """Options to the selectors whose results the function receives as `parts`."""
    part_options: tuple[str, ...] = ("parts", "depth")
    """Options that only shape the parts, and that the function does not receive."""
    recipe: Callable[[Mapping[str, Any]], dict[str, Any]] | None = None
    """Options to the selector that this name stands for, in place of a target."""
    components: bool = False
    """It outputs components, not input columns."""
    any_categories: bool = False
    """It takes a column of very many categories as it is. Other methods get the option `max_categories`."""
    slow: bool = False
    """The workflow gives each split a job of its own."""
    threaded: bool = False
    """The workflow gives it several threads on large data, or if it is `slow` and has just one job."""
    reconstructed: bool = False
    """The paper's formula is lost, and this is our reading of its prose."""

    @property
    def takes(self) -> str:
        return ", ".join("text" if kind == "counts" else "tables" for kind in self.kinds)

    def sizing_for(self, options: Mapping[str, Any]) -> Sizing:
        for (key, value), sizing in self.sizing_if.items():
            if options.get(key) == value:
                return sizing
        return "own" if options.get("own_size") else self.sizing
