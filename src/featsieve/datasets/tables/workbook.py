"""Excel and OpenDocument workbooks."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from featsieve.config.source import Source
from featsieve.datasets.cells import as_text
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import suffix
from featsieve.datasets.limits import check_unpacked
from featsieve.datasets.streams import readable
from featsieve.datasets.tables.grid import Grid
from featsieve.datasets.tables.header import Row
from featsieve.datasets.tables.xlsx import uncalculated_cells, without_far_cells
from featsieve.errors import InputError, suggest


class Workbook(Grid):
    format = "excel"
    keys = ("header", "decimal", "sheet", "transpose")

    def __init__(self, path: Path, source: Source, known: list[str]) -> None:
        super().__init__(path, source)
        self._strays: list[str] = []
        is_xlsx, copy = False, None
        with readable(path, CalamineError):
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    check_unpacked(path, sum(member.file_size for member in archive.infolist()), source)
                    if is_xlsx := "xl/workbook.xml" in archive.namelist():
                        copy, self._strays = without_far_cells(archive)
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
            cells = uncalculated_cells(archive, self._sheet.name)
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
                row = [
                    c.replace(".", ",") if type(v) is float else c for c, v in zip(row, values, strict=True)
                ]
            running = [each for each in running if each[1] >= index]
            for column, _, cell in running:
                row[column] = cell
            running += [(column, bottom, row[column]) for column, bottom in starts.get(index, ())]
            yield index + 1, row

    def note_file(self, reading: Reading) -> None:
        reading.note_file(self.path.name, self.format)
        for place in self._strays:
            reading.skip("note", f"cell {place}")
