"""Tables as an Excel workbook."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from xlsxwriter import Workbook

from featsieve.reporting.contents import COLUMN_TABLES, Exhibit
from featsieve.reporting.formats.spreadsheet import SheetCell, fields
from featsieve.reporting.table import Table, captions, printable
from featsieve.reporting.words import Words

_LONGEST_NAME = 31  # Excel's limit
_WIDEST_COLUMN = 45


def write_document(path: Path, tables: Mapping[Exhibit, Table], words: Words) -> None:
    """A sheet for each data set's tables, and then one for each long table about the data's columns."""
    sheets: dict[tuple[str, str], list[Table]] = {}
    for name in sorted(tables, key=lambda name: name.kind in COLUMN_TABLES):
        sheets.setdefault((name.dataset, name.kind * (name.kind in COLUMN_TABLES)), []).append(tables[name])
    with Workbook(path, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        style, numbers = cache(lambda **properties: book.add_format(properties)), count(1)
        for place, ((dataset, kind), own) in enumerate(sheets.items(), 1):
            title = words(f"sheet.{kind}", dataset=dataset) if kind else dataset or words("sheet.across")
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", f"{place} {title}"[:_LONGEST_NAME]))
            if kind:
                _write_list(sheet, own[0], style, words)
                continue
            sheet.hide_gridlines(2)
            sheet.set_column(0, 0, 22)
            sheet.set_column(1, 3 * max(len(table.header) for table in own), 13)
            line = 0
            for table in own:
                for label, caption in captions(table, next(numbers), words):
                    sheet.write_string(line, 0, printable(f"{label} {caption}"), style(bold=True))
                    line += 1
                _write_rows(sheet, line, rows := fields(table), style)
                sheet.write_string(line + len(rows), 0, table.note(words), style(font_size=9))
                line += len(rows) + 2


def _write_list(sheet: Any, table: Table, style: Callable[..., Any], words: Words) -> None:
    """With a filter, and a header that stays in view."""
    rows = fields(table)
    _write_rows(sheet, 0, rows, style)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
    for at, column in enumerate(zip(*rows, strict=True)):
        longest = max(cell_len(field.content) for field in column if isinstance(field.content, str))
        sheet.set_column(at, at, min(max(longest, 6) + 4, _WIDEST_COLUMN))
    sheet.write_string(0, len(rows[0]) + 1, printable(table.caption), style(bold=True))
    sheet.write_string(len(rows) + 1, 0, table.note(words), style(font_size=9))


def _write_rows(sheet: Any, top: int, rows: Sequence[Sequence[SheetCell]], style: Callable[..., Any]) -> None:
    """Text goes in through write_string, since write would take a leading = for a formula."""
    numeric = [any(not isinstance(cell.content, str) for cell in each) for each in zip(*rows, strict=True)]
    for line, row in enumerate(rows):
        rules = {"top": 2, "bottom": 1} if line == 0 else {"bottom": 2} if line == len(rows) - 1 else {}
        for column, (content, decimals, bold) in enumerate(row):
            shown = "General" if decimals is None else f"0.{'0' * decimals}".rstrip(".")
            look = style(bold=bold, align="center" if numeric[column] else "left", num_format=shown, **rules)
            if not isinstance(content, str):
                sheet.write_number(top + line, column, content, look)
            elif content:
                sheet.write_string(top + line, column, printable(content), look)
            elif rules:
                sheet.write_blank(top + line, column, None, look)
