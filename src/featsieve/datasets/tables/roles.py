"""Which column is the text and which the label, where the settings do not say."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import product
from math import inf
from statistics import fmean

from featsieve.config.advice import setting
from featsieve.datasets.cells import MISSING_NUMBERS, group_name, is_number, name_key
from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables import header
from featsieve.datasets.tables.classes import ClassFilter
from featsieve.datasets.tables.dates import is_date
from featsieve.datasets.tables.header import LABEL_NAMES, LIKELY_LABEL_NAMES, TEXT_NAMES
from featsieve.datasets.tables.measures import as_measure
from featsieve.datasets.tables.sheet import WIDEST_TEXT_TABLE, MatrixSheet, Sheet
from featsieve.datasets.tables.transposed import check_not_transposed
from featsieve.datasets.targets import BITS, is_quantity, read_lists
from featsieve.errors import InputError

_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\d_\u3400-\u9fff]{2,}")
_OUTCOMES = ("outcome", "result", "diagnosis", "survived", "churn", "species", "结果")
_OUTCOME_NAMES = LIKELY_LABEL_NAMES.union(_OUTCOMES)
_ANY_LABEL_NAME = LABEL_NAMES | LIKELY_LABEL_NAMES
_EXCLUSIVE_ROLES = [*product(["label"], ["text", "group", "time", "ignore"]), ("time", "categorical")]
_EXCLUSIVE_ROLES += product(["text"], ["ignore", "categorical", "time"])
_MOST_CLASSES = 1000
_MOST_RIVAL_VALUES = 5  # a column with more whole numbers is taken for a count
_MOST_NUMBERS_BESIDE_TEXT = 5  # such as an id, a date and a rating
_SENTENCE_WORDS = 7  # more than a name or an address has
_LONGEST_CATEGORY = 50
"""The mean characters of a cell. A column of longer ones is another text."""


def named_columns(sheet: Sheet) -> dict[str, list[int]]:
    """The columns that each setting names. No column may have two roles."""
    source = sheet.source
    # With a file of labels, `label` is a column of that file, which was looked for there.
    label = sheet.names[sheet.usual_label or 0] if source.labels else source.label
    found = {}
    for key in ("label", "group", "time", "text", "categorical", "ignore"):
        given = label if key == "label" else getattr(source, key)
        listed = given if isinstance(given, tuple) else [] if given is None else [given]
        found[key] = list(dict.fromkeys(sheet.find(each, key) for each in listed))
    if len(found["text"]) < len(source.text):
        raise InputError(
            f"{sheet.path}: `text` names a column twice, which gives it no more weight. Name it once."
        )
    for key, other in _EXCLUSIVE_ROLES:
        for at in sorted(set(found[key]) & set(found[other])):
            raise InputError(
                f"{sheet.path}: `{key}` and `{other}` both name {sheet.names[at]!r}. Change one."
            )
    return found


def text_candidates(sheet: Sheet) -> list[int]:
    """The columns of running text. With none, the file is a table of features."""
    if isinstance(sheet, MatrixSheet) and not sheet.source.text:
        return []
    named = named_columns(sheet)
    if sheet.usual_text is not None and not named["text"]:
        return [sheet.usual_text]
    if named["text"] or len(sheet.names) > WIDEST_TEXT_TABLE:
        return named["text"]
    taken = {i for columns in named.values() for i in columns} | sheet.nominal
    columns = {i: cells for i in range(len(sheet.names)) if (cells := sheet.sampled(i)[:200])}
    others = len(columns.keys() - sheet.unnamed - {*named["ignore"], *named["group"], *named["time"]}) - 1
    # A column of texts that came out empty must not pass for a feature.
    empty = set(range(len(sheet.names))) - columns.keys() - taken if sheet.sample else set()
    found = []
    for i, cells in columns.items():
        name, first = name_key(sheet.names[i]), cells[:20]
        if i in taken or name in _ANY_LABEL_NAME or all(map(is_date, first)) or all(map(as_measure, first)):
            continue
        words = fmean(len(_WORD.findall(cell[:200])) for cell in cells[:50])
        varied = 2 * len(set(cells)) > len(cells)
        by_name = name in TEXT_NAMES and not all(map(is_number, cells))
        signs = varied + (others <= 2)
        if by_name or (words >= _SENTENCE_WORDS and signs) or (words >= 2 and signs == 2):
            found.append(i)
    if len(found) > 1:
        found = [i for i in found if not _lists_labels(sheet, i)] or found
    return found or _called(sheet, sorted(empty), TEXT_NAMES if others <= 2 else {"text"})


def text_columns(sheet: Sheet) -> list[int]:
    check_not_transposed(sheet)
    found = text_candidates(sheet)
    if sheet.source.text or not found:
        return found
    listed = [_mention(sheet, i) for i in found]
    if len(found) > 1:
        raise InputError(
            f"{sheet.path} has several columns of text. Name one, or join them: {setting('text', listed)}."
        )
    columns = (sheet.sampled(i)[:20] for i in free_columns(sheet, named_columns(sheet), found))
    if sum(bool(cells) and all(map(is_number, cells)) for cells in columns) > _MOST_NUMBERS_BESIDE_TEXT:
        raise InputError(
            f"{sheet.path} has both text and many columns of numbers. To study the text, set "
            f"{setting('text', listed[0])}; to study the other columns, {setting('ignore', listed)}."
        )
    return found


def label_beside_text(sheet: Sheet, free: list[int]) -> int:
    """The label of a table of texts. It reads every row, since a sorted file starts with one class."""
    filled = [i for i in free if sheet.sampled(i)]
    if len(filled) == 1:
        return filled[0]
    values: dict[int, set[str]] = {i: set() for i in filled}
    rows = 0
    for row in sheet.rows():
        rows += 1
        for i, seen in values.items():
            if len(seen) <= _MOST_CLASSES and (cell := group_name(row[i])):
                seen.add(cell)
    counts = {i: len(seen) if len(seen) <= _MOST_CLASSES else rows for i, seen in values.items()}
    return _only_label(sheet, _may_be_classes(sheet, counts, rows))


def label_by_name(sheet: Sheet, free: list[int]) -> int | None:
    for name in (sheet.names[i].partition(".")[0] for i in free if i in sheet.nested):
        if name_key(name) in LABEL_NAMES:
            sheet.find(name, "label")  # which asks for one of the object's keys
    if found := _called(sheet, free, LABEL_NAMES):
        if len(found) > 1:
            return None
        if rivals := _rivals_of_class(sheet, found[0], free):
            raise _which_label(sheet, sorted([*found, *rivals]))
        return found[0]
    rivals = [i for i in _called(sheet, free, LIKELY_LABEL_NAMES) if i != sheet.usual_label]
    return sheet.usual_label if sheet.usual_label in free and not rivals else None


def label_of_features(sheet: Sheet, counts: Mapping[int, float], of_words: list[int], rows: int) -> int:
    """The label of a table of features, where no name has settled it. The user decides among rivals.

    `counts` has each column's number of different values, or infinity if they are fractions or dates.
    """
    likely, last = _may_be_classes(sheet, counts, rows), max(counts, default=0)
    named = _called(sheet, likely, _OUTCOME_NAMES)
    if of_words == [last] and last in likely:
        # Measurements and then a name, as in iris. Under a header, the name may also be a city.
        few = [i for i in likely if sheet.header and counts[i] <= _MOST_RIVAL_VALUES]
        if set(named or few) <= {last}:
            return last
    if sheet.header and len(likely) == 1 and likely != [last] and not named:
        # The last column may be a number to predict, such as a price, unless it ends a series such as x1, x2.
        before, final = (re.sub(r"[\d.]+", "", name) for name in sheet.names[last - 1 : last + 1])
        if before != final and len(sheet.names) <= WIDEST_TEXT_TABLE:
            raise _which_label(sheet, [*likely, last], example=likely[0])
    return _only_label(sheet, likely)


def _may_be_classes(sheet: Sheet, counts: Mapping[int, float], rows: int) -> list[int]:
    most, called = header.most_classes(rows), _called(sheet, counts, LIKELY_LABEL_NAMES)
    likely = [i for i, count in counts.items() if 2 <= count <= most or (i in called and count < inf)]
    return likely or called or [i for i in counts if _lists_labels(sheet, i)]


def label_before_reading(sheet: Sheet) -> int | None:
    """The label's column, where the settings, the names or the first rows tell."""
    named, texts = named_columns(sheet), text_columns(sheet)
    if named["label"]:
        return named["label"][0]
    free = free_columns(sheet, named, texts)
    filled = [i for i in free if sheet.sampled(i)] if texts else []
    return filled[0] if (label := label_by_name(sheet, free)) is None and len(filled) == 1 else label


def may_hold_no_classes(sheet: Sheet) -> bool:
    """Whether reading may take for the label a column of lists, or of many numbers with a name such as y."""
    columns = range(len(sheet.names))
    cells = (sheet.sampled(i) for i in _called(sheet, columns, LIKELY_LABEL_NAMES))
    has_targets = any(is_quantity(Counter(each)) or read_lists(set(each)).names for each in cells)
    listing = (_lists_labels(sheet, i) or i in sheet.lists for i in header.telling_columns(len(columns)))
    return has_targets or any(listing)


def holds_bits(sheet: Sheet, i: int) -> bool:
    cells = set(sheet.sampled(i)).difference(MISSING_NUMBERS)
    return bool(cells) and all(cell.lower() in BITS for cell in cells)


def _lists_labels(sheet: Sheet, i: int) -> bool:
    """A text's words recur too, but its cells do not."""
    cells = sheet.sampled(i)
    return len(set(cells)) < 0.9 * len(cells) and read_lists(set(cells)).names is not None


def free_columns(sheet: Sheet, named: Mapping[str, list[int]], texts: list[int]) -> list[int]:
    """Those that may be the label or a feature."""
    unused = {*named["ignore"], *named["group"], *named["time"], *texts, *sheet.row_names}
    return [i for i in range(len(sheet.names)) if i not in unused]


def id_column(sheets: Iterable[Sheet]) -> int | None:
    """The first table's column named id, if every part has one."""
    found = [sheet.id_column for sheet in sheets]
    return None if None in found else found[0]


def _rivals_of_class(sheet: Sheet, named: int, free: list[int]) -> list[int]:
    """A column named `class` may be a pupil's or a passenger's. Other names of labels have no rivals."""
    if name_key(sheet.names[named]) != "class" or named == sheet.usual_label:
        return []
    ends_in_two_values = named != free[-1] and len(set(sheet.sampled(free[-1]))) == 2 < len(sheet.sample)
    return _called(sheet, free, _OUTCOME_NAMES) or free[-1:] * ends_in_two_values


def _only_label(sheet: Sheet, likely: list[int]) -> int:
    if len(likely) == 1 and likely[0] not in sheet.nested:
        return likely[0]
    if len(sheet.names) > 1:
        raise _which_label(sheet, likely)
    raise InputError(
        f"{sheet.path} has one column, and a label needs another. Set {setting('delimiter')} to what "
        f"stands between them; or {setting('format', 'label_first')} or `label_last` if that is a space; or "
        f"name a file of labels with {setting('labels')}."
    )


def _which_label(sheet: Sheet, likely: list[int], example: int | None = None) -> InputError:
    shown = [_mention(sheet, i) for i in (likely if len(likely) <= 8 else [*likely[:4], *likely[-4:]])]
    cause, other_layouts = f"{len(likely)} columns could be, such as {', '.join(map(str, shown))}", ""
    if len(likely) == 1:
        cause = f"It may be a key of an object, {shown[0]}"
    elif not likely:
        cause = "None has a few values that recur, as classes do, and a number to predict must be named"
        other_layouts = (
            f" If the labels are in another file, name it with {setting('labels')}. If the samples are "
            f"columns, set {setting('transpose', True)}."
        )
    elif all(holds_bits(sheet, i) for i in likely) and len(likely) <= WIDEST_TEXT_TABLE:
        every = [_mention(sheet, i) for i in likely]
        other_layouts = f" If each is a label that a row may have, name them all: {setting('label', every)}."
    if example is None:
        example = (_called(sheet, likely, _OUTCOME_NAMES) or likely or [len(sheet.names) - 1])[-1]
    return InputError(
        f"{sheet.path}: which column is the label? {cause}. "
        f"Name it, as in {setting('label', _mention(sheet, example))}.{other_layouts}"
    )


def class_filter(sheet: Sheet, label: int, reading: Reading) -> ClassFilter:
    """Record the label's column, and make what settles its values."""
    reading.label_column, reading.label_columns = sheet.names[label], list(sheet.label_columns)
    return ClassFilter(sheet, reading, label, label in named_columns(sheet)["categorical"])


def _called(sheet: Sheet, columns: Iterable[int], names: set[str]) -> list[int]:
    keys = {i: name_key(sheet.names[i]) for i in columns} if sheet.header else {}
    return [i for i, key in keys.items() if key in names and not (key == "y" and "x" in keys.values())]


def _mention(sheet: Sheet, i: int) -> str | int:
    """The column as a setting names it."""
    return sheet.names[i][:100] if sheet.header else i + 1


def beside_text(sheets: list[Sheet], free: list[int]) -> list[int]:
    """Those of the `free` columns that may be features, by their first cells.

    Dates are not: a cut between two of them says nothing of later texts. The catalog's corpora, and tables
    without a header, are studied by their texts alone.
    """
    first = sheets[0]
    if first.source.catalog or not first.header:
        return []
    in_every_part = set.intersection(*(set(map(name_key, sheet.names)) for sheet in sheets))
    found = []
    for i in free:
        cells = first.sampled(i)
        is_other = cells and (all(map(is_date, cells[:20])) or fmean(map(len, cells)) > _LONGEST_CATEGORY)
        if not is_other and i not in first.unnamed and name_key(first.names[i]) in in_every_part:
            found.append(i)
    return found
