"""The rows of the long files, which hold every number for a user's own analysis."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pa_csv

from featsieve.csv_files import inert_field
from featsieve.storage.measures import Measures
from featsieve.target.metrics import METRICS

Rows = Iterator[Sequence[object]]

_KEYS = ["selector", "classifier", "k", "split"]
FEATURES = pa.schema(
    {"selector": pa.string(), "k": pa.int64(), "feature": pa.string(), "class": pa.string()}
    | {"share_of_splits": pa.float64(), "mean_rank": pa.float64()}
)


def score_rows(datasets: Mapping[str, Measures], metrics: Iterable[str] = ()) -> Rows:
    """The rows of scores.csv. Any of `metrics` that is not among the usual columns gets one at the end."""
    usual = {
        kind: [
            name
            for name, metric in METRICS.items()
            if kind in metric.targets and (metric.always_written or kind != "classes")
        ]
        for kind in ("classes", *(measures.kind for measures in datasets.values()))
    }
    first = [*_KEYS, "n_features", *usual["classes"], "empty_rows"]
    columns = list(dict.fromkeys(chain(first, *usual.values(), metrics)))
    yield ["dataset", *columns]
    for dataset, measures in datasets.items():
        for row in _rows(measures, columns):
            yield [dataset, *row]


def class_score_rows(datasets: Mapping[str, Measures]) -> Rows:
    yield ["dataset", *_KEYS, "class", "precision", "recall", "f1", "support"]
    for dataset, measures in datasets.items():
        columns = {name: values.to_numpy() for name, values in measures.reported.items()}
        for at, keys in enumerate(_rows(measures, _KEYS) if measures.classes else ()):
            scores = measures.class_scores({name: values[at : at + 1] for name, values in columns.items()})
            for row in zip(measures.classes, *(each.tolist() for each in scores), strict=True):
                yield [dataset, *keys, *row]


def write_features(path: Path, datasets: Mapping[str, pa.Table]) -> None:
    """features.csv, with the cells of `write_csv`. Arrow writes it, since it can have a million rows."""
    with path.open("wb") as file:
        file.write(",".join(["dataset", *FEATURES.names]).encode("utf-8-sig") + b"\n")
        for dataset, features in datasets.items():
            columns = dict(zip(FEATURES.names, features.columns, strict=True))
            columns |= {name: _inert(columns[name].combine_chunks()) for name in ("feature", "class")}
            table = pa.table({"dataset": pa.repeat(dataset, len(features)), **columns})
            pa_csv.write_csv(table, file, pa_csv.WriteOptions(include_header=False))


def _inert(texts: pa.Array) -> pa.Array:
    """`inert_field` of each text. Only those that start with a sign or a space can need it."""
    is_suspect = pc.match_substring_regex(texts, r"^[=+\-@\pZ\pC]").fill_null(False)
    safe = [inert_field(text) for text in texts.filter(is_suspect).to_pylist()]
    return pc.replace_with_mask(texts, is_suspect, pa.array(safe, pa.string()))


def _rows(measures: Measures, columns: list[str]) -> Iterator[tuple]:
    frame = measures.reported.reindex(columns=columns)
    frame["k"] = frame["k"].to_numpy(dtype=object, na_value=None)
    return frame.itertuples(index=False, name=None)
