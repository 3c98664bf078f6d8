"""Tables that people lay out by hand, in a text file or a workbook."""

from abc import abstractmethod
from collections.abc import Iterator

from featsieve.config.advice import setting
from featsieve.datasets.cells import decimal_mark
from featsieve.datasets.tables import header
from featsieve.datasets.tables.sheet import Row, Sheet, take_sample
from featsieve.errors import InputError


class Grid(Sheet):
    """Cells as people lay them out, perhaps with titles, notes and blank rows, and perhaps with no header."""

    doubtful_marks = ","
    """The marks that, in numbers such as 1,234, may be for decimals or for thousands."""
    expected_decimal: str | None = None
    """The training table's mark, for numbers such as 1.234 that do not show their own."""
    skips_totals = False
    """Whether every row that starts with Total is a note. In training, only one that holds sums is."""

    @abstractmethod
    def cells(self) -> Iterator[tuple[int, Row]]:
        """Every row of the file with its line number."""

    def lay_out(self, known: list[str]) -> None:
        numbered = take_sample(each for each in self.cells() if any(map(str.strip, each[1])))
        if not numbered:
            raise InputError(f"{self.path} is empty. Check `path`.")
        rows = [row for _, row in numbered]
        start, self.header = header.find_start(rows, self.source, known)
        self.header_row, self._top_line = rows[start] if self.header else None, numbered[start][0]
        self.first_line = numbered[start][0] + self.header if start or self.header else 1  # of the data
        data = rows[start + self.header :]
        if self.header and len(data) > 3 and header.continues_header(data[0], data[1:]):
            del data[0]
            self.first_line = numbered[start + 2][0]
        above = [(at, row) for at, row in numbered if at < self.first_line and row is not self.header_row]
        self.skipped |= {line: ("note", " ".join(row).strip()) for line, row in above}
        width = header.usual_width(data or rows[start:])
        names = rows[start] if self.header else []
        if self.header and len(names) == width - 1 and all(row[-1].strip() for row in data):
            if len({row[0] for row in data}) < len(data):
                raise InputError(
                    f"{self.path}, line {self._top_line}: the header has one cell fewer than the rows. "
                    "Add the missing name, or put quotes round cells that hold the delimiter."
                )
            names = ["", *names]  # R writes no name above its row names
        while len(names) > width and not names[-1].strip():
            names = names[:-1]
        self.set_names(names + [""] * (width - len(names)))
        self.sample = [row for row in data if len(row) == len(self.names)]
        self.sample = [row for row in self.sample if not self._is_total(row)]

    def rows(self) -> Iterator[Row]:
        width = len(self.names)
        for line, row in self.cells():
            if line < self.first_line:
                continue
            is_total = self._is_total(row)
            if len(row) == width and row[0].strip() and row[-1] and row != self.header_row and not is_total:
                yield row
            elif not any(map(str.strip, row)):
                if self.keeps_every_row and (width == 1 or len(row) == width):
                    yield [""] * width
            elif is_total or self._is_note(row):
                self.skipped[line] = "note", f"line {line}: {' '.join(row).strip()}"
            elif len(row) >= width and not any(map(str.strip, row[width:])):
                yield row[:width]
            elif self.source.transpose and line == self._top_line and len(row) == width - 1:
                yield ["", *row]  # R writes no name above its row names
            else:
                raise InputError(
                    f"{self.path}, line {line}: {len(row)} cells where the table has {width}. "
                    "Mend the row, or put quotes round cells that hold the delimiter or a line break."
                )

    def _is_total(self, row: Row) -> bool:
        if not (self.header and row and row[0][:16].strip(" :：").lower() in header.TOTALS):
            return False
        return self.skips_totals if self.keeps_every_row else header.holds_sums(row, self.sample)

    def _is_note(self, row: Row) -> bool:
        width = len(self.names)
        if self.keeps_every_row:  # only what cannot be a row to classify
            return (width > 1 and row == self.header_row) or (width > 2 and len(row) == 1)
        return row == self.header_row or header.is_note(row, width)

    def decimal(self) -> str:
        columns = header.telling_columns(len(self.names))
        cells = (row[i] for row in self.sample[:200] for i in columns)
        if mark := self.source.decimal or decimal_mark(cells, self.expected_decimal, self.doubtful_marks):
            return mark
        raise InputError(
            f"{self.path}: in numbers such as 1,234 or 1.234 the mark may be for decimals or for thousands. "
            f"Give the decimal mark: set {setting('decimal', ',')} or {setting('decimal', '.')}."
        )
