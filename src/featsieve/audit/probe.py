"""A quick model that scores a few thousand rows, to measure how much a suspect adds to the score."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from featsieve.audit.grouping import compact
from featsieve.audit.suspect import Suspect, all_groups, used_rows
from featsieve.audit.truth import Truth
from featsieve.learning.row_batches import dense
from featsieve.learning.weighting import TermWeighting
from featsieve.target.stratification import Pair, places_in_class, stratified_folds

Features = Callable[[np.ndarray, frozenset[str]], Any]
"""Takes row numbers and what to leave out. Gives a table's cells, or a sparse matrix of term counts."""
Learner = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes the positions of training rows and of test rows. Gives the test rows' outputs."""

_ROWS, _FOLDS, _TREES = 2000, 4, 12
_PIECE = 20  # a sample takes a group's rows this many at a time: enough for a model to recognise it
_TREE_COLUMNS, _LINEAR_COLUMNS = 60, 300


class Gap(NamedTuple):
    """The score without and with a suspect's cautious reading, and the standard error of their difference."""

    as_given: float
    cautious: float
    error: float

    @property
    def size(self) -> float:
        return self.as_given - self.cautious


class Probe:
    def __init__(self, features: Features, truth: Truth) -> None:
        self._features, self._truth, self._n = features, truth, len(truth.classes)
        self._known: dict[tuple[frozenset[Suspect], bytes], np.ndarray] = {}

    def gap(self, suspect: Suspect, others: Sequence[Suspect]) -> Gap:
        """Both scores are under the cautious readings of `others`."""
        groups = self._groups([*others, suspect])
        rows, weights = self._sample(groups, others)
        given, cautious = (self._predict(rows, weights, each) for each in (others, [*others, suspect]))
        truth, in_both = self._truth.take(rows), weights * ~np.isnan(given + cautious)
        if not in_both.any():
            return Gap(0, 0, 1)
        (as_given, lost), (score, lost_too) = (truth.score(each, in_both) for each in (given, cautious))
        if suspect.unused is not None:  # as given, those rows are scored too
            as_given = truth.score(given, weights * ~np.isnan(given))[0]
        by_group = np.bincount(compact(groups[rows]), lost_too - lost)
        return Gap(max(as_given, suspect.own_score), score, by_group.std() * np.sqrt(len(by_group)))

    def _groups(self, readings: Sequence[Suspect]) -> np.ndarray:
        return np.arange(self._n) if (groups := all_groups(readings)) is None else groups

    def _sample(self, groups: np.ndarray, readings: Sequence[Suspect]) -> tuple[np.ndarray, np.ndarray]:
        """Rows that keep their groups' company, with more of a rare class; and how many each stands for."""
        rows = np.flatnonzero(used_rows(readings, self._n))
        if len(rows) <= _ROWS:
            return rows, np.ones(len(rows))
        random, y, group = np.random.default_rng(0), self._truth.classes[rows], compact(groups[rows])
        piece = compact(group * len(rows) + places_in_class(group, random) // _PIECE)
        chance = np.zeros(piece.max() + 1)
        np.maximum.at(chance, piece, np.bincount(y)[y] ** -0.5)
        chance = (chance * _ROWS / chance[piece].sum()).clip(max=1)
        drawn = (random.random(len(chance)) < chance)[piece]
        return rows[drawn], 1 / chance[piece[drawn]]

    def _predict(self, rows: np.ndarray, weights: np.ndarray, readings: Sequence[Suspect]) -> np.ndarray:
        """The best learner's prediction of each row from other rows, or NaN if no fold tests it."""
        key = frozenset(readings), rows.tobytes()
        if key not in self._known:
            x = self._features(rows, frozenset(name for each in readings for name in each.leave_out))
            truth, used = self._truth.take(rows), used_rows(readings, self._n)[rows]
            outputs = truth.outputs
            learners = _on_cells(x, outputs) if isinstance(x, np.ndarray) else [_on_terms(x, outputs)]
            found = np.full((len(learners), len(rows)), np.nan)
            for train, test in self._folds(rows, readings):
                train, test = train[used[train]], test[used[test]]
                if len(train) > 1 and len(test):
                    usual = outputs[train].mean(axis=0)
                    found[:, test] = [truth.predicted(each(train, test), usual) for each in learners]
            tested = weights * ~np.isnan(found[0])
            self._known[key] = max(found, key=lambda each: tested.any() and truth.score(each, tested)[0])
        return self._known[key]

    def _folds(self, rows: np.ndarray, readings: Sequence[Suspect]) -> Iterator[Pair]:
        """Positions in `rows`. Under a time, each later period is tested after all earlier rows."""
        groups, places = compact(self._groups(readings)[rows]), np.arange(len(rows))
        times = next((each.times[rows] for each in readings if each.times is not None), None)
        if times is not None:
            starts = np.unique(np.quantile(times, np.linspace(0.5, 1, _FOLDS + 1)[:-1], method="higher"))
            for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
                yield places[times < start], places[(times >= start) & (times < end)]
        elif groups.max() >= _FOLDS:
            shared = groups if groups.max() + 1 < len(rows) else None
            yield from stratified_folds(places, self._truth.classes[rows], shared, _FOLDS, 0)


def strongest(x: np.ndarray, outputs: np.ndarray, most: int) -> np.ndarray:
    """The positions of the columns that correlate most with the outputs."""
    if x.shape[1] <= most:
        return np.arange(x.shape[1])
    strength = ((standardised(outputs).T @ standardised(x)) ** 2).sum(axis=0)
    return np.sort(np.argsort(-strength, kind="stable")[:most])


def standardised(x: np.ndarray) -> np.ndarray:
    """Each column with mean 0 and variance 1, and 0 in its missing cells."""
    known = np.isfinite(x)
    counts = known.sum(axis=0).clip(1)
    centred = np.where(known, x - x.sum(axis=0, where=known) / counts, 0)
    return centred / np.sqrt((centred**2).sum(axis=0) / counts).clip(1e-300)


def _on_cells(x: np.ndarray, outputs: np.ndarray) -> list[Learner]:
    """Fully grown random trees, which remember single rows; and ridge regression, which adds columns up."""
    from sklearn.linear_model import RidgeCV
    from sklearn.tree import ExtraTreeRegressor

    x = x[:, strongest(x, outputs, _LINEAR_COLUMNS)] if x.shape[1] else np.zeros((len(x), 1))
    scaled = standardised(x)
    few = np.where(np.isnan(x), -4, scaled)[:, strongest(x, outputs, _TREE_COLUMNS)].astype(np.float32)

    def trees(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        grown = (ExtraTreeRegressor(max_features=0.5, random_state=seed) for seed in range(_TREES))
        fitted = [each.fit(few[train], outputs[train], check_input=False) for each in grown]
        means = np.mean([each.predict(few[test], check_input=False) for each in fitted], 0)
        return means.reshape(len(test), -1)

    def ridge(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        fitted = RidgeCV(np.logspace(-4, 3, 8)).fit(scaled[train], outputs[train])
        return fitted.predict(scaled[test]).reshape(len(test), -1)

    return [trees, ridge]


def _on_terms(counts: Any, outputs: np.ndarray) -> Learner:
    """Ridge regression on TF-IDF, solved through the texts' similarities."""
    x = TermWeighting.fit(counts).apply(counts, np.float32)
    similar = dense(x @ x.T)

    def ridge(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        system, usual = similar[np.ix_(train, train)] + 0.3 * np.eye(len(train)), outputs[train].mean(axis=0)
        return usual + similar[np.ix_(test, train)] @ np.linalg.solve(system, outputs[train] - usual)

    return ridge
