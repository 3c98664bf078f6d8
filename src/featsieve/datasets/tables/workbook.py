"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from featsieve.datasets.dataset import Reading
from featsieve.datasets.limits import check_unpacked
from featsieve.datasets.source import Source
from featsieve.datasets.streams import readable
from featsieve.datasets.tables.cells import as_text
from featsieve.datasets.tables.header import Row
from featsieve.datasets.tables.sheet import Grid
from featsieve.errors import InputError, suggest


class Workbook(Grid):
    format = "excel"

    def __init__(self, path: Path, source: Source, known: list[str]) -> None:
        super().__init__(path, source)
        with readable(path, CalamineError):
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    check_unpacked(path, sum(member.file_size for member in archive.infolist()), source)
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            if source.sheet and source.sheet not in book.sheet_names:
                raise InputError(
                    f"{path} has no sheet {source.sheet!r}. {suggest(source.sheet, book.sheet_names)}"
                )
            shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name) for name in ([source.sheet] if source.sheet else shown)]
        tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
        tables = tables or [sheet for sheet in sheets if sheet.height]
        if not tables:
            raise InputError(f"{path} is empty. Check `path` and `sheet`.")
        if len(tables) > 1:
            names = ", ".join(sheet.name for sheet in tables)
            raise InputError(f"{path} has tables on several sheets: {names}. Name one with `sheet`.")
        self._sheet = tables[0]
        self.lay_out(known)

    def cells(self) -> Iterator[tuple[int, Row]]:
        for line, row in enumerate(self._sheet.iter_rows(), 1):
            yield line, list(map(as_text, row))

    def rows(self, reading: Reading) -> Iterator[Row]:
        reading.note_file(self.path.name, self.format)
        return super().rows(reading)
