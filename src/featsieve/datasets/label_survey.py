"""Whether a table's labels are classes, a number or lists, from as few rows as will tell, for planning."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise

from featsieve.datasets.cells import is_number
from featsieve.datasets.dataset import Reading
from featsieve.datasets.label_lists import read_lists
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.libsvm import Libsvm
from featsieve.datasets.tables.matching import row_label
from featsieve.datasets.tables.sheet import Sheet
from featsieve.datasets.targets import declared_target, is_quantity, may_list_labels, missing_labels
from featsieve.errors import InputError
from featsieve.target.forms import TargetKind

_FIRST_ROWS = 500
_ROWS_FOR_A_LIST = 16_000
"""Few rows may have several labels, so this many are read before names are taken for classes."""
_MOST_CHARACTERS = 5_000_000
"""Labels are counted in this much text, where a row's own cost is that of 200 characters."""
_MOST_CELLS = 20_000_000
"""The look ends after about this much of the table. If the rest says otherwise, the run asks for `target`."""


def target_of_sheet(sheet: Sheet) -> TargetKind:
    declared = declared_target(sheet.source, is_categorical=False)
    if declared and (sheet.source.target or not may_list_labels(sheet.source, is_categorical=False)):
        return declared
    if isinstance(sheet, Libsvm) and sheet.source.label is None:  # its names would take a whole pass
        found = _target_of_cells(sheet.label_cells(), _MOST_CELLS // 100)
    elif (label := roles.label_before_reading(sheet)) is None:
        found = _target_as_read(sheet) if roles.may_hold_no_classes(sheet) else "classes"
    elif label in roles.named_columns(sheet)["categorical"]:
        found = "classes"
    else:
        sheet.label_at = label
        found = _target_of_cells(sheet.column_cells(label), _MOST_CELLS // len(sheet.names))
    return found if found == "labels" else declared or found


def count_labels(sheet: Sheet, target: TargetKind) -> tuple[int | None, int]:
    """Among a table's first texts, those with a label and those without. None if there may be more."""
    label, texts = roles.label_before_reading(sheet), roles.text_columns(sheet)
    if label is None:
        return None, 0
    counts, characters = Counter[bool](), 0
    with suppress(InputError):
        for row in sheet.rows():
            length = sum(len(row[at]) for at in texts)
            counts[target == "labels" or bool(row_label(row[label]))] += length > 0
            if (characters := characters + length + 200) > _MOST_CHARACTERS:
                return counts[True] if counts[False] > 5 * counts[True] else None, counts[False]
    return counts[True], counts[False]


def _target_of_cells(cells: Iterable[str], most_rows: int) -> TargetKind:
    labels, counts = filter(None, map(row_label, cells)), Counter[str]()
    with suppress(InputError):  # reading will name the fault, with all that it knows
        while batch := list(islice(labels, max(_FIRST_ROWS, counts.total()))):
            counts.update(batch)
            for mark in missing_labels(counts):
                del counts[mark]
            if counts.total() > most_rows or _is_settled(counts, batch):
                break
    return "labels" if read_lists(counts).names else "number" if is_quantity(counts) else "classes"


def _is_settled(counts: Counter[str], last_rows: list[str]) -> bool:
    """Whether further rows are unlikely to change the answer."""
    if is_quantity(counts):  # whole numbers may yet turn out to be many classes, each of which recurs
        return len(counts) > 1000 or any("." in label.rstrip("0").rstrip(".") for label in counts)
    if not any(map(is_number, counts)):
        return counts.total() >= _ROWS_FOR_A_LIST
    changes = sum(a != b for a, b in pairwise(last_rows))
    return changes > 2 * len(counts) and min(counts.values()) > 2  # not sorted, and every value recurs


def _target_as_read(sheet: Sheet) -> TargetKind:
    from featsieve.datasets.tables.reader import read_tables

    reading = Reading()
    next(read_tables({"": sheet}, reading), None)
    return reading.target
