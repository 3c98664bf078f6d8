"""What a column of labels holds: one class a row, a number, or names that cannot be predicted."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal

from featsieve.config.source import Source, as_label
from featsieve.datasets.cells import TRUTH_VALUES, as_number
from featsieve.target.forms import TargetKind

LabelType = Literal["text", "integer", "float", "boolean"]

_INTEGER, _DECIMAL = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})"), re.compile(r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+)?")
_MANY_CLASSES, _WIDEST_NUMBERING = 20, 1000
_MISSING_MARKS = {"NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "."}
_YES_AND_NO = {*TRUTH_VALUES, "yes", "no", "是", "否"}


def missing_labels(labels: Collection[str]) -> set[str]:
    """Those that mean no label, as NA does among 0 and 1. Among names it may be North America."""
    marks = _MISSING_MARKS.intersection(labels)
    others = set(labels) - marks - {""}
    are_typed = all(as_number(label) is not None or label.lower() in _YES_AND_NO for label in others)
    return marks if len(set(map(as_label, others))) > 1 and are_typed else set()


def declared_target(source: Source, is_categorical: bool) -> TargetKind | None:
    """What the settings say that the labels are, if they do. `is_categorical` is for the label's column."""
    speaks_of_classes = source.classes or source.class_names or source.positive or source.max_per_class
    return source.target or ("classes" if is_categorical or speaks_of_classes or source.catalog else None)


def may_list_labels(source: Source, is_categorical: bool) -> bool:
    """Whether the settings leave open that a row has several labels. `classes` only rules out a number."""
    return source.target == "labels" or not (source.target or is_categorical or source.catalog)


def could_be_either(labels: Collection[str], taken_for: TargetKind) -> bool:
    """Whether labels such as stars or counts would also make sense as the other form of target."""
    if taken_for == "number":
        whole = [int(each) for each in map(as_label, labels) if _INTEGER.fullmatch(each)]
        return len(whole) == len(labels) > 0 and max(whole) - min(whole) < _WIDEST_NUMBERING
    return len(labels) > 2 and all(map(_DECIMAL.fullmatch, labels))


def why_names(counts: Mapping[str, int]) -> str:
    """A sentence if most rows have a label of their own, as in a column of names; otherwise empty."""
    rows = sum(counts.values())
    if len(counts) <= max(_MANY_CLASSES, rows / 2):
        return ""
    return f"it has {len(counts):,} different labels in {rows:,} rows, so they are names, not classes."


def label_type(classes: Iterable[str], stored: LabelType | None = None) -> LabelType:
    """The type that pandas or polars gives a column of these labels. Codes such as 007 stay text.

    `stored` is the type that the file gives the column, if any.
    """
    if stored == "text":
        return stored
    labels = list(classes)
    kind: LabelType = "text"
    if all(label.lower() in TRUTH_VALUES for label in labels):
        kind = "boolean"
    elif all(map(_INTEGER.fullmatch, labels)):
        kind = "float" if stored == "float" else "integer"
    elif all(_DECIMAL.fullmatch(label) and len(label) <= 15 for label in labels):
        kind = "float"
    return kind if len(set(typed_labels(labels, kind))) == len(labels) else "text"


def typed_labels(labels: Iterable[str], kind: LabelType) -> list[Any]:
    if kind == "boolean":
        return [label.lower() == "true" for label in labels]
    return list(map({"integer": int, "float": float, "text": str}[kind], labels))


def is_quantity(counts: Mapping[str, int]) -> bool:
    """Whether labels that occur this often are a number. Classes may be numbered, but then each recurs.

    A few words among the numbers do not change that: they are slips, which reading points out.
    """
    if len(counts) <= min(_MANY_CLASSES, max(9, sum(counts.values()) // 2)):
        return False
    parsed = (("," in label and as_number(label, ",")) or as_number(label) for label in counts)
    numbers = [number for number in parsed if number is not None]
    if len(numbers) < 0.8 * len(counts) or any(re.match(r"0\d", label) for label in counts):
        return False
    if not all(number.is_integer() for number in numbers):
        return True
    once = sum(count == 1 for count in counts.values())
    counts_the_rows = max(numbers) - min(numbers) < once == len(counts) and min(numbers) in (0, 1)
    return 10 * once >= len(counts) and not counts_the_rows
