"""Writes the reference pages and the study's JSON schema from the code: `python docs/generate.py`."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from featsieve.classifiers.registry import LEARNERS
from featsieve.config.evaluation import EvaluationSettings
from featsieve.config.export import ExportSettings
from featsieve.config.report import ReportSettings
from featsieve.config.source import Source
from featsieve.config.study import Comparison, Study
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
                _help(field.description, field.annotation),
            )
            for key, field in model.model_fields.items()
        ]
        parts += [f"## {title}", _table(("key", "default", "meaning"), rows)]
    for kind, title, page in [
        ("classes", "Classifiers", "[Evaluation](evaluation.md#classifiers)"),
        ("number", "Regressors", "[Predicting a number](tutorials/numbers.md#regressors)"),
    ]:
        options = [
            (f"`{name}`", entry.title["en"], _names(entry.options.split()), _names(entry.stored_types))
            for name, entry in (LEARNERS[kind] | LEARNERS["labels" if kind == "classes" else kind]).items()
        ]
        parts += [
            f"## {title}",
            f"Each also takes `max_rows` and `weighting`. {page} explains them.",
            _table(("name", "is", "options", "its own types in a model file"), options),
        ]
    return "\n\n".join(parts) + "\n"


def selectors_page() -> str:
    options = {
        name: _option_rows({k: v for k, v in options_of(method).items() if k not in COMMON_OPTIONS})
        for name, method in METHODS.items()
    }
    uses = Counter((key, meaning) for rows in options.values() for key, _, meaning in rows)
    shared = {key: next(text for (each, text), _ in uses.most_common() if each == key) for key in SHARED}
    parts = [
        NOTICE,
        "# Every selector and option",
        "Formulas, sources and costs are in the pages under [methods](methods/). A method marked † is "
        "reconstructed: its paper's formula is lost, and ours is a reading of the prose.",
        "## Shared options",
        f"Every selector takes {' and '.join(f'`{key}`' for key in COMMON_OPTIONS)}. "
        "Its row below names the other shared options that it takes, with their defaults.",
        "\n".join(
            f"- `{key}`: {meaning}"
            for key, meaning in ({k: v.help for k, v in COMMON_OPTIONS.items()} | shared).items()
        ),
    ]
    explained: dict[tuple[str, str], str] = {}
    for family in dict.fromkeys(method.family for method in METHODS.values()):
        methods = []
        users: dict[tuple[str, ...], list[str]] = {}
        for method in (each for each in METHODS.values() if each.family == family):
            defaults = []
            for key, default, meaning in options[method.name]:
                if shared.get(key) == meaning:
                    defaults.append(f"`{key}=" + default.replace("none", "`null`").removeprefix("`"))
                else:
                    users.setdefault((f"`{key}`", default, meaning), []).append(f"`{method.name}`")
            methods.append((*_method_row(method), ", ".join(defaults)))
        parts += [
            f"## {family.capitalize()}",
            _table(("selector", "takes", "target", "size", "what it is", "shared options"), methods),
        ]
        if users:
            own = []
            for (key, default, meaning), names in users.items():
                first = explained.setdefault((key, meaning), names[0])
                is_long_repeat = first not in names and len(meaning) > 50
                own.append((" ".join(names), key, default, f"As for {first}." if is_long_repeat else meaning))
            parts.append(_table(("of", "option", "default", "meaning"), own))
    return "\n\n".join(parts) + "\n"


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
    direct = method.function and not method.parts and method.family != "baselines"
    takes = method.takes.replace("text", f"text ({method.view})") if direct else method.takes
    target = "any" if len(method.predicts.split(", ")) == len(FORMS) else method.predicts
    return f"`{method.name}`{' †' * method.reconstructed}", takes, target, size, method.summary


def _option_rows(options: Mapping[str, Option]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for key, option in options.items():
        on_text = "" if option.on_text is ... else f"; on text {_value(option.on_text) or 'none'}"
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
