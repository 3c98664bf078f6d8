"""Excel and OpenDocument workbooks. What the library does not tell of an .xlsx file is read from its XML."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.formats import suffix
from featsieve.datasets.streams import check_unpacked, readable
from featsieve.datasets.tables.grid import Grid
from featsieve.datasets.tables.sheet import Row
from featsieve.errors import InputError, suggest

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>.*?</c>', re.DOTALL)
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*)><f\b(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')
_FAR_ROWS, _FAR_COLUMNS, _MOST_STRAYS = 10_000, 100, 100


class Workbook(Grid):
    format = "excel"
    keys = ("header", "decimal", "sheet", "transpose")

    def __init__(self, path: Path, source: Source, known: list[str]) -> None:
        super().__init__(path, source)
        is_xlsx, copy = False, None
        with readable(path, CalamineError):
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    check_unpacked(path, sum(member.file_size for member in archive.infolist()), source)
                    if is_xlsx := "xl/workbook.xml" in archive.namelist():
                        copy, strays = _without_far_cells(archive)
                        self.skipped = {place: ("note", f"cell {place}") for place in strays}
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(copy or file)
            if source.sheet and source.sheet not in book.sheet_names:
                raise InputError(
                    f"{path} has no sheet {source.sheet!r}. {suggest(source.sheet, book.sheet_names)}"
                )
            shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            merges = suffix(path.name) != "ods"  # which the library does not read there
            chosen = [source.sheet] if source.sheet else shown
            sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in chosen]
        tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
        tables = tables or [sheet for sheet in sheets if sheet.height]
        if not tables:
            raise InputError(f"{path} is empty. Check `path` and `sheet`.")
        if len(tables) > 1:
            names = ", ".join(sheet.name for sheet in tables)
            raise InputError(f"{path} has tables on several sheets: {names}. Name one with `sheet`.")
        self._sheet = tables[0]
        self._merged = self._sheet.merged_cell_ranges if merges else []
        self.lay_out(known)
        if is_xlsx:
            self._find_uncalculated()

    def _find_uncalculated(self) -> None:
        with readable(self.path, KeyError, SyntaxError), zipfile.ZipFile(self.path) as archive:
            cells = _uncalculated_cells(archive, self._sheet.name)
        (top, left), (bottom, _) = self._sheet.start or (0, 0), self._sheet.end or (0, 0)
        if all(row >= bottom > top + 2 for row, _ in cells):  # none, or only a row of totals
            return
        cause = "holds formulas that were never calculated. Open the file in a spreadsheet and save it"
        if self.source.transpose:
            raise InputError(f"{self.path} {cause}.")
        self.unusable = {column - left: cause for row, column in cells if row + 1 >= self.first_line}

    def cells(self) -> Iterator[tuple[int, Row]]:
        """A cell that is merged down a column, as classes often are, counts for each of its rows."""
        left = self._sheet.start[1] if self._sheet.start else 0
        starts = defaultdict(list)
        for (top, column), (bottom, _) in self._merged:
            if bottom > top and 0 <= column - left < self._sheet.width:
                starts[top].append((column - left, bottom))
        running: list[tuple[int, int, str]] = []
        for index, values in enumerate(self._sheet.iter_rows()):
            row = list(map(as_text, values))
            if self.source.decimal == ",":  # it is for numbers stored as text, and the others must agree
                row = [as_text(v).replace(".", ",") if type(v) is float else as_text(v) for v in values]
            running = [each for each in running if each[1] >= index]
            for column, _, cell in running:
                row[column] = cell
            running += [(column, bottom, row[column]) for column, bottom in starts.get(index, ())]
            yield index + 1, row


def _without_far_cells(archive: zipfile.ZipFile) -> tuple[io.BytesIO | None, list[str]]:
    """A copy without the cells that lie alone far from a sheet's others, if there are any, and their places.

    The library holds the whole rectangle in memory, so one stray cell in the last row would take gigabytes.
    """
    changed, places = {}, []
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            xml = archive.read(name)
            rows = set(map(int, re.findall(rb'<row r="(\d+)"', xml)))
            columns = set(map(_column_number, set(re.findall(rb'<c r="([A-Z]+)', xml))))
            is_compact = max(rows, default=0) < len(rows) + _FAR_ROWS
            if is_compact and max(columns, default=0) < len(columns) + _FAR_COLUMNS:
                continue
            cells = [(_column_number(each[1]), int(each[2]), each) for each in _FILLED_CELL.finditer(xml)]
            last_column = _last_near({column for column, _, _ in cells}, _FAR_COLUMNS)
            last_row = _last_near({row for _, row, _ in cells}, _FAR_ROWS)
            far = [each for column, row, each in cells if column > last_column or row > last_row]
            for each in reversed(far if len(far) <= _MOST_STRAYS else []):
                changed[name] = xml = xml[: each.start()] + xml[each.end() :]
                places.append((each[1] + each[2]).decode())
    if not changed:
        return None, []
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as packed:
        for name in archive.namelist():
            packed.writestr(name, changed.get(name) or archive.read(name))
    copy.seek(0)
    return copy, places


def _uncalculated_cells(archive: zipfile.ZipFile, sheet: str) -> list[tuple[int, int]]:
    """The row and column, from 0, of each formula that has no result.

    openpyxl stores none. XlsxWriter stores 0 for each, and asks the spreadsheet to calculate when it opens.
    """
    book = archive.read("xl/workbook.xml")
    entries = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    [entry] = (each for each in entries if each.get("name") == sheet)
    relation = next(value for key, value in entry.items() if key.endswith("}id"))
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    [target] = (each.attrib["Target"] for each in relations if each.get("Id") == relation)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    formulas = _FORMULA.findall(xml) if b"</f>" in xml else []
    are_placeholders = b'fullCalcOnLoad="1"' in book and all(value in (b"", b"0") for *_, value in formulas)
    return [
        (int(row) - 1, _column_number(column) - 1)
        for column, row, attributes, value in formulas
        if are_placeholders or (not value and b't="str"' not in attributes)
    ]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _last_near(numbers: set[int], gap: int) -> int:
    """The last of these rows or columns before a wider gap."""
    before_gaps = (each for each, after in pairwise(sorted(numbers)) if after - each > gap)
    return next(before_gaps, max(numbers, default=0))
