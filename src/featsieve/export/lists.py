"""The two lists beside a model.

features.csv has what it reads, best first. errors.csv has the rows that it gets wrong out of fold.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from featsieve.csv_files import write_csv
from featsieve.datasets.arrays import Rows
from featsieve.datasets.tables.dates import as_dates
from featsieve.evaluation.choice import Mistake
from featsieve.evaluation.folds import Fold, Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.export.refit import FinalSelection
from featsieve.learning.row_batches import dense
from featsieve.model.predictor import Model
from featsieve.reporting.subsets import classes_of_terms

LONGEST_TEXT, LONGEST_EXAMPLE = 1000, 200
CELLS_SHOWN = 5
CONFUSIONS, EXAMPLES = 10, 3
"""The report shows this many of the commonest confusions, with this many rows for each."""

TextReader = Callable[[np.ndarray], list[str]]
"""Gives the texts of some rows of the data set."""


def write_features(
    path: Path, fold: Fold, selection: FinalSelection, dates: Collection[str], fills: bool
) -> None:
    """`dates` names the columns of dates, and `fills` says whether the model fills in missing cells."""
    matrix, ranked = fold.matrix, selection.ranked
    columns: dict[str, Sequence[object]] = {
        "rank": range(1, len(ranked) + 1),
        "feature": matrix.names[ranked].tolist(),
        "score": selection.scores,
    }
    x = matrix.cut(fold.train, ranked)
    if matrix.is_text:
        columns |= _about_terms(fold, x)
    else:
        facts = [_about_column(fold, at, cells, dates, fills) for at, cells in zip(ranked, x.T, strict=True)]
        columns |= {key: [each[key] for each in facts] for key in facts[0]}
    write_csv(path, [list(columns), *zip(*columns.values(), strict=True)])


def _about_terms(fold: Fold, counts: csr_array) -> dict[str, Sequence[object]]:
    y, target = fold.matrix.y[fold.train], fold.matrix.target
    documents = np.bincount(counts.indices, minlength=counts.shape[1])
    if target.names:
        commonest = classes_of_terms(counts, y, np.arange(counts.shape[0]))
        return {"documents": documents.tolist(), "commonest_in": [target.names[each] for each in commonest]}
    means = (counts > 0).T @ y / np.maximum(documents, 1)
    return {"documents": documents.tolist(), "mean_label": means.tolist()}


def _about_column(
    fold: Fold, column: int, cells: np.ndarray, dates: Collection[str], fills: bool
) -> dict[str, object]:
    assert fold.fill is not None
    matrix, is_date = fold.matrix, fold.matrix.names[column] in dates
    return {
        "type": "categorical" if column in matrix.categories else "date" if is_date else "numeric",
        "missing_rows": np.isnan(cells).sum(),
        "filled_with": _as_read(matrix, dates, column, fold.fill[column].item()) if fills else None,
    }


def _as_read(matrix: Matrix, dates: Collection[str], column: int, value: float) -> object:
    """A cell as a category's name, a date or a number."""
    if (categories := matrix.categories.get(column)) is not None:
        return categories[int(value)] if categories else None
    return as_dates(np.array([value]))[0] if matrix.names[column] in dates else value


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
        cell = "?" if np.isnan(value) else _as_read(matrix, dates, column, value)
        return f"{cell:.10g}" if isinstance(cell, float) else str(cell)

    columns = ranked[:CELLS_SHOWN]
    cells = (zip(columns, row, strict=True) for row in dense(matrix.cut(rows, columns)).tolist())
    return [", ".join(f"{matrix.names[at]} = {spelled(at, value)}" for at, value in row) for row in cells]


def _one_line(text: str, longest: int) -> str:
    line = " ".join(text.replace("\0", "").split(maxsplit=longest))
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def _brief(cell: str | float) -> str:
    return cell if isinstance(cell, str) else f"{cell:.7g}"
