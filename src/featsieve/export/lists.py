"""The two lists beside a model.

features.csv has what it reads, best first. errors.csv has the rows that it gets wrong out of fold.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from featsieve.csv_files import write_csv
from featsieve.datasets.arrays import Rows
from featsieve.evaluation.choice import Mistake
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.export.selected_table import SelectedTable
from featsieve.model.predictor import Model
from featsieve.reporting.subsets import classes_of_terms

LONGEST_TEXT, LONGEST_EXAMPLE = 1000, 200
CELLS_SHOWN = 5
CONFUSIONS, EXAMPLES = 10, 3
"""The report shows this many of the commonest confusions, with this many rows for each."""

TextReader = Callable[[np.ndarray], list[str]]
"""Gives the texts of some rows of the data set."""


def write_features(path: Path, table: SelectedTable, scores: list[Any], fill: np.ndarray | None) -> None:
    """`table` has the training rows, and `fill` what the model puts into their missing cells, if it does."""
    places = range(len(table.names))
    columns: dict[str, Any] = {"rank": [at + 1 for at in places], "feature": table.names, "score": scores}
    if isinstance(table.x, np.ndarray):
        kinds = dict.fromkeys(table.dates, "date") | dict.fromkeys(table.categories, "categorical")
        columns["type"] = [kinds.get(at, "numeric") for at in places]
        columns["missing_rows"] = np.isnan(table.x).sum(axis=0)
        columns["filled_with"] = [None] * len(places) if fill is None else table.cells(fill[None])[0]
    else:
        columns["documents"] = documents = np.bincount(table.x.indices, minlength=len(places))
        if classes := table.target.names:
            commonest = classes_of_terms(table.x, table.y, np.arange(len(table.y)))
            columns["commonest_in"] = [classes[each] for each in commonest]
        else:
            columns["mean_label"] = ((table.x > 0).T @ table.y / np.maximum(documents, 1)).tolist()
    write_csv(path, [list(columns), *zip(*columns.values(), strict=True)])


def write_errors(
    path: Path, model: Model, held_out: Outcome, is_test: np.ndarray, data: Rows, texts_of: TextReader
) -> tuple[int, list[Mistake]]:
    """Returns the number of rows, and the report's examples."""
    head, decisions = model.head, held_out.decisions
    wrong, details = head.mistakes(decisions, held_out.truth)
    rows, in_test_part = held_out.rows[wrong], is_test[wrong]
    labels, predicted = (head.target.cells(y[wrong]) for y in (held_out.truth, head.predicted(decisions)))
    texts = [_one_line(text, LONGEST_TEXT) for text in texts_of(rows)]
    ids = data.ids_of(rows)
    columns: dict[str, Sequence[object]] = {**ids, "text": texts, "label": labels, "predicted": predicted}
    columns |= details | {"part": np.where(in_test_part, "test", "train").tolist()}
    write_csv(path, [list(columns), *zip(*columns.values(), strict=True)])

    # The report's confusion matrix is that of the test part, if there is one.
    confusions = defaultdict(list)
    for at in np.flatnonzero(in_test_part == is_test.any()).tolist():
        confusions[labels[at], predicted[at]].append(at)
    return len(rows), [
        Mistake(
            id=ids["id"][at],
            text=_one_line(texts[at], LONGEST_EXAMPLE),
            label=_brief(labels[at]),
            predicted=_brief(predicted[at]),
        )
        for examples in sorted(confusions.values(), key=len, reverse=True)[:CONFUSIONS]
        for at in examples[:EXAMPLES]
    ]


def cells_as_texts(matrix: Matrix, dates: Collection[str], ranked: np.ndarray, rows: np.ndarray) -> list[str]:
    """Rows of a table by their cells in the first of the `ranked` columns: "age = 45, job = admin"."""
    table = SelectedTable.of(matrix, rows, ranked[:CELLS_SHOWN], dates)
    cells = (zip(table.names, row, strict=False) for row in table.rows())
    return [", ".join(f"{name} = {_brief(cell, 10)}" for name, cell in row) for row in cells]


def _one_line(text: str, longest: int) -> str:
    line = " ".join(text.replace("\0", "").split(maxsplit=longest))
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def _brief(cell: object, digits: int = 7) -> str:
    return f"{cell:.{digits}g}" if isinstance(cell, float) else "?" if cell is None else str(cell)
