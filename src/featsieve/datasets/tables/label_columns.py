"""Labels that are not in one column of a table: a 0/1 column for each label, or a second file."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from featsieve.config.advice import setting
from featsieve.config.source import as_label
from featsieve.datasets.cells import MISSING_NUMBERS, as_text, name_key
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.sheet import MatrixSheet, Row, Sheet
from featsieve.datasets.targets import BITS, label_cell
from featsieve.errors import InputError

_YES, _NO = ("yes", "y", "是", "x", "√", "✓"), ("no", "n", "否", "-1")
_MARKED = BITS | {cell: cell in _YES for cell in _YES + _NO}
_FEWEST_UNNAMED = 3
_INHERITED = ("format", "keys", "header", "nominal", "unusable", "matrix", "filling", "decimal", "note")


class Extended(Sheet):
    """A table with more columns at its end, the first of which is the label."""

    def __init__(self, table: Sheet, names: list[str], added_rows: Callable[[], Iterable[Row]]) -> None:
        super().__init__(table.path, table.source)
        self._table, self._added_rows = table, added_rows
        for name in _INHERITED:
            setattr(self, name, getattr(table, name))
        self.set_names(table.names + names)
        self.unnamed, self.row_names, self.usual_label = table.unnamed, table.row_names, len(table.names)
        self.sample = [row + more for row, more in zip(table.sample, added_rows(), strict=False)]

    def rows(self) -> Iterator[Row]:
        return (row + more for row, more in zip(self._table.rows(), self._added_rows(), strict=True))

    def columns(self, strings: set[int]) -> list[Any]:
        import pyarrow as pa

        own = self._table.columns({i for i in strings if i < len(self._table.names)})
        rows, n_added = list(self._added_rows()), len(self.names) - len(self._table.names)
        return own + [pa.array([row[i] for row in rows], pa.string()) for i in range(n_added)]

    def column_cells(self, column: int) -> Iterator[str]:
        at = column - len(self._table.names)
        return self._table.column_cells(column) if at < 0 else (row[at] for row in self._added_rows())


def join_label_columns(table: Sheet, columns: list[int]) -> Sheet:
    """The table with one more column, which lists each row's labels. The 0/1 columns are then ignored."""
    names = [table.names[i] for i in columns]
    # Where no is spelt out, an empty cell is not known. Otherwise it is how the table says no.
    spells_no = any(_MARKED.get(row[i].strip().lower()) is False for row in table.sample for i in columns)
    meanings = dict.fromkeys(map(str.lower, MISSING_NUMBERS), None if spells_no else False) | _MARKED

    def listed(cells: Iterable[Any]) -> Row:
        row = {name: as_text(cell).strip().lower() for name, cell in zip(names, cells, strict=True)}
        for name in (name for name, cell in row.items() if cell not in meanings):
            raise InputError(
                f"{table.path}: column {name!r} holds {row[name][:50]!r}. Where {setting('label')} names "
                "several columns, each holds 0 and 1, or yes and no. Study other targets one at a time."
            )
        is_known = None not in map(meanings.get, row.values())
        return [label_cell([name for name, cell in row.items() if meanings[cell]]) if is_known else ""]

    def added_rows() -> Iterator[Row]:
        return (listed(row) for block in table.blocks(columns) for row in zip(*block, strict=True))

    sheet = Extended(table, ["labels"], added_rows)
    keys = {"label": sheet.names[-1], "ignore": (*table.source.ignore, *names)}
    sheet.source, sheet.label_columns = table.source.model_copy(update=keys), names
    return sheet


def with_label_columns(sheet: Sheet) -> Sheet:
    """Join the label's columns, if the settings or the file name several, or if nothing else can be meant."""
    if isinstance(given := sheet.source.label, tuple):
        return join_label_columns(sheet, [sheet.find(each, "label") for each in given])
    if given is not None or sheet.source.labels or isinstance(sheet, MatrixSheet):
        return sheet
    if declared := sheet.declared_labels():
        return join_label_columns(sheet, declared)
    free = [i for i in roles.free_columns(sheet, roles.named_columns(sheet), []) if sheet.sampled(i)]
    bits = [i for i in free if roles.holds_bits(sheet, i)]
    if len(bits) < _FEWEST_UNNAMED or roles.label_by_name(sheet, free) is not None:
        return sheet
    joined = join_label_columns(sheet, bits)
    texts = roles.text_candidates(joined)
    return joined if texts and set(free) <= {*bits, *texts, sheet.id_column} else sheet


class WithLabels(Extended):
    """The table's own columns, then the other file's label, and its group and time if they are there."""

    def __init__(self, table: Sheet, open_labels: Callable[[bool | None], Sheet]) -> None:
        """`open_labels` opens the other file, given whether it has a header."""
        self._table, self.path, self.source, labels = table, table.path, table.source, open_labels(None)
        if len(labels.names) == 1:
            key, added_rows = None, self._in_order(open_labels(False))
            added = [self.source.label if isinstance(self.source.label, str) else "label"]
        else:
            rows = list(labels.rows())
            key, key_there = self._find_keys(labels, rows)
            taken = self._wanted_columns(labels, key_there)
            by_key = {as_label(row[key_there]): [row[i] for i in taken] for row in rows}
            added = [labels.names[i] for i in taken]
            added_rows = [by_key.get(as_label(cell), [""] * len(taken)) for cell in table.column_cells(key)]
        own = {name_key(name) for name in table.names}
        if clash := next((name for name in added if name_key(name) in own), None):
            raise InputError(f"{table.path} and {labels.path} both have a column {clash!r}. Remove one.")
        super().__init__(table, added, lambda: added_rows)
        self.row_names |= set() if key is None else {key}

    def _in_order(self, labels: Sheet) -> list[Row]:
        """The labels of a one-column file, without any header. They are paired with the rows by order."""
        rows, count = list(labels.rows()), sum(1 for _ in self._table.column_cells(0))
        has_header = len(rows) == count + 1 and rows[0] not in rows[1:]
        if self.source.train or len(rows) - has_header != count:
            raise InputError(
                f"{labels.path} has {len(rows):,} labels, and {self.path} has {count:,} samples. Labels are "
                "paired by order only with a single table of as many samples. Add a column of the samples' "
                f"names to both files; or, if the samples are columns, set {setting('transpose', True)}."
            )
        return rows[has_header:]

    def _find_keys(self, labels: Sheet, rows: list[Row]) -> tuple[int, int]:
        """The column that names the samples in the table, and the one that does in the label file."""
        here = {name_key(name): i for i, name in enumerate(self._table.names)} if self._table.header else {}
        pairs = [(here[key], j) for j, key in enumerate(map(name_key, labels.names)) if key in here]
        for i, j in [*pairs, *((0, j) for j in range(len(labels.names)))]:
            names, known = [*map(as_label, self._table.column_cells(i))], {as_label(row[j]) for row in rows}
            is_key = len(known) == len(rows) and 2 * sum(name in known for name in names) > len(names)
            # Under one name in both files, a key may repeat here, as a patient with several rows does.
            if is_key and ((i, j) in pairs or len(set(names)) == len(names)):
                return i, j
        raise InputError(
            f"no column of {labels.path} names each sample of {self.path} once. Give both files a column of "
            f"the samples' names; or, if the samples are columns, set {setting('transpose', True)}."
        )

    def _wanted_columns(self, labels: Sheet, key: int) -> list[int]:
        """The label, group and time columns of the label file. Its others could give the class away."""
        source, keys = self.source, list(map(name_key, labels.names))
        named = [name_key(each) for each in (source.group, source.time) if isinstance(each, str)]
        marks = [keys.index(name) for name in named if name in keys and keys.index(name) != key]
        free = [i for i in range(len(keys)) if i != key and i not in marks]
        if isinstance(source.label, tuple):
            return [*(labels.find(each, "label") for each in source.label), *marks]
        label = labels.find(source.label, "label") if source.label else roles.label_by_name(labels, free)
        return [roles.label_beside_text(labels, free) if label is None else label, *marks]
