"""Writing a study's tables in the formats that it asks for."""

from collections.abc import Mapping
from pathlib import Path

from featsieve.csv_files import write_csv
from featsieve.files import atomic
from featsieve.reporting.contents import COLUMN_TABLES, Exhibit
from featsieve.reporting.formats import latex, markdown, spreadsheet
from featsieve.reporting.table import Table
from featsieve.reporting.words import Words


def write_table(file: Path, exhibit: Exhibit, table: Table, words: Words) -> None:
    """One table, as LaTeX or as CSV with its numbers rounded as in print, by the file's suffix."""
    with atomic(file) as partial:
        if file.suffix == ".csv":
            write_csv(partial, ([field.rounded for field in row] for row in spreadsheet.fields(table)))
        else:
            partial.write_text(latex.PACKAGES + latex.source(table, exhibit.name, words), encoding="utf-8")


def write_document(file: Path, tables: Mapping[Exhibit, Table], words: Words) -> None:
    """Every table that has rows, in the format of the file's suffix."""
    filled = {exhibit: table for exhibit, table in tables.items() if table.rows}
    for_print = {
        e.name: table.for_print(e, words) for e, table in filled.items() if e.kind not in COLUMN_TABLES
    }
    with atomic(file) as partial:
        match file.suffix:
            case ".tex":
                latex.write_document(partial, for_print, words)
            case ".md":
                markdown.write_document(partial, for_print.values(), words)
            case ".xlsx":
                _write_workbook(partial, filled, words)


def _write_workbook(path: Path, tables: Mapping[Exhibit, Table], words: Words) -> None:
    """A sheet for each data set's tables, and then one for each table about the data's columns."""
    from featsieve.reporting.formats.workbook import Worksheet, write_document

    by_dataset: dict[str, list[Table]] = {}
    lists = []
    for exhibit, table in tables.items():
        if exhibit.kind in COLUMN_TABLES:
            lists.append(Worksheet(words(f"sheet.{exhibit.kind}", dataset=exhibit.dataset), [table], True))
        else:
            by_dataset.setdefault(exhibit.dataset or words("sheet.across"), []).append(table)
    write_document(path, [*(Worksheet(*each) for each in by_dataset.items()), *lists], words)
