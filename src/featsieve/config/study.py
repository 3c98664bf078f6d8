"""The study file's keys and defaults."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from featsieve.config.base import Settings, one_or_more
from featsieve.config.evaluation import EvaluationSettings
from featsieve.config.export import ExportSettings
from featsieve.config.report import ReportSettings
from featsieve.config.rivals import Rival
from featsieve.config.text import TextSettings
from featsieve.target.forms import FORMS, TargetKind

_RELATED_ONLY = [
    *(
        {"name": name, "method": "chain", "pool": {"method": "related"}, "then": name}
        for name in ("tree_rfe", "sieve")
    ),
    {"name": "related", "max_features": 100},  # all that pass, which on a narrow table may exceed every k
]
DEFAULT_SELECTORS: dict[TargetKind, dict[str, list[Any]]] = {
    "classes": {"text": ["chi", "sieve"], "table": _RELATED_ONLY},
    "number": {"text": ["correlation", "sieve"], "table": _RELATED_ONLY},
    "labels": {"text": ["chi", "sieve"], "table": ["ig", "sieve"]},
}
DEFAULT_REGRESSORS: dict[str, list[dict[str, Any]]] = {
    # The study's folds choose the penalty. Inner folds would favour a weak one, as they also chose the terms.
    "text": [
        {"name": "ridge", "adaptive": True, "alpha": 1},
        {"name": "strong_ridge", "method": "ridge", "adaptive": True, "alpha": 3},
    ],
    "table": [{"name": "blend"}],
}
BASELINES = ("all", "random")


def default_learners(
    kind: str, target: TargetKind, metric: str, has_few_labels: bool = False
) -> list[dict[str, Any]]:
    """Those of a study that names none. Small classes are weighted as far as the metric rewards it."""
    if FORMS[target].learner == "regressor":
        return DEFAULT_REGRESSORS[kind]
    if target == "labels":  # their thresholds do the work of weights, which overfit a rare label
        return [{"name": "svm", "C": "auto", "compact": True} if kind == "text" else {"name": "blend"}]
    by_metric = {"accuracy": None, "balanced_accuracy": "balanced", "macro_recall": "balanced"}
    class_weight = by_metric.get(metric, "balanced" if has_few_labels else "sqrt")
    if kind == "text":
        return [{"name": "svm", "C": "auto", "class_weight": class_weight, "bayes": "auto", "compact": True}]
    return [
        {"name": "boosting", "class_weight": class_weight, "blend": True},
        {"name": "logistic", "C": "auto", "class_weight": class_weight},
    ]


def _size(given: Any) -> Any:
    if isinstance(given, str) and not given.strip().isdecimal():
        if not (share := re.fullmatch(r"\s*(\d*\.?\d+)\s*[%％]\s*", given)) or not 0 < float(share[1]) <= 100:
            raise ValueError(f"give a number of features, or a percentage up to 100%, not {given!r}.")
        return f"{share[1]}%"
    if (
        isinstance(given, bool)
        or not isinstance(given, int | float | str)
        or not (int(given) == float(given) > 0)
    ):
        raise ValueError(f'give a whole number greater than 0, or a percentage such as "5%", not {given!r}.')
    return int(given)


def _switch(given: Any) -> Any:
    """An empty block, whose keys are all commented out, means the defaults."""
    return {} if given in (True, None, "yes", "on") else None if given in (False, "no", "off") else given


Entries = Annotated[list[Any], one_or_more, Field(min_length=1)]
SizeList = Annotated[list[Annotated[int | str, BeforeValidator(_size)]], one_or_more, Field(min_length=1)]


class Comparison(Settings):
    """The keys that may stand at the top of a study, or inside a data set for that one alone."""

    selectors: Entries | None = None
    """Method names, or mappings with `name`, `method` and the method's options."""
    classifiers: Entries | None = None
    """Classifier names, or mappings with `name`, `method` and the classifier's options."""
    regressors: Entries | None = None
    """As `classifiers`, for the data sets whose target is a number."""
    k: SizeList | None = None
    """The numbers of features to try, or percentages such as `"5%"`. By default they follow the data."""
    evaluation: EvaluationSettings = EvaluationSettings()
    """How rows are split and scored."""
    text: TextSettings = TextSettings()
    """How text becomes terms."""
    unlabelled: Path | None = None
    """A file or a folder of texts without labels, to learn from. Rows with an empty label serve too."""
    teacher: str | None = None
    """A pretrained encoder that helps to label those texts: a name on huggingface.co, or a folder."""
    rivals: Annotated[tuple[Rival, ...], one_or_more] = ()
    """Models to compare with on the same folds. Each has a `name`, and `embeddings` or `predictions`."""
    baselines: bool = True
    """Add the selectors `all` and `random`."""
    export: Annotated[ExportSettings | None, BeforeValidator(_switch)] = ExportSettings()
    """`true`, `false`, or how to choose the model that is exported."""


class Study(Comparison):
    """A study file."""

    datasets: Annotated[dict[Any, Any], Field(min_length=1)]
    """Names, each with its data set's keys, or with just a path."""
    encoding: str | None = None
    """The encoding of every data set that declares none."""
    language: Literal["en", "zh"] = "en"
    """The language of the report, its tables and figures, the model card, and what a run prints."""
    report: ReportSettings = ReportSettings()
    """What is written beside the page."""
    output: Path | None = None
    """The folder of results. By default `results` in the working directory."""
    folder: Path = Path()
    """The folder that the study's paths are relative to. By default the study file's own."""
