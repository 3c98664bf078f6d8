"""One combination's predictions: a row for each split, k and test row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsieve.errors import Refusal
from featsieve.evaluation.outcomes import Outcome
from featsieve.files import add_notes, parquet_reader, parquet_writer, read_notes
from featsieve.target.base import Target
from featsieve.target.targets import load_target

_SUMMARY = ("split", "k", "n_features", "empty_rows", "fit_seconds", "predict_seconds")


def write_outcomes(path: Path, outcomes: Iterable[Outcome], target: Target) -> None:
    """Each outcome is a row group. A Refusal while they are made is stored as the result."""
    summaries, refusal, value = [], None, _as_column(target.parse([]), target).type
    precision = np.float32 if len(target.names) > 2 else np.float64  # many outputs are most of the file
    schema = pa.schema(
        {"split": pa.int32(), "k": pa.int64(), "row": pa.int32(), "label": value, "predicted": value}
        | {"score": pa.float64(), "outputs": pa.list_(pa.from_numpy_dtype(precision))}
    )

    def columns(each: Outcome) -> Iterator[Any]:
        assert each.outputs is not None
        n, width = each.outputs.shape
        yield pa.repeat(pa.scalar(each.split, pa.int32()), n)
        yield pa.repeat(pa.scalar(each.k, pa.int64()), n)
        yield each.rows
        yield from (_as_column(y, target) for y in (each.truth, each.predicted))
        yield each.score.reshape(n, -1).max(axis=1).astype(np.float64)
        largest = np.finfo(precision).max  # naive Bayes can give the largest double
        outputs = each.outputs.clip(-largest, largest).astype(precision).ravel()
        yield pa.ListArray.from_arrays(np.arange(n + 1) * width, outputs)

    with parquet_writer(path, schema, use_dictionary=["split", "k", "label", "predicted"]) as writer:
        try:
            for each in outcomes:
                writer.write_table(pa.table(list(columns(each)), schema=schema), len(each.rows))
                summaries.append({name: getattr(each, name) for name in _SUMMARY})
        except Refusal as error:
            refusal = str(error)
        add_notes(writer, {"refusal": refusal, "outcomes": summaries, "target": target.stored()})


def by_combination(
    files: Sequence[Path], selectors: Iterable[str], classifiers: Iterable[str]
) -> dict[tuple[str, str], Path]:
    """A rule's list of prediction files, by selector and classifier."""
    return dict(zip(product(selectors, classifiers), files, strict=True))


def read_outcomes(path: Path, with_outputs: bool = False) -> Iterator[Outcome]:
    """One at a time, by split and then by k. Raises the selector's Refusal."""
    notes = read_notes(path)
    if notes["refusal"]:
        raise Refusal(notes["refusal"])
    target, wanted = load_target(**notes["target"]), ["row", "label", "predicted", "score"]
    scores_are_outputs = target.parse([]).ndim == 2
    wanted += ["outputs"] * (with_outputs or scores_are_outputs)

    with parquet_reader(path) as file:
        for group, summary in enumerate(notes["outcomes"]):
            table = file.read_row_group(group, wanted, use_threads=False)
            rows, truth, predicted, score, *rest = (column.combine_chunks() for column in table.columns)
            outputs = rest[0].values.to_numpy().reshape(len(rows), -1) if rest else None
            yield Outcome(
                **summary,
                rows=rows.to_numpy(),
                truth=_as_y(truth, target),
                predicted=_as_y(predicted, target),
                score=outputs if scores_are_outputs and outputs is not None else score.to_numpy(),
                outputs=outputs,
            )


def _as_column(y: np.ndarray, target: Target) -> pa.Array:
    """Numbers as they are, class codes as names, and a column for each label as lists of names."""
    names = pa.array(target.names, pa.string())
    if y.ndim == 2:
        return pa.ListArray.from_arrays(np.append(0, y.sum(axis=1).cumsum()), names.take(np.nonzero(y)[1]))
    return pa.DictionaryArray.from_arrays(y.astype(np.int32), names) if target.names else pa.array(y)


def _as_y(column: pa.Array, target: Target) -> np.ndarray:
    names = pa.array(target.names, pa.string())
    if pa.types.is_list(column.type):
        y = np.zeros((len(column), len(names)), dtype=bool)
        y[column.value_parent_indices().to_numpy(), pc.index_in(column.values, names).to_numpy()] = True
        return y
    if pa.types.is_dictionary(column.type):
        return pc.index_in(column.dictionary, names).to_numpy().astype(np.intp)[column.indices.to_numpy()]
    return column.to_numpy()
