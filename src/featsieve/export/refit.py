"""Selecting and fitting on all training rows, by the steps that each split went through."""

from dataclasses import dataclass, field, replace

import numpy as np

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.folds import Fold
from featsieve.evaluation.selecting import SplitSelection, select_on_splits
from featsieve.evaluation.splits import Split
from featsieve.export.recipe import Recipe
from featsieve.learning.table_encoding import TableEncoding
from featsieve.model.fitting import fit_pipelines
from featsieve.model.pipeline import Pipeline
from featsieve.selectors.selection import Note, Projection
from featsieve.selectors.spec import Spec


@dataclass(frozen=True)
class FinalSelection:
    """The columns of the matrix that a model reads."""

    ranked: np.ndarray
    """Best first; under components, by their weight in the components."""
    scores: list[float | None]
    """The selector's, for each of `ranked`; None where it gives none."""
    projection: Projection | None
    """It reads those columns in the matrix's order."""
    notes: tuple[Note, ...]


@dataclass
class Refitter:
    """Refits cells of one study. Asked for the larger k first, it runs each selector once."""

    fold: Fold
    selecting: Split
    """The rows that features are chosen on. They are those of `fold`, unless the splits are by time."""
    recipe: Recipe
    threads: int
    _runs: dict[str, SplitSelection] = field(default_factory=dict)

    def fold_of(self, cell: Cell) -> Fold:
        """The rows that the cell is fitted to. Those of a taught one include the pool."""
        is_taught = self.recipe.selectors[cell.selector].is_taught
        return Fold(*self.fold.matrix.taught(self.fold.train)) if is_taught else self.fold

    def select(self, cell: Cell) -> FinalSelection:
        """Raises the selector's Refusal."""
        k, cap = cell.k, self.recipe.settings.max_features
        spec, selection = self.recipe.selectors[cell.selector], self._runs.get(cell.selector)
        if not selection or not _serves(selection, k):
            selection = self._runs[cell.selector] = self._run(spec, k)
        vocabulary, notes = selection.vocabulary, tuple(selection.notes)
        assert vocabulary is not None
        if projection := selection.projection:
            axes = np.ascontiguousarray(projection.axes[:, : len(selection.order[:k])])
            weights = (axes**2).sum(axis=1)
            if isinstance(projection.encoding, TableEncoding):
                weights = np.bincount(projection.encoding.owner, weights)
            ranked = vocabulary[projection.columns[np.argsort(-weights, kind="stable")]]
            places = np.argsort(np.argsort(projection.columns))
            projection = replace(projection, columns=places, axes=axes)
            return FinalSelection(ranked, [None] * len(ranked), projection, notes)
        if cap and len(selection.order[:k]) > cap:  # it chose more than on any split
            selection = self._run(spec.model_copy(update={"max_features": cap}), cap)
            notes = (*selection.notes, Note.of("limits.features", n=cap))
        order = selection.order[:k]
        scores = np.full(len(vocabulary), None) if selection.scores is None else selection.scores
        return FinalSelection(order, scores[np.searchsorted(vocabulary, order)].tolist(), None, notes)

    def fit(self, cell: Cell, selection: FinalSelection) -> tuple[Pipeline, np.ndarray]:
        """The pipeline, and the matrix's column behind each of its input columns."""
        fold, projection = self.fold_of(cell), selection.projection
        matrix, train = fold.matrix, fold.train
        columns = np.sort(selection.ranked) if projection else selection.ranked
        if projection:
            components = projection.apply(fold.rows(train)[:, columns])
            ranked = matrix.training(components, train, self.recipe.seed)
        else:
            ranked = matrix.ranked(columns, train, train[:0], self.recipe.seed)[0]
        classifier = self.recipe.classifiers[cell.classifier]
        [(pipeline, places)] = fit_pipelines(ranked, columns, [ranked.x.shape[1]], classifier)
        if not projection:
            return pipeline, columns[places]
        if self.fold.fill is not None:
            projection = projection.filling(self.fold.fill[columns])
        return replace(pipeline, transform=projection), columns

    def _run(self, spec: Spec, k: int | None) -> SplitSelection:
        matrix, min_df, seed = self.fold.matrix, self.recipe.text.min_df, self.recipe.seed
        [selection] = select_on_splits(spec, matrix, [self.selecting], [k], None, min_df, seed, self.threads)
        return selection


def _serves(selection: SplitSelection, k: int | None) -> bool:
    """Whether that run has the features of size k too."""
    return selection.k in (None, k) or (selection.sizing == "prefix" and (selection.k or 0) > (k or 0))
