"""Writes the reference pages and the study's JSON schema from the code: `python docs/generate.py`."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from featsieve.classifiers.registry import LEARNERS
from featsieve.config.source import Source
from featsieve.config.study import Comparison, EvaluationSettings, ExportSettings, ReportSettings, Study
from featsieve.config.text import TextSettings
from featsieve.selectors.registry import METHODS
from featsieve.selectors.registry.method import Method, Option
from featsieve.selectors.spec import COMMON_OPTIONS, options_of
from featsieve.target.forms import FORMS

CHECKOUT = Path(__file__).parents[1]
NOTICE = "<!-- Written by docs/generate.py. Edit the code that it reads. -->"
BLOCKS: dict[str, type[BaseModel]] = {
    "The top of a study": Study,
    "A data set": Source,
    "`evaluation`": EvaluationSettings,
    "`text`": TextSettings,
    "`export`": ExportSettings,
    "`report`": ReportSettings,
}
SIZES = {"all": "ranks", "prefix": "ranks", "per_k": "depends on k", "own": "picks its own"}
INPUTS = {"For tables and texts": {"table", "counts"}, "For tables": {"table"}, "For texts": {"counts"}}
SHARED = ("combine", "bins", "max_categories", "pool_size", "max_columns", "max_rows", "folds")
"""Options of many selectors. The commonest meaning of each is given once."""


def generated() -> dict[Path, str]:
    return {
        CHECKOUT / "docs" / "keys.md": keys_page(),
        CHECKOUT / "docs" / "selectors.md": selectors_page(),
        CHECKOUT / "config" / "schema.json": json.dumps(schema(), indent=1, ensure_ascii=False) + "\n",
    }


def keys_page() -> str:
    parts = [NOTICE, "# Every key of a study", "[The study file](study.md) shows how they fit together."]
    for title, model in BLOCKS.items():
        rows = [
            (
                f"`{key}`",
                _value(None if field.is_required() else field.default),
                _help(field.description, None if key == "metrics" else field.annotation),
            )
            for key, field in model.model_fields.items()
        ]
        parts += [f"## {title}", _table(("key", "default", "meaning"), rows)]
    for title, kinds in {"Classifiers": ("classes", "labels"), "Regressors": ("number",)}.items():
        entries = {name: entry for kind in kinds for name, entry in LEARNERS[kind].items()}
        parts += [
            f"## {title}",
            f"[Each](classifiers.md#{title.lower()}) takes `max_rows`, `weighting` and these options.",
            "\n".join(
                f"- `{name}`: {_names(entry.options.split()) or 'none'}" for name, entry in entries.items()
            ),
        ]
    return "\n\n".join(parts) + "\n"


def selectors_page() -> str:
    options = {
        name: _option_rows({k: v for k, v in options_of(method).items() if k not in COMMON_OPTIONS})
        for name, method in METHODS.items()
    }
    uses = Counter(row for rows in options.values() for row in rows).most_common()
    shared = {key: next(row[1:] for row, _ in uses if row[0] == key) for key in SHARED}
    parts = [
        NOTICE,
        "# Every selector and option",
        "[Other pages](methods/README.md) give the formulas. A method marked † is reconstructed: its "
        "paper's formula is lost, and ours is a reading of the prose.",
        f"Every selector takes {' and '.join(f'`{key}`' for key in COMMON_OPTIONS)}. "
        "Its row names the other shared options that it takes, with its default where that differs.",
        "\n".join(
            [f"- `{key}`: {option.help}" for key, option in COMMON_OPTIONS.items()]
            + [f"- `{key}` ({default}): {meaning}" for key, (default, meaning) in shared.items()]
        ),
    ]
    for title, kinds in INPUTS.items():
        methods = [method for method in METHODS.values() if set(method.kinds) == kinds]
        parts += [f"## {title}", *_method_tables(methods, options, shared)]
    return "\n\n".join([*parts, _views()]) + "\n"


def _method_tables(
    methods: list[Method], options: Mapping[str, list[tuple[str, ...]]], shared: Mapping[str, tuple[str, ...]]
) -> list[str]:
    """The methods, and then their own options. Methods with the same option share its row."""
    rows = []
    users: dict[tuple[str, str], dict[str, list[str]]] = {}
    for method in methods:
        taken = []
        for key, default, meaning in options[method.name]:
            if key in shared and shared[key][1] == meaning:
                taken.append(f"`{key}`" + f" ({default})" * (default != shared[key][0]))
            else:
                users.setdefault((key, meaning), {}).setdefault(default, []).append(method.name)
        rows.append((*_method_row(method), ", ".join(taken)))
    own = [
        ("; ".join(_names(names) for names in defaults.values()), f"`{key}`", "; ".join(defaults), meaning)
        for (key, meaning), defaults in users.items()
    ]
    return [
        _table(("selector", "target", "size", "what it is", "shared options"), rows),
        _table(("of", "option", "default", "meaning"), own),
    ]


def _views() -> str:
    seen: dict[str, list[str]] = {}
    for method in METHODS.values():
        if "counts" in method.kinds and method.function and not method.parts and method.family != "baselines":
            seen.setdefault(method.view, []).append(method.name)
    return (
        f"On texts, {_names(seen['tfidf'])} see TF-IDF, and {_names(seen['counts'])} see counts. "
        "The others see whether a term is present, or what their parts see."
    )


def schema() -> dict[str, Any]:
    """For editors. It names the keys and their meanings; featsieve itself checks the values."""

    def keys(*models: type[BaseModel]) -> dict[str, Any]:
        fields = {key: field for model in models for key, field in model.model_fields.items()}
        properties = {
            key: {"description": _help(field.description, field.annotation)} for key, field in fields.items()
        }
        return {"properties": properties, "additionalProperties": False}

    study = keys(Study)
    dataset = study["properties"]["datasets"]["additionalProperties"] = keys(Comparison, Source)
    dataset["properties"]["title"] = {"description": "Its name in tables and figures."}
    for title, model in BLOCKS.items():
        if title.strip("`") in study["properties"]:
            study["properties"][title.strip("`")] |= keys(model)
    return {"title": "A featsieve study", "type": "object", "required": ["datasets"], **study}


def _method_row(method: Method) -> tuple[str, ...]:
    sizes = {
        SIZES[
            method.sizing_for({key: option.default_for(kind) for key, option in method.options.items()})
        ]: kind
        for kind in method.kinds
    }
    size = "; ".join(f"{each} on {'text' if kind == 'counts' else 'tables'}" for each, kind in sizes.items())
    size = "as `then`" if method.name == "chain" else size if len(sizes) > 1 else next(iter(sizes))
    target = "any" if len(method.predicts.split(", ")) == len(FORMS) else method.predicts
    return f"`{method.name}`{' †' * method.reconstructed}", target, size, method.summary


def _option_rows(options: Mapping[str, Option]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for key, option in options.items():
        on_text = "" if option.on_text is ... else f", on text {_value(option.on_text) or 'none'}"
        rows.append((key, (_value(option.default) or "none") + on_text, _help(option.help, option.type)))
    return rows


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _help(text: str | None, annotation: Any) -> str:
    unnamed = [choice for choice in _choices(annotation) if f"`{choice}`" not in (text or "")]
    listed = f" Values: {', '.join(f'`{each}`' for each in _choices(annotation))}." if unnamed else ""
    return " ".join((text or "").split()) + listed


def _choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def _value(default: Any) -> str:
    if isinstance(default, ExportSettings):
        return "`true`"
    if isinstance(default, BaseModel) or default in (None, (), [], {}):
        return ""
    return "`" + json.dumps(to_jsonable_python(default)).replace('"', "") + "`"


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
