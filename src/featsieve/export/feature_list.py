"""features.csv: what a model reads, best first."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from featsieve.csv_files import write_csv
from featsieve.evaluation.folds import Fold
from featsieve.export.refit import FinalSelection
from featsieve.model.dates import as_dates
from featsieve.reporting.subsets import classes_of_terms


def write_features(
    path: Path, fold: Fold, selection: FinalSelection, dates: Collection[str], fills: bool
) -> None:
    """`dates` names the columns of dates, and `fills` says whether the model fills in missing cells."""
    matrix, ranked = fold.matrix, selection.ranked
    columns: dict[str, Sequence[object]] = {
        "rank": range(1, len(ranked) + 1),
        "feature": matrix.names[ranked].tolist(),
        "score": [None] * len(ranked) if selection.scores is None else selection.scores.tolist(),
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
    categories, fill = fold.matrix.categories.get(column), fold.fill[column]
    if categories is not None:
        kind, filled_with = "categorical", categories[int(fill)] if categories else None
    elif fold.matrix.names[column] in dates:
        kind, filled_with = "date", as_dates(np.array([fill]))[0]
    else:
        kind, filled_with = "numeric", fill.item()
    return {
        "type": kind,
        "missing_rows": np.isnan(cells).sum(),
        "filled_with": filled_with if fills else None,
    }
