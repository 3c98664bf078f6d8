"""All that a scorer needs to know of a model, as plain data, with made-up cases to check it by."""

import json
from typing import Any

import numpy as np

from featsieve.errors import InputError
from featsieve.model.calibration import Calibration
from featsieve.model.evidence import Evidence
from featsieve.model.heads import ClassHead, Head
from featsieve.model.inputs import Columns, Terms
from featsieve.model.label_head import LabelHead
from featsieve.model.predictor import Model
from featsieve.portable.cells import reader_data
from featsieve.portable.steps import Steps
from featsieve.portable.texts import text_data

N_CASES = 12
_AWKWARD = ("", " ", "，", "\r\n", "\n", "😀", " Ｆｕｌｌ　３Ｇ ", "&amp;", "&#20013;", "\u200b", "e\u0301")


def program_of(model: Model, named: bool = False) -> dict[str, Any]:
    """It holds only what JSON can, but for NaN and infinity. `named` gives every label as text."""
    inputs, text = model.inputs, dict[str, Any]()
    if model.layout.is_sparse:
        raise InputError("a model of a sparse table runs in featsieve only. Study it with `sparse: false`.")
    columns = inputs.columns(model.layout) if isinstance(inputs, Terms) else inputs
    if isinstance(inputs, Terms):
        text = text_data(model, inputs) | {"indicators": []}
        for term, (name, relation, value) in inputs.indicators.items():
            rule = relation, np.nan, columns.categories[name][str(value)] if relation == "=" else value or 0
            text["indicators"].append((inputs.names.index(term), columns.names.index(name), rule))
    readers: dict[str, int] = {}  # most columns are read alike
    places = [
        readers.setdefault(json.dumps(reader_data(model, columns, name)), len(readers))
        for name in columns.names
    ]
    steps, classes = Steps(model), np.array(model.classes, dtype=object) if named else model.classes_
    program = {
        "target": model.head.target.kind,
        "classes": classes,
        "columns": list(zip(columns.names, places, strict=True)),
        "cases": _cases(model, columns, classes),
        "head": _head(model.head),
        "readers": list(map(json.loads, readers)),
        "text": text or None,
        "steps": steps.steps,
        "outputs": steps.outputs,
    }
    return json.loads(json.dumps(program, default=lambda array: array.tolist()))


def _head(head: Head) -> dict[str, Any]:
    """The class that is furthest above its threshold wins, and the first of equals."""
    thresholds, fits = np.zeros(len(head.target.names)), list[Calibration]()
    if isinstance(head, LabelHead):
        thresholds, fits = head.thresholds, head.fits
    elif isinstance(head, ClassHead) and head.calibration:
        fits = [head.calibration]
        if head.threshold is not None:  # a row that is right at the threshold is negative
            positive = head.target.positive_code
            thresholds[positive] = head.threshold if positive else np.nextafter(head.threshold, np.inf)
    calibrations: list[Any] = [
        vars(fit) | {"mixing": [] if fit.mixing is None else fit.mixing} for fit in fits
    ]
    return {
        "thresholds": thresholds,
        "atLeastOne": getattr(head, "at_least_one", False),
        "calibrations": calibrations,
    }


def _cases(model: Model, columns: Columns, classes: np.ndarray) -> list[tuple[Any, Any, Any]]:
    """Random input, each with its label and its probabilities or number. None comes from a training row."""
    random, layout = np.random.default_rng(0), model.layout
    usual = {model.features[at]: ends for at, *ends in model.profile.ranges} if model.profile else {}

    def pick(choices: Any) -> Any:
        return choices[random.integers(len(choices))]

    def cell(name: str) -> Any:
        if random.random() < 0.1:
            return None
        if name in columns.categories:
            return pick([*columns.categories[name], "a new category"])
        number = random.uniform(*usual.get(name, (0, 100)))
        return (
            str(np.datetime64(int(number), "D")) if layout.columns[name] == "date" else float(f"{number:.4g}")
        )

    def text() -> str:
        return "".join(pick(model.features) + pick(_AWKWARD) for _ in range(random.integers(8)))

    rows = [
        {name: text() for name in layout.text_columns} | {name: cell(name) for name in columns.names}
        if columns.names
        else text()
        for _ in range(N_CASES)
    ]
    [(_, decisions)] = model.batches(rows, Evidence())
    numbers = model.head.probabilities(decisions).round(9) if model.classes else decisions.preferences
    return list(zip(rows, model.head.typed(model.head.predicted(decisions), classes), numbers, strict=True))
