"""Dates as people write them, to days since 1970 and back."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import Any

ORDERS = ("dmy", "mdy", "ymd")
"""The orders of day, month and year that a date such as 01/02/03 may have."""

_EPOCH, _DAY = datetime(1970, 1, 1, tzinfo=UTC), timedelta(days=1)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY_NUMBER, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<y>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_TIME = (
    r"(?:(?:t|,? ?)(?P<before>上午|下午)? ?(?P<hour>\d\d?)[:时](?P<minute>\d\d?)分?"
    r"(?::?(?P<second>\d\d?(?:\.\d+)?)秒?)? ?(?P<after>am|pm)?"
    r" ?(?:z|utc|gmt|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
_SPELLINGS = [
    re.compile(date + _TIME)
    for date in (
        r"(?P<y>[12]\d{3})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)(?!\d)",
        r"(?P<y>(?:19|20)\d\d)[-/](?P<m>\d\d)(?P<d>)$",
        r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月 ?(?:(?P<d>\d\d?) ?[日号])?",
        rf"{_WEEKDAY}{_DAY_NUMBER}[-/. ]?{_MONTH}[-/, ]*{_YEAR}(?!\d)",
        rf"{_WEEKDAY}{_MONTH}[- ]{_DAY_NUMBER}[-, ]+{_YEAR}(?!\d)",
        rf"{_MONTH}[- ](?P<y>\d{{4}})(?P<d>)$",
        # The order of these numbers is open. A version such as 1.2.10 is no date.
        r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)"
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<middle>\d\d?)(?P=mark)(?P<last>[12]\d{3}|\d\d)(?!\d)",
    )
]


def as_days(cell: str, order: str) -> float | None:
    """Days since 1970-01-01 UTC, or None if the cell is no date. `order` is one of ORDERS.

    >>> as_days("1970-01-02 12:00", "dmy"), as_days("01/02/1970", "dmy"), as_days("01/02/1970", "mdy")
    (1.5, 31.0, 1.0)
    """
    parts = _parts(cell)
    if not parts:
        return None
    if "first" in parts:
        parts |= dict(zip(order, (parts["first"], parts["middle"], parts["last"]), strict=True))
    year, month = int(parts["y"]), parts["m"]
    if len(parts["y"]) < 2:
        return None
    if len(parts["y"]) == 2:
        year += 1900 if year >= 69 else 2000  # as strptime does
    hour, half = int(parts["hour"] or 0), parts["before"] or parts["after"]
    if half:
        hour = hour % 12 + (12 if half in ("pm", "下午") else 0)
    month_number, day = int(month) if month.isdigit() else _MONTHS.index(month) + 1, int(parts["d"] or 1)
    try:
        moment = datetime(year, month_number, day, hour, int(parts["minute"] or 0), tzinfo=UTC)
    except ValueError:
        return None
    zone = timedelta(hours=int(parts["zone_hours"] or 0), minutes=int(parts["zone_minutes"] or 0))
    seconds = timedelta(seconds=float(parts["second"] or 0))
    return (moment - _EPOCH + seconds + (zone if parts["sign"] == "-" else -zone)) / _DAY


def is_date(cell: str) -> bool:
    return bool(_parts(cell)) and any(as_days(cell, order) is not None for order in ORDERS)


def needs_order(cell: str) -> bool:
    """Whether the cell is written as 01/02/2024 is, with no sign of which number is the month."""
    return "first" in _parts(cell)


def _parts(cell: str) -> dict[str, str]:
    if 6 <= len(cell) <= 50:
        plain = unicodedata.normalize("NFKC", cell).strip().lower()
        for spelling in _SPELLINGS:
            if found := spelling.fullmatch(plain):
                return found.groupdict("")
    return {}


def as_dates(days: Any) -> Any:
    """Python dates, or datetimes if any has a time of day. A missing one is None.

    >>> import numpy as np
    >>> print(*as_dates(np.array([1, np.nan])), *as_dates(np.array([1.5])))
    1970-01-02 None 1970-01-02 12:00:00
    """
    import numpy as np  # here, since planning a run needs no NumPy

    moments = np.round(days * 86_400_000).astype("datetime64[ms]")
    has_times = (np.nan_to_num(days) % 1).any()
    return (moments if has_times else moments.astype("datetime64[D]")).astype(object)
