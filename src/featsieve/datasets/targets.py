"""What a column of labels holds: one class a row, a number, lists of labels, or names that are no classes."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from featsieve.config.source import Source, as_label
from featsieve.datasets.cells import TRUTH_VALUES, as_number, as_text, is_number
from featsieve.target.forms import TargetKind

LabelType = Literal["text", "integer", "float", "boolean"]

_INTEGER, _DECIMAL = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})"), re.compile(r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+)?")
_MANY_CLASSES, _WIDEST_NUMBERING = 20, 1000
_MISSING_MARKS = {"NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "."}
_YES_AND_NO = {*TRUTH_VALUES, "yes", "no", "是", "否"}

Names = Mapping[str, Sequence[str]]
"""The labels that each distinct cell names."""

BITS = dict.fromkeys(("1", "1.", "1.0", "true"), True) | dict.fromkeys(("0", "0.", "0.0", "false"), False)
_BRACKETS = re.compile(r"\[.*\]|\(.*\)|\{.*\}", re.DOTALL)
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*)"|'([^']*)'""")
_PLAIN_MARKS = ("[|｜]", "[;；]", "[,，]", "、", "[,，;；、]")
_MARKS = (*_PLAIN_MARKS, "[/／]", r"\+", "&", r"\s")
_FEWEST_SURE_PAIRS = 3


def missing_labels(labels: Collection[str]) -> set[str]:
    """Those that mean no label, as NA does among 0 and 1. Among names it may be North America."""
    marks = _MISSING_MARKS.intersection(labels)
    others = set(labels) - marks - {""}
    are_typed = all(as_number(label) is not None or label.lower() in _YES_AND_NO for label in others)
    return marks if len(set(map(as_label, others))) > 1 and are_typed else set()


def declared_target(source: Source, is_categorical: bool) -> TargetKind | None:
    """What the settings say that the labels are, if they do. `is_categorical` is for the label's column."""
    speaks_of_classes = source.classes or source.class_names or source.positive or source.max_per_class
    return source.target or ("classes" if is_categorical or speaks_of_classes or source.catalog else None)


def may_list_labels(source: Source, is_categorical: bool) -> bool:
    """Whether the settings leave open that a row has several labels. `classes` only rules out a number."""
    return source.target == "labels" or not (source.target or is_categorical or source.catalog)


def could_be_either(labels: Collection[str], taken_for: TargetKind) -> bool:
    """Whether labels such as stars or counts would also make sense as the other form of target."""
    if taken_for == "number":
        whole = [int(each) for each in map(as_label, labels) if _INTEGER.fullmatch(each)]
        return len(whole) == len(labels) > 0 and max(whole) - min(whole) < _WIDEST_NUMBERING
    return len(labels) > 2 and all(map(_DECIMAL.fullmatch, labels))


def why_names(counts: Mapping[str, int]) -> str:
    """A sentence if most rows have a label of their own, as in a column of names; otherwise empty."""
    rows = sum(counts.values())
    if len(counts) <= max(_MANY_CLASSES, rows / 2):
        return ""
    return f"it has {len(counts):,} different labels in {rows:,} rows, so they are names, not classes."


def label_type(classes: Iterable[str], stored: LabelType | None = None) -> LabelType:
    """The type that pandas or polars gives a column of these labels. Codes such as 007 stay text.

    `stored` is the type that the file gives the column, if any.
    """
    if stored == "text":
        return stored
    labels = list(classes)
    kind: LabelType = "text"
    if all(label.lower() in TRUTH_VALUES for label in labels):
        kind = "boolean"
    elif all(map(_INTEGER.fullmatch, labels)):
        kind = "float" if stored == "float" else "integer"
    elif all(_DECIMAL.fullmatch(label) and len(label) <= 15 for label in labels):
        kind = "float"
    return kind if len(set(typed_labels(labels, kind))) == len(labels) else "text"


def typed_labels(labels: Iterable[str], kind: LabelType) -> list[Any]:
    if kind == "boolean":
        return [label.lower() == "true" for label in labels]
    return list(map({"integer": int, "float": float, "text": str}[kind], labels))


def is_quantity(counts: Mapping[str, int]) -> bool:
    """Whether labels that occur this often are a number. Classes may be numbered, but then each recurs.

    A few words among the numbers do not change that: they are slips, which reading points out.
    """
    if len(counts) <= min(_MANY_CLASSES, max(9, sum(counts.values()) // 2)):
        return False
    parsed = (("," in label and as_number(label, ",")) or as_number(label) for label in counts)
    numbers = [number for number in parsed if number is not None]
    if len(numbers) < 0.8 * len(counts) or any(re.match(r"0\d", label) for label in counts):
        return False
    if not all(number.is_integer() for number in numbers):
        return True
    once = sum(count == 1 for count in counts.values())
    counts_the_rows = max(numbers) - min(numbers) < once == len(counts) and min(numbers) in (0, 1)
    return 10 * once >= len(counts) and not counts_the_rows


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
