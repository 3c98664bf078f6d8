"""Which spellings name the same class or category."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from featsieve.config.source import as_label
from featsieve.datasets.cells import TRUTH_VALUES, as_number

_SHORT_WORDS = {"y", "n", "t", "f", "m", "no", "ok"}
# Numbers are codes where one has a leading zero or a letter, as diagnoses do: 038.9, V45.81.
_CODE = re.compile(r"0\d+(\.\d+)?|[A-Z]\d+\.\d+")


def merge_spellings(counts: Mapping[str, int], named: Collection[str] = ()) -> dict[str, str]:
    """The name of each spelling's class or category, given how often each occurs in one column.

    `Yes` and `yes` get the commoner spelling, or the one among `named`, which the user wrote.

    >>> merge_spellings({"yes": 9, "Yes": 1, "1.0": 2, "1": 3})
    {'yes': 'yes', 'Yes': 'yes', '1.0': '1', '1': '1'}
    """
    are_codes = any(_CODE.fullmatch(cell.strip()) for cell in counts)
    tidy = {cell: cell.strip() if are_codes else as_label(cell) for cell in counts}
    alike: dict[str, dict[str, int]] = defaultdict(dict)
    for cell, label in tidy.items():
        spellings = alike[folded_label(label)]
        spellings[label] = spellings.get(label, 0) + counts[cell]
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
    by_key: list[dict[object, str | None]] = []

    def match(cell: str) -> str | None:
        for spelling in (cell.strip(), as_label(cell)):
            if spelling in exact:
                return spelling
        if not by_key:  # most input is spelt as in training, and never needs these
            by_key.extend(unique_by(exact, key) for key in (folded_label, meaning))
        return by_key[0].get(folded_label(cell)) or by_key[1].get(meaning(cell))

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
