"""What the text of one cell means."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from featsieve.config.labels import as_label

ColumnKind = Literal["numeric", "categorical", "date"]

MISSING = ("", "?", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!")
# Among words these may be values: NA is also North America.
MISSING_NUMBERS = (
    *MISSING,
    *("NA", "N/A", "n/a", "na", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN"),
    *("NULL", "null", "Null", "None", "none"),
    *("-", "--", "—", "–", ".", "/", "\\N", "无", "缺失"),
)

TRUTH_VALUES = {"true": 1.0, "false": 0.0}

_SPELLINGS = {
    mark: re.compile(
        rf"(?P<sign>[-+(]?)[$€£¥]? ?(?P<inner>-?)"
        rf"(?P<whole>[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d*)(?:[{mark}](?P<fraction>\d*))?"
        r"(?P<exponent>[eE][-+]?\d+)? ?(?P<unit>[%$€£¥元]?)\)?"
    )
    for mark, thousands in ((".", ","), (",", "."))
}
TIMES = ("h:m", "h:m:s")
"""The units of times, which are read as hours."""

_MEASURE = re.compile(
    r"(?P<limit>[<>≤≥]=?)? ?(?P<number>[-+−$€£¥]* ?[\d.,]*\d(?:[eE][-+]?\d+)?%?) ?"
    r"(?P<scale>[万亿]+|千(?![克米瓦卡])|[kKMw]$)?(?P<unit>(?:[^\W\d]|[°/])(?:[^\W\d]|[/°]){0,9}[23]?)?"
)
_TIME = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)
_SCALES = {"千": 1e3, "万": 1e4, "亿": 1e8, "万亿": 1e12, "k": 1e3, "K": 1e3, "M": 1e6, "w": 1e4}
# The units of one quantity, with their sizes.
_CONVERTIBLE: tuple[dict[str, float], ...] = (
    {"mg": 0.001, "g": 1, "kg": 1000, "lb": 453.59237, "克": 1, "斤": 500, "公斤": 1000, "千克": 1000},
    {"mm": 1, "cm": 10, "m": 1000, "km": 1e6, "毫米": 1, "厘米": 10, "米": 1000, "公里": 1e6, "千米": 1e6},
    {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "秒": 1, "分钟": 60, "小时": 3600},
    dict.fromkeys(TIMES, 1),
)


def as_text(value: Any) -> str:
    """A cell of a typed format, as a CSV would have it."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) or getattr(value, "ndim", None):  # a text that is already segmented
        return " ".join(map(as_text, value))
    if value is None or type(value).__name__ == "NAType" or value != value:  # pandas' NA cannot be compared
        return ""
    if isinstance(value, timedelta):
        value = value / timedelta(days=1)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def group_name(cell: str) -> str:
    """The cell as the name of a group; empty if it is missing."""
    return "" if cell.strip() in MISSING else as_label(cell)


def name_key(name: str) -> str:
    """Column names match whatever their spaces, width and letter case."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def as_number(cell: str, decimal: str = ".") -> float | None:
    """The number in a cell as spreadsheets show it, such as 1,234.5, 12% or ¥30."""
    spelled = _SPELLINGS[decimal].fullmatch(unicodedata.normalize("NFKC", cell).strip().replace("−", "-"))
    if not spelled or not (spelled["whole"] or spelled["fraction"]):
        return None
    whole = re.sub(r"\D", "", spelled["whole"])
    number = float(f"{whole}.{spelled['fraction'] or 0}{spelled['exponent'] or ''}")
    negative = spelled["sign"] in ("-", "(") or spelled["inner"]
    return (-number if negative else number) / (100 if spelled["unit"] == "%" else 1)


def is_number(cell: str) -> bool:
    return len(cell) < 40 and (as_number(cell) is not None or as_number(cell, ",") is not None)


def decimal_mark(cells: Iterable[str], expected: str | None = None, doubtful: str = ",") -> str | None:
    """The decimal mark of these cells, "." or ",". None if all are like 1,234, which can be read both ways.

    `expected` is returned when no cell shows the mark. Only the marks in `doubtful` can lead to None.
    """
    votes = {".": 0, ",": 0}
    in_doubt = False
    for cell in cells:
        if len(cell) < 40 and ("," in cell or "." in cell):
            fits = [mark for mark in votes if as_number(cell, mark) is not None]
            if len(fits) == 1:
                votes[fits[0]] += 1
            in_doubt |= len(fits) == 2 and any(mark in cell for mark in doubtful)
    if not any(votes.values()):
        return expected or (None if in_doubt else ".")
    return "," if votes[","] > votes["."] else "."


class Measure(NamedTuple):
    number: float
    unit: str = ""
    censored: bool = False
    """Whether the cell gives only a limit. Below one it is half the limit, and above one it is the limit."""

    def to(self, unit: str) -> float | None:
        """The number in `unit`, or None if it is of another quantity. A bare number is in any unit."""
        own, unit = self.unit.lower(), unit.lower()
        if own in ("", unit):
            return self.number
        sizes = next((each for each in _CONVERTIBLE if own in each and unit in each), None)
        return self.number * sizes[own] / sizes[unit] if sizes else None


def as_measure(cell: str, decimal: str = ".") -> Measure | None:
    """The number in a cell, or None if it holds none.

    >>> [as_measure(cell)[:2] for cell in ("51.3 kg", "7.5万元", "<0.5", "8:30")]
    [(51.3, 'kg'), (75000.0, ''), (0.25, ''), (8.5, 'h:m')]
    """
    if (number := as_number(cell, decimal)) is not None:
        return Measure(number)
    plain = unicodedata.normalize("NFKC", cell).strip()
    if time := _TIME.fullmatch(plain):
        hours = int(time[1]) % 12 + 12 * (time[4].lower() == "pm") if time[4] else int(time[1])
        return Measure(hours + int(time[2]) / 60 + float(time[3] or 0) / 3600, TIMES[bool(time[3])])
    found = _MEASURE.fullmatch(plain)
    if not found or (number := as_number(found["number"], decimal)) is None:
        return None
    number *= _SCALES.get(found["scale"], 1)
    is_below = (found["limit"] or "").startswith(("<", "≤")) and number > 0
    unit = (found["unit"] or "").removeprefix("元")
    return Measure(number / 2 if is_below else number, unit, bool(found["limit"]))
