"""From a choice to the files of its model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from featsieve.audit.findings import Finding
from featsieve.config.study import ExportSettings
from featsieve.datasets.arrays import Rows
from featsieve.datasets.dataset import Reading
from featsieve.errors import InputError, within
from featsieve.evaluation.choice import Cell, Choice, Cut, Exported
from featsieve.evaluation.folds import Fold, Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split, final_parts, selecting_split
from featsieve.evaluation.threshold import fit_threshold, measured, pooled
from featsieve.export.all_rows import AllRows
from featsieve.export.card import model_card
from featsieve.export.dependence import dependence
from featsieve.export.lists import TextReader, cells_as_texts, write_errors, write_features
from featsieve.export.recipe import Recipe
from featsieve.export.refit import FinalSelection, Refitter
from featsieve.export.selected_table import SelectedTable, write_tables
from featsieve.learning.row_batches import dense
from featsieve.model.drift import WATCHED, Profile
from featsieve.model.file_format import model_files
from featsieve.model.folder import ERRORS
from featsieve.model.heads import ClassHead
from featsieve.model.inputs import Columns, Terms
from featsieve.model.parts import HEADS
from featsieve.model.pipeline import Decisions
from featsieve.model.predictor import Model
from featsieve.target.class_scores import ranking
from featsieve.text.indicators import Indicator
from featsieve.text.segmenter import Segmenter


@dataclass(frozen=True)
class Data:
    matrix: Matrix
    rows: Rows
    splits: Sequence[Split]
    reading: Reading
    findings: Sequence[Finding]
    """The audit's."""
    texts_of: TextReader | None
    """None for a table."""
    indicators: Sequence[Indicator] = ()
    """The terms that stand for columns beside the text."""
    all_rows: AllRows | None = None
    """The whole corpus, where the others are of a sample."""

    @property
    def dates(self) -> set[str]:
        """The names of the columns of dates."""
        return {name for name, kind in self.reading.columns.items() if kind == "date"}


def write_model(
    folder: Path, data: Data, recipe: Recipe, choice: Choice, outcomes: Iterable[Outcome], threads: int = 1
) -> Exported:
    """Refit the choice and write it. `outcomes` are its selector's and classifier's, with their outputs."""
    assert choice.cell
    cell, settings, matrix, parts = choice.cell, recipe.settings, data.matrix, final_parts(data.splits)
    fold = Fold(matrix, parts["train"])
    selecting, all_rows = selecting_split(data.splits, bool(data.reading.time_column)), data.all_rows
    refitter = (
        all_rows.refitter(fold, recipe, threads) if all_rows else Refitter(fold, selecting, recipe, threads)
    )
    model, selection, columns = _refit(refitter, cell, data)
    about = _about(fold, recipe, choice, selection, data.reading)
    model = replace(model, about=about | {"missing_shares": _missing_shares(model, data, columns)})
    outcomes, y = [each for each in outcomes if each.k == cell.k], matrix.y[fold.train]
    if all_rows:
        spec = recipe.classifiers[cell.classifier]
        pipeline, outcomes, y = all_rows.refit(model.pipeline, columns, spec, recipe.seed, threads)
        model = replace(model, pipeline=pipeline)
    if settings.threshold_goal:
        model = _with_threshold(model, settings, outcomes, data.splits)
    held_out = Outcome.once_each(outcomes)
    in_test_part = np.isin(held_out.rows, parts.get("test", []))
    unseen = held_out.at(~in_test_part)  # the test part must have no say in the model
    head, facts = model.head.fitted(unseen.decisions, unseen.truth, y, choice.metric)
    if rescored := all_rows.rescored(choice, outcomes[-1], head, recipe.seed) if all_rows else None:
        facts |= rescored.model_dump(mode="json", include={"score", "interval"})
    model = replace(model, head=head, about=model.about | facts)
    fitted = refitter.fold_of(cell)
    validated = [each for each in outcomes if data.splits[each.split].purpose == "validation"]
    model = replace(model, profile=_profile(fitted, selection, columns, validated, recipe.text.min_df))
    texts_of = data.texts_of or partial(cells_as_texts, matrix, data.dates, selection.ranked)
    n_errors, errors = write_errors(folder / ERRORS, model, held_out, in_test_part, data.rows, texts_of)

    for part, rows in parts.items() if settings.tables else ():
        stem = folder / ("selected" if part == "train" else "selected_test")
        table = SelectedTable.chosen(fold, selection, rows, data.dates)
        write_tables(stem, table, data.rows.ids_of(rows), settings.tables)
    n_bytes = {cell: sum((folder / name).write_bytes(it) for name, it in model_files(model).items())}
    for other in choice.alternatives:  # each is fitted only to be weighed
        if other.cell not in n_bytes:
            n_bytes[other.cell] = _bytes_of(other.cell, model, refitter, data)
    exported = Exported(
        features=list(zip(matrix.names[selection.ranked].tolist(), selection.scores, strict=True)),
        dependence=[] if matrix.is_text else [*dependence(model, fold, columns, selection.ranked)],
        cut=_cut(model, settings),
        n_bytes=n_bytes[cell],
        alternative_bytes=[n_bytes[other.cell] for other in choice.alternatives],
        other_keys=settings.model_dump(mode="json", exclude=set(Cell.model_fields), exclude_defaults=True),
        rows_choosing=len(refitter.selecting.train) if all_rows else 0,
        rows_fitted=len(y) if all_rows else 0,
        rescored=rescored,
        n_errors=n_errors,
        errors=errors,
    )
    table = SelectedTable.of(fitted.matrix, fitted.train, selection.ranked, data.dates)
    fill = fold.fill[selection.ranked] if model.pipeline.transform and fold.fill is not None else None
    write_features(folder / "features.csv", table, selection.scores, fill)
    card = model_card(model, choice, exported, data.findings, recipe.titles)
    (folder / "model_card.md").write_text(card, encoding="utf-8")
    return exported


def _bytes_of(cell: Cell, chosen: Model, refitter: Refitter, data: Data) -> int:
    """The size that another cell's model would have; 0 if its selector refuses the rows."""
    try:
        other = _refit(refitter, cell, data)[0]
    except InputError:
        return 0
    like = replace(chosen, inputs=other.inputs, pipeline=other.pipeline, reading=other.reading)
    return sum(map(len, model_files(like).values()))


def _refit(refitter: Refitter, cell: Cell, data: Data) -> tuple[Model, FinalSelection, np.ndarray]:
    """The model, its selection, and the matrix's columns in the order in which the model reads them."""
    fold, recipe, target = refitter.fold, refitter.recipe, refitter.fold.matrix.target
    with within(f"the selector {cell.selector}, on all training rows"):
        selection = refitter.select(cell)
    pipeline, columns = refitter.fit(cell, selection)
    inputs = _inputs(fold, columns, recipe, data.indicators)
    layout = data.reading.for_prediction(inputs.column_names)
    layout["id_column"] = next((each.subject for each in data.findings if each.kind == "id_column"), None)
    model = Model(inputs, pipeline, HEADS[target.kind].of(target), layout, recipe.reader_keys, {})
    return model, selection, columns


def _inputs(
    fold: Fold, columns: np.ndarray, recipe: Recipe, indicators: Sequence[Indicator]
) -> Terms | Columns:
    matrix, names = fold.matrix, fold.matrix.names[columns].tolist()
    missing = list(recipe.reader_keys.get("missing", ()))
    if matrix.texts_of:
        text = Segmenter(**recipe.text.model_dump()).for_model()
        chosen = set(names)
        return Terms(names, text, {each.term: each for each in indicators if each.term in chosen}, missing)
    categories, nominal = {}, columns[matrix.categorical[columns]]
    for column, codes in zip(nominal, dense(matrix.cut(fold.train, nominal)).T, strict=True):
        seen, labels = set(codes.tolist()), matrix.categories[column]
        categories[matrix.names[column]] = {each: c for c, each in enumerate(labels) if c in seen}
    return Columns(names, categories, missing)


def _missing_shares(model: Model, data: Data, columns: np.ndarray) -> dict[str, float]:
    if data.matrix.is_text:  # of the columns beside a text, only those that were never empty are given
        had_gaps = {each.column for each in data.indicators if each.relation == "missing"}
        return {name: 0 for name in model.inputs.column_names if data.indicators and name not in had_gaps}
    shares = np.isnan(data.matrix.cut(final_parts(data.splits)["train"], columns)).mean(axis=0)
    return dict(zip(model.features, shares.round(4).tolist(), strict=True))


def _cut(model: Model, settings: ExportSettings) -> Cut | None:
    if model.positive is None:
        return None
    score, is_positive = model.threshold or 0.0, np.array(model.classes) == model.positive
    at_cut = Decisions(np.zeros(1, dtype=int), score * is_positive[None])
    probability = model.head.probabilities(at_cut)[0, is_positive.argmax()]
    return Cut(positive=model.positive, score=score, probability=probability, goal=settings.threshold_goal)


def _about(
    fold: Fold, recipe: Recipe, choice: Choice, selection: FinalSelection, reading: Reading
) -> dict[str, Any]:
    assert choice.cell
    selector, classifier = recipe.selectors[choice.cell.selector], recipe.classifiers[choice.cell.classifier]
    method, notes = selector.method, [note.translations[recipe.language] for note in selection.notes]
    for each in selector.walk():  # a user's own method is named by its file's path
        method, *notes = (text.replace(each.method, Path(each.method).name) for text in (method, *notes))
    return {
        "dataset": recipe.dataset,
        **choice.cell.model_dump(),
        **choice.model_dump(mode="json", include={"rule", "metric", "score", "interval", "estimate"}),
        "selector_method": method,
        "selector_notes": notes,
        "method": classifier.method,
        "classifier_options": classifier.model_dump(mode="json")["options"],
        "max_rows": classifier.max_rows if len(fold.train) > (classifier.max_rows or np.inf) else None,
        "seed": recipe.seed,
        "tables": list(recipe.settings.tables),
        **reading.model_dump(include={"credit", "terms"}),
        "language": recipe.language,
        "featsieve": version("featsieve"),
    }


def _profile(
    fold: Fold, selection: FinalSelection, columns: np.ndarray, outcomes: Sequence[Outcome], min_df: int
) -> Profile:
    """How the best features were distributed, so that `score` can tell what has drifted."""
    watched = [int((columns == column).argmax()) for column in selection.ranked[:WATCHED]]
    x = fold.matrix.cut(fold.train, columns)
    if not fold.matrix.is_text:
        return Profile.of_table(x, watched, fold.matrix.categorical[columns])
    no_term_share = sum(each.empty_rows for each in outcomes) / sum(len(each.rows) for each in outcomes)
    return Profile.of_terms(x, watched, no_term_share, min_df)


def _with_threshold(
    model: Model, settings: ExportSettings, outcomes: Sequence[Outcome], splits: Sequence[Split]
) -> Model:
    """Set the threshold on the chosen cell's out-of-fold scores, and note its error rates."""
    assert isinstance(model.head, ClassHead)
    positive = model.classes.index(model.positive or "")
    found = fit_threshold(*ranking(pooled(outcomes, splits, "validation").tested, positive), settings)
    rates = {"the scores that set it": list(found[1:])}
    if any(split.purpose == "test" for split in splits):
        is_positive, scores = ranking(pooled(outcomes, splits, "test").tested, positive)
        rates["the test part"] = list(measured(found.value, scores, is_positive)[1:])
    facts = {"goal": settings.threshold_goal, "rates": rates}
    head = replace(model.head, threshold=found.value)
    return replace(model, head=head, about=model.about | {"threshold": facts})
