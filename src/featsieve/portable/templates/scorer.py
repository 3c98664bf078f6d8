"""A model exported by featsieve. NOTICE

`predict(x)` and `probabilities(x)` take one text, or one row as a dict. Run this file to check it.
"""

from __future__ import annotations

import math
from bisect import bisect
from itertools import groupby
from unicodedata import normalize

true, false, null, NaN, Infinity = True, False, None, math.nan, math.inf  # the model is written as JSON
MODEL: dict = {}

CLASSES, COLUMNS = MODEL["classes"], [name for name, _ in MODEL["columns"]]
_HEAD, _TEXT = MODEL["head"], MODEL["text"]
_READERS = [each | {key: dict(each[key]) for key in ("words", "loose")} for each in MODEL["readers"]]
_TERMS = {term: at for at, term in enumerate(_TEXT["terms"])} if _TEXT else {}
_FOLDS = dict(zip(*_TEXT["folds"])) if _TEXT else {}
for _step in MODEL["steps"]:
    if isinstance(_step.get("weights"), str):  # the characters from "(" on stand for 0, -1, 1, -2, ...
        _whole = {c: (ord(c) - 40) // 2 ^ -(ord(c) % 2) for c in set(_step["weights"])}
        _step["weights"] = list(zip(*[map(_whole.get, _step["weights"])] * len(_step["bias"])))


def predict(x: str | dict) -> object:
    """The class, the number, or a list of labels."""
    outputs = _outputs(x)
    if MODEL["target"] == "number":
        return outputs[0]
    leads = [output - cut for output, cut in zip(outputs, _HEAD["thresholds"])]
    best = leads.index(max(leads))
    if MODEL["target"] == "classes":
        return CLASSES[best]
    return [name for at, name in enumerate(CLASSES) if leads[at] > 0 or (at == best and _HEAD["atLeastOne"])]


def probabilities(x: str | dict) -> list[float]:
    """One for each of CLASSES."""
    if MODEL["target"] == "number":
        raise ValueError("this model predicts a number, so it has no probabilities.")
    if MODEL["target"] == "classes":
        return _calibrated(_outputs(x), _HEAD["calibrations"][0])
    return [_calibrated([0, output], fit)[1] for output, fit in zip(_outputs(x), _HEAD["calibrations"])]


def check() -> None:
    """Raise an error unless the made-up cases get the answers that featsieve gave."""
    for x, label, numbers in MODEL["cases"]:
        found = probabilities(x) if CLASSES else [predict(x)]
        is_close = all(math.isclose(a, b, abs_tol=1e-6) for a, b in zip(found, numbers))
        if not is_close or (CLASSES and predict(x) != label):
            raise AssertionError(f"wrong answer for {x!r}")


def _calibrated(outputs: list[float], fit: dict) -> list[float]:
    gaps = [min(max(outputs) - each, 1e12) / fit["scale"] for each in outputs]
    logs = list(map(math.log1p, gaps))
    mixed = _product(dict(enumerate(logs)), fit["mixing"]) if fit["mixing"] else [0] * len(logs)
    parts = zip(fit["bias"], gaps, logs, mixed)
    logits = [bias - fit["linear"] * gap - fit["logarithmic"] * log + mix for bias, gap, log, mix in parts]
    odds = [math.exp(each - max(logits)) for each in logits]
    return [each / sum(odds) for each in odds]


def _outputs(x: str | dict) -> list[float]:
    if isinstance(x, str) and (COLUMNS or not _TEXT):
        raise ValueError(f"this model reads a row with the columns {COLUMNS}.")
    cells = [_cell(name, _READERS[reader], x) for name, reader in MODEL["columns"]]
    terms = _weighted_terms(x, cells) if _TEXT else {}
    typical = [_READERS[reader]["typical"] for _, reader in MODEL["columns"]]
    new = {at: typical[at] for at, cell in enumerate(cells) if typical[at] and cell < 0}
    # Trees score a new category as the mean over typical ones.
    draws = [dict(zip(new, draw)) for draw in zip(*new.values())] or [{}]
    runs = [_run([draw.get(at, cell) for at, cell in enumerate(cells)], terms) for draw in draws]
    return [sum(each) / len(runs) for each in zip(*runs)]


def _run(values: list[float], terms: dict[int, float]) -> list[float]:
    """A step reads earlier values and appends its own. One with no inputs reads the terms."""
    for step in MODEL["steps"]:
        x, op = [values[at] for at in step["inputs"]], step["op"]
        if op == "linear":
            sums = _product(dict(enumerate(x)) if step["inputs"] else terms, step["weights"])
            values += [each * scale + bias for each, scale, bias in zip(sums, step["scale"], step["bias"])]
        elif op == "trees":
            values += map(sum, zip(*(step["leaves"][_leaf(step["nodes"], at, x)] for at in step["roots"])))
        elif op == "encode":
            values += [_encoded(value, *rule) for value, rule in zip(x, step["rules"])]
        elif op == "weigh":
            values += _weighted([0 if math.isnan(value) else value for value in x], step["idf"])
        elif op == "kernel":
            x = [value * stretch for value, stretch in zip(x, step["stretch"])]
            values += [math.exp(-step["gamma"] * math.dist(x, each) ** 2) for each in step["vectors"]]
        else:
            values += [math.exp(v) if op == "exp" else min(max(v, step["low"]), step["high"]) for v in x]
    return [values[at] for at in MODEL["outputs"]]


def _product(values: dict[int, float], rows: list) -> list[float]:
    sums = [0.0] * len(rows[0])
    for at, value in values.items():
        sums = [total + value * each for total, each in zip(sums, rows[at])]
    return sums


def _weighted(counts: list[float], idf: list[float]) -> list[float]:
    weights = [(1 + math.log(count) if count > 1 else count) * factor for count, factor in zip(counts, idf)]
    norm = math.hypot(*weights) or 1
    return [each / norm for each in weights]


def _leaf(nodes: list, at: int, x: list[float]) -> int:
    while at >= 0:
        column, test, left, right, missing = nodes[at]
        goes_left = x[column] in test if isinstance(test, list) else x[column] <= test
        at = missing if math.isnan(x[column]) else left if goes_left else right
    return ~at


def _encoded(value: float, kind: str, fill: float, *numbers: float) -> float:
    filled = fill if math.isnan(value) else value
    if kind == "number":
        low, high, mean, scale = numbers
        return (min(max(filled, low), high) - mean) / scale
    if kind == "missing":
        return math.isnan(value)
    return filled == numbers[0] if kind == "=" else filled >= numbers[0]


def _given(row: dict, name: str) -> str:
    if name not in row and not MODEL["sparse"]:
        raise ValueError(f"the row lacks the column {name!r}.")
    is_missing = not isinstance(cell := row.get(name), str) and str(cell) in ("None", "nan", "<NA>", "NaT")
    return "" if is_missing else str(cell).strip()


def _cell(name: str, reader: dict, row: dict) -> float:
    """A number, days since 1970 or a category's code. NaN is a missing cell, and -1 a new category."""
    if (cell := _given(row, name)) in reader["words"]:
        return reader["words"][cell]
    plain, loose = " ".join(normalize("NFKC", cell).split()), reader["loose"]
    is_number = hasattr(row[name], "__float__") and reader["kind"] != "date"
    value = float(row[name]) if is_number else _parsed(plain.replace("−", "-"), reader)
    if reader["kind"] == "categorical":
        return loose.get(plain.casefold(), loose.get(value, -1))
    if value is None or abs(value) > 3.4028234663852886e38:
        raise ValueError(f"column {name!r} cannot be {cell!r}. Write it as in 1234.5 or 2024-01-31.")
    return loose.get(value, value)


def _parsed(cell: str, reader: dict) -> float | None:
    import datetime
    import re  # only here, since it would double the time to start

    if found := re.fullmatch(reader["number"], cell):
        before, whole, fraction, exponent, after = found.groups("")
        number = float(re.sub("[.,]", "", f"0{whole}") + f".{fraction}{exponent}")
        if shape := reader["shapes"].get(f"{before}#{after}".replace(" ", "")):  # such as $# or #kg
            return number * shape[0] / shape[1]
    if not (found := re.fullmatch(reader["moment"], cell)):
        return None
    *date, hours, minutes, seconds = map(float, found.groups("0"))
    if reader["kind"] != "date":
        return hours + minutes / 60 + seconds / 3600
    year, month, day = (int(date[("ymd" if date[0] > 99 else reader["order"]).index(each)]) for each in "ymd")
    year += 0 if year > 99 else 1900 if year >= 69 else 2000
    days = (datetime.date(year, month, day) - datetime.date(1970, 1, 1)).days
    return (days * 86400 + hours * 3600 + minutes * 60 + seconds) / 86400


def _weighted_terms(x: str | dict, cells: list[float]) -> dict[int, float]:
    if not isinstance(x, str) and not (_TEXT["columns"] and hasattr(x, "keys")):
        raise ValueError(f"this model reads a text, not a {type(x).__name__}.")
    parts = [x] if isinstance(x, str) else [_given(x, name) for name in _TEXT["columns"]]
    units = _units(_cleaned("\n\n".join(filter(None, parts))))
    counts = {term: 1 for term, column, rule in _TEXT["indicators"] if _encoded(cells[column], *rule)}
    for length in range(1, min(_TEXT["longest"], len(units)) + 1):
        for gram in filter(_TERMS.__contains__, map(" ".join, zip(*(units[at:] for at in range(length))))):
            counts[_TERMS[gram]] = counts.get(_TERMS[gram], 0) + 1
    levels, level_of = _TEXT["idf"]
    return dict(zip(counts, _weighted([*counts.values()], [levels[level_of[term]] for term in counts])))


def _cleaned(text: str) -> str:
    for old, new in _TEXT["replacements"]:
        text = text.replace(old, new)
    if _TEXT["rules"] or "&" in text:
        import re

        has_lines = "\n" in text.strip()
        for pattern, new, needs_lines in _TEXT["rules"]:
            for name, characters in _TEXT["sets"]:
                pattern = pattern.replace(name, characters)
            text = re.sub(pattern, new, text, flags=re.MULTILINE) if has_lines or not needs_lines else text
        text = re.sub(_TEXT["entity"], _resolved, text)
    kept = (" " if _is("blank", c) else _FOLDS.get(c, c) for c in text if not _is("removed", c))
    lines = normalize("NFC", "".join(kept)).split("\n")
    # A line that is wrapped between Chinese characters leaves no space.
    joints = ["" if _is("han", a[-1:]) and _is("han", b[:1]) else " " for a, b in zip(lines, lines[1:])]
    return " ".join("".join(map(str.__add__, lines, [*joints, ""])).split())


def _resolved(entity: object) -> str:
    import html

    return html.unescape(entity[0]) if "#" in entity[0] else html.entities.html5.get(entity[1], entity[0])


def _units(text: str) -> list[str]:
    """Words of spaced scripts, and single characters. A space counts unless it touches a word."""
    kinds = "".join("w" if _is("letters", c) or "0" <= c <= "9" else "'" if c in "'’" else "." for c in text)
    kinds = kinds.replace("w'w", "www").replace("w'w", "www")  # twice, since they may overlap
    runs = ("".join(c for c, _ in run) for _, run in groupby(zip(text, kinds), lambda pair: pair[1] == "w"))
    parts = "".join(f"\0{run}\0" if any(_is("letters", c) for c in run) else run for run in runs).split("\0")
    units = []
    for between, word in zip(parts[::2], [*parts[1::2], ""]):
        units += [*between.strip().replace(" ", "␣"), word.lower().replace("’", "'")]
    return units[:-1]


def _is(kind: str, character: str) -> bool:
    """The model lists the code points at which each kind starts and stops."""
    return bisect(_TEXT[kind], ord(character or "\0")) % 2 == 1


if __name__ == "__main__":
    check()
    print(f"All {len(MODEL['cases'])} cases agree.")
