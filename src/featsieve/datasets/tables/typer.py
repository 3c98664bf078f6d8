"""Typing a column's cells: the one way for training, `predict`, DataFrames and make_selector."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np

from featsieve.config.advice import setting
from featsieve.datasets.cells import (
    MISSING,
    MISSING_NUMBERS,
    TRUTH_VALUES,
    as_number,
    as_text,
    decimal_mark,
    matcher,
    merge_spellings,
)
from featsieve.datasets.dataset import EXAMPLES, ColumnKind, Occurrences, Reading
from featsieve.datasets.tables import dates
from featsieve.datasets.tables.measures import TIMES, Measure, as_measure
from featsieve.errors import InputError

LARGEST = float(np.finfo(np.float32).max)
"""Trees compare cells as 32-bit floats, and the square of a far larger one overflows."""
UNSEEN = -1
"""The code of a category that training did not have."""
_FEWEST_NUMBERS = 8  # different cells. With fewer, 3G and 4G or <18 and >65 are categories
_FEWEST_FOR_SLIPS = 30  # with fewer, 1st, 2nd and 3rd would be slips among 4th to 20th
_MOST_DAYS = 36_500  # larger numbers are not days since 1970, but a spreadsheet's serial or 20240131


class Coded(NamedTuple):
    """A column as its distinct cells, so that each is typed once."""

    values: list[Any]
    """Strings, and numbers where the source has typed them."""
    codes: np.ndarray
    """Each row's position in `values`."""

    @classmethod
    def of(cls, cells: Iterable[Any]) -> "Coded":
        positions: dict[Any, int] = {}
        plain = (cell if type(cell) is str else _plain(cell) for cell in cells)
        codes = np.fromiter((positions.setdefault(cell, len(positions)) for cell in plain), np.intp)
        return cls(list(positions), codes)


Untyped: TypeAlias = np.ndarray | Coded
"""A column as it was read. An array holds numbers."""


class Typed(NamedTuple):
    kind: ColumnKind
    values: np.ndarray
    """Floats: numbers, days since 1970 or positions in `categories`. NaN where a cell is missing."""
    categories: Sequence[str] = ()
    date_order: str | None = None
    """The order of day, month and year, if the dates needed one."""
    unit: str = ""
    censored: Occurrences | None = None
    other_units: dict[str, int] | None = None

    def note(self, name: str, reading: Reading) -> None:
        """Record how the feature `name` was read."""
        facts = {"columns": self.kind, "date_orders": self.date_order, "units": self.unit}
        for key, fact in (facts | {"other_units": self.other_units, "censored": self.censored}).items():
            if fact:
                getattr(reading, key)[name] = fact


@dataclass(frozen=True)
class Typer:
    """Types the columns of one table."""

    where: object
    """The table, as messages name it."""
    ids: Sequence[object]
    """The rows, as messages name them."""
    decimal: str = "."
    missing: Sequence[str] = ()
    """The data set's own spellings of a missing cell."""
    date_order: str | None = None

    def infer(self, name: str, column: Untyped) -> Typed:
        """A training column: numbers or dates if its cells are, and otherwise categories."""
        if isinstance(column, np.ndarray):
            return Typed("numeric", self.numbers(name, column))
        filled = self._filled(column)
        if not filled and len((marks := self.categories(column)).categories) > 1:  # such as "none" and "-"
            return marks
        numbers = self._parse_numbers(list(filled.values()))
        if None not in numbers:
            return Typed("numeric", self._checked(name, _spread(column, filled, numbers)))
        words = [at for at, number in zip(filled, numbers, strict=True) if number is None]
        remedy = f"Correct it, or list it in `missing`, or set {setting('categorical', [name])}."
        # The first cells tell, so that a column of many names is not parsed again.
        first = [as_measure(filled[at], self.decimal) for at in words[:20]]
        if len(filled) >= _FEWEST_NUMBERS and any(first) and (typed := self._measures(name, column, remedy)):
            return typed
        if _are_few(len(words), len(filled)):
            self._refuse(name, "numbers", column, words[0], remedy)
        if any(dates.is_date(as_text(filled[at])) for at in words[:20]):
            words = [at for at, cell in filled.items() if not dates.is_date(as_text(cell))]
            if not words:
                return self._dates(name, column, self.date_order)
            if _are_few(len(words), len(filled)):
                self._refuse(name, "dates", column, words[0], remedy)
        return self.categories(column)

    def numbers(self, name: str, column: Untyped, unit: str = "", others: Collection[str] = ()) -> np.ndarray:
        """A column that must hold numbers, in `unit` if it names one. Cells in `others` units are missing."""
        if isinstance(column, np.ndarray):
            return self._checked(name, column.astype(np.float64, copy=False))
        filled = self._filled(column)
        numbers = self._parse_numbers(list(filled.values()))
        for i, (at, cell) in enumerate(filled.items()):
            if numbers[i] is None:
                measure = as_measure(cell, self.decimal)
                numbers[i] = measure.to(unit) if measure else TRUTH_VALUES.get(cell.lower())
                if numbers[i] is None and cell != unit and not (measure and measure.unit.lower() in others):
                    self._refuse(name, f"numbers in {unit}" if unit else "numbers", column, at)
        return self._checked(name, _spread(column, filled, numbers))

    def _measures(self, name: str, column: Coded, remedy: str) -> Typed | None:
        """Cells such as 51.3kg and <0.5 as numbers in their commonest unit. None if they are categories."""
        filled = self._filled(column)
        measures = {
            at: as_measure(cell, self.decimal) if isinstance(cell, str) else Measure(float(cell))
            for at, cell in filled.items()
        }
        units = Counter(each.unit for each in measures.values() if each)
        if units.keys() >= set(TIMES):
            raise InputError(
                f"{self.where}: column {name!r} has times both with and without seconds, so 8:30 may be "
                "hours or minutes. Write them all as in 08:30:00 or 00:08:30."
            )
        if units[""] < units.total() / 2:  # one 12x among bare numbers is a slip, and no unit
            del units[""]
        [(unit, _)] = units.most_common(1)
        numbers = [each.to(unit) if each else None for each in measures.values()]
        # A unit with no number before it is a missing cell.
        odd = [at for at, each in zip(filled, numbers, strict=True) if each is None and filled[at] != unit]
        if odd and not (len(filled) >= _FEWEST_FOR_SLIPS and _are_few(len(odd), len(filled))):
            return None
        # A number in km/kg cannot be compared with those in kmpl, so it is read as missing.
        other_units: Counter[str] = Counter()
        rows_of = np.bincount(column.codes, minlength=len(column.values)).tolist()
        for at in odd:
            if not (unit and (measure := measures[at])):
                self._refuse(name, f"numbers in {unit}" if unit else "numbers", column, at, remedy)
            other_units[measure.unit.lower()] += rows_of[at]
        limits = [at for at, each in measures.items() if each and each.censored]
        rows, examples = sum(rows_of[at] for at in limits), [filled[at] for at in limits[:EXAMPLES]]
        censored = Occurrences(count=rows, examples=examples) if limits else None
        values = self._checked(name, _spread(column, filled, numbers))
        return Typed("numeric", values, unit=unit, censored=censored, other_units=dict(other_units))

    def times(self, column: Untyped, reading: Reading) -> list[float]:
        """The column that `time` names: days since 1970, or its own numbers, such as years."""
        name = reading.time_column or ""
        times = self.infer(name, column)
        if times.kind == "categorical":
            raise InputError(
                f"{self.where}: `time` names the column {name!r}, which has values such as "
                f"{times.categories[0][:50]!r}. It must hold dates, as in 2024-01-31, or numbers."
            )
        if (missing := np.isnan(times.values)).any():
            raise InputError(
                f"{self.where}: the `time` column {name!r} is empty in row {self.ids[missing.argmax()]}, "
                f"and in {missing.sum():,} of {len(self.ids):,} rows in all. Fill them in, or remove them."
            )
        if times.date_order:
            reading.date_orders[name] = times.date_order
        return times.values.tolist()

    def days(self, name: str, column: Untyped, trained_order: str | None) -> np.ndarray:
        """A new column that must hold dates. Numbers are days since 1970 already, as in a loaded table."""
        if isinstance(column, np.ndarray) and not (np.abs(column) > _MOST_DAYS).any():
            return self.numbers(name, column)
        return self._dates(name, as_coded(column), self.date_order or trained_order).values

    def _dates(self, name: str, column: Coded, order: str | None) -> Typed:
        """A column of dates. Without `order`, the order of day and month is found from the dates."""
        filled = {at: as_text(cell) for at, cell in self._filled(column).items()}
        open_cells = [cell for cell in filled.values() if dates.needs_order(cell)]
        order = (order or self._find_order(name, open_cells)) if open_cells else None
        days = [dates.as_days(cell, order or "ymd") for cell in filled.values()]
        if None in days:
            kind = f"dates in the order {order}" if order else "dates"
            self._refuse(name, kind, column, list(filled)[days.index(None)], "Write it as in 2024-01-31.")
        return Typed("date", _spread(column, filled, days), date_order=order)

    def categories(self, column: Untyped) -> Typed:
        """A training column of categories, which are sorted."""
        column = as_coded(column)
        cells = list(map(as_text, column.values))
        counts: Counter[str] = Counter()
        for cell, count in zip(cells, np.bincount(column.codes, minlength=len(cells)).tolist(), strict=True):
            if count and not self._is_missing_category(cell):
                counts[cell] += count
        names = merge_spellings(counts)
        code_of = {name: code for code, name in enumerate(sorted(set(names.values())))}
        codes = np.array([code_of[names[cell]] if cell in names else np.nan for cell in cells], dtype=float)
        return Typed("categorical", codes[column.codes], list(code_of))

    def known_categories(self, column: Untyped, code_of: Mapping[str, int]) -> np.ndarray:
        """A new column, as the codes that training gave its categories, or UNSEEN."""
        column, match = as_coded(column), matcher(code_of)
        codes = [
            code_of.get(cell, np.nan)
            if self._is_missing_category(cell)
            else code_of.get(match(cell) or "", UNSEEN)
            for cell in map(as_text, column.values)
        ]
        return np.array(codes, dtype=float)[column.codes]

    def _filled(self, column: Coded) -> dict[int, Any]:
        """The distinct cells that are not missing among numbers or dates, by their position."""
        blank = {*MISSING_NUMBERS, *self.missing}
        cells = (cell.strip() if isinstance(cell, str) else cell for cell in column.values)
        return {at: cell for at, cell in enumerate(cells) if cell not in blank}

    def _parse_numbers(self, cells: list[Any]) -> list[float | None]:
        with suppress(ValueError, TypeError):  # plain numbers, the usual case, need no closer look
            joined = "".join(cells)
            if "_" not in joined and (self.decimal == "." or "." not in joined):  # float() takes 1_000
                plain = cells if self.decimal == "." else (cell.replace(",", ".") for cell in cells)
                return list(map(float, plain))
        return [as_number(cell, self.decimal) if isinstance(cell, str) else float(cell) for cell in cells]

    def _checked(self, name: str, numbers: np.ndarray) -> np.ndarray:
        if self._missing_numbers:
            numbers = np.where(np.isin(numbers, self._missing_numbers), np.nan, numbers)
        if (too_large := np.abs(numbers) > LARGEST).any():
            row = int(too_large.argmax())
            value = "infinite" if np.isinf(numbers[row]) else f"{numbers[row]:g}"
            raise InputError(
                f"{self.where}: column {name!r} is {value} in row {self.ids[row]}, and classifiers take "
                f"numbers up to {LARGEST:.1e}. Correct or empty it, or give the column in larger units."
            )
        return numbers

    def _find_order(self, name: str, cells: list[str]) -> str:
        readings = {order: [dates.as_days(cell, order) for cell in cells] for order in dates.ORDERS}
        fitting = [order for order, days in readings.items() if None not in days]
        if len(fitting) > 1 and any(readings[order] != readings[fitting[0]] for order in fitting):
            choices = " or ".join(setting("date_order", order) for order in fitting)
            raise InputError(
                f"{self.where}: column {name!r} has dates such as {cells[0]}, and none shows which number "
                f"is the day. Write them as in 2024-01-31, or set {choices}."
            )
        return min(readings, key=lambda order: readings[order].count(None))

    def _refuse(
        self, name: str, kind: str, column: Coded, position: int, remedy: str = "Correct or empty it."
    ) -> NoReturn:
        row, cell = self.ids[int((column.codes == position).argmax())], as_text(column.values[position])
        raise InputError(
            f"{self.where}: column {name!r} holds {kind}, but row {row} has {cell.strip()[:50]!r}. {remedy}"
        )

    def _is_missing_category(self, cell: str) -> bool:
        cell = cell.strip()
        if cell in MISSING or cell in self.missing:
            return True
        return bool(self._missing_numbers) and as_number(cell) in self._missing_numbers

    @cached_property
    def _missing_numbers(self) -> list[float]:
        return [number for each in self.missing if (number := as_number(each)) is not None]


def _plain(cell: Any) -> Any:
    """A number stays one, so that no decimal mark applies to it. Anything else becomes text."""
    if isinstance(cell, Real | Decimal) and not isinstance(cell, bool | np.timedelta64):
        return cell if cell == cell else ""
    return as_text(cell)


def as_coded(column: Untyped) -> Coded:
    if isinstance(column, Coded):
        return column
    values, codes = np.unique(column, return_inverse=True)
    return Coded(list(map(_plain, values)), codes)


def _spread(column: Coded, filled: Mapping[int, Any], numbers: Sequence[float | None]) -> np.ndarray:
    """A number for each row, from one for each distinct cell that is filled in."""
    distinct = np.full(len(column.values), np.nan)
    distinct[list(filled)] = numbers
    return distinct[column.codes]


def _are_few(odd: int, distinct: int) -> bool:
    """Whether these odd cells are slips in a column of numbers or dates, and not its categories."""
    return distinct >= _FEWEST_NUMBERS and 5 * odd <= distinct


def label_numbers(
    typer: Typer, name: str, cells: Iterable[str], renamed: Mapping[str, str], unit: str | None = None
) -> Typed:
    """A number or NaN for each distinct cell of the column `name`. The typer's ids name their first rows.

    `renamed` is the key `class_names`, which can turn words such as "good" into numbers. `unit` is the one
    that training found. Without it, it is found from the cells.
    """
    match = matcher(renamed)
    cells = [renamed.get(match(cell) or "", cell) if renamed else cell for cell in cells]
    typer = replace(typer, decimal=decimal_mark(cells, typer.decimal) or typer.decimal)
    column = Coded(cells, np.arange(len(cells)))
    if unit is None and (typed := typer.infer(name, column)).kind == "numeric":
        return typed
    return Typed("numeric", typer.numbers(name, column, unit or ""))
