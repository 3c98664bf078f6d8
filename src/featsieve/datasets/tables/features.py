"""From a file's columns to a DataFrame of numbers and categories."""

from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from featsieve.datasets.tables.cells import MISSING, MISSING_NUMBERS, as_label, as_number, as_text
from featsieve.datasets.tables.roles import Profile
from featsieve.datasets.tables.sheet import Sheet
from featsieve.errors import InputError

Feature: TypeAlias = np.ndarray | pd.Categorical


class FeatureTyper:
    """Decides what each column of one table holds, and converts it."""

    def __init__(self, sheet: Sheet, ids: list[str]) -> None:
        self._sheet, self._ids, self._decimal = sheet, ids, sheet.decimal()
        extra = sheet.source.missing
        self._missing = {*MISSING, *extra}
        self._missing_numbers = pa.array([*MISSING_NUMBERS, *extra])
        self._missing_codes = [number for each in extra if (number := as_number(each)) is not None]

    def convert(self, name: str, column: Any, kind: str | None = None) -> Feature:
        """`kind` is "numeric" or "categorical" where that is already known."""
        if kind == "categorical":
            return self._categories(
                column if is_spelled(column) else pa.array(as_strings(column), pa.string())
            )
        if isinstance(column, np.ndarray):
            numbers = column
        elif column.type == pa.string():
            parsed = self._parse(name, column, kind == "numeric")
            if parsed is None:
                return self._categories(column)
            numbers = parsed
        else:
            numbers = _floats(column)
        return (
            np.where(np.isin(numbers, self._missing_codes), np.nan, numbers)
            if self._missing_codes
            else numbers
        )

    def _parse(self, name: str, column: Any, must: bool) -> np.ndarray | None:
        cells = pc.utf8_trim_whitespace(column)
        cells = pc.if_else(pc.is_in(cells, self._missing_numbers), None, cells)
        if cells.null_count < len(cells):
            with suppress(pa.ArrowInvalid):  # plain numbers need no look at each value
                if self._decimal == ".":
                    return _floats(cells)
                if not pc.any(pc.match_substring(cells, ".")).as_py():
                    return _floats(pc.replace_substring(cells, ",", "."))
        values = pc.unique(cells).drop_null()
        numbers = [as_number(value, self._decimal) for value in values.to_pylist()]
        words = [i for i, number in enumerate(numbers) if number is None]
        if not words:
            if not numbers and not must and len(self._categories(column).categories) > 1:
                return None  # such as "none" and "-"
            return _floats(pa.array(numbers, pa.float64()).take(pc.index_in(cells, values)))
        if must or (len(numbers) >= 8 and 5 * len(words) <= len(numbers)):
            word = values[words[0]].as_py()
            row = self._ids[pc.index(cells, word).as_py()]
            remedy = "" if must else f", or set `categorical: [{name}]`"
            raise InputError(
                f"{self._sheet.path}: column {name!r} holds numbers, but row {row} "
                f"has {word[:50]!r}. Correct it, or list it in `missing`{remedy}."
            )
        return None

    def _categories(self, column: Any) -> pd.Categorical:
        values = pc.unique(column)
        labels = [as_label(value) for value in values.to_pylist()]
        codes = {label: code for code, label in enumerate(sorted(set(labels) - self._missing))}
        recode = np.array([codes.get(label, -1) for label in labels], dtype=np.int32)
        positions = np.asarray(pc.index_in(column, values), dtype=np.intp)
        return pd.Categorical.from_codes(recode[positions], pd.Index(list(codes), dtype="str"))


def is_spelled(column: Any) -> bool:
    return not isinstance(column, np.ndarray) and column.type == pa.string()


def as_strings(column: Any) -> list[str]:
    return list(map(as_text, column.tolist() if isinstance(column, np.ndarray) else column.to_pylist()))


def _floats(column: Any) -> np.ndarray:
    if column.type != pa.float64():
        column = column.cast(pa.float64(), safe=False)
    return column.to_numpy(zero_copy_only=False)


def profile(feature: Feature) -> Profile:
    if isinstance(feature, pd.Categorical):
        return Profile(len(feature.categories), numeric=False)
    if (np.floor(feature[:20]) < feature[:20]).any():
        return Profile(len(feature), numeric=True, whole=False)
    values = np.unique(feature[~np.isnan(feature)])
    return Profile(len(values), numeric=True, whole=bool((np.floor(values) == values).all()))


def as_frame(features: dict[str, Feature], where: object, ids: list[str]) -> pd.DataFrame:
    """The numbers go in one block: with a block for each, a wide table is slow to use."""
    numeric = [name for name, feature in features.items() if isinstance(feature, np.ndarray)]
    names = list(features)
    block = np.empty((len(numeric), len(ids)))
    for i, name in enumerate(numeric):
        block[i] = features.pop(name)
    if np.isinf(block).any():
        column, row = np.argwhere(np.isinf(block))[0]
        raise InputError(
            f"{where}: column {numeric[column]!r} is infinite in row {ids[row]}. Correct or empty it."
        )
    frame = pd.DataFrame(block.T, columns=numeric, copy=False)
    return pd.concat([frame, pd.DataFrame(features)], axis=1)[names] if features else frame
