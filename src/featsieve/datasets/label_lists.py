"""Cells that list several labels: in brackets, joined by a mark, or as a vector of 0 and 1."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from featsieve.datasets.cells import as_text, is_number

Names = Mapping[str, Sequence[str]]
"""The labels that each distinct cell names."""

BITS = dict.fromkeys(("1", "1.", "1.0", "true"), True) | dict.fromkeys(("0", "0.", "0.0", "false"), False)
_BRACKETS = re.compile(r"\[.*\]|\(.*\)|\{.*\}", re.DOTALL)
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*)"|'([^']*)'""")
_PLAIN_MARKS = ("[|｜]", "[;；]", "[,，]", "、", "[,，;；、]")
_MARKS = (*_PLAIN_MARKS, "[/／]", r"\+", "&", r"\s")
_FEWEST_SURE_PAIRS = 3


class Lists(NamedTuple):
    names: Names | None
    """None if each cell is one class."""
    is_guess: bool = False
    """The cells would also make sense the other way."""


def label_cell(value: Any) -> str:
    """A label from a format that has lists. A list of one item is that item, as for classes."""
    if not (isinstance(value, list | tuple | set) or getattr(value, "ndim", None)) or len(value) == 1:
        return as_text(list(value) if isinstance(value, set) else value)
    return json.dumps(list(map(as_text, value)), ensure_ascii=False)


def read_lists(cells: Collection[str], is_declared: bool = False) -> Lists:
    """Whether these distinct, filled cells list labels, and which. If it `is_declared`, they do.

    >>> read_lists(["b", "a/b", "c/a", "/"]).names
    {'b': ['b'], 'a/b': ['a', 'b'], 'c/a': ['c', 'a'], '/': []}
    >>> read_lists(["Sci/Tech", "World", "sport/golf", "sport/tennis"]).names
    """
    if not (names := _from_vectors(cells)) and any(map(_is_written_list, cells)):
        names = {cell: _items(cell) if _BRACKETS.fullmatch(cell) else [cell] for cell in cells}
    if names:
        return Lists(names if is_declared or any(len(each) != 1 for each in names.values()) else None)
    bare = {cell: cell[1:-1] if _BRACKETS.fullmatch(cell) else cell for cell in cells}
    best, most, is_in_doubt = None, 0, False
    for mark in filter(lambda mark: any(re.search(mark, cell) for cell in bare.values()), _MARKS):
        names = {cell: _split(mark, inner) for cell, inner in bare.items()}
        if (pairs := _free_pairs(names)) and not is_declared and _are_classes(mark, names, pairs):
            is_in_doubt |= mark != r"\s"
        elif len(pairs) > most or (is_declared and best is None and mark in _PLAIN_MARKS):
            best, most = names, len(pairs)
    if is_declared:
        return Lists(best or {cell: _split("[|]", inner) for cell, inner in bare.items()})
    return Lists(best, most < _FEWEST_SURE_PAIRS or all(map(is_number, cells)) if best else is_in_doubt)


def known_lists(cells: Collection[str], known: Collection[str], by_position: Sequence[str] = ()) -> Names:
    """The labels of new rows. Each cell is cut at the mark that leaves the fewest names that are not `known`.

    `by_position` are the names for the places of a vector of that length.
    """
    if vectors := _from_vectors(cells, by_position):
        return vectors
    names = {}
    for cell in cells:
        ways = [_split(mark, cell) for mark in _MARKS] + [[cell]]
        ways = [_items(cell)] if _BRACKETS.fullmatch(cell) and cell not in known else ways
        names[cell] = max(ways, key=lambda way: (all(n in known for n in way), sum(n in known for n in way)))
    return names


def _from_vectors(cells: Collection[str], names: Sequence[str] = ()) -> Names | None:
    """If every cell is as many 0s and 1s, the places of its 1s, from 0."""
    vectors = {}
    for cell in cells:
        vectors[cell] = [BITS.get(each.lower()) for each in re.findall(r"""[^][(),;\s"']+""", cell)]
        if None in vectors[cell]:
            return None
    if len(widths := set(map(len, vectors.values()))) != 1 or min(widths) < 2:
        return None
    names = names if len(names) in widths else list(map(str, range(min(widths))))
    return {cell: [names[at] for at, bit in enumerate(bits) if bit] for cell, bits in vectors.items()}


def _is_written_list(cell: str) -> bool:
    """Whether it is a list as JSON, Python or NumPy prints it. [0, 10] is not, as it may be an interval."""
    return bool(_BRACKETS.fullmatch(cell)) and not _QUOTED.sub("", cell[1:-1]).strip(", \n")


def _items(cell: str) -> list[str]:
    if not _is_written_list(cell):
        return _split("," if "," in cell else r"\s", cell[1:-1])
    try:
        items = [json.loads(f'"{double}"') if double else single for double, single in _QUOTED.findall(cell)]
    except ValueError:  # a backslash that is no escape
        items = list(map("".join, _QUOTED.findall(cell)))
    return list(filter(None, map(str.strip, items)))


def _split(mark: str, cell: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(mark, cell))))


def _free_pairs(names: Names) -> list[tuple[str, str]]:
    """The neighbouring pieces that also occur apart; none if only a small share do.

    Labels recur in different combinations. In Sci/Tech or sport/tennis, the second piece has one companion.
    """
    before, after, pairs = defaultdict(set), defaultdict(set), set[tuple[str, str]]()
    for pieces in names.values():
        pairs.update(pairwise(pieces))
        for first, second in pairwise(["", *pieces, ""]):
            after[first].add(second)
            before[second].add(first)
    free = [(first, second) for first, second in pairs if len(after[first]) > 1 and len(before[second]) > 1]
    return free if 3 * len(free) >= len(pairs) else []


def _are_classes(mark: str, names: Names, free_pairs: list[tuple[str, str]]) -> bool:
    """Whether the cells are one of four kinds of class whose pieces recur too."""
    joined = {cell: pieces for cell, pieces in names.items() if len(pieces) > 1}
    places = Counter(piece for _, piece in {place for each in names.values() for place in enumerate(each)})
    if 2 * sum(places[second] > 1 for _, second in free_pairs) < len(free_pairs):
        return True  # factors, such as male/young and female/old: unlike a label, each piece keeps its place
    if len(joined) == len(names) and any(len(set(each)) < len(each) for each in joined.values()):
        return True  # pairs, such as the genotypes A/A and A/G
    if all(is_number(re.sub(r"\D+$", "", cell)) for cell in joined):
        # 1,4 may be a decimal, and 1,400 a thousand. Numbered labels come in order, and end in several ways.
        are_sorted = all(a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b, *_ in joined.values())
        return not are_sorted or len({b for _, b, *_ in joined.values() if len(b) < 3}) < 2
    return mark == r"\s" and len(names) <= 2 * len(places)  # phrases, such as "very good" and "very bad"
