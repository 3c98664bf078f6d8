"""Writing a study's tables in the formats that it asks for."""

from collections.abc import Mapping
from pathlib import Path

from featsieve.csv_files import write_csv
from featsieve.files import atomic
from featsieve.reporting.contents import COLUMN_TABLES, Exhibit
from featsieve.reporting.exhibits import Exhibits
from featsieve.reporting.formats import latex, markdown, spreadsheet, workbook
from featsieve.reporting.table import Table
from featsieve.reporting.words import Words


def write_table(file: Path, exhibit: Exhibit, table: Table, words: Words) -> None:
    """One table, as LaTeX or as CSV with its numbers rounded as in print, by the file's suffix."""
    with atomic(file) as partial:
        if file.suffix == ".csv":
            write_csv(partial, ([field.rounded for field in row] for row in spreadsheet.fields(table)))
        else:
            partial.write_text(latex.PACKAGES + latex.source(table, exhibit.name, words), encoding="utf-8")


def write_document(file: Path, tables: Mapping[Exhibit, Table], exhibits: Exhibits) -> None:
    """Every table that has rows, in the format of the file's suffix."""
    filled = {exhibit: table for exhibit, table in tables.items() if table.rows}
    printed = {e.name: exhibits.for_print(e, filled[e]) for e in filled if e.kind not in COLUMN_TABLES}
    with atomic(file) as partial:
        if file.suffix == ".xlsx":
            workbook.write_document(partial, filled, exhibits.words)
        else:
            (latex if file.suffix == ".tex" else markdown).write_document(partial, printed, exhibits.words)
