"""What the text of one cell means."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from featsieve.config.source import as_label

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
