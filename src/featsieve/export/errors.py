"""errors.csv: the rows that the chosen model gets wrong when it has not been fitted to them."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from featsieve.csv_files import write_csv
from featsieve.evaluation.choice import Mistake
from featsieve.evaluation.folds import Matrix
from featsieve.export.dates import as_dates
from featsieve.export.held_out import HeldOut
from featsieve.export.row_ids import RowIds
from featsieve.model.answers import Answers
from featsieve.model.predictor import Model

LONGEST_TEXT, LONGEST_EXAMPLE = 1000, 200
CELLS_SHOWN = 5
CONFUSIONS, EXAMPLES = 10, 3
"""The report shows this many of the commonest confusions, with this many rows for each."""

TextReader = Callable[[np.ndarray], list[str]]
"""Gives the texts of some rows of the data set."""


def write_errors(
    path: Path, model: Model, held_out: HeldOut, row_ids: RowIds, texts_of: TextReader
) -> tuple[int, list[Mistake]]:
    """The rows whose own label is least probable come first, since theirs are the likeliest to be wrong.

    Returns the number of rows, and the report's examples.
    """
    answers = Answers.from_preferences(model, held_out.preferences)
    predicted, probabilities = answers.codes, answers.probabilities
    wrong = np.flatnonzero(predicted != held_out.truth)
    wrong = wrong[np.argsort(probabilities[wrong, held_out.truth[wrong]], kind="stable")]
    rows, truth, said = held_out.rows[wrong], held_out.truth[wrong], predicted[wrong]
    classes, in_test_part = np.array(model.classes, dtype=object), held_out.in_test_part[wrong]
    texts = [_one_line(text, LONGEST_TEXT) for text in texts_of(rows)]
    ids = row_ids.columns(rows)
    columns: dict[str, Sequence[object]] = {
        **ids,
        "text": texts,
        "label": classes[truth].tolist(),
        "predicted": classes[said].tolist(),
        "label_probability": _rounded(probabilities[wrong, truth]),
        "predicted_probability": _rounded(probabilities[wrong, said]),
        "part": np.where(in_test_part, "test", "train").tolist(),
    }
    write_csv(path, [list(columns), *zip(*columns.values(), strict=True)])

    # The report's confusion matrix is that of the test part, if there is one.
    shown = in_test_part == held_out.in_test_part.any()
    confusions = Counter(zip(truth[shown].tolist(), said[shown].tolist(), strict=True))
    return len(rows), [
        Mistake(
            id=ids["id"][at],
            text=_one_line(texts[at], LONGEST_EXAMPLE),
            label=classes[label],
            predicted=classes[other],
        )
        for (label, other), _ in confusions.most_common(CONFUSIONS)
        for at in np.flatnonzero(shown & (truth == label) & (said == other))[:EXAMPLES]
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
    return [
        ", ".join(
            f"{matrix.names[at]} = {spelled(at, value)}" for at, value in zip(columns, row, strict=True)
        )
        for row in matrix.cut(rows, columns).tolist()
    ]


def _one_line(text: str, longest: int) -> str:
    line = " ".join(text.replace("\0", "").split(maxsplit=longest))
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def _rounded(probabilities: np.ndarray) -> list[float]:
    return [float(f"{each:.3g}") for each in probabilities.tolist()]
