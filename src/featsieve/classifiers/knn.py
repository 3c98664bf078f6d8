"""Nearest neighbours: by cosine on terms, and by distance on tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from featsieve.classifiers.base import Classifier, Training, check_count
from featsieve.learning.schemes import Scheme

_ON_TERMS = {"n_neighbors": 10, "metric": "cosine", "weights": "uniform"}
_ON_TABLES = _ON_TERMS | {"metric": "euclidean"}


@dataclass(frozen=True)
class Neighbours(Classifier):
    """The training rows and their classes. A preference is the class's share of the votes."""

    rows: Any
    y: np.ndarray
    options: dict[str, Any]
    weighting: Scheme | None

    def preferences(self, x: Any) -> np.ndarray:
        if x.shape[1] != self.rows.shape[1]:  # the compiled search checks no bounds
            raise ValueError("the rows and the queries differ in width.")
        if self.by_cosine:
            return next(self.preferences_by_size(x, [x.shape[1]]))
        return self._scikit_learn.predict_proba(x)

    def preferences_by_size(self, x: Any, sizes: Sequence[int]) -> Iterator[np.ndarray]:
        from featsieve.learning.cosine_neighbours import nearest_rows

        n_classes = self.y.max() + 1
        for nearest in nearest_rows(self.rows, x, self._settings["n_neighbors"], sizes):
            cells = self.y[nearest] + n_classes * np.arange(len(nearest))[:, None]
            votes = np.bincount(cells.ravel(), minlength=len(nearest) * n_classes)
            yield votes.reshape(-1, n_classes) / nearest.shape[1]

    @property
    def by_cosine(self) -> bool:
        settings = self._settings
        return bool(self.weighting) and (settings["metric"], settings["weights"]) == ("cosine", "uniform")

    @property
    def _settings(self) -> dict[str, Any]:
        return (_ON_TERMS if self.weighting else _ON_TABLES) | self.options

    @cached_property
    def _scikit_learn(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        settings = self._settings | {"n_neighbors": min(self._settings["n_neighbors"], len(self.y))}
        return KNeighborsClassifier(**settings).fit(self.rows, self.y)


def fit(training: Training, **options: Any) -> Neighbours:
    check_count("n_neighbors", options.get("n_neighbors", 1))
    scheme = training.weighting.scheme if training.weighting else None
    neighbours = Neighbours(training.unnormalised, training.y, options, scheme)
    if neighbours.by_cosine:
        return neighbours
    neighbours = Neighbours(training.x, training.y, options, scheme)
    neighbours.preferences(training.x[:1])  # so that a bad option is reported here
    return neighbours
