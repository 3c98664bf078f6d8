"""Where a table starts, and whether it starts with names."""

from collections import Counter

from featsieve.config.source import Source
from featsieve.datasets.cells import MISSING_NUMBERS, as_number, is_number, name_key
from featsieve.datasets.tables.sheet import Row

LABEL_NAMES = {"label", "labels", "class", "target", "class label", "标签", "標籤", "类标"}
# Features have these names too.
LIKELY_LABEL_NAMES = {"category", "y", "tags", "sentiment", "类别", "類別", "分类", "分類", "情感"}
TEXT_NAMES = {"text", "review", "content", "sentence", "comment", "message", "文本", "内容", "正文", "评论"}
TOTALS = {"total", "grand total", "subtotal", "合计", "总计", "小计"}
_TITLE_ROWS, _LONGEST_NAME = 30, 12
_NUMBERINGS = (["0", "1", "2"], ["1", "2", "3"])
_END_COLUMNS = 30  # of a wide table, the columns at each end tell enough


def find_start(rows: list[Row], source: Source, known: list[str]) -> tuple[int, bool]:
    """How many of these non-blank rows are titles, and whether the next is a header.

    `known` are names that a header would hold, beside those in the settings.
    """
    filled = [sum(map(bool, map(str.strip, row))) for row in rows[:_TITLE_ROWS]]
    width = usual_width(rows)
    untitled = (i for i, row in enumerate(rows[:_TITLE_ROWS]) if not _is_title(row, rows[i + 1 :], width))
    first = next(untitled, 0)
    if source.header is False:
        return first, False

    labels = source.label if isinstance(source.label, tuple) else [source.label]
    keys = *source.text, *labels, source.group, *source.ignore, *source.categorical, source.time, *known
    given = {name_key(key) for key in keys if isinstance(key, str) and not key.isdigit()}
    usual = TEXT_NAMES | LABEL_NAMES | LIKELY_LABEL_NAMES
    for i, row in enumerate(rows[first:_TITLE_ROWS], first):
        # Below a row that may be data, one usual name is too little: a text may be the word "text".
        whole_rows = sum(count == width for count in filled[:i])
        if whole_rows > 2:
            break
        if _count_names(row, rows, given) or _count_names(row, rows, usual) > bool(whole_rows):
            return i, True

    full = next(i for i, count in enumerate(filled) if 2 * count > max(filled))
    if source.header or _looks_like_header(rows[full], rows[full + 1 :]):
        return full, True
    return first, False


def is_note(row: Row, width: int) -> bool:
    """Whether a row is a title or a footnote: one cell, where a row of data could not be so bare."""
    if sum(map(bool, map(str.strip, row))) != 1:
        return False
    return len(row) < width or (width > 3 and bool(row[0].strip()))


def holds_sums(row: Row, rows: list[Row]) -> bool:
    """Whether a row that starts with Total is no text or category: most of its cells dwarf their columns."""
    others, filled = [each for each in rows if each != row], [i for i in range(1, len(row)) if row[i].strip()]
    sums = [i for i in filled if is_number(row[i]) and not _is_near(row[i], _column(others, i))]
    return 2 * len(sums) > len(filled) and row[0].strip() not in _column(others, 0)


def continues_header(row: Row, below: list[Row]) -> bool:
    """Whether the row under a header holds units or translated names: no number, and no value that recurs."""
    cells = [(cell, _column(below, i)) for i in telling_columns(len(row)) if (cell := row[i].strip())]
    if any(is_number(cell) or cell in column for cell, column in cells):
        return False
    return any(
        cell not in MISSING_NUMBERS and _is_numeric([each for each in column if each not in MISSING_NUMBERS])
        for cell, column in cells
    )


def most_classes(rows: int) -> float:
    """The most different values that a column may have and still be guessed to be the label."""
    return max(2, min(rows / 2, 2 * rows**0.5))


def usual_width(rows: list[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def telling_columns(width: int) -> list[int]:
    """The columns to look at when guessing: all, or those at the two ends of a wide table."""
    return [i for i in range(width) if i < _END_COLUMNS or i >= width - _END_COLUMNS]


def _is_title(row: Row, below: list[Row], width: int) -> bool:
    if is_note(row, width) or width == 1 or any(map(str.strip, row[1:])):
        return is_note(row, width)
    column = _column(below, 0)
    above_classes = row[0].strip() not in column and 2 * len(set(column)) <= len(column)
    return above_classes or continues_header(row, below)


def _count_names(row: Row, rows: list[Row], names: set[str]) -> int:
    """How many cells of `row` are among `names`. One that recurs below it, as y may, does not count."""
    found = [i for i in telling_columns(len(row)) if len(row[i]) < 100 and name_key(row[i]) in names]
    others = [other for other in rows if other != row] if found else []
    return sum(row[i].strip() not in _column(others, i) for i in found)


def _looks_like_header(row: Row, below: list[Row]) -> bool:
    """Whether `row` is a header. Each column votes: does its cell look like a name, or like those below?"""
    if len(row) > 2 and [cell.strip() for cell in row[-3:]] == [str(len(row) - i) for i in (3, 2, 1)]:
        return row[0].strip() == "0"  # pandas numbers the columns of an array from 0
    names = values = new_words = alike = unlike = 0
    for i in telling_columns(len(row)):
        cell, column = row[i].strip(), [c for c in _column(below[:200], i) if c not in MISSING_NUMBERS]
        if cell in MISSING_NUMBERS or not column:
            continue
        if _is_numeric(column):
            names += not is_number(cell)
            is_near = _is_near(cell, column)
            alike, unlike = alike + is_near, unlike + (not is_near)
        elif cell in _column(below, i):
            values += 1
        elif 2 * len(set(column)) <= len(column):
            new_words += 1
        else:
            is_like = _is_like(cell, column)
            alike, unlike = alike + is_like, unlike + (not is_like)
    # A word that its column lacks is a name, or else a rare class in a row that looks like the others.
    is_numbered = [cell.strip() for cell in row[:3]] in _NUMBERINGS
    looks_like_data = new_words == 1 and alike > 2 * unlike and not is_numbered
    # A name may also be a value of its column, as 已婚 is. The other columns then outvote that one.
    outvoted = names + new_words > max(values + alike, 1)
    return names > values or outvoted or (new_words > 0 and not values and not looks_like_data)


def _is_near(cell: str, column: list[str]) -> bool:
    """Whether a number is of the size of those below it, as a year or a wavelength in a header is not."""
    number, *numbers = (as_number(each.replace(",", ".")) for each in (cell, *column))
    known = [each for each in numbers if each is not None]
    if number is None or not known:
        return False
    low, high = min(known), max(known)
    return 2 * low - high <= number <= 2 * high - low


def _is_like(cell: str, texts: list[str]) -> bool:
    """Whether a cell could be one of these texts: it has their script, and is not as short as a name."""
    lengths = sorted(map(len, texts))
    long_enough = len(cell) >= min(lengths[len(lengths) // 20], _LONGEST_NAME)
    if 2 * sum(map(str.isascii, texts)) < len(texts):
        return not cell.isascii() and (long_enough or not cell.isalnum())
    has_words = 2 * sum(" " in text for text in texts) > len(texts)
    return long_enough and (" " in cell if has_words else any(map(str.isdigit, cell)))


def _is_numeric(cells: list[str]) -> bool:
    return bool(cells) and sum(map(is_number, cells[:20])) >= 0.8 * len(cells[:20])


def _column(rows: list[Row], i: int) -> list[str]:
    return [row[i].strip() for row in rows if i < len(row)]
