"""One classifier on one split, at each size of one selection."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from time import perf_counter
from typing import Any

import numpy as np

from featsieve.classifiers.base import Training
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.selecting import SplitSelection
from featsieve.evaluation.splits import Split
from featsieve.evaluation.threshold import with_label_cuts
from featsieve.learning.weighting import document_counts
from featsieve.model.fitting import fit_pipelines, take_columns
from featsieve.model.pipeline import Decisions

_Timed = tuple[Decisions, float, float]
"""With the seconds of fitting, and of predicting."""


@dataclass(frozen=True)
class Trial:
    matrix: Matrix
    """Term counts are cut by column, so this is faster with `Matrix.by_term()`."""
    split: Split
    classifier: ClassifierSpec
    seed: int
    is_taught: bool = False
    """Whether the classifier is fitted to the pool too."""

    def outcomes(self, selection: SplitSelection, ks: Sequence[int]) -> Iterator[Outcome]:
        """One for each k. Values of k that come to the same features share one fit."""
        served, rows = selection.served(ks), self.split.test
        sizes = sorted(set(served.values()))
        train, test = self._ranked(selection, sizes[-1])
        best_term = np.zeros(0) if isinstance(test, np.ndarray) else _best_term_held(test)
        decided = self._decide(train, test, selection.order, sizes)
        for size, (decisions, fitting, predicting) in zip(sizes, decided, strict=True):
            empty, number = int((best_term >= size).sum()), self.split.number
            tested = self.matrix.target.tested(self.matrix.y[rows], *decisions)[:3]
            for k in (k for k in served if served[k] == size):
                outputs = decisions.preferences
                yield Outcome(number, k, size, empty, rows, *tested, fitting, predicting, outputs)

    def _ranked(self, selection: SplitSelection, size: int) -> tuple[Training, Any]:
        """The training rows and the test rows, on the `size` best features."""
        order, split = selection.order[:size], self.split
        if selection.components is not None:
            train, test = np.split(selection.components, [len(split.train)])
            return self.matrix.training(train, split.train, self.seed), test
        matrix, train = self.matrix.taught(split.train) if self.is_taught else (self.matrix, split.train)
        return matrix.ranked(order, train, split.test, self.seed)

    def _decide(
        self, train: Training, test: Any, columns: np.ndarray, sizes: Sequence[int]
    ) -> Iterator[_Timed]:
        start = perf_counter()
        for pipeline, places in fit_pipelines(train, columns, sizes, self.classifier):
            if pipeline.classifier.by_cosine and len(sizes) > 1:
                yield from self._decide_by_cosine(train, test, columns, sizes)
                return
            fitted = perf_counter()
            decisions = pipeline.decide(take_columns(test, places))
            yield decisions, fitted - start, perf_counter() - fitted
            start = perf_counter()

    def _decide_by_cosine(
        self, train: Training, test: Any, columns: np.ndarray, sizes: Sequence[int]
    ) -> Iterator[_Timed]:
        """Cosines build up term by term, so the largest pipeline answers for every size in one search.

        Each size is given a part of the times, by its share of the training rows' entries.
        """
        start = perf_counter()
        [(largest, _)] = fit_pipelines(train, columns, sizes[-1:], self.classifier)
        fitted = perf_counter()
        by_size = list(largest.classifier.preferences_by_size(largest.encode(test), sizes))
        searching, shares = perf_counter() - fitted, document_counts(train.x).cumsum() / max(train.x.nnz, 1)
        for preferences, share in zip(by_size, shares[np.array(sizes) - 1].tolist(), strict=True):
            decisions = Decisions(preferences.argmax(axis=1), preferences)
            yield decisions, share * (fitted - start), share * searching


def outcomes_on_splits(
    matrix: Matrix,
    splits: Sequence[Split],
    selections: Iterable[SplitSelection],
    classifier: ClassifierSpec,
    ks: Sequence[int],
    seed: int,
    tuned_for: str | None = None,
    is_taught: bool = False,
) -> Iterable[Outcome]:
    """Each selection's trial on its own split. `tuned_for` is the metric of several labels' thresholds."""
    outcomes = chain.from_iterable(
        Trial(matrix, splits[each.split], classifier, seed, is_taught).outcomes(each, ks)
        for each in selections
    )
    return with_label_cuts(outcomes, splits, tuned_for) if tuned_for else outcomes


def _best_term_held(counts: Any) -> np.ndarray:
    """For each row, the rank of the best term that it holds; the number of terms if it holds none."""
    firsts = np.append(counts.indices, 0)[counts.indptr[:-1]]
    return np.where(np.diff(counts.indptr), firsts, counts.shape[1])
