"""A table with a column of 0 and 1 for each label."""

from collections.abc import Iterable, Iterator
from typing import Any

from featsieve.config.advice import setting
from featsieve.datasets.cells import MISSING_NUMBERS, as_text
from featsieve.datasets.dataset import Reading
from featsieve.datasets.label_lists import BITS, label_cell
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.header import Row
from featsieve.datasets.tables.sheet import Extended, Sheet
from featsieve.errors import InputError

_YES, _NO = ("yes", "y", "是", "x", "√", "✓"), ("no", "n", "否", "-1")
_MARKED = BITS | {cell: cell in _YES for cell in _YES + _NO}
_FEWEST_UNNAMED = 3


def join_label_columns(table: Sheet, columns: list[int]) -> Sheet:
    """The table with one more column, which lists each row's labels. The 0/1 columns are then ignored."""
    names = [table.names[i] for i in columns]
    # Where no is spelt out, an empty cell is not known. Otherwise it is how the table says no.
    spells_no = any(_MARKED.get(row[i].strip().lower()) is False for row in table.sample for i in columns)
    meanings = dict.fromkeys(map(str.lower, MISSING_NUMBERS), None if spells_no else False) | _MARKED

    def listed(cells: Iterable[Any]) -> Row:
        row = {name: as_text(cell).strip().lower() for name, cell in zip(names, cells, strict=True)}
        for name in (name for name, cell in row.items() if cell not in meanings):
            raise InputError(
                f"{table.path}: column {name!r} holds {row[name][:50]!r}. Where {setting('label')} names "
                "several columns, each holds 0 and 1, or yes and no. Study other targets one at a time."
            )
        is_known = None not in map(meanings.get, row.values())
        return [label_cell([name for name, cell in row.items() if meanings[cell]]) if is_known else ""]

    def added_rows() -> Iterator[Row]:
        return (listed(row) for block in table.blocks(columns, Reading()) for row in zip(*block, strict=True))

    sheet = Extended(table, ["labels"], added_rows)
    keys = {"label": sheet.names[-1], "ignore": (*table.source.ignore, *names)}
    sheet.source, sheet.label_columns = table.source.model_copy(update=keys), names
    return sheet


def with_label_columns(sheet: Sheet) -> Sheet:
    """Join the label's columns, if the settings or the file name several, or if nothing else can be meant."""
    if isinstance(given := sheet.source.label, tuple):
        return join_label_columns(sheet, [sheet.find(each, "label") for each in given])
    if given is not None or sheet.source.labels:
        return sheet
    if declared := sheet.declared_labels():
        return join_label_columns(sheet, declared)
    free = roles.free_columns(sheet, roles.named_columns(sheet), [])
    free = [i for i in free if any(row[i].strip() for row in sheet.sample)]
    bits = [i for i in free if roles.holds_bits(sheet, i)]
    if len(bits) < _FEWEST_UNNAMED or roles.label_by_name(sheet, free) is not None:
        return sheet
    joined = join_label_columns(sheet, bits)
    texts = roles.text_candidates(joined)
    return joined if texts and set(free) <= {*bits, *texts, sheet.id_column} else sheet
