"""A user's texts or table, as batches of the features that a model reads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from featsieve.datasets.cells import as_text, join_texts
from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables.frames import Frame, as_frame, is_frame
from featsieve.datasets.tables.sheet import match_columns
from featsieve.datasets.tables.typer import Typer, as_coded
from featsieve.errors import InputError
from featsieve.learning.plain_rows import for_scipy
from featsieve.learning.row_batches import row_batches
from featsieve.model.evidence import Evidence
from featsieve.text.code_points import chunks
from featsieve.text.indicators import Indicator, count_indicators
from featsieve.text.segmenter import Segmenter, Vocabulary

_CHARACTERS_AT_ONCE = 1 << 18  # the arrays of one chunk stay in the processor's cache


@dataclass(frozen=True)
class Terms:
    names: list[str]
    text: dict[str, Any]
    """Segmenter's settings, with the contents of any word list."""
    indicators: dict[str, Sequence[Any]] = field(default_factory=dict)
    """The terms that stand for a column beside the text, each with the fields of its Indicator."""
    missing: Sequence[str] = field(default_factory=list)
    """The data set's own spellings of a missing cell in those columns."""

    @property
    def column_names(self) -> list[str]:
        """The columns that it reads beside the text."""
        return list(dict.fromkeys(column for column, _, _ in self.indicators.values()))

    def columns(self, layout: Reading) -> "Columns":
        codes = {name: dict[str, int]() for name, kind in layout.columns.items() if kind == "categorical"}
        for column, _, category in (each for each in self.indicators.values() if each[1] == "="):
            codes[column][str(category)] = len(codes[column])
        return Columns(self.column_names, codes, list(self.missing))

    def batches(self, given: Any, layout: Reading, evidence: Evidence) -> Iterator[Any]:
        """Term counts, some texts at a time. Texts without any of the terms are counted in `evidence`."""
        of_columns, done = None, 0
        if self.indicators:
            if not (given := as_frame([given] if isinstance(given, str) else given)).ids:
                return
            of_columns = self._of_columns(given, layout, evidence)
        for texts in filter(None, chunks(self.texts(given, layout), _CHARACTERS_AT_ONCE)):
            counts: Any = self._vocabulary.count(texts)
            if of_columns is not None:
                counts = for_scipy(counts) + of_columns[done : (done := done + len(texts))]
            evidence.add_texts(texts, np.diff(counts.indptr))
            yield counts

    def _of_columns(self, frame: Frame, layout: Reading, evidence: Evidence) -> Any:
        """Rows x all terms, with the counts of the indicators."""
        from scipy.sparse import eye_array

        if len(frame.names) == 1:
            needed = ", ".join([*layout.text_columns, *self.column_names])
            raise InputError(
                f"this model reads more than a text. Give it a table with the columns {needed}; "
                "or for a model of the text alone, list the others under `ignore` and run the study again."
            )
        table = (columns := self.columns(layout)).typed(frame, layout)
        evidence.add_cells(columns.names, ~np.isnan(table))
        indicators = [Indicator(*each) for each in self.indicators.values()]
        cells = dict(zip(columns.names, table.T, strict=True))
        places = eye_array(len(self.names), dtype=np.int32, format="csr")
        places = places[list(map(self.names.index, self.indicators))]
        return (count_indicators(indicators, cells, columns.categories) @ places).sorted_indices()

    @property
    def of_text(self) -> list[str]:
        """The names, with an empty one for each indicator, which no text has."""
        return ["" if name in self.indicators else name for name in self.names]

    def texts(self, given: Any, layout: Reading) -> Iterator[str]:
        if is_frame(given) or isinstance(given, Frame):
            given = _joined_texts(as_frame(given), layout)
        elif isinstance(given, str):
            given = [given]
        elif isinstance(given, bytes | Mapping | Path) or not isinstance(given, Iterable):
            raise InputError(f"this model reads a list of texts, not a {type(given).__name__}.")
        return (each if type(each) is str else _text(each, number) for number, each in enumerate(given, 1))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.of_text, Segmenter.of_model(self.text))


@dataclass(frozen=True)
class Columns:
    names: list[str]
    categories: dict[str, dict[str, int]]
    """For each categorical column, the code of each category that training saw."""
    missing: list[str]
    """The data set's own spellings of a missing cell."""

    @property
    def column_names(self) -> list[str]:
        return self.names

    def batches(self, given: Any, layout: Reading, evidence: Evidence) -> Iterator[np.ndarray]:
        """Numbers and category codes, some rows at a time. Unseen categories are counted in `evidence`."""
        frame = as_frame(given)
        if not frame.ids:
            return
        if layout.is_sparse:
            x = self._sparse(frame, layout)
            evidence.add_rows(np.diff(x.indptr) == 0)
            yield from (x[rows] for rows in row_batches(x.shape[0], 100))
            return
        table = self.typed(frame, layout)
        evidence.add_table(table, self.names, self.categories)
        width = len(self.names) + sum(map(len, self.categories.values())) + 100
        for rows in row_batches(len(table), width):
            yield np.ascontiguousarray(table[rows])

    def _sparse(self, frame: Frame, layout: Reading) -> Any:
        """The rows for a model of a sparse table, to which an empty cell is 0."""
        from scipy.sparse import csr_array

        if frame.matrix is None:
            x = csr_array(self.typed(frame, layout))
        else:
            places = dict(zip(layout.columns, _places(frame, list(layout.columns), layout), strict=True))
            x = csr_array(frame.matrix[:, [places[name] for name in self.names]], dtype=float)
        x.sum_duplicates()
        x.data[np.isnan(x.data)] = 0
        x.eliminate_zeros()
        return x

    def typed(self, frame: Frame, layout: Reading) -> np.ndarray:
        # Without names, a table of just the model's columns has them in the training file's order.
        wanted = list(layout.columns)
        places = dict(zip(wanted, _places(frame, wanted, layout), strict=True))
        typer = Typer(frame.path, frame.ids, frame.decimal or layout.decimal, self.missing, frame.date_order)
        table = np.empty((len(frame.ids), len(self.names)), order="F")
        for at, name in enumerate(self.names):
            column = frame.column(places[name])
            if name in self.categories:
                table[:, at] = typer.known_categories(column, self.categories[name])
            elif layout.columns[name] == "date":
                table[:, at] = typer.days(name, column, layout.date_orders.get(name))
            else:
                unit, others = layout.units.get(name, ""), layout.other_units.get(name, ())
                table[:, at] = typer.numbers(name, column, unit, others)
        return table


def _places(frame: Frame, wanted: list[str], layout: Reading) -> list[int]:
    place_of = {name: place for place, name in enumerate(frame.names)}
    if not frame.header or not place_of.keys() >= set(wanted):
        return match_columns(frame, wanted, layout)
    if repeated := {name for place, name in enumerate(frame.names) if place_of[name] != place} & set(wanted):
        raise InputError(f"the table has two columns called {min(repeated)!r}. Remove one.")
    return [place_of[name] for name in wanted]


def _joined_texts(frame: Frame, layout: Reading) -> Iterator[str]:
    alone = len(frame.names) == 1 and len(layout.text_columns) <= 1
    if not alone and not layout.text_columns:
        raise InputError("which column of the table is the text? Pass that one, as in table['text'].")
    places = [0] if alone else _places(frame, layout.text_columns, layout)
    columns = [as_coded(frame.column(at)) for at in places]
    for row in range(len(frame.ids)):
        yield join_texts(as_text(each.values[each.codes[row]]) for each in columns)


def _text(given: Any, number: int) -> str:
    """A missing text is an empty one."""
    if given is None or isinstance(given, str | int | float) or type(given).__name__ == "NAType":
        return as_text(given)
    raise InputError(f"text {number} is a {type(given).__name__}. Give each text as a str.")
