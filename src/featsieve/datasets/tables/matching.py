"""What every reader of a table needs: another file's columns, and a row's id, label and text."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from featsieve.config.advice import setting
from featsieve.datasets.cells import MISSING, name_key
from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables.sheet import Sheet
from featsieve.errors import InputError, suggest

if TYPE_CHECKING:
    from featsieve.datasets.tables.frames import Frame


def match_columns(sheet: "Sheet | Frame", wanted: list[str], layout: Reading) -> list[int]:
    """Where another file has these columns of the first: by name, or by position if either has no names."""
    if isinstance(sheet, Sheet):
        sheet.expect(wanted)
    if sheet.names == layout.file_columns or not (sheet.header and layout.header):
        without_label = [name for name in layout.file_columns if name != layout.label_column]
        marks = layout.group_column, layout.time_column
        without_marks = [name for name in without_label if name not in marks]
        for order in (layout.file_columns, without_label, without_marks, wanted):
            places = {name: i for i, name in enumerate(order)}
            if len(order) == len(sheet.names) and all(name in places for name in wanted):
                return [places[name] for name in wanted]
    places = {name_key(name): i for i, name in enumerate(sheet.names)}
    places |= {name: i for i, name in enumerate(sheet.names)}  # the exact spelling wins
    for name in wanted:
        if name not in places and name_key(name) not in places:
            if sheet.header and layout.header:
                raise InputError(f"{sheet.path} lacks the column {name!r}. {suggest(name, sheet.names)}")
            raise InputError(
                f"{sheet.path} has {len(sheet.names)} columns, and the training table "
                f"{len(layout.file_columns)}. Without a header they must be the same, in the same order."
            )
    return [places[name] if name in places else places[name_key(name)] for name in wanted]


def sparse_columns(sheet: Sheet, wanted: list[str], layout: Reading) -> Any:
    """Those columns of the first file, as a CSR array of floats that stores no zero."""
    from scipy.sparse import csr_array

    try:
        x = csr_array(sheet.matrix(match_columns(sheet, wanted, layout)), dtype=float)
    except InputError:
        raise
    except (ValueError, TypeError, IndexError):
        x = None
    if x is None or not ((x.data >= 0) & (x.data < 1e38)).all():
        raise InputError(
            f"{sheet.path} is read as a sparse table, but a feature has a negative number, a word or an "
            f"empty cell. Correct or `ignore` it, or study the table dense, with {setting('sparse', False)}."
        )
    x.sum_duplicates()
    x.eliminate_zeros()
    return x


def join_texts(cells: Iterable[str]) -> str:
    """One break would be a wrapped line. The first line stays the first cell's, even if that is empty."""
    first, *others = [*map(str.strip, cells)] or [""]
    return "\n\n".join([first, *filter(None, others)])


def row_id(part: str, number: int) -> str:
    return f"{part}:{number}" if part else str(number)


def row_label(cell: str) -> str:
    """A label as it is spelt; empty if it is missing."""
    label = cell.strip()
    return "" if label in MISSING else label
