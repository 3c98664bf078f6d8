"""How a model reads the cells of a column, as data. A template refuses a spelling that this does not list."""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from featsieve.datasets import cells
from featsieve.datasets.cells import MISSING, MISSING_NUMBERS, TRUTH_VALUES, as_number
from featsieve.datasets.tables.measures import CONVERTIBLE, SCALES, TIMES, as_measure
from featsieve.model.inputs import Columns
from featsieve.model.predictor import Model

_NUMBER = (
    r"([^0-9.,]*)(?=[{1}]?[0-9])([1-9][0-9]{{0,2}}(?:[{0}][0-9]{{3}})+|[0-9]*)"
    r"(?:[{1}]([0-9]*))?([eE][-+]?[0-9]+)?(.*)"
)
"""What stands before a number, its whole part, fraction and exponent, and what stands after it."""
_TIME = r"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?"
_DATE = r"([12][0-9]{{3}}{})[-/.年]([0-9]{{1,2}})[-/.月]([0-9]{{1,4}})日?(?:[T ]{}Z?)?"
_BEFORE, _AFTER = ("", *"-+$€£¥<>≤≥"), ("", "%", "元", "万元", *SCALES)


def reader_data(model: Model, columns: Columns, name: str) -> dict[str, Any]:
    """`words` gives the value of a cell as it is spelt, and `loose` that of its folded form or its number."""
    kind, order = model.layout.columns[name], model.layout.date_orders.get(name)
    unit, others = model.layout.units.get(name, ""), model.layout.other_units.get(name, {})
    words: dict[str, float] = dict.fromkeys([*MISSING_NUMBERS, *columns.missing, unit], np.nan)
    loose: dict[object, float] = {}
    moment, typical = _TIME if unit in TIMES else "(?!)", []
    if kind == "categorical":
        codes = columns.categories[name]
        if stand_ins := model.pipeline.stand_ins:
            at = stand_ins.columns.tolist().index(columns.names.index(name))
            typical, seen = stand_ins.typical[:, at].tolist(), set(np.flatnonzero(stand_ins.seen[at]))
            codes = {each: code if code in seen else -1 for each, code in codes.items()}
        words = {f"{each}.0": code for each, code in codes.items() if each.removeprefix("-").isdecimal()}
        words |= codes | dict.fromkeys([*MISSING, *columns.missing], np.nan)
        for by in (cells.meaning, cells.folded_label):
            loose |= {key: codes[each] for key, each in cells.unique_by(codes, by).items() if each}
        loose = {word: loose[value] for word, value in TRUTH_VALUES.items() if value in loose} | loose
    elif kind == "date":
        moment = _DATE.format("|[0-9]{1,2}" if order else "", _TIME)
    else:
        words |= {f(word): value for word, value in TRUTH_VALUES.items() for f in (str, str.title, str.upper)}
    loose |= {number: np.nan for number in map(as_number, columns.missing) if number is not None}
    return {
        "kind": kind,
        "unit": unit,
        "words": list(words.items()),
        "loose": list(loose.items()),
        "number": _NUMBER.format(*(".," if kind == "numeric" and model.layout.decimal == "," else ",.")),
        "shapes": {} if kind == "date" else _shapes(kind, unit, list(others)),
        "moment": moment,
        "order": order or "ymd",
        "typical": typical,
    }


def _shapes(kind: str, unit: str, others: list[str]) -> dict[str, tuple[float, float]]:
    """For each shape such as $# or #kg, what its number is multiplied and divided by."""
    units = [unit, *others, *next((each for each in CONVERTIBLE if unit.lower() in each), ())]
    after = dict.fromkeys([*_AFTER, *units, *map(str.lower, units), *map(str.upper, units)])
    shapes: dict[str, tuple[float, float]] = {}
    for shape in map("#".join, product(_BEFORE, after)):
        one = shape.replace("#", "1")
        if not (measure := as_measure(one)) or (kind == "categorical" and as_number(one) is None):
            continue
        if (value := measure.to(unit)) is not None:
            shapes[shape] = Fraction(repr(value)).as_integer_ratio()  # 12 / 100 is exact, unlike 12 * 0.01
        elif measure.unit.lower() in others:
            shapes[shape] = np.nan, 1
    return shapes
