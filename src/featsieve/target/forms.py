"""The forms that a target can take, as plain data. Importing this loads no numeric library."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from featsieve.errors import Refusal

TargetKind = Literal["classes", "number", "labels"]


@dataclass(frozen=True)
class Form:
    """What planning must know of a kind of target."""

    noun: str
    """For messages, as in "chi does not apply to a number"."""
    learner: str
    """What a model of it is called. The study's list of them has the plural as its key."""
    metric: str
    """The default of `evaluation.metric`."""
    tables: tuple[str, ...]
    figures: tuple[str, ...]
    """With `tables`, the report's exhibits that only this kind of target has."""
    column_tables: tuple[str, ...] = ("columns",)
    """The tables about each column of the data."""
    also_quoted: tuple[str, ...] = ()
    """The metrics that the answer gives, each beside the score of guessing, whichever one chose the model."""
    usual_share: float | None = None
    """The share of a table's columns that is tried in place of half."""


FORMS: dict[TargetKind, Form] = {
    "classes": Form(
        "classes",
        "classifier",
        "macro_f1",
        tables=("classes", "class_precision", "class_recall", "class_f1"),
        figures=("confusion", "validation"),
        column_tables=("columns", "woe"),
    ),
    "number": Form(
        "a number",
        "regressor",
        "r2",
        tables=(),
        figures=("predicted", "residuals", "spectrum"),
        also_quoted=("r2", "rmse", "mae", "spearman", "rpd"),
        usual_share=0.4,
    ),
    "labels": Form(
        "several labels",
        "classifier",
        "macro_f1",
        tables=("labels", "label_f1"),
        figures=(),
        also_quoted=("macro_f1", "micro_f1", "example_f1", "subset_accuracy", "hamming_loss"),
        usual_share=0.5,
    ),
}
ANY_TARGET = tuple(FORMS)


class NotApplicable(Refusal):
    """A selector or a classifier is not defined on this kind of data, or on this target."""


def check_applies(
    name: str,
    kinds: Collection[str],
    targets: Collection[TargetKind],
    kind: str,
    target: TargetKind,
    why_not: str = "",
) -> None:
    """Raise NotApplicable unless a registry entry that takes `kinds` and `targets` takes this data set."""
    if kind not in kinds:
        raise NotApplicable(f"{name} is defined on {'term counts' if kind == 'table' else 'a table'} only.")
    if target not in targets:
        takes = " or ".join(FORMS[each].noun for each in targets)
        raise NotApplicable(
            f"{name} needs {takes} as the target, not {FORMS[target].noun}. {why_not}".strip()
        )
