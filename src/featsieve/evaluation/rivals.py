"""The outcomes of a rival: a linear layer on its vectors, or the user's own predictions."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.source import Source, as_label
from featsieve.csv_files import inert_field
from featsieve.datasets.arrays import Rows
from featsieve.datasets.cells import decimal_mark, name_key
from featsieve.datasets.tables.opening import open_sheet
from featsieve.datasets.tables.typer import Coded, Typer
from featsieve.errors import InputError
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.selecting import SplitSelection
from featsieve.evaluation.splits import Split
from featsieve.evaluation.trial import outcomes_on_splits
from featsieve.target.base import Target
from featsieve.teaching.teacher import directions

_SVM = {"method": "svm", "C": 0.5, "class_weight": "balanced"}
LINEAR_LAYERS: dict[str, dict] = {"classes": _SVM, "labels": _SVM, "number": {"method": "ridge"}}


def fold_table(rows: Rows, splits: Sequence[Split], target: Target) -> Iterable[Sequence[object]]:
    """A header, then each row's ids and label, and `train`, `test` or nothing for each reported split."""
    columns = rows.ids_of(np.arange(len(rows.id))) | {"label": target.cells(target.parse(rows.label))}
    for split in _reported(splits):
        parts = np.full(len(rows.id), "", dtype=object)
        parts[split.train], parts[split.test] = "train", "test"
        columns[f"split_{split.number}"] = parts.tolist()
    return [list(columns), *zip(*columns.values(), strict=True)]


def _reported(splits: Sequence[Split]) -> Sequence[Split]:
    return [split for split in splits if split.purpose == "test"] or splits


def read_vectors(file: Path, n_rows: int) -> np.ndarray:
    """The user's own, checked."""
    try:
        vectors = np.load(file).astype(np.float32)
    except (ValueError, TypeError, EOFError, AttributeError):
        raise InputError(f"{file} is no array of numbers. Write it with numpy.save.") from None
    if vectors.ndim != 2 or len(vectors) != n_rows or not np.isfinite(vectors).all():
        raise InputError(
            f"{file} has the shape {vectors.shape}. It needs a row of finite numbers for each of the "
            f"{n_rows:,} labelled rows, in the data's order."
        )
    return vectors


def layer_outcomes(
    vectors: np.ndarray, matrix: Matrix, splits: Sequence[Split], seed: int, tuned_for: str | None
) -> Iterable[Outcome]:
    """The vectors stand in for components, so the layer is fitted as any classifier is."""
    layer = ClassifierSpec.resolve(LINEAR_LAYERS[matrix.target.kind], target=matrix.target.kind)
    order = np.arange(vectors.shape[1])

    def on(split: Split) -> SplitSelection:
        x = directions(vectors, split.train)[np.append(split.train, split.test)].astype(np.float64)
        return SplitSelection(order, split=split.number, sizing="own", k=None, seconds=0, components=x)

    return outcomes_on_splits(matrix, splits, map(on, splits), layer, [], seed, tuned_for)


def given_outcomes(file: Path, rows: Rows, matrix: Matrix, splits: Sequence[Split]) -> Iterator[Outcome]:
    """Every tested row must have one prediction in each split that tests it, and no other row any."""
    key, ids = [*rows.ids_of(np.arange(len(rows.id))).items()][-1]
    known, target = (key, "predicted", "split", "label"), matrix.target
    sheet = open_sheet(file, Source(path=file, header=True), known)
    spelled = {name_key(str(spell(e))): e for e in (*target.names, *known) for spell in (str, inert_field)}
    sheet.set_names([e if e in target.names else spelled.get(name_key(e), e) for e in sheet.names])
    if not {key, "predicted"} <= set(sheet.names):
        raise InputError(f"it needs the columns `{key}`, as in the file of folds, and `predicted`.")
    lines = [dict(zip(sheet.names, map(str.strip, row), strict=False)) for row in sheet.rows()]
    by_place = {(as_label(e.get("split", "").removeprefix("split_")), as_label(e[key])): e for e in lines}
    places = {
        split.number: [
            (str(split.number) * ("split" in sheet.names), as_label(str(inert_field(ids[row]))))
            for row in split.test
        ]
        for split in _reported(splits)
    }
    wanted = [place for each in places.values() for place in each]
    if len(set(wanted)) < len(wanted):
        raise InputError(
            "several splits test the same row, so it needs a column `split`, with their numbers."
        )
    if (odd := by_place.keys() ^ set(wanted)) or len(lines) > len(wanted):
        example = f", such as {key} {min(odd)[1]!r}" if odd else ""
        raise InputError(
            f"its {len(lines):,} rows do not match the {len(wanted):,} that the file of folds marks `test`"
            f"{example}. Give each of those one prediction."
        )

    def column(name: str, own: list[dict[str, str]], are_numbers: bool = not target.names) -> Any:
        cells = [line[name] for line in own]
        if not are_numbers:
            return cells
        typer = Typer(file, [line[key] for line in own], decimal_mark(cells) or sheet.decimal())
        if np.isnan(numbers := typer.numbers(name, Coded.of(cells))).any():
            row = typer.ids[int(numbers.argmax())]
            raise InputError(f"its column {name!r} has no number for {key} {row!r}.")
        return numbers

    for split in _reported(splits):
        own, truth = [by_place[place] for place in places[split.number]], matrix.y[split.test]
        if "label" in sheet.names and not np.allclose(target.from_file(column("label", own)), truth):
            raise InputError("its column `label` differs from the data's labels, so its rows are other rows.")
        predicted = target.from_file(column("predicted", own))
        outputs = np.eye(len(target.names))[predicted] if predicted.dtype.kind == "i" else predicted * 1.0
        if target.names and set(target.names) <= set(sheet.names):
            outputs = np.column_stack([column(name, own, True) for name in target.names])
        outputs = outputs.reshape(len(own), -1)
        score = target.tested(truth, predicted, outputs).score
        yield Outcome(split.number, None, 0, 0, split.test, truth, predicted, score, outputs=outputs)
