"""What the text of a cell means, and which spellings mean the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import timedelta
from functools import cache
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

_SHORT_WORDS = {"y", "n", "t", "f", "m", "no", "ok"}
# Numbers are codes where one has a leading zero or a letter, as diagnoses do: 038.9, V45.81.
_CODE = re.compile(r"0\d+(\.\d+)?|[A-Z]\d+\.\d+")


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


def row_label(cell: str) -> str:
    """A label as it is spelt; empty if it is missing."""
    label = cell.strip()
    return "" if label in MISSING else label


def join_texts(cells: Iterable[str]) -> str:
    """One break would be a wrapped line. The first line stays the first cell's, even if that is empty."""
    first, *others = [*map(str.strip, cells)] or [""]
    return "\n\n".join([first, *filter(None, others)])


def merge_spellings(counts: Mapping[str, int], named: Collection[str] = ()) -> dict[str, str]:
    """The name of each spelling's class or category, given how often each occurs in one column.

    `Yes` and `yes` get the commoner spelling, or the one among `named`, which the user wrote.

    >>> merge_spellings({"yes": 9, "Yes": 1, "1.0": 2, "1": 3})
    {'yes': 'yes', 'Yes': 'yes', '1.0': '1', '1': '1'}
    """
    are_codes = any(_CODE.fullmatch(cell.strip()) for cell in counts)
    tidy = {cell: cell.strip() if are_codes else as_label(cell) for cell in counts}
    alike: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for cell, label in tidy.items():
        alike[folded_label(label)][label] += counts[cell]
    clashes = {key: spellings for key, spellings in alike.items() if len(spellings) > 1}
    # In short codes, such as the genotypes AA, Aa and aa, the letter case is the meaning.
    if any(len(key) <= 2 and key not in _SHORT_WORDS and key.isalpha() and key.isascii() for key in clashes):
        return tidy
    names: dict[str, str] = {}
    for spellings in clashes.values():
        given = [label for label in spellings if label in named]
        name = given[0] if given else min(spellings, key=lambda label: (-spellings[label], label))
        names |= {label: name for label in spellings if label not in given}
    return {cell: names.get(label, label) for cell, label in tidy.items()}


def matcher(known: Iterable[str]) -> Callable[[str], str | None]:
    """A function that gives the known category that a new cell spells, or None if none or several fit.

    >>> match = matcher(["010", "Paris", "TRUE"])
    >>> match("10"), match("paris"), match("True"), match("Rome")
    ('010', 'Paris', 'TRUE', None)
    """
    exact = set(known)
    by_key = cache(lambda key: unique_by(exact, key))  # lazily, since most input is spelt as in training

    def match(cell: str) -> str | None:
        for spelling in (cell.strip(), as_label(cell)):
            if spelling in exact:
                return spelling
        return by_key(folded_label).get(folded_label(cell)) or by_key(meaning).get(meaning(cell))

    return match


def unique_by(labels: Iterable[str], key: Callable[[str], object]) -> dict[object, str | None]:
    """Each key's label; None where several labels share the key."""
    found: dict[object, str | None] = {}
    for label in labels:
        found[key(label)] = None if key(label) in found else label
    return found


def folded_label(label: str) -> str:
    """Without letter case, full-width forms and repeated spaces."""
    return " ".join(unicodedata.normalize("NFKC", label).split()).casefold()


def meaning(label: str) -> object:
    """The value that pandas or a spreadsheet would give the cell: 010 is 10, and TRUE is 1."""
    folded = folded_label(label)
    # A float cannot tell longer codes apart.
    number = TRUTH_VALUES.get(folded, as_number(folded) if len(folded) <= 15 else None)
    return folded if number is None else number
