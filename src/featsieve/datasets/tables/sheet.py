"""One table file, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from featsieve.config.advice import setting
from featsieve.config.source import Column, Source
from featsieve.datasets.cells import as_text, name_key
from featsieve.datasets.dataset import Reading
from featsieve.datasets.streams import check_unpacked
from featsieve.datasets.tables.header import Row
from featsieve.datasets.targets import LabelType
from featsieve.errors import InputError, suggest

if TYPE_CHECKING:
    from featsieve.datasets.tables.typer import Typer

SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 50_000
BLOCK_CELLS = 1_000_000
VALUE_BYTES = 8
"""About what an index and its value take in a sparse file of text."""
WIDEST_TEXT_TABLE = 100
"""In a wider table, no column of text is looked for."""
FORMAT_KEYS = ("header", "delimiter", "quotes", "decimal", "sheet", "transpose")


class Sheet(ABC):
    """A table file. Opening it reads only its first rows, and `rows` or `columns` reads them all."""

    format: str
    names: list[str]
    sample: list[Row]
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

    def __init__(self, path: Path, source: Source) -> None:
        self.path, self.source = path, source
        self.stored_types: dict[int, LabelType] = {}
        """The columns that the format stores as text or as floats, which a cell spelt 1 does not show."""
        self.lists: set[int] = set()
        """The columns that have held a list so far."""
        self.unusable: dict[int, str] = {}
        """For each column that can be neither a feature nor a text, what it holds and what to do."""

    @cached_property
    def row_names(self) -> frozenset[int]:
        """The index that pandas or R wrote. In a sorted file it would give the class away."""
        return self.unnamed & {0}

    @property
    def id_column(self) -> int | None:
        """The column named id, by which results name the rows."""
        return next((i for i, name in enumerate(self.names) if name_key(name) == "id"), None)

    @abstractmethod
    def rows(self, reading: Reading) -> Iterator[Row]:
        """The data rows, each with a string for every column."""

    def columns(self, strings: set[int], reading: Reading) -> list[Any]:
        """Each column as an Arrow array, or NumPy floats. `strings` keep their spelling, if they have one."""
        import pyarrow as pa

        chunks: list[list[Any]] = [[] for _ in self.names]
        rows = self.rows(reading)
        while block := list(islice(rows, max(100, BLOCK_CELLS // len(self.names)))):
            for column, cells in zip(chunks, zip(*block, strict=True), strict=True):
                column.append(pa.array(cells, pa.string()))
            check_unpacked(self.path, 8 * len(block) * len(chunks) * len(chunks[0]), self.source)
        return [pa.chunked_array(column, pa.string()) for column in chunks]

    def blocks(self, wanted: list[int], reading: Reading, size: int = 0) -> Iterator[list[Any]]:
        """The wanted columns as lists or arrays, some rows at a time: `size`, if the format reads by row."""
        rows = ([row[i] for i in wanted] for row in self.rows(reading))
        while block := list(islice(rows, size or max(100, BLOCK_CELLS // len(wanted)))):
            yield list(zip(*block, strict=True))

    def column_cells(self, column: int) -> Iterator[str]:
        """One column, row by row, so that a caller can stop early."""
        return (as_text(cell) for (cells,) in self.blocks([column], Reading(), 100) for cell in cells)

    def matrix(self, wanted: list[int], reading: Reading) -> Any:
        """The wanted columns as a sparse matrix. A cell that is no number raises ValueError."""
        import numpy as np
        from scipy.sparse import csr_array, vstack

        return vstack([csr_array(np.array(block, float).T) for block in self.blocks(wanted, reading)])

    def filling(self) -> tuple[int, float]:
        """About how many cells are not 0, and their share; if the file is sparse and seems to hold counts."""
        return 0, 1

    def expect(self, names: list[str]) -> None:  # noqa: B027 (most formats have nothing to do)
        """Called with the names of another file's columns before they are looked for in this one."""

    def declared_labels(self) -> list[int]:
        """The columns that the file declares to be one label each."""
        return []

    def check_usable(self, used: Iterable[int]) -> None:
        """Stop if one of these columns is `unusable`."""
        for i in sorted(self.unusable.keys() & set(used)):
            name = self.names[i]
            raise InputError(
                f"{self.path}: column {name!r} {self.unusable[i]}, or set {setting('ignore', [name])}."
            )

    def decimal(self) -> str:
        return "."

    def typer(self, ids: list[str]) -> "Typer":
        from featsieve.datasets.tables.typer import Typer  # here, since planning a run needs no NumPy

        return Typer(self.path, ids, self.decimal(), self.source.missing, self.source.date_order)

    def find(self, column: Column, key: str) -> int:
        """The position of the column that the setting `key` names."""
        # A number is first a name, such as the year 2023, unless the header just counts the columns from 0.
        if self.header and str(column) in self.names and not {"0", "1"} <= set(self.names):
            return self.names.index(str(column))
        if isinstance(column, str):
            if column in self.names:
                return self.names.index(column)
            keys = list(map(name_key, self.names))
            if name_key(column) in keys:
                return keys.index(name_key(column))
            if inner := [name for name in self.names if name.startswith(f"{column}.")]:
                raise InputError(
                    f"{self.path}: {column!r} is an object with the keys {', '.join(inner[:10])}. "
                    f"Name one of them, as in `{key}: {inner[0]}`."
                )
            if not column.isdigit():
                hint = (
                    suggest(column, self.names) if self.header else "It has no header: give a number, from 1."
                )
                raise InputError(f"{self.path} has no column {column!r}, which `{key}` names. {hint}")
        if not 1 <= int(column) <= len(self.names):
            raise InputError(
                f"{self.path}: `{key}` is {column}, but the columns count from 1 to {len(self.names)}."
            )
        return int(column) - 1

    def set_names(self, names: Iterable[str]) -> None:
        self.names, seen = [], set()
        given = [" ".join(name.split()) for name in names]
        self.unnamed = frozenset(
            i for i, name in enumerate(given) if self.header and name in ("", "Unnamed: 0")
        )
        for number, name in enumerate(given, 1):
            name = name or f"column_{number}"
            while name in seen:
                name = f"{name}_{number}"
            seen.add(name)
            self.names.append(name)


class ListedSheet(Sheet):
    """Columns that a library has read whole, by name."""

    def __init__(self, path: Path, source: Source, form: str, columns: Mapping[str, list[str]]) -> None:
        super().__init__(path, source)
        self.format, self._columns = form, columns.values()
        self.set_names(columns)
        self.sample = take_sample(self.rows(Reading()))

    def rows(self, reading: Reading) -> Iterator[Row]:
        reading.note_file(self.path.name, self.format)
        return map(list, zip(*self._columns, strict=True))


class MatrixSheet(Sheet):
    """A format that holds only numbers and labels, and is read whole."""

    @abstractmethod
    def arrays(self, wanted: list[int], reading: Reading) -> list[Any]:
        """The wanted columns, as arrays of numbers or lists of strings."""

    def rows(self, reading: Reading) -> Iterator[Row]:
        raise InputError(f"{self.path} holds numbers, not texts. Remove `text`.")

    def columns(self, strings: set[int], reading: Reading) -> list[Any]:
        import pyarrow as pa

        arrays = self.arrays(list(range(len(self.names))), reading)
        return [pa.array(each, pa.string()) if isinstance(each, list) else each for each in arrays]

    def blocks(self, wanted: list[int], reading: Reading, size: int = 0) -> Iterator[list[Any]]:
        yield self.arrays(wanted, reading)


class Extended(Sheet):
    """A table with more columns at its end, the first of which is the label."""

    def __init__(self, table: Sheet, names: list[str], added_rows: Callable[[], Iterable[Row]]) -> None:
        super().__init__(table.path, table.source)
        self._table, self._added_rows = table, added_rows
        self.format, self.keys, self.header = table.format, table.keys, table.header
        self.set_names(table.names + names)
        self.nominal, self.unusable, self.unnamed = table.nominal, table.unusable, table.unnamed
        self.row_names, self.usual_label = table.row_names, len(table.names)
        self.sample = [row + more for row, more in zip(table.sample, added_rows(), strict=False)]

    def rows(self, reading: Reading) -> Iterator[Row]:
        return (row + more for row, more in zip(self._table.rows(reading), self._added_rows(), strict=True))

    def columns(self, strings: set[int], reading: Reading) -> list[Any]:
        import pyarrow as pa

        own = self._table.columns({i for i in strings if i < len(self._table.names)}, reading)
        return own + [pa.array(column, pa.string()) for column in zip(*self._added_rows(), strict=True)]

    def matrix(self, wanted: list[int], reading: Reading) -> Any:
        return self._table.matrix(wanted, reading)

    def filling(self) -> tuple[int, float]:
        return self._table.filling()

    def decimal(self) -> str:
        return self._table.decimal()

    def column_cells(self, column: int) -> Iterator[str]:
        at = column - len(self._table.names)
        return self._table.column_cells(column) if at < 0 else (row[at] for row in self._added_rows())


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
