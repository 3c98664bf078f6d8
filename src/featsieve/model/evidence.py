"""Counting the rows that a model labelled without evidence."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from featsieve.datasets.dataset import EXAMPLES, Occurrences
from featsieve.datasets.tables.typer import UNSEEN
from featsieve.errors import InputError
from featsieve.wording import fill

_NO_ACCIDENT = 0.001
"""A column with gaps in training may be empty in a few new rows, unless the chance of that is below this."""
_GUESS = ", so {n:its label is a guess/their labels are guesses}"
_NOTES = {
    "empty": "{n:,} of {rows:,} {rows:text/texts} {n:is/are} empty" + _GUESS,
    "no_term": "{n:,} of {rows:,} {rows:text/texts} {n:has/have} none of the model's terms" + _GUESS,
    "no_cell": "{n:,} of {rows:,} {rows:row/rows} {n:has/have} no cell that the model knows" + _GUESS,
    "unseen": "{n:,} of {rows:,} {rows:row/rows} {n:has/have} a category in {column!r} that training did not",
}


class NoEvidenceWarning(UserWarning):
    """Some rows were labelled although they held nothing that the model knows."""


class Evidence:
    """Counts over one input, which may come in several batches."""

    def __init__(self, ids: Sequence[str] = ()) -> None:
        """`ids` name the rows in the notes. Without them, rows count from 1."""
        self.rows, self._ids = 0, ids
        self.lacking: dict[tuple[str, str], Occurrences] = defaultdict(Occurrences)
        """The rows that lack evidence, by a key of _NOTES and the column, if it is about one."""
        self.known: Counter[str] = Counter()
        """For each column, the rows with a number, or with a category that training had."""

    def add_texts(self, texts: Sequence[str], terms_found: np.ndarray) -> None:
        rows = np.flatnonzero(terms_found == 0)
        is_empty = np.array([not texts[row].strip() for row in rows.tolist()], dtype=np.bool_)
        self._count("empty", rows[is_empty])
        self._count("no_term", rows[~is_empty])
        self.rows += len(texts)

    def add_table(self, table: np.ndarray, names: Sequence[str], categorical: Collection[str]) -> None:
        """`table` has NaN for a missing cell, and category codes in the columns named `categorical`."""
        unknown = np.isnan(table)
        for at, name in enumerate(names):
            if name in categorical:
                unknown[:, at] |= (unseen := table[:, at] == UNSEEN)
                self._count("unseen", np.flatnonzero(unseen), name)
        self.add_cells(names, ~unknown)
        self.add_rows(unknown.all(axis=1))

    def add_rows(self, has_no_cell: np.ndarray) -> None:
        self._count("no_cell", np.flatnonzero(has_no_cell))
        self.rows += len(has_no_cell)

    def add_cells(self, names: Sequence[str], is_known: np.ndarray) -> None:
        self.known.update(dict(zip(names, is_known.sum(axis=0).tolist(), strict=True)))

    def add(self, batch: "Evidence") -> None:
        self.rows += batch.rows
        self.known.update(batch.known)
        for key, tally in batch.lacking.items():
            self._add(key, tally.count, tally.examples)

    def check(self, missing_shares: Mapping[str, float] | None = None) -> None:
        """Stop if a column has only unseen categories or only empty cells. A single row may have either.

        `missing_shares` has, for the columns that must not be empty, their share of empty cells in training.
        """
        for (kind, column), tally in self.lacking.items():
            if kind == "unseen" and tally.count > 1 and not self.known[column]:
                raise InputError(
                    f"column {column!r} has no category that training had, in any of {self.rows:,} rows. "
                    "Check that it is the right column, with the same codes."
                )
        for column, share in (missing_shares or {}).items():
            if self.rows > 1 and not self.known[column] and share**self.rows < _NO_ACCIDENT:
                raise InputError(
                    f"column {column!r} is empty in all {self.rows:,} rows, and the model needs it. "
                    "Fill it in; or for a model without it, list it under `ignore` and run the study again."
                )

    def notes(self) -> list[str]:
        return [
            fill(_NOTES[kind], n=tally.count, rows=self.rows, column=column)
            + f": {', '.join(tally.examples)}{', ...' if tally.count > EXAMPLES else ''}"
            for (kind, column), tally in self.lacking.items()
        ]

    def _count(self, kind: str, rows: np.ndarray, column: str = "") -> None:
        if len(rows):
            places = (self.rows + rows[:EXAMPLES]).tolist()
            names = [self._ids[at] if self._ids else f"row {at + 1}" for at in places]
            self._add((kind, column), len(rows), names)

    def _add(self, key: tuple[str, str], count: int, examples: list[str]) -> None:
        tally = self.lacking[key]
        tally.count, tally.examples = tally.count + count, (tally.examples + examples)[:EXAMPLES]
