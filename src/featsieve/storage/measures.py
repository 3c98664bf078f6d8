"""A data set's scores: a row for each selector, classifier, k and split."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from featsieve.files import read_notes, read_parquet, write_parquet
from featsieve.target.base import Target
from featsieve.target.class_scores import ClassScores, class_scores, scores_by_class
from featsieve.target.forms import TargetKind

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Measures:
    scores: "pd.DataFrame"
    """selector, classifier, k (missing where the method chose its size), split, purpose, n_features,
    empty_rows, the metrics, and the target's `tallies`. Empty if all refused."""
    classes: list[str]
    positive: str | None
    """With two classes, the one that ROC AUC and the spam rates count as positive."""
    refusals: dict[str, str]
    """Selectors that could not take the data, with their messages."""
    kind: TargetKind = "classes"

    def confusion(self, rows: Mapping[str, Any]) -> np.ndarray:
        """The sum of the confusion matrices of some `rows`, given by column. True classes are its rows."""
        n = len(self.classes)
        cells, counts = (np.concatenate([*rows[f"confusion_{part}"]]) for part in ("cells", "counts"))
        return np.bincount(cells, counts, minlength=n * n).astype(np.intp).reshape(n, n)

    def class_scores(self, rows: Mapping[str, Any]) -> ClassScores:
        """Of each class or label, from the predictions of those rows together."""
        if "confusion_cells" in rows:
            return class_scores(self.confusion(rows))
        return scores_by_class(*(rows[f"label_{part}"].sum() for part in ("right", "true", "predicted")))

    @property
    def reported(self) -> "pd.DataFrame":
        """The rows that results are quoted from: those of the test split, if there is one."""
        tested = self.scores[self.scores["purpose"] == "test"]
        return tested if len(tested) else self.scores


_KEYS = {"selector": "string", "classifier": "string", "k": "int64", "split": "int64", "purpose": "string"}


def write_measures(path: Path, rows: list[dict[str, Any]], target: Target, refusals: dict[str, str]) -> None:
    table = pa.Table.from_pylist(rows) if rows else pa.schema(_KEYS).empty_table()
    notes = {"classes": target.names, "positive": target.positive, "refusals": refusals, "kind": target.kind}
    write_parquet(path, table, notes)


def read_measures(path: Path) -> Measures:
    return Measures(read_parquet(path).to_pandas().astype({"k": "Int64"}), **read_notes(path))
