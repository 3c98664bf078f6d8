"""A selector as the user wrote it, resolved to a tree of methods with every default filled in."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, PositiveInt, TypeAdapter, ValidationError

from featsieve.errors import InputError, suggest
from featsieve.selectors.registry import METHODS
from featsieve.selectors.registry.method import EACH_LABEL, Kind, Method, Option, Sizing
from featsieve.selectors.registry.options import COMBINE
from featsieve.target.forms import NotApplicable as NotApplicable
from featsieve.target.forms import TargetKind, check_applies

COMMON_OPTIONS = {
    "keep": Option("keep", list[str | int], [], "Features that are always chosen. They count towards k."),
    "max_features": Option("max_features", PositiveInt | None, None, "A cap on the size of the subset."),
}
DEPENDS_ON = Option("depends_on", list[Path], [], "The files that its code reads.")
USERS_OPTIONS = COMMON_OPTIONS | {"depends_on": DEPENDS_ON}
POOL_SIZE = Option("pool_size", PositiveInt | None, None, "Terms in the starting pool on text; null for all.")
MAX_CATEGORIES = Option(
    "max_categories",
    PositiveInt | None,
    10,
    "A column with more categories is judged by what they predict for other rows. Null is Weka's form.",
)
DEFAULT_POOL = {"method": "ig", "combine": "round_robin"}
DEFAULT_DEPTH = 1000
WHY_NOT = {
    "classes": "It rests on a regression. For classes, try sieve, lasso or fisher.",
    "number": "Its formula sets classes against each other. For a number, try sieve, lasso or correlation.",
    "labels": "Try sieve or scls, or give a method for classes to ppt as `of`.",
}


class Part(BaseModel, frozen=True):
    """A selector whose result another one reads."""

    spec: "Spec"
    depth: int | None
    """The k that it runs to; None where its result does not depend on k."""


class Spec(BaseModel, frozen=True):
    """Everything that decides a selector's result, but for the data, k and the seed."""

    method: str
    """A registry name, or a user's `file.py:name` or `module:name`."""
    options: dict[str, Any] = {}
    sizing: Sizing
    parts: tuple[Part, ...] = ()
    then: "Spec | None" = None
    """In a chain, the selector that works on the pool, which is the only part."""
    of: "Spec | None" = None
    """In `stability`, `ppt` and `taught`, the selector that they run."""
    keep: tuple[str | int, ...] = ()
    max_features: int | None = None
    depends_on: tuple[Path, ...] = ()
    """The files that a user's code reads."""
    rival: Literal["embeddings", "predictions"] | None = None
    """What stands in for the terms and the classifier, in one of a study's `rivals`. Its method is `all`."""
    given: Any = Field(default=None, exclude=True, repr=False)
    """A user's function or selector, where the library was handed the object itself."""

    @property
    def is_users(self) -> bool:
        return ":" in self.method

    @property
    def keeps_all(self) -> bool:
        return self.method == "all" and not self.rival

    @property
    def is_taught(self) -> bool:
        return self.method == "taught"

    @property
    def components(self) -> bool:
        if self.then:
            return self.then.components
        return not self.is_users and METHODS[self.method].components

    def walk(self, parts: bool = True) -> Iterator["Spec"]:
        """This selector and those inside it. `parts=False` leaves out its parts, which are separate jobs."""
        yield self
        for part in self.parts if parts else ():
            yield from part.spec.walk()
        if self.then:
            yield from self.then.walk()
        if self.of:
            yield from self.of.walk()


def options_of(method: Method) -> dict[str, Option]:
    """Every key that a method accepts."""
    options = dict(method.options)
    if method.adapted.get("labels") == EACH_LABEL:
        options.setdefault("combine", replace(COMBINE, help="For several labels: how their scores merge."))
    if method.pool:
        options["pool_size"] = replace(POOL_SIZE, default=method.pool)
    if "table" in method.kinds and not (method.any_categories or method.components):
        options["max_categories"] = MAX_CATEGORIES
    return options | COMMON_OPTIONS


def resolve(
    given: str | Mapping[str, Any],
    kind: Kind,
    named: Mapping[str, Any] | None = None,
    pooled: bool = False,
    target: TargetKind = "classes",
) -> Spec:
    """Resolve a name or a `{method: ..., option: ...}` mapping.

    `named` holds selectors that parts may refer to by name. `pooled` says that a chain has narrowed the
    features already, so no default pool is added.
    """
    name, chosen, named = _look_up(given, named or {})
    if not isinstance(name, str) or ":" in name:
        own = None if isinstance(name, str) else name
        if own is not None:
            described = own if hasattr(own, "__qualname__") else type(own)
            name = f"{described.__module__}:{described.__qualname__}"
        common = _check(name, USERS_OPTIONS, {k: chosen.pop(k) for k in USERS_OPTIONS if k in chosen}, kind)
        # What a user's object does with k is known only once it is loaded.
        return Spec(method=name, options=chosen, sizing="per_k", given=own, **common)
    method = METHODS[name]
    options = _check(name, options_of(method), chosen, kind)
    why_not = "" if method.all_targets == ("labels",) else WHY_NOT[target]
    check_applies(name, method.kinds, method.all_targets, kind, target, why_not)
    common = {key: options.pop(key) for key in COMMON_OPTIONS}
    if kind == "counts":
        options.pop("max_categories", None)
    if target != "labels" and "combine" not in method.options:
        if "combine" in chosen:
            raise NotApplicable(f"{name} takes combine for several labels only. Remove it.")
        options.pop("combine", None)

    inner = partial(resolve, kind=kind, named=named, pooled=pooled, target=target)
    if method.pool:
        size = options.pop("pool_size")
        if kind == "counts" and size and (not pooled or "pool_size" in chosen):
            chain = {"pool": DEFAULT_POOL, "pool_size": size, "then": {"method": name, **options}}
            return _chain(chain, common, partial(inner, named=None))
    if method.recipe:
        return inner({**method.recipe(options), **common}, named=None)
    if name == "chain":
        return _chain(options, common, inner)

    if name in ("ppt", "taught"):
        of = _inside(name, inner(options.pop("of"), target="classes" if name == "ppt" else target))
        return Spec(method=name, options=options, sizing=of.sizing, of=of, **common)
    repeated = _inside(name, inner(options.pop("of"))) if name == "stability" else None
    parts: tuple[Part, ...] = ()
    if method.parts:
        depth = options.get("depth", DEFAULT_DEPTH)
        parts = tuple(_part(inner(each), depth) for each in method.parts(options))
        options = {key: value for key, value in options.items() if key not in method.part_options}
    is_fixed = options.get("rule") == "intersection" and all(each.spec.sizing == "own" for each in parts)
    sizing = "own" if is_fixed else method.sizing_for(options)
    return Spec(method=name, options=options, sizing=sizing, parts=parts, of=repeated, **common)


def _look_up(given: Any, named: Mapping[str, Any]) -> tuple[Any, dict[str, Any], Mapping[str, Any]]:
    """The method, its options, and the named selectors that its parts may use (never itself)."""
    if isinstance(given, str) and given in named:
        return _look_up(named[given], {name: each for name, each in named.items() if name != given})
    entry = given if isinstance(given, Mapping) else {"method": given}
    name = entry.get("method", entry.get("name"))
    if not (isinstance(name, str) or callable(name) or hasattr(name, "fit")):
        raise InputError(f"{given!r} is no selector. Write a method's name, or {{name: ..., method: ...}}.")
    if isinstance(name, str) and ":" not in name and name not in METHODS:
        raise InputError(f"unknown method {name!r}. {suggest(name, {**METHODS, **named})}")
    return name, {key: value for key, value in entry.items() if key not in ("name", "method")}, named


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def _check(name: str, known: Mapping[str, Option], chosen: Mapping[str, Any], kind: Kind) -> dict[str, Any]:
    options = {key: option.default_for(kind) for key, option in known.items()}
    for key, value in chosen.items():
        if key not in known:
            raise InputError(f"{name} has no option {key!r}. {suggest(key, known)}")
        try:
            options[key] = _adapter(known[key].type).validate_python(value)
        except ValidationError as error:
            raise InputError(f"{name}: {key}: {error.errors()[0]['msg']}, not {value!r}.") from None
    return options


def _chain(options: Mapping[str, Any], common: dict[str, Any], inner: Callable[..., Spec]) -> Spec:
    size = options["pool_size"]
    pool = _part(inner(options["pool"]), size or DEFAULT_DEPTH)
    then = inner(options["then"], pooled=True)
    options = {"pool_size": size}
    return Spec(method="chain", options=options, sizing=then.sizing, parts=(pool,), then=then, **common)


def _inside(name: str, spec: Spec) -> Spec:
    """The selector in a method's `of`, which may see the columns in another order."""
    if spec.components:
        raise InputError(f"{name} picks columns, so `of` cannot be a method that outputs components.")
    if any(each.keep for each in spec.walk()):
        raise InputError(f"{name}: give keep to {name} itself, not to the selector in `of`.")
    return spec


def _part(spec: Spec, depth: int | None) -> Part:
    if spec.components:
        raise InputError("a method that outputs components cannot be a pool or a part of a fusion.")
    return Part(spec=spec, depth=None if spec.sizing in ("all", "own") else depth)
