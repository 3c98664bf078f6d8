"""What the registry says about a method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from featsieve.target.forms import TargetKind

Kind = Literal["counts", "table"]

AS_CLASSES = "as classes"
"""The method's usual function runs on the target viewed as classes."""
EACH_LABEL = "each label"
"""The filter's usual function runs on each label as two classes, and `combine` merges the scores."""
BY_RANGES: Mapping[TargetKind, str] = {"number": AS_CLASSES}
"""The `adapted` of a method that counts rows by class."""

Sizing = Literal["all", "prefix", "per_k", "own"]
"""How a result depends on k.

all: one run ranks every feature. prefix: a run to depth k starts with the run to any smaller depth.
per_k: each k needs its own run. own: the method picks its size, and k is at most a cap.
"""


@dataclass(frozen=True)
class Option:
    """One setting of a method. Its default is written here and nowhere else."""

    name: str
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
    function: str = ""
    """`module:function`, relative to featsieve.selectors."""
    options: Mapping[str, Option] = field(default_factory=dict)
    targets: tuple[TargetKind, ...] = ("classes",)
    """The targets that `function` takes as they are."""
    adapted: Mapping[TargetKind, str] = field(default_factory=dict)
    """Further targets, each with a `module:function` of its own, or one of the two above."""
    sizing: Sizing = "all"
    kinds: tuple[Kind, ...] = ("counts", "table")
    view: Literal["counts", "presence", "tfidf"] = "presence"
    """What it looks at on text."""
    pool: int | None = None
    """On text it starts from this many terms, by round-robin information gain."""
    parts: Callable[[Mapping[str, Any]], list[Any]] | None = None
    """Options to the selectors whose results the function receives as `parts`."""
    part_options: tuple[str, ...] = ("parts", "depth")
    """Options that only shape the parts, and that the function does not receive."""
    recipe: Callable[[Mapping[str, Any]], dict[str, Any]] | None = None
    """Options to the selector that this name stands for, in place of a function."""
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

    @property
    def predicts(self) -> str:
        return ", ".join(self.all_targets)

    @property
    def all_targets(self) -> tuple[TargetKind, ...]:
        return (*self.targets, *self.adapted)

    @property
    def functions(self) -> list[str]:
        """Every `module:function` that it may call."""
        return [each for each in (self.function, *self.adapted.values()) if ":" in each]

    def sizing_for(self, options: Mapping[str, Any]) -> Sizing:
        if options.get("combine") == "round_robin":
            return "prefix"
        if options.get("rule") in ("vote", "intersection"):
            return "per_k"
        return "own" if options.get("own_size") else self.sizing


def family(title: str, code: str = "", **shared: Any) -> Callable[..., Method]:
    """A function that makes entries of one family, with the fields that they share.

    It takes a method's name, its summary, its options and its own fields. `code` is `module:function`, or
    just the module if the function has the method's name, for which `{}` stands. A method that looks at
    counts takes no table.
    """

    def entry(name: str, summary: str, *options: Option, code: str = code, **own: Any) -> Method:
        function, fields = f"{code.format(name)}:{name}" if code and ":" not in code else code, shared | own
        fields |= {"kinds": ("counts",)} if fields.get("view") == "counts" else {}
        return Method(name, title, summary, function, {each.name: each for each in options}, **fields)

    return entry


def among(values: Mapping[str, Any], *options: Option) -> dict[str, Any]:
    return {each.name: values[each.name] for each in options}
