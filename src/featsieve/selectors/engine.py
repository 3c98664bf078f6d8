"""Runs a resolved selector. The library and the workflow both come through here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors import custom
from featsieve.selectors.categories import with_few_categories
from featsieve.selectors.each_label import label_by_label
from featsieve.selectors.problem import Problem, as_classes, find_columns
from featsieve.selectors.registry import METHODS
from featsieve.selectors.registry.method import AS_CLASSES, EACH_LABEL, Method, Sizing
from featsieve.selectors.selection import Note, NothingChosen, Selection
from featsieve.selectors.spec import DEFAULT_DEPTH, Spec
from featsieve.selectors.threads import limit_threads


def sizing_of(spec: Spec) -> Sizing:
    """How the result depends on k (see `Sizing`). For a user's selector, this loads it."""
    if spec.then:
        return sizing_of(spec.then)
    return custom.sizing_of(spec) if spec.is_users else spec.sizing


def select(
    spec: Spec, problem: Problem, k: int | None, parts: Sequence[Selection] | None = None
) -> Selection:
    """Run to k features, or without a limit. A method that ranks every feature may return more than k.

    `parts` are the results of `spec.parts`, where the caller has them already.
    """
    if parts is None:
        fresh = replace(problem, keep=problem.keep[:0])  # parts ignore keep, so that selectors can share them
        parts = [select(part.spec, fresh, part.depth) for part in spec.parts]
    with _naming(spec):
        named = find_columns(spec.keep, problem.names, problem.n_features)
    keep = np.array(list(dict.fromkeys([*problem.keep, *named])), dtype=np.intp)
    problem = replace(problem, keep=keep)
    limit = min((size for size in (k, spec.max_features) if size is not None), default=None)
    if limit is not None and len(keep) > limit:
        raise Refusal(f"{spec.method}: keep names {len(keep)} features, more than the {limit} asked for.")

    selection = _chain(spec, problem, limit, parts[0]) if spec.then else _call(spec, problem, limit, parts)
    order = np.asarray(selection.order, dtype=np.intp)
    if len(keep) and selection.projection is None:
        order = np.concatenate([keep, order[~np.isin(order, keep)]])
    if not len(order):
        raise NothingChosen(
            f"{spec.method} chose no feature: none says anything about the target. Check the labels."
        )
    return replace(selection, order=order[: spec.max_features if sizing_of(spec) == "all" else limit])


@contextmanager
def _naming(spec: Spec) -> Iterator[None]:
    """Put the method's name before a Refusal's message."""
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(f"{Path(spec.method).name}: {refusal}") from None


def _call(spec: Spec, problem: Problem, k: int | None, parts: Sequence[Selection]) -> Selection:
    k = None if k is None else min(k, problem.n_features)
    options = spec.options | ({"parts": list(parts)} if spec.parts else {})
    options |= {"of": partial(select, spec.of)} if spec.of else {}
    with _naming(spec):
        if spec.is_users:
            return custom.select(spec, problem, k)
        return _built_in(METHODS[spec.method], options, k, problem)


def _built_in(method: Method, options: dict[str, Any], k: int | None, problem: Problem) -> Selection:
    options, reference = dict(options), method.adapted.get(problem.target.kind, method.function)
    adaptation: tuple[Note, ...] = ()
    if reference == EACH_LABEL:
        combine = options.pop("combine") or "sum"
        if "combine" in method.options:
            options["combine"] = "max"  # of the label's presence and its absence
        return label_by_label(partial(_built_in, method, options, k), problem, k, combine)
    if reference == AS_CLASSES:
        key, reference, problem = f"as_classes.{problem.target.kind}", method.function, as_classes(problem)
        adaptation = (Note.of(key, n=problem.n_classes),)
    module, function = reference.split(":")
    run = getattr(import_module(f"featsieve.selectors.{module}"), function)
    problem, notes = with_few_categories(problem, options.pop("max_categories", None))
    with limit_threads(problem.threads):
        selection: Selection = run(problem, k, **options)
    return replace(selection, notes=(*selection.notes, *notes, *adaptation))


def _chain(spec: Spec, problem: Problem, k: int | None, pool: Selection) -> Selection:
    assert spec.then
    pool_spec = spec.parts[0].spec
    size = spec.options["pool_size"] or pool.natural_size
    if size is None and sizing_of(pool_spec) != "own":
        size = DEFAULT_DEPTH
    if size == 0:
        raise NothingChosen(f"chain: the pool of {pool_spec.method} is empty. {' '.join(pool.notes)}".strip())
    columns = np.union1d(pool.order[:size], problem.keep)
    inner = select(spec.then, problem.subset(columns), k)
    pool_name = Path(pool_spec.method).name
    notes = (Note.of("chain.pool", n=len(columns), method=pool_name), *inner.notes)
    if inner.projection:
        projection = replace(inner.projection, columns=columns[inner.projection.columns])
        return replace(inner, projection=projection, notes=notes)
    scores = None
    if inner.scores is not None:
        scores = np.full(problem.n_features, inner.scores.min() - 1.0)  # below all of the pool
        scores[columns] = inner.scores
    return replace(inner, order=columns[inner.order], scores=scores, notes=notes)
