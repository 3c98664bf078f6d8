"""A table whose labels are in a second file."""

from collections.abc import Callable

from featsieve.config.advice import setting
from featsieve.config.labels import as_label
from featsieve.datasets.cells import as_text, name_key
from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.header import Row
from featsieve.datasets.tables.sheet import Extended, Sheet
from featsieve.errors import InputError


class WithLabels(Extended):
    """The table's own columns, then the other file's label, and its group and time if they are there."""

    def __init__(self, table: Sheet, open_labels: Callable[[bool | None], Sheet]) -> None:
        """`open_labels` opens the other file, given whether it has a header."""
        self._table, self.path, self.source, labels = table, table.path, table.source, open_labels(None)
        if len(labels.names) == 1:
            key, added_rows = None, self._in_order(open_labels(False))
            added = [self.source.label if isinstance(self.source.label, str) else "label"]
        else:
            rows = list(labels.rows(Reading()))
            key, key_there = self._find_keys(labels, rows)
            taken = self._wanted_columns(labels, key_there)
            by_key = {as_label(row[key_there]): [row[i] for i in taken] for row in rows}
            added = [labels.names[i] for i in taken]
            added_rows = [by_key.get(name, [""] * len(taken)) for name in self._cells(key)]
        own = {name_key(name) for name in table.names}
        if clash := next((name for name in added if name_key(name) in own), None):
            raise InputError(f"{table.path} and {labels.path} both have a column {clash!r}. Remove one.")
        super().__init__(table, added, lambda: added_rows)
        self.row_names |= set() if key is None else {key}

    def _cells(self, column: int) -> list[str]:
        blocks = self._table.blocks([column], Reading())
        return [as_label(as_text(cell)) for (cells,) in blocks for cell in cells]

    def _in_order(self, labels: Sheet) -> list[Row]:
        """The labels of a one-column file, without any header. They are paired with the rows by order."""
        rows, count = list(labels.rows(Reading())), len(self._cells(0))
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
            names, listed = self._cells(i), [as_label(row[j]) for row in rows]
            known = set(listed)
            is_key = len(known) == len(listed) and 2 * sum(name in known for name in names) > len(names)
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
