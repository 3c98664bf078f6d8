"""Numbers that are written with more than digits: 51.3kg, 70.28万, 8:33:13 and <0.5."""

import re
import unicodedata
from typing import NamedTuple

from featsieve.datasets.cells import as_number

TIMES = ("h:m", "h:m:s")
"""The units of times, which are read as hours."""

_MEASURE = re.compile(
    r"(?P<limit>[<>≤≥]=?)? ?(?P<number>[-+−$€£¥]* ?[\d.,]*\d(?:[eE][-+]?\d+)?%?) ?"
    r"(?P<scale>[万亿]+|千(?![克米瓦卡])|[kKMw]$)?(?P<unit>(?:[^\W\d]|[°/])(?:[^\W\d]|[/°]){0,9}[23]?)?"
)
_TIME = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)
SCALES = {"千": 1e3, "万": 1e4, "亿": 1e8, "万亿": 1e12, "k": 1e3, "K": 1e3, "M": 1e6, "w": 1e4}
# The units of one quantity, with their sizes.
CONVERTIBLE: tuple[dict[str, float], ...] = (
    {"mg": 0.001, "g": 1, "kg": 1000, "lb": 453.59237, "克": 1, "斤": 500, "公斤": 1000, "千克": 1000},
    {"mm": 1, "cm": 10, "m": 1000, "km": 1e6, "毫米": 1, "厘米": 10, "米": 1000, "公里": 1e6, "千米": 1e6},
    {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "秒": 1, "分钟": 60, "小时": 3600},
    dict.fromkeys(TIMES, 1),
)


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
        sizes = next((each for each in CONVERTIBLE if own in each and unit in each), None)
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
    number *= SCALES.get(found["scale"], 1)
    is_below = (found["limit"] or "").startswith(("<", "≤")) and number > 0
    unit = (found["unit"] or "").removeprefix("元")
    return Measure(number / 2 if is_below else number, unit, bool(found["limit"]))
