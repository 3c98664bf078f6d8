"""Two looks at the XML of an .xlsx file, for what the workbook library does not tell."""

import io
import re
import zipfile
from itertools import pairwise
from xml.etree import ElementTree

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>.*?</c>', re.DOTALL)
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*)><f\b(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*))?')
_FAR_ROWS, _FAR_COLUMNS, _MOST_STRAYS = 10_000, 100, 100


def without_far_cells(archive: zipfile.ZipFile) -> tuple[io.BytesIO | None, list[str]]:
    """A copy without the cells that lie alone far from a sheet's others, if there are any, and their places.

    The library holds the whole rectangle in memory, so one stray cell in the last row would take gigabytes.
    """
    changed, places = {}, []
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            xml = archive.read(name)
            rows = set(map(int, re.findall(rb'<row r="(\d+)"', xml)))
            columns = set(map(_column_number, set(re.findall(rb'<c r="([A-Z]+)', xml))))
            if (
                max(rows, default=0) < len(rows) + _FAR_ROWS
                and max(columns, default=0) < len(columns) + _FAR_COLUMNS
            ):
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


def uncalculated_cells(archive: zipfile.ZipFile, sheet: str) -> list[tuple[int, int]]:
    """The row and column, from 0, of each formula that has no result.

    openpyxl stores none. XlsxWriter stores 0 for each, and asks the spreadsheet to calculate when it opens.
    """
    book = archive.read("xl/workbook.xml")
    [entry] = (
        each for each in ElementTree.fromstring(book).iterfind(".//{*}sheet") if each.get("name") == sheet
    )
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
    return next(
        (each for each, after in pairwise(sorted(numbers)) if after - each > gap), max(numbers, default=0)
    )
