"""Running a selector on the training rows of each split, and what it chose there."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from featsieve.evaluation.folds import Fold, Matrix
from featsieve.evaluation.splits import Split
from featsieve.learning.weighting import document_counts
from featsieve.selectors.engine import select, sizing_of
from featsieve.selectors.problem import Problem
from featsieve.selectors.registry.method import Sizing
from featsieve.selectors.selection import Note, Selection
from featsieve.selectors.spec import Spec


@dataclass(frozen=True, kw_only=True)
class SplitSelection(Selection):
    """A Selection on one split. `order` has columns of the whole matrix, or numbers of components.

    `scores` and `projection` refer to the split's `vocabulary`. That and `projection` are not stored.
    """

    split: int
    sizing: Sizing
    k: int | None
    seconds: float
    """With the time of the parts that it was made from."""
    components: np.ndarray | None = None
    """Their values on the training rows and then on the test rows."""
    vocabulary: np.ndarray | None = None
    """The matrix's column behind each column that the selector saw."""

    def served(self, ks: Iterable[int]) -> dict[int | None, int]:
        """The values of k that this selection answers for, each with its number of features."""
        if self.sizing in ("all", "prefix"):
            return {k: min(k, len(self.order)) for k in ks}
        return {self.k: len(self.order)}


def subsets_at(selections: Iterable[SplitSelection], k: int | None) -> list[np.ndarray]:
    """The features that each split chose at this k."""
    served = ((selection, selection.served([k] if k else [])) for selection in selections)
    return [selection.order[: sizes[k]].copy() for selection, sizes in served if k in sizes]


def select_on_splits(
    spec: Spec,
    matrix: Matrix,
    splits: Iterable[Split],
    ks: Sequence[int | None],
    parts: Sequence[Sequence[SplitSelection]] | None,
    min_df: int,
    seed: int,
    threads: int,
) -> Iterator[SplitSelection]:
    """`parts` holds the stored result of each of `spec.parts`; with None they are run here.

    Each split adds its number to the seed.
    """
    sizing = sizing_of(spec)
    runs = ks if sizing == "per_k" else ks[-1:] if sizing == "prefix" else [None]
    kept = matrix.kept_by(spec)
    lacking = [np.setdiff1d(kept, matrix.kept_by(part.spec)) for part in spec.parts]
    for split in splits:
        logging.getLogger(__name__).info("split %d", split.number)
        fold = Fold(*matrix.taught(split.train)) if spec.is_taught else Fold(matrix, split.train)
        problem, columns = fold.problem(min_df, seed + split.number, threads, kept)
        read = [next(stored for stored in part if stored.split == split.number) for part in parts or ()]
        pairs = zip(read, lacking, strict=False)
        selections = [_in_vocabulary(*each, columns, problem, min_df) for each in pairs]
        for k in runs:
            start = perf_counter()
            selection = select(spec, problem, k, None if parts is None else selections)
            seconds = perf_counter() - start + sum(stored.seconds for stored in read)
            order, components = selection.order, None
            if spec.is_taught and matrix.pool:
                key = "topics" if matrix.pool().encoded is None else "encoder"
                note = Note.of(f"taught.{key}", n=len(matrix.pool().rows))
                selection = replace(selection, notes=(note, *selection.notes))
            if selection.projection:
                rows = fold.rows(np.concatenate([split.train, split.test]))[:, columns]
                components = selection.projection.apply(rows, len(order))
            else:
                order = columns[order]
            fields: dict[str, Any] = vars(selection) | {"order": order, "components": components}
            yield SplitSelection(
                **fields, split=split.number, sizing=sizing, k=k, seconds=seconds, vocabulary=columns
            )
        del problem  # before the next split's is made


def _in_vocabulary(
    stored: SplitSelection, kept: np.ndarray, columns: np.ndarray, problem: Problem, min_df: int
) -> Selection:
    """A part's stored result, on the columns of the combination's problem.

    `kept` are terms that the combination names in `keep` and the part does not. The rare ones among them were
    not in the part's vocabulary, so they get its lowest score.
    """
    scores = stored.scores
    if scores is not None and len(scores) < len(columns):
        unseen = np.isin(columns, kept) & (document_counts(problem.x) < min_df)
        scores = np.full(len(columns), scores.min())
        scores[~unseen] = stored.scores
    order = np.searchsorted(columns, stored.order)
    return Selection(order, scores, stored.natural_size, notes=tuple(stored.notes))
