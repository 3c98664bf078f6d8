"""A table with a row for each feature and a column for each sample, as gene expression data has."""

import re
from collections import Counter
from collections.abc import Iterator

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.cells import MISSING_NUMBERS, is_number, name_key
from featsieve.datasets.streams import check_unpacked
from featsieve.datasets.tables.grid import Grid
from featsieve.datasets.tables.header import LABEL_NAMES
from featsieve.datasets.tables.sheet import Row, Sheet
from featsieve.errors import InputError

_ROWS_TO_JUDGE = 50


class Transposed(Sheet):
    """The samples as rows. The first column, `id`, holds their names."""

    def __init__(self, grid: Grid, source: Source) -> None:
        """`grid` must be opened without a header. Whether its first row names the samples is decided here."""
        super().__init__(grid.file or grid.path, source)
        self._grid, self.format, self.keys, self.skipped = grid, grid.format, grid.keys, grid.skipped
        rows = []
        for row in grid.rows():
            rows.append(row)
            check_unpacked(self.path, 8 * len(row) * len(rows), source)
        sample_names = rows.pop(0) if rows and self._has_header(rows[0]) else None
        if not (columns := list(zip(*rows, strict=True))):
            raise InputError(f"{self.path} has no rows of data. Check `path`.")
        numeric = [i for i, column in enumerate(columns) if _is_numeric(column)]
        samples = numeric or list(range(1, len(columns)))
        if sample_names and len(samples) == len(columns) and _names_features(sample_names, columns[0]):
            samples.pop(0)
        # Of the others, such as a description and an accession number, the most distinct gives the names.
        others = sorted(set(range(len(columns))) - set(samples))
        naming = max(reversed(others), key=lambda i: len(set(columns[i])), default=None)
        self.set_names(["id", *([""] * len(rows) if naming is None else columns[naming])])
        self.unnamed = frozenset([0])

        headings = sample_names or [str(i + 1) for i in range(len(columns))]
        self._rows = [[headings[i], *columns[i]] for i in samples]
        self.skipped |= {f"column {i}": ("unused_column", headings[i]) for i in others if i != naming}
        self.sample = self._rows[:_ROWS_TO_JUDGE]

    def rows(self) -> Iterator[Row]:
        return iter(self._rows)

    def decimal(self) -> str:
        return self._grid.decimal()

    def _has_header(self, first: Row) -> bool:
        """The first row names the samples, unless it is the labels or holds values as the others do."""
        if self.source.header is not None:
            return self.source.header
        if name_key(first[0]) in {*LABEL_NAMES, name_key(str(self.source.label))}:
            return False
        cells = [cell.strip() for cell in first[1:] if cell.strip()]
        are_numbered = all(map(str.isdigit, cells)) and len(set(cells)) == len(cells)
        return not all(map(is_number, cells)) or (are_numbered and not is_number(first[0]))


def check_not_transposed(sheet: Sheet) -> None:
    """Stop at a header that repeats a name after each sample's, as microarray files repeat `call`."""
    if isinstance(sheet, Grid) and sheet.header_row and sheet.source.label is None:
        name, count = Counter(map(name_key, sheet.header_row)).most_common(1)[0]
        if name and count >= max(5, len(sheet.names) / 3):
            raise InputError(
                f"{sheet.path} has {count} columns named {name!r}, so it seems to have a column for each "
                f"sample and a row for each feature. Set {setting('transpose', True)}, and name the file "
                f"of the samples' classes with {setting('labels')}."
            )


def _names_features(header: Row, first_column: tuple[str, ...]) -> bool:
    """Whether a first column of numbers holds ids, such as those of genes, and not a sample's values."""
    ids = [cell.strip() for cell in first_column if is_number(cell)]
    stems = [re.sub(r"\d+", "", name) for name in header[:2]]  # s1 and s2 are both samples
    are_numbered = all(map(str.isdigit, ids)) and len(set(ids)) == len(ids)
    return are_numbered and (not header[0] or stems[0] != stems[-1])


def _is_numeric(column: tuple[str, ...]) -> bool:
    cells = [cell for cell in column[:_ROWS_TO_JUDGE] if cell.strip() not in MISSING_NUMBERS]
    return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)
