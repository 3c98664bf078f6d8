"""CSV, TSV and tables aligned with spaces."""

import csv
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import Any

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.cells import MISSING_NUMBERS, is_number
from featsieve.datasets.streams import TextFile
from featsieve.datasets.tables.grid import Grid
from featsieve.datasets.tables.header import TOTALS, usual_width
from featsieve.datasets.tables.sheet import Row
from featsieve.errors import InputError

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$')
_ARROW_BYTES = 200_000  # Python reads a smaller file at once

# Commas come after the others: they also stand in texts and in numbers.
_USUAL = "\t;|,"
_RUN_OF_MARKS = re.compile(r"[-_!|:#@$%^&*=~<>+]{2,8}")
_STAND_IN = "\x1f"  # for a delimiter of several characters, since csv takes only one


class Delimited(Grid):
    keys = ("header", "delimiter", "quotes", "decimal", "transpose")

    def __init__(self, file: TextFile, source: Source, form: str, known: list[str], head: list[str]) -> None:
        """`known` are names that a header may hold, and `head` is the file's first lines."""
        super().__init__(file, source)
        path = file.path
        if sum(line.count("\0") for line in head) > 0.05 * sum(map(len, head)):
            raise InputError(f"{path} is not a table of text. Set `format`, or `encoding` if it is UTF-16.")
        hint = _EXCEL_HINT.match(head[0]) if head else None
        self._hint_lines = int(bool(hint))
        declared = source.delimiter or {"tsv": "\t", "whitespace": " "}.get(source.format or "")
        found = declared or (hint[1] if hint else find_delimiter(head)[0])
        self.delimiter = found or ("\t" if form == "tsv" else ",")
        self.format = {"\t": "tsv", " ": "whitespace"}.get(self.delimiter, "csv")
        # Spreadsheets write semicolons where the comma marks decimals, and so never commas.
        self.doubtful_marks = {";": ",.", ",": ""}.get(self.delimiter, ",")
        self._quotes = self._quotes_enclose_cells(len(head) + 1)
        self._is_label_and_text = False
        self.lay_out(known)
        if self.delimiter == "_!_" and len(self.names) == 5 and not self.header:
            self.usual_label, self.usual_text = 2, 3  # Toutiao's: id, code, class, title, keywords
        if len(self.delimiter) > 1 and len(self.names) == 2:
            firsts, seconds = (sum(len(row[i]) for row in self.sample) for i in (0, 1))
            self._is_label_and_text = firsts < seconds

    def cells(self) -> Iterator[tuple[int, Row]]:
        reader = _split_lines(self.file.lines(), self.delimiter, self._quotes, strict=self.delimiter != "\t")
        line = 1
        try:
            for row in reader:
                if len(row) > 2 and self._is_label_and_text:  # the text holds the delimiter too
                    row = [row[0], self.delimiter.join(row[1:])]
                if line > self._hint_lines:
                    yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self.path}, line {line}: a quote is not closed where its cell ends ({error}). "
                f'Write a quote inside a quoted cell as "", or set {setting("quotes", False)}.'
            ) from None

    def rows(self) -> Iterator[Row]:
        self._quotes = self._quotes_of_all_rows
        for row in super().rows():
            if self.source.quotes is None and "\n" in "".join(row):
                self._check_no_rows_inside(row)
            yield row

    def _check_no_rows_inside(self, row: Row) -> None:
        """Refuse a quoted cell that seems to hold rows. Two stray quotes make one, and it is valid CSV."""
        lines = [line.split(self.delimiter) for line in self.delimiter.join(row).split("\n") if line.strip()]
        if len(lines) < 2 or any(len(cells) < len(row) for cells in lines):
            return
        quoted = next(i for i, cell in enumerate(row) if "\n" in cell)
        others = [i if i < quoted else i - len(row) for i in range(len(row)) if i != quoted]

        def belongs(cell: str, i: int) -> bool:
            are_numbers = is_number(cell) and is_number(row[i])
            return are_numbers or any(cell == each[i].strip() for each in self.sample)

        if any(row[i].strip() and all(belongs(cells[i].strip(), i) for cells in lines) for i in others):
            raise InputError(
                f"{self.path}: the quoted cell starting {row[quoted][:30]!r} holds {len(lines)} lines "
                f"that look like rows. If its quotes are stray, remove them or set "
                f"{setting('quotes', False)}. If it is one cell, set {setting('quotes', True)}."
            )

    def columns(self, strings: set[int]) -> list[Any]:
        """Arrow reads a large, regular file. Others are read row by row, so that errors can name a line."""
        import pyarrow as pa

        if self.path.stat().st_size > _ARROW_BYTES and len(self.delimiter.encode()) == 1:
            with suppress(pa.ArrowInvalid):
                if self._is_regular(columns := self._arrow_columns(strings)):
                    return columns
        return super().columns(strings)

    def _arrow_columns(self, strings: set[int]) -> list[Any]:
        import pyarrow as pa
        from pyarrow import csv as arrow

        names = [str(i) for i in range(len(self.names))]
        size, skip = max(1 << 22, 4000 * len(names)), self.first_line - 1  # a block costs by column
        reading = arrow.ReadOptions(use_threads=False, block_size=size, skip_rows=skip, column_names=names)
        quote = self._quotes_of_all_rows and '"'
        parsing = arrow.ParseOptions(delimiter=self.delimiter, quote_char=quote, newlines_in_values=True)
        typing = arrow.ConvertOptions(true_values=[], false_values=[], decimal_point=self.decimal())
        typing.column_types = {names[i]: pa.string() for i in strings}
        # Each spelling costs something for each column; one that is not listed is found later.
        typing.null_values = sorted({"", *set(MISSING_NUMBERS).intersection(chain(*self.sample))})
        with tempfile.TemporaryFile() as utf8:
            for block in self.file.blocks():
                if self.delimiter == " ":
                    block = "".join(" ".join(line.split()) + "\n" for line in block.splitlines())
                utf8.write(block.encode())
            utf8.seek(0)
            return arrow.read_csv(utf8, reading, parsing, typing).columns

    def _is_regular(self, columns: list[Any]) -> bool:
        """Whether Arrow saw no note, total, blank row, repeated header or line break, which `rows` judges."""
        import pyarrow as pa
        import pyarrow.compute as pc

        if any(pa.types.is_temporal(column.type) for column in columns):
            return False
        for i in (i for i, column in enumerate(columns) if column.type == pa.string()):
            pattern = '\n|^ *"' + ("" if i else f"|^[ :：]*(?i:{'|'.join(TOTALS)})[ :：]*$")
            odd = pc.is_in(columns[i], pa.array([self.names[i]] if self.header else [], pa.string()))
            if pc.any(pc.or_(odd, pc.match_substring_regex(columns[i], pattern))).as_py():
                return False
        trim, rest = pc.utf8_trim_whitespace, columns[1:]
        empties = (pc.equal(trim(each), "") if each.type == pa.string() else each.is_null() for each in rest)
        return any(not pc.any(blank).as_py() for blank in accumulate(empties, pc.and_))

    @cached_property
    def _quotes_of_all_rows(self) -> bool:
        """For a whole pass, the quotes are judged by every row and not by the first few."""
        return self._quotes_enclose_cells()

    def _quotes_enclose_cells(self, first_rows: int | None = None) -> bool:
        """Whether quotes are syntax. Many TSV files use none, and have quotes in their texts."""
        if self.source.quotes is not None:
            return self.source.quotes
        if self.delimiter != "\t":
            return len(self.delimiter) == 1  # no program that writes a longer delimiter quotes its cells
        if not any('"' in block for block in islice(self.file.blocks(), 4 if first_rows else None)):
            return False
        try:
            rows = islice(_split_lines(self.file.lines(), "\t", True, strict=True), first_rows)
            return not any("\n" in cell and "\t" in cell for row in rows for cell in row)
        except csv.Error:
            return False


def _split_lines(lines: Iterable[str], delimiter: str, quotes: bool, strict: bool = False) -> Any:
    """A csv reader. The delimiter " " stands for any run of spaces and tabs."""
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    if len(delimiter) > 1:
        long, delimiter = delimiter, _STAND_IN
        lines = (line.replace(_STAND_IN, " ").replace(long, _STAND_IN) for line in lines)
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=strict)


def find_delimiter(head: list[str]) -> tuple[str | None, float]:
    """The delimiter that gives most lines the same number of cells, and the share of those lines.

    csv.Sniffer is misled by texts.
    """
    sample = "".join(head)
    scores = {each: _regularity(head, each) for each in _USUAL if each in sample}
    best = max(scores.values(), default=0)
    regular = [each for each, score in scores.items() if best and score >= 0.9 * best]
    usual = min(regular, key=lambda each: each not in head[0], default=None)  # a header lacks the | of a|b
    runs = Counter(run for line in head for run in dict.fromkeys(_RUN_OF_MARKS.findall(line[:2000])))
    run = max(runs, key=runs.__getitem__, default="")  # such as --- or _!_
    if run and (score := _regularity(head, run)) >= 0.8:
        only_in_run = usual and usual not in sample.replace(run, "")  # as | is in |||
        # Texts may happen to hold one comma each, but in a CSV the run would not start every line's cells.
        before_commas = usual == "," and all("," not in line.partition(run)[0] for line in head)
        if best < 0.8 or only_in_run or (before_commas and len(run) > 2):
            return run, score
    if best < 0.5 and (score := _regularity(head, " ")) >= 0.5:
        return " ", score
    return usual, best


def _regularity(head: list[str], delimiter: str) -> float:
    shares = [0.0]
    for quotes in (True, False) if delimiter == "\t" else (len(delimiter) == 1,):
        rows = [row for row in _split_lines(head, delimiter, quotes) if row]
        width = usual_width(rows) if rows else 0
        regular = [row for row in rows if len(row) == width]
        if width > 1 and (delimiter != " " or _are_measurements(regular)):
            shares.append(len(regular) / len(rows))
    return max(shares)


def _are_measurements(rows: list[Row]) -> bool:
    """Whether rows split at spaces are cells, and not the words of sentences beside a numbered label."""
    columns = list(zip(*(row[:50] for row in rows[-5:]), strict=True))
    numeric = sum(2 * sum(map(is_number, column)) > len(column) for column in columns)
    has_codes = numeric >= 2 and all(cell.isascii() for column in columns for cell in column)
    return has_codes or 2 * numeric >= len(columns)
