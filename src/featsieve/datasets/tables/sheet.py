"""One table file, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from featsieve.config.advice import setting
from featsieve.config.source import Column, Source
from featsieve.datasets.cells import as_number, as_text, name_key
from featsieve.datasets.dataset import Reading
from featsieve.datasets.streams import TextFile, check_unpacked
from featsieve.datasets.targets import LabelType
from featsieve.errors import InputError, suggest

if TYPE_CHECKING:
    from featsieve.datasets.tables.frames import Frame
    from featsieve.datasets.tables.typer import Typer

Row = list[str]

SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 50_000
BLOCK_CELLS = 1_000_000
_NO_NAMES = ("", "Unnamed: 0")
VALUE_BYTES = 8
"""About what an index and its value take in a sparse file of text."""
WIDEST_TEXT_TABLE = 100
"""In a wider table, no column of text is looked for."""
FORMAT_KEYS = ("header", "delimiter", "quotes", "decimal", "sheet", "transpose")


class Sheet(ABC):
    """A table file. Opening it reads only its first rows, and `rows` or `columns` reads them all."""

    format: str
    names: list[str]
    header = True
    unnamed: frozenset[int] = frozenset()
    """Columns whose header cell is empty."""
    nominal: frozenset[int] = frozenset()
    """Columns that the file declares categorical."""
    nested: frozenset[int] = frozenset()
    """Columns that are keys of an object, and are named by their path, such as meta.topic."""
    keys: tuple[str, ...] = ()
    """The keys among FORMAT_KEYS that this format takes."""
    usual_label: int | None = None
    """Where the format's convention puts the class."""
    usual_text: int | None = None
    label_at: int | None = None
    """Set once the label's column is known. A list there stays one, while elsewhere it is a text's words."""
    label_columns: Sequence[str] = ()
    """The 0/1 columns that the label's column was made from."""
    keeps_every_row = False
    """Set for prediction, whose output has a row for each row of input, even a blank one."""

    def __init__(self, origin: Path | TextFile, source: Source) -> None:
        self.file: Any = origin if isinstance(origin, TextFile) else None
        self.path, self.source = origin.path if isinstance(origin, TextFile) else origin, source
        self.sample: list[Row] = []
        self.stored_types: dict[int, LabelType] = {}
        """The columns that the format stores as text or as floats, which a cell spelt 1 does not show."""
        self.lists: set[int] = set()
        """The columns that have held a list so far."""
        self.unusable: dict[int, str] = {}
        """For each column that can be neither a feature nor a text, what it holds and what to do."""
        self.skipped: dict[object, tuple[str, str]] = {}
        """A reason and an example for what is no data. They go by place, so that no pass counts one again."""

    @cached_property
    def row_names(self) -> frozenset[int]:
        """The index that pandas or R wrote. In a sorted file it would give the class away."""
        return self.unnamed & {0}

    @property
    def id_column(self) -> int | None:
        """The column named id, by which results name the rows."""
        return next((i for i, name in enumerate(self.names) if name_key(name) == "id"), None)

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """The data rows, each with a string for every column."""

    def columns(self, strings: set[int]) -> list[Any]:
        """Each column as an Arrow array, or NumPy floats. `strings` keep their spelling, if they have one."""
        import pyarrow as pa

        chunks: list[list[Any]] = [[] for _ in self.names]
        for block in self.blocks(range(len(self.names))):
            for column, cells in zip(chunks, block, strict=True):
                column.append(pa.array(cells, pa.string()))
            check_unpacked(self.path, 8 * len(block[0]) * len(chunks) * len(chunks[0]), self.source)
        return [pa.chunked_array(column, pa.string()) for column in chunks]

    def blocks(self, wanted: Sequence[int], size: int = 0) -> Iterator[list[Any]]:
        """The wanted columns as lists or arrays, some rows at a time: `size`, if the format reads by row."""
        rows = ([row[i] for i in wanted] for row in self.rows())
        while block := list(islice(rows, size or max(100, BLOCK_CELLS // len(wanted)))):
            yield list(zip(*block, strict=True))

    def column_cells(self, column: int) -> Iterator[str]:
        """One column, row by row, so that a caller can stop early."""
        return (as_text(cell) for (cells,) in self.blocks([column], 100) for cell in cells)

    def matrix(self, wanted: list[int]) -> Any:
        """The wanted columns as a sparse matrix. A cell that is no number is NaN, or raises ValueError."""
        import numpy as np
        from scipy.sparse import csr_array, vstack

        decimal = self.decimal()
        number = lru_cache(maxsize=10_000)(lambda cell: as_number(cell, decimal))

        def numbers(block: list[Any]) -> Any:
            with suppress(ValueError):  # plain numbers, the usual case
                if decimal == ".":
                    return np.array(block, float)
            return np.array([[number(as_text(cell)) for cell in cells] for cells in block], float)

        return vstack([csr_array(numbers(block).T) for block in self.blocks(wanted)])

    def note(self, reading: Reading) -> None:
        """Record the file in `reading`, once all its rows are read."""
        if self.file:
            self.file.note(self.format, reading)
        else:
            reading.note_file(self.path.name, self.format)
        for reason, example in self.skipped.values():
            reading.skip(reason, example)

    def filling(self) -> tuple[int, float]:
        """About how many cells are not 0, and their share; if the file is sparse and seems to hold counts."""
        return 0, 1

    def expect(self, names: list[str]) -> None:  # noqa: B027 (most formats have nothing to do)
        """Called with the names of another file's columns before they are looked for in this one."""

    def declared_labels(self) -> list[int]:
        """The columns that the file declares to be one label each."""
        return []

    def sampled(self, column: int) -> list[str]:
        """The column's filled cells among the first rows."""
        return [cell for row in self.sample if (cell := row[column].strip())]

    def check_usable(self, used: Iterable[int]) -> None:
        """Stop if one of these columns is `unusable`."""
        for i in sorted(self.unusable.keys() & set(used)):
            remedy = setting("ignore", [self.names[i]])
            raise InputError(f"{self.path}: column {self.names[i]!r} {self.unusable[i]}, or set {remedy}.")

    def decimal(self) -> str:
        return "."

    def typer(self, ids: list[str]) -> "Typer":
        from featsieve.datasets.tables.typer import Typer  # here, since planning a run needs no NumPy

        return Typer(self.path, ids, self.decimal(), self.source.missing, self.source.date_order)

    def find(self, column: Column, key: str) -> int:
        """The position of the column that the setting `key` names."""
        if (at := position(column, names := self.names, self.header)) is not None:
            return at
        if isinstance(column, str):
            if inner := [name for name in self.names if name.startswith(f"{column}.")]:
                raise InputError(
                    f"{self.path}: {column!r} is an object with the keys {', '.join(inner[:10])}. "
                    f"Name one of them, as in `{key}: {inner[0]}`."
                )
            if not column.isdigit():
                hint = suggest(column, names) if self.header else "It has no header: give a number, from 1."
                raise InputError(f"{self.path} has no column {column!r}, which `{key}` names. {hint}")
        raise InputError(f"{self.path}: `{key}` is {column}, but the columns count from 1 to {len(names)}.")

    def set_names(self, names: Iterable[str]) -> None:
        self.names, seen = [], set()
        given = [" ".join(name.split()) for name in names]
        self.unnamed = frozenset(i for i, name in enumerate(given) if self.header and name in _NO_NAMES)
        for number, name in enumerate(given, 1):
            name = name or f"column_{number}"
            while name in seen:
                name = f"{name}_{number}"
            seen.add(name)
            self.names.append(name)


class ListedSheet(Sheet):
    """A table that has been read whole."""

    def __init__(self, path: Path, source: Source, form: str, columns: Mapping[str, list[str]]) -> None:
        super().__init__(path, source)
        self.format, self._columns = form, columns.values()
        self.set_names(columns)
        self.sample = take_sample(self.rows())

    def rows(self) -> Iterator[Row]:
        return map(list, zip(*self._columns, strict=True))


class MatrixSheet(Sheet):
    """A format that holds only numbers and labels, and is read whole."""

    @abstractmethod
    def labels(self) -> Any:
        """The column `usual_label`, as an array of numbers or a list of strings."""

    def rows(self) -> Iterator[Row]:
        raise InputError(f"{self.path} holds numbers, not texts. Remove `text`.")

    def columns(self, strings: set[int]) -> list[Any]:
        import pyarrow as pa

        [arrays] = self.blocks(range(len(self.names)))
        return [pa.array(each, pa.string()) if isinstance(each, list) else each for each in arrays]

    def blocks(self, wanted: Sequence[int], size: int = 0) -> Iterator[list[Any]]:
        x = self.matrix(features := [i for i in wanted if i != self.usual_label])
        check_unpacked(f"{self.path}, held as a dense table,", 8 * x.shape[0] * x.shape[1], self.source)
        columns = dict(zip(features, (x.toarray(order="F") if hasattr(x, "toarray") else x).T, strict=True))
        yield [columns[i] if i in columns else self.labels() for i in wanted]


def position(column: Column, names: list[str], header: bool | None) -> int | None:
    """Where the column is that a setting gives by its name, in any spelling, or by its number from 1."""
    given = str(column)
    # A number is first a name, such as the year 2023, unless the header just counts the columns from 0.
    if isinstance(column, str) or (header and not {"0", "1"} <= set(names)):
        if given in names:
            return names.index(given)
        if name_key(given) in (keys := list(map(name_key, names))):
            return keys.index(name_key(given))
    return int(given) - 1 if given.isdecimal() and 1 <= int(given) <= len(names) else None


def take_sample(
    rows: Iterable[Any], most: int = SAMPLE_ROWS, fewest: int = 8, size: int = _SAMPLE_CELLS
) -> list[Any]:
    """The first rows or lines, and fewer once their lengths exceed `size`. A row may come with its number."""
    sample = []
    for row in islice(rows, most):
        sample.append(row)
        size -= len(row[1] if isinstance(row, tuple) else row)
        if size < 0 and len(sample) >= fewest:
            break
    return sample


def match_columns(sheet: "Sheet | Frame", wanted: list[str], layout: Reading) -> list[int]:
    """Where another file has these columns of the first: by name, or by position if either has no names."""
    if isinstance(sheet, Sheet):
        sheet.expect(wanted)
    if sheet.names == layout.file_columns or not (sheet.header and layout.header):
        without_label = [name for name in layout.file_columns if name != layout.label_column]
        marks = layout.group_column, layout.time_column
        without_marks = [name for name in without_label if name not in marks]
        for order in (layout.file_columns, without_label, without_marks, wanted):
            places = {name: i for i, name in enumerate(order)}
            if len(order) == len(sheet.names) and all(name in places for name in wanted):
                return [places[name] for name in wanted]
    places = {name_key(name): i for i, name in enumerate(sheet.names)}
    places |= {name: i for i, name in enumerate(sheet.names)}  # the exact spelling wins
    for name in wanted:
        if name not in places and name_key(name) not in places:
            if sheet.header and layout.header:
                raise InputError(f"{sheet.path} lacks the column {name!r}. {suggest(name, sheet.names)}")
            raise InputError(
                f"{sheet.path} has {len(sheet.names)} columns, and the training table "
                f"{len(layout.file_columns)}. Without a header they must be the same, in the same order."
            )
    return [places[name] if name in places else places[name_key(name)] for name in wanted]


def sparse_columns(sheet: Sheet, wanted: list[str], layout: Reading) -> Any:
    """Those columns of the first file, as a CSR array of floats that stores no zero."""
    from scipy.sparse import csr_array

    try:
        x = csr_array(sheet.matrix(match_columns(sheet, wanted, layout)), dtype=float)
    except InputError:
        raise
    except (ValueError, TypeError, IndexError):
        x = None
    if x is None or not (fits := (x.data >= 0) & (x.data < 1e38)).all():
        row, at = (0, 0) if x is None else (each[fits.argmin()] for each in x.tocoo().coords)
        place = "" if x is None else f" The first is in row {row + 1} of column {wanted[at]!r}."
        raise InputError(
            f"{sheet.path} is read as a sparse table, but a feature has a negative number, a word or an "
            f"empty cell. Correct or `ignore` it, or study the table dense, with {setting('sparse', False)}."
            f"{place}"
        )
    x.sum_duplicates()
    x.eliminate_zeros()
    return x


def row_id(part: str, number: int) -> str:
    return f"{part}:{number}" if part else str(number)
