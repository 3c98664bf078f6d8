"""One classifier on one split, at each size of one ranking."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.errors import InputError
from featsieve.evaluation.classifiers import (
    Decisions,
    decide,
    decisions,
    make_classifier,
    training_sample,
)
from featsieve.evaluation.folds import Fold, Matrix
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.picks import Pick
from featsieve.evaluation.settings import ClassifierSpec
from featsieve.evaluation.splits import Split
from featsieve.evaluation.term_classifiers import CosineKnn
from featsieve.learning.table_encoding import TableEncoding
from featsieve.learning.weighting import Scheme, TermWeighting

Inputs = Iterator[tuple[int, Any, Any]]
"""For each size, what the classifier is fitted to and what it is asked about."""


@dataclass(frozen=True)
class Trial:
    matrix: Matrix
    split: Split
    classifier: ClassifierSpec
    weighting: Scheme
    seed: int

    def outcomes(self, pick: Pick, ks: Sequence[int]) -> Iterator[Outcome]:
        """Values of k that come to the same features share one fit."""
        served = pick.served(ks)
        sizes, rows = sorted(set(served.values())), self.split.test
        if pick.components is None:
            found, first = self._on_columns(pick.order, sizes), self._first_terms(pick.order)
        else:
            found, first = self._on_components(pick.components, sizes), np.zeros(0)
        for k, size in served.items():
            empty = int((first >= size).sum())
            yield Outcome(self.split.number, k, size, empty, rows, self.matrix.y[rows], *found[size])

    def _first_terms(self, order: np.ndarray) -> np.ndarray:
        """For each test document, the rank of its best term."""
        if not self.matrix.is_text:
            return np.zeros(0)
        test, rank = self.matrix.x[self.split.test], np.full(self.matrix.x.shape[1], len(order))
        rank[order] = np.arange(len(order))
        first, filled = np.full(test.shape[0], len(order)), np.diff(test.indptr) > 0
        first[filled] = np.minimum.reduceat(rank.take(test.indices), test.indptr[:-1][filled])
        return first

    def _on_columns(self, order: np.ndarray, sizes: Sequence[int]) -> dict[int, Decisions]:
        """Decisions on the test rows with the first `size` columns of `order`, for each increasing size."""
        order = order[: sizes[-1]]
        columns = np.sort(order)
        rank = np.argsort(order)  # of each of those columns
        fold = Fold(self.matrix, self.split.train)
        train, test = (fold.rows(rows)[:, columns] for rows in (self.split.train, self.split.test))
        if not self.matrix.is_text:
            return self._fit_each(_encoded(train, test, self.matrix.categorical[columns], rank, sizes), None)

        weighting = TermWeighting.fit(train, self.weighting)
        train, test = weighting.scale(train), weighting.scale(test)
        model = make_classifier(self.classifier, self.weighting, train.shape[0], self.seed)
        if isinstance(model, CosineKnn):  # cosines build up across sizes
            train, test = (x.tocsc()[:, np.argsort(rank)].tocsr() for x in (train, test))
            shares = model.fit(*self._sample(train)).vote_shares(test, sizes)
            return dict(zip(sizes, map(decisions, shares), strict=True))
        return self._fit_each(_normalised(train, test, weighting, rank, sizes), self.weighting)

    def _on_components(self, values: np.ndarray, sizes: Sequence[int]) -> dict[int, Decisions]:
        """The same for components, given for the training rows and then the test rows.

        They are not standardised: that would give noise the weight of the leading components.
        """
        train, test = np.split(values, [len(self.split.train)])
        return self._fit_each(((size, train[:, :size], test[:, :size]) for size in sizes), None)

    def _fit_each(self, inputs: Inputs, weighting: Scheme | None) -> dict[int, Decisions]:
        found = {}
        for size, train, test in inputs:
            train, y = self._sample(train)
            model = make_classifier(self.classifier, weighting, len(y), self.seed)
            fit(self.classifier, model, train, y)
            found[size] = decide(self.classifier, model, test)
        return found

    def _sample(self, train: Any) -> tuple[Any, np.ndarray]:
        y = self.matrix.y[self.split.train]
        sample = training_sample(self.classifier, y, self.seed)
        return (train, y) if len(sample) == len(y) else (train[sample], y[sample])


def fit(spec: ClassifierSpec, model: Any, x: Any, y: np.ndarray) -> None:
    """Fit. What scikit-learn rejects in a built-in classifier's options is the user's to mend."""
    try:
        model.fit(x, y)
    except ValueError as error:
        if spec.is_users or not spec.options:
            raise
        raise InputError(f"classifier {spec.method}: {error}") from None


def _encoded(
    train: np.ndarray, test: np.ndarray, categorical: np.ndarray, rank: np.ndarray, sizes: Sequence[int]
) -> Inputs:
    encoding = TableEncoding.fit(train, categorical)
    train, test = encoding.apply(train), encoding.apply(test)
    for size in sizes:
        chosen = rank[encoding.owner] < size
        yield size, train.compress(chosen, axis=1), test.compress(chosen, axis=1)


def _normalised(
    train: Any, test: Any, weighting: TermWeighting, rank: np.ndarray, sizes: Sequence[int]
) -> Inputs:
    """Largest first, so that each matrix is cut from the one before it."""
    for size, smaller in zip(sizes[::-1], [*sizes[-2::-1], 0], strict=True):
        inputs = weighting.normalise(train), weighting.normalise(test)
        kept = np.flatnonzero(rank < smaller)
        train, test, rank = train[:, kept], test[:, kept], rank[kept]
        yield size, *inputs
