"""All that a scorer needs to know of a model, as plain data, with made-up cases to check it by."""

import json
from typing import Any

import numpy as np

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
    inputs, steps = model.inputs, Steps(model)
    columns = inputs.columns(model.layout) if isinstance(inputs, Terms) else inputs
    text = text_data(model, inputs, columns) if isinstance(inputs, Terms) else None
    classes = np.array(model.classes, dtype=object) if named else model.classes_
    spelled = [json.dumps(reader_data(model, columns, name)) for name in columns.names]
    readers = {each: at for at, each in enumerate(dict.fromkeys(spelled))}  # most columns are read alike
    program = {
        "target": model.head.target.kind,
        "classes": classes,
        "columns": list(zip(columns.names, map(readers.get, spelled), strict=True)),
        "sparse": model.layout.is_sparse,
        "cases": _cases(model, columns, classes),
        "head": _head(model.head),
        "readers": list(map(json.loads, readers)),
        "text": text,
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
    listed: list[Any] = [vars(fit) | {"mixing": [] if fit.mixing is None else fit.mixing} for fit in fits]
    at_least_one = getattr(head, "at_least_one", False)
    return {"thresholds": thresholds, "atLeastOne": at_least_one, "calibrations": listed}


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
        is_date = layout.columns[name] == "date"
        return str(np.datetime64(int(number), "D")) if is_date else float(f"{number:.4g}")

    def text() -> str:
        return "".join(pick(model.features) + pick(_AWKWARD) for _ in range(random.integers(8)))

    def row() -> dict[str, Any]:
        return {name: text() for name in layout.text_columns} | {name: cell(name) for name in columns.names}

    rows = [row() if columns.names else text() for _ in range(N_CASES)]
    [(_, decisions)] = model.batches(rows, Evidence())
    numbers = model.head.probabilities(decisions).round(9) if model.classes else decisions.preferences
    return list(zip(rows, model.head.typed(model.head.predicted(decisions), classes), numbers, strict=True))
