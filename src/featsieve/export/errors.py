"""errors.csv: the rows that the chosen model gets wrong when it has not been fitted to them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from featsieve.csv_files import write_csv
from featsieve.datasets.arrays import Rows
from featsieve.evaluation.choice import Mistake
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.learning.row_batches import dense
from featsieve.model.dates import as_dates
from featsieve.model.predictor import Model

LONGEST_TEXT, LONGEST_EXAMPLE = 1000, 200
CELLS_SHOWN = 5
CONFUSIONS, EXAMPLES = 10, 3
"""The report shows this many of the commonest confusions, with this many rows for each."""

TextReader = Callable[[np.ndarray], list[str]]
"""Gives the texts of some rows of the data set."""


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
    columns: dict[str, Sequence[object]] = {
        **ids,
        "text": texts,
        "label": labels,
        "predicted": predicted,
        **details,
        "part": np.where(in_test_part, "test", "train").tolist(),
    }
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

    def spelled(column: int, value: float) -> str:
        if np.isnan(value):
            return "?"
        if matrix.names[column] in dates:
            return str(as_dates(np.array([value]))[0])
        return matrix.categories[column][int(value)] if column in matrix.categories else f"{value:.10g}"

    columns = ranked[:CELLS_SHOWN]
    cells = (zip(columns, row, strict=True) for row in dense(matrix.cut(rows, columns)).tolist())
    return [", ".join(f"{matrix.names[at]} = {spelled(at, value)}" for at, value in row) for row in cells]


def _one_line(text: str, longest: int) -> str:
    line = " ".join(text.replace("\0", "").split(maxsplit=longest))
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def _brief(cell: str | float) -> str:
    return cell if isinstance(cell, str) else f"{cell:.7g}"
