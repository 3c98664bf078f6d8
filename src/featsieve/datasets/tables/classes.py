"""Each row's label, and which rows to keep: `classes`, `class_names` and `max_per_class`."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from math import isnan
from typing import Any

from featsieve.config.advice import setting
from featsieve.config.source import as_label, labels_cell
from featsieve.datasets import targets
from featsieve.datasets.cells import matcher, merge_spellings
from featsieve.datasets.dataset import Dataset, Occurrences, Reading, TextRow, in_batches
from featsieve.datasets.location import Location
from featsieve.datasets.tables.sheet import Sheet
from featsieve.datasets.targets import Lists, Names, label_cell, read_lists
from featsieve.errors import InputError, suggest


def _digested(batch: Dataset) -> Dataset:
    batch.reading.add_to_digest(batch.parts, batch.labels, map(str.encode, batch.texts or ()))
    return batch


class ClassFilter:
    """Names each row's class, and decides which rows stay. Call `draw_sample` on all rows before `keep`."""

    def __init__(
        self, origin: Sheet | Location, reading: Reading, column: int = 0, is_categorical: bool = False
    ) -> None:
        """A table's labels are in its `column`. They may be a number, unless it `is_categorical`.

        A corpus's labels are the names of folders or files, which are classes unless `target` says not.
        """
        source, sheet = origin.source, origin if isinstance(origin, Sheet) else None
        self._source, self._reading, self._sheet = source, reading, sheet
        self._where = sheet.path if sheet else origin
        self._stored_type = sheet.stored_types.get(column) if sheet else None
        self._declared = targets.declared_target(source, is_categorical or not sheet)
        self._may_list = targets.may_list_labels(source, is_categorical or not sheet)
        self._names: dict[str, str | None] = {}
        self._labelled: set[str] = set()
        self._sample: set[str] | None = None

    def draw_sample(self, rows: Iterable[tuple[str, str, str]]) -> None:
        """Settle the classes' names from (id, part, label) rows, and draw the rows that the cap allows."""
        cap = self._source.max_per_class
        counts: Counter[str] = Counter()
        first_rows: dict[str, str] = {}
        drawn: dict[tuple[str, str], list[tuple[bytes, str]]] = defaultdict(list)
        for row_id, part, label in rows:
            counts[label] += 1
            first_rows.setdefault(label, row_id)
            if cap:
                # A hash of the id, so that order does not matter and a larger sample holds the smaller.
                lot = blake2b(f"{self._source.sample_seed}:{row_id}".encode(), digest_size=8).digest()
                heap = drawn[part, label]
                (heapq.heappush if len(heap) < cap else heapq.heappushpop)(heap, (lot, row_id))
        named = {*self._source.classes, *self._source.class_names}
        for label in {"", *targets.missing_labels(counts)} - named:
            del counts[label]
        reading = self._reading
        lists = read_lists(counts, self._declared == "labels") if self._may_list else Lists(None)
        if lists.names is not None:
            reading.target, reading.could_be = "labels", "classes" if lists.is_guess else None
            # An empty cell is a row with no label, unless the column has another way to say that.
            spells_none = reading.label_columns or [] in lists.names.values()
            self._name_labels(lists.names if spells_none else {**lists.names, "": []}, counts)
            return
        reading.target = self._declared or ("number" if targets.is_quantity(counts) else "classes")
        if not self._declared and targets.could_be_either(counts, reading.target):
            reading.could_be = "classes" if reading.target == "number" else "number"
        elif lists.is_guess and reading.target == "classes":
            reading.could_be = "labels"
        if reading.target == "number":
            self._spell_numbers({label: first_rows[label] for label in counts})
            return
        self._labelled = set(counts)
        self._name_classes(counts)
        if cap:
            by_class: dict[tuple[str, str | None], list[tuple[bytes, str]]] = defaultdict(list)
            for (part, label), heap in drawn.items():
                by_class[part, self._names.get(label)] += heap
            self._sample = {row_id for lots in by_class.values() for _, row_id in heapq.nlargest(cap, lots)}

    def keep(self, row_id: str, label: str) -> str | None:
        """The row's class, or None after recording why it is left out."""
        name = self._names.get(label)
        if not name:
            self._reading.skip("other_class" if label in self._labelled else "no_label", row_id)
        elif self._sample is not None and row_id not in self._sample:
            self._reading.skip("over_cap", row_id)
            return None
        return name

    def filter_texts(self, read: Callable[[Reading], Iterator[TextRow]]) -> Iterator[Dataset]:
        """The rows to keep. They are read twice, first for their labels, so that none is held in memory."""
        merged: dict[str, Any] = self._merged(read(Reading())) if self._declared == "labels" else {}
        rows = ((row_id, part, merged.get(row_id, label)) for row_id, label, part, _, _ in read(Reading()))
        self.draw_sample(row for row in rows if row[2] is not None)
        return map(_digested, in_batches(self._kept(read(self._reading), merged), self._reading))

    def _kept(self, rows: Iterable[TextRow], merged: dict[str, Any]) -> Iterator[TextRow]:
        for row_id, label, part, group, text in rows:
            if (cell := merged.get(row_id, label)) is None:
                self._reading.skip("merged", row_id)
            elif name := self.keep(row_id, cell):
                yield row_id, name, part, group, text

    def _merged(self, rows: Iterable[TextRow]) -> dict[str, Any]:
        """By id, the cell of a text that has a row for each of its labels; and None for its later rows."""
        copies: dict[object, list[tuple[str, str]]] = defaultdict(list)
        for row_id, label, part, group, text in rows:
            copies[(part, group, hash(text)) if text else row_id].append((row_id, label))
        if self._sheet and read_lists({label for each in copies.values() for _, label in each} - {""}).names:
            return {}
        merged: dict[str, Any] = {}
        for each in copies.values():
            if len(labels := sorted({label for _, label in each} - {""})) > 1:
                merged |= dict.fromkeys(row_id for row_id, _ in each) | {each[0][0]: label_cell(labels)}
        return merged

    def _name_labels(self, lists: Names, counts: Counter[str]) -> None:
        """Each label is named as a class would be. A row stays even if `classes` leaves it none."""
        self._source.refuse(["positive", "max_per_class"], self._where, "a row has several labels")
        sizes: Counter[str] = Counter()
        for cell, names in lists.items():
            sizes.update(dict.fromkeys(names, counts[cell]))
        self._name_classes(sizes)
        kept = self._names.get
        self._names = {cell: labels_cell(filter(None, map(kept, names))) for cell, names in lists.items()}

    def _spell_numbers(self, first_rows: dict[str, str]) -> None:
        """Each label becomes its number, as Python spells it."""
        from featsieve.datasets.tables.typer import Typer, label_numbers  # planning needs no NumPy

        source, reading, sheet = self._source, self._reading, self._sheet
        source.refuse(["classes", "positive", "max_per_class"], self._where, "the target is a number")
        typer = Typer(self._where, [*first_rows.values()], sheet.decimal() if sheet else ".", source.missing)
        typed = label_numbers(typer, reading.label_column or "label", first_rows, source.class_names)
        numbers = zip(first_rows, typed.values.tolist(), strict=True)
        self._names = {cell: repr(number + 0) for cell, number in numbers if not isnan(number)}
        reading.label_type, reading.label_unit = "float", typed.unit

    def _name_classes(self, counts: Counter[str]) -> None:
        source = self._source
        merged = merge_spellings(counts, {*source.classes, *source.class_names, source.positive or ""})
        match = matcher(merged.values())  # YAML reads TRUE as True, and 010 as 10
        renamed = {match(old): new for old, new in source.class_names.items()}
        wanted = {each if each in renamed.values() else match(each) for each in source.classes}
        sizes: Counter[str] = Counter()
        for spelling, label in merged.items():
            name = renamed.get(label, label)
            is_kept = name and (not wanted or name in wanted or label in wanted)
            self._names[spelling] = name if is_kept else None
            if is_kept:
                sizes[name] += counts[spelling]
                if as_label(spelling) != as_label(label):
                    self._reading.respelled.setdefault(name, Occurrences()).add(spelling, counts[spelling])

        for label in sorted({merged[spelling] for spelling, name in self._names.items() if not name}):
            self._reading.skip("class", label)
        self._reading.label_type = targets.label_type(sizes, self._stored_type)
        if self._may_list and self._reading.target == "classes" and (reason := targets.why_names(sizes)):
            column = self._reading.label_column
            raise InputError(
                f"{self._where}, column {column!r}: {reason} If it is not the label, set "
                f"{setting('label')}. If each value is one class, set {setting('categorical', [column])}."
            )
        unknown = [("classes", each) for each in source.classes if not (match(each) or each in sizes)]
        if not source.catalog:  # a user's copy of a known data set may lack some of its classes
            unknown += [("class_names", old) for old in source.class_names if not match(old)]
        for key, name in unknown:
            known = sorted({renamed.get(label, label) for label in merged.values()} | {*merged.values()})
            raise InputError(f"{self._where}: `{key}` has {name!r}, but no row does. {suggest(name, known)}")
