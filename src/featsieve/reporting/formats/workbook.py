"""Tables as an Excel workbook."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from featsieve.reporting.formats.spreadsheet import SheetCell, fields
from featsieve.reporting.table import Table, captions, printable, width_of
from featsieve.reporting.words import Words

_LONGEST_NAME = 31  # Excel's limit
_WIDEST_COLUMN = 45


class Worksheet(NamedTuple):
    name: str
    tables: Sequence[Table]
    is_list: bool = False
    """It is one long table, which gets a filter and a header that stays in view."""


def write_document(path: Path, sheets: Sequence[Worksheet], words: Words) -> None:
    with Workbook(path, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        style, numbers = cache(lambda **properties: book.add_format(properties)), count(1)
        for place, (name, tables, is_list) in enumerate(sheets, 1):
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", f"{place} {name}"[:_LONGEST_NAME]))
            if is_list:
                _write_list(sheet, tables[0], style, words)
                continue
            sheet.hide_gridlines(2)
            sheet.set_column(0, 0, 22)
            sheet.set_column(1, 3 * max(len(table.header) for table in tables), 13)
            line = 0
            for table in tables:
                for label, caption in captions(table, next(numbers), words):
                    sheet.write_string(line, 0, printable(f"{label} {caption}"), style(bold=True))
                    line += 1
                _write_rows(sheet, line, rows := fields(table), style)
                sheet.write_string(line + len(rows), 0, table.note(words), style(font_size=9))
                line += len(rows) + 2


def _write_list(sheet: Any, table: Table, style: Callable[..., Any], words: Words) -> None:
    rows = fields(table)
    _write_rows(sheet, 0, rows, style)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
    for at, column in enumerate(zip(*rows, strict=True)):
        longest = max(width_of(field.content) for field in column if isinstance(field.content, str))
        sheet.set_column(at, at, min(max(longest, 6) + 4, _WIDEST_COLUMN))
    sheet.write_string(0, len(rows[0]) + 1, printable(table.caption), style(bold=True))
    sheet.write_string(len(rows) + 1, 0, table.note(words), style(font_size=9))


def _write_rows(sheet: Any, top: int, rows: Sequence[Sequence[SheetCell]], style: Callable[..., Any]) -> None:
    """Text goes in through write_string, since write would take a leading = for a formula."""
    numeric = [
        any(not isinstance(field.content, str) for field in column) for column in zip(*rows, strict=True)
    ]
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
