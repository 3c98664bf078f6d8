"""A selector or a classifier in words, for the methods paragraph."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.plan import DatasetPlan
from featsieve.config.variants import shown
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words
from featsieve.selectors.registry import METHODS
from featsieve.selectors.registry.method import Kind
from featsieve.selectors.spec import Spec, options_of


def describe_selector(
    name: str, spec: Spec, plan: DatasetPlan, words: Words, swept: Sequence[str] = ()
) -> str:
    """A selector in words, with its parts, and the options that are neither defaults nor `swept`."""

    def inner(each: Spec) -> str:
        return describe_selector(Path(each.method).name, each, plan, words)

    if spec.then:
        pool, then = inner(spec.parts[0].spec), inner(spec.then)
        size = spec.options["pool_size"]
        chain = words("methods.chain" if size else "methods.open_chain", pool=pool, then=then, n=size)
        return _described(name, chain, {}, words)
    options = {key: value for key, value in spec.options.items() if key not in swept}
    if not spec.is_users:
        kind: Kind = "counts" if plan.is_text else "table"
        defaults = {key: each.default_for(kind) for key, each in options_of(METHODS[spec.method]).items()}
        options = {key: value for key, value in options.items() if (key, value) not in defaults.items()}
    options |= {key: value for key in ("keep", "max_features") if (value := getattr(spec, key))}
    if spec.parts:
        options["parts"] = " + ".join(inner(each.spec) for each in spec.parts)
    if spec.of:
        options["of"] = inner(spec.of)
    method = words.translated(f"selector.{spec.method}", Path(spec.method).name)
    return _described(name, method, options, words)


def describe_classifier(
    label: str, spec: ClassifierSpec, summary: Summary, words: Words, swept: Sequence[str]
) -> str:
    options = spec.options | ({"max_rows": spec.max_rows} if is_sampled(spec, summary) else {})
    method = Path(spec.method).name if spec.is_users else spec.entry.title[words.language]
    return _described(label, method, {key: options[key] for key in options if key not in swept}, words)


def _described(name: str, method: str, options: Mapping[str, Any], words: Words) -> str:
    details = [method] * (method != name) + [f"{key} = {shown(value)}" for key, value in options.items()]
    joined = words("join.clauses").join(details)
    return words("methods.described", name=name, details=joined) if details else name


def is_sampled(classifier: ClassifierSpec, summary: Summary) -> bool:
    return classifier.max_rows is not None and summary.n_train > classifier.max_rows
