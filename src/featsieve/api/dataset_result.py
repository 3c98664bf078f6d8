"""One data set's results, read into memory so that a later run in their folder cannot change them."""

import csv
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd
import pyarrow as pa

from featsieve.audit.findings import Audit
from featsieve.config.paths import Paths
from featsieve.csv_files import inert_field
from featsieve.evaluation.choice import Exported
from featsieve.files import read_parquet
from featsieve.model.file_format import load_model
from featsieve.model.folder import ERRORS
from featsieve.model.predictor import Model
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.summary import Summary
from featsieve.storage.measures import Measures, read_measures
from featsieve.target.labels import Labels
from featsieve.workflow.answer import read_answer


class ModelFiles(NamedTuple):
    model: Model
    features: pd.DataFrame
    errors: pd.DataFrame


class DatasetResult(NamedTuple):
    summary: Summary
    exported: Exported | None
    audit: Audit
    column_sheet: ColumnSheet | None
    measures: Measures
    selections: pa.Table
    model_files: ModelFiles | None

    @classmethod
    def read(cls, paths: Paths, exports: bool, index: pd.Index | None = None) -> Self:
        """`index` has the caller's id for each row, if the data was in memory."""
        summary, exported, audit, sheet = read_answer(paths, exports)
        measures, selections = read_measures(paths.measures), read_parquet(paths.features)
        model_files = _read_model_files(paths.model, index) if exported and not exported.obstacle else None
        return cls(summary, exported, audit, sheet, measures, selections, model_files)


def _read_model_files(folder: Path, index: pd.Index | None) -> ModelFiles:
    model = load_model(folder)
    features = _read_csv(folder / "features.csv", {"feature", "commonest_in", "type", "filled_with"})
    errors = _read_csv(folder / ERRORS, {"id", "row", "text", "label", "predicted", "part"})
    typed = dict(zip(model.classes, model.classes_.tolist(), strict=True))
    target = model.head.target

    def as_predicted(cell: str) -> Any:
        if isinstance(target, Labels):
            return [typed[name] for name in target.names_in(cell)]
        return typed[cell] if typed else float(cell)

    errors = errors.assign(**{name: errors[name].map(as_predicted) for name in ("label", "predicted")})
    if "commonest_in" in features:
        features["commonest_in"] = features["commonest_in"].map(typed)
    errors = errors.set_index("id")
    if index is not None:  # the reader numbered the stored rows from 1
        numbers = errors.pop("row") if "row" in errors else errors.index
        errors.index = index[numbers.astype(int) - 1]
    return ModelFiles(model, features, errors)


def _read_csv(path: Path, texts: set[str]) -> pd.DataFrame:
    """Undoes `write_csv`. Unlike pandas' reader, it leaves terms such as 007 and NA as they are."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        names, *rows = csv.reader(file)
    cells = [[it[1:] if it[:1] == "'" and inert_field(it[1:]) == it else it for it in row] for row in rows]
    table = pd.DataFrame(cells, columns=names)
    return table.assign(**{name: pd.to_numeric(table[name]) for name in names if name not in texts})
