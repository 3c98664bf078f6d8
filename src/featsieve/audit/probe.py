"""A quick model that scores a few thousand rows, to measure how much a suspect adds to the score."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from featsieve.audit.grouping import compact
from featsieve.audit.suspect import Suspect, all_groups, used_rows
from featsieve.learning.row_batches import dense
from featsieve.learning.weighting import TermWeighting
from featsieve.target.stratification import places_in_class, stratified_folds

Features = Callable[[np.ndarray, frozenset[str]], Any]
"""Takes row numbers and what to leave out. Gives a table's cells, or a sparse matrix of term counts."""

_ROWS, _FOLDS, _TREES = 2000, 4, 12
_PIECE = 20  # a sample takes a group's rows this many at a time: enough for a model to recognise it
_MOST_COLUMNS = 60


class Gap(NamedTuple):
    """Macro-F1 without and with a suspect's cautious reading, and the standard error of their difference."""

    as_given: float
    cautious: float
    error: float

    @property
    def size(self) -> float:
        return self.as_given - self.cautious


class Probe:
    def __init__(self, features: Features, classes: np.ndarray) -> None:
        self._features, self._classes = features, classes
        self._known: dict[tuple[frozenset[Suspect], bytes], np.ndarray] = {}

    def gap(self, suspect: Suspect, others: Sequence[Suspect]) -> Gap:
        """Both scores are under the cautious readings of `others`."""
        groups = _groups([*others, suspect], len(self._classes))
        rows, weights = self._sample(groups, others)
        given, cautious = self._predict(rows, others), self._predict(rows, [*others, suspect])
        y, in_both = self._classes[rows], (given >= 0) & (cautious >= 0)
        if not in_both.any():
            return Gap(0, 0, 1)
        shares = (
            weights * in_both / np.bincount(y, weights * in_both)[y].clip(1e-9) / len(np.unique(y[in_both]))
        )
        by_group = np.bincount(compact(groups[rows]), shares * ((given == y) * 1.0 - (cautious == y)))
        as_given = macro_f1(y, given, weights * (in_both if suspect.unused is None else given >= 0))
        error = by_group.std() * np.sqrt(len(by_group))
        return Gap(max(as_given, suspect.own_score), macro_f1(y, cautious, weights * in_both), error)

    def _sample(self, groups: np.ndarray, readings: Sequence[Suspect]) -> tuple[np.ndarray, np.ndarray]:
        """Rows that keep their groups' company, with all of a rare class; and how many each stands for."""
        rows = np.flatnonzero(used_rows(readings, len(groups)))
        if len(rows) <= _ROWS:
            return rows, np.ones(len(rows))
        random, y, group = np.random.default_rng(0), self._classes[rows], compact(groups[rows])
        piece = compact(group * len(rows) + places_in_class(group, random) // _PIECE)
        sizes = np.bincount(y)
        chance = np.zeros(piece.max() + 1)
        np.maximum.at(chance, piece, 1 / np.sqrt(sizes[y]))
        chance = (chance * _ROWS / chance[piece].sum()).clip(max=1)
        drawn = (random.random(len(chance)) < chance)[piece]
        return rows[drawn], 1 / chance[piece[drawn]]

    def _predict(self, rows: np.ndarray, readings: Sequence[Suspect]) -> np.ndarray:
        """Each row's class as predicted from other rows, or -1 if no fold tests it."""
        key = frozenset(readings), rows.tobytes()
        if key not in self._known:
            x = self._features(rows, frozenset(name for each in readings for name in each.leave_out))
            y, predicted = self._classes[rows], np.full(len(rows), -1)
            used = used_rows(readings, len(self._classes))[rows]
            votes = _trees(x, y) if isinstance(x, np.ndarray) else _ridge(x)
            for train, test in _folds(rows, self._classes, readings):
                train, test = train[used[train]], test[used[test]]
                known, codes = np.unique(y[train], return_inverse=True)
                members = np.eye(len(known))[codes]
                # Like the default models, it leans towards rare classes, as macro-F1 rewards.
                predicted[test] = known[(votes(train, members, test) / np.sqrt(members.mean(0))).argmax(1)]
            self._known[key] = predicted
        return self._known[key]


def macro_f1(y: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> float:
    size = max(y.max(), predicted.max()) + 1
    right, true = np.bincount(y, weights * (y == predicted), size), np.bincount(y, weights, size)
    claimed = np.bincount(predicted.clip(0), weights, size)
    return float((2 * right / (true + claimed).clip(1e-9))[true > 0].mean())


def strongest(x: np.ndarray, y: np.ndarray, most: int) -> np.ndarray:
    """The positions of the columns whose means differ most between the classes."""
    if x.shape[1] <= most:
        return np.arange(x.shape[1])
    members = np.eye(y.max() + 1)[y]
    between = ((members.T @ standardised(x)) ** 2 / members.sum(axis=0).clip(1)[:, None]).sum(axis=0)
    return np.sort(np.argsort(-between, kind="stable")[:most])


def standardised(x: np.ndarray) -> np.ndarray:
    """Each column with mean 0 and variance 1, and 0 in its missing cells."""
    known = np.isfinite(x)
    counts = known.sum(axis=0).clip(1)
    centred = np.where(known, x - x.sum(axis=0, where=known) / counts, 0)
    return centred / np.sqrt((centred**2).sum(axis=0) / counts).clip(1e-300)


def _groups(readings: Sequence[Suspect], n: int) -> np.ndarray:
    groups = all_groups(readings)
    return np.arange(n) if groups is None else groups


def _folds(rows: np.ndarray, classes: np.ndarray, readings: Sequence[Suspect]) -> Iterator[tuple[Any, Any]]:
    """Positions in `rows`. Under a time, the last two quarters are each tested after all earlier rows."""
    groups, places = compact(_groups(readings, len(classes))[rows]), np.arange(len(rows))
    times = next((each.times[rows] for each in readings if each.times is not None), None)
    if times is not None:
        starts = np.unique(np.quantile(times, [0.5, 0.625, 0.75, 0.875], method="higher"))
        for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
            if start > times.min():
                yield places[times < start], places[(times >= start) & (times < end)]
    elif groups.max() >= _FOLDS:
        yield from stratified_folds(
            places, classes[rows], groups if groups.max() + 1 < len(rows) else None, _FOLDS, 0
        )


def _trees(x: np.ndarray, y: np.ndarray) -> Callable[..., np.ndarray]:
    """Fully grown random trees, which remember single rows and also find the one column that matters."""
    from sklearn.tree import ExtraTreeClassifier

    x = x[:, strongest(x, y, _MOST_COLUMNS)] if x.shape[1] else np.zeros((len(x), 1))
    x = np.ascontiguousarray(np.where(np.isnan(x), -4, standardised(x)), dtype=np.float32)

    def votes(train: np.ndarray, members: np.ndarray, test: np.ndarray) -> np.ndarray:
        trees = (ExtraTreeClassifier(max_features=0.5, random_state=seed) for seed in range(_TREES))
        learn, codes, ask = x[train], members.argmax(axis=1), x[test]
        return np.mean(
            [each.fit(learn, codes, check_input=False).predict_proba(ask, False) for each in trees], 0
        )

    return votes


def _ridge(counts: Any) -> Callable[..., np.ndarray]:
    """Ridge regression on TF-IDF, solved through the texts' similarities."""
    x = TermWeighting.fit(counts).apply(counts, np.float32)
    similar = dense(x @ x.T)

    def votes(train: np.ndarray, members: np.ndarray, test: np.ndarray) -> np.ndarray:
        system = similar[np.ix_(train, train)] + 0.3 * np.eye(len(train))
        return members.mean(0) + similar[np.ix_(test, train)] @ np.linalg.solve(
            system, members - members.mean(0)
        )

    return votes
