"""Labelling the pool from one split's training rows.

The teacher is a kernel ridge regression on three views of a text: its terms, its topics in the pool, and an
encoder's vector if there is one. An ordinary selector and classifier then learn from its labels.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from featsieve.target.base import Target
from featsieve.target.stratification import stratified_sample
from featsieve.teaching.pool import weighted

ENCODER_WEIGHT = 4
"""How much the encoder's view counts in the kernel, against 1 for each of the others."""
PENALTY = 2
MOST_ROWS = 4000
"""The teacher is fitted to a sample of this many, since its cost is cubic."""


@dataclass(frozen=True)
class Pool:
    """Each array has the labelled rows first, and then the unlabelled ones."""

    counts: Any
    n_labelled: int
    topics: np.ndarray
    encoded: np.ndarray | None = None

    @property
    def rows(self) -> np.ndarray:
        return np.arange(self.n_labelled, self.counts.shape[0])

    @cached_property
    def _views(self) -> tuple[Any, np.ndarray]:
        dense = [directions(self.topics, self.rows)]
        if self.encoded is not None:
            dense.append(directions(self.encoded, self.rows) * ENCODER_WEIGHT**0.5)
        return weighted(self.counts, self.n_labelled), np.hstack(dense)

    def labels(self, train: np.ndarray, y: np.ndarray, target: Target) -> np.ndarray:
        """`y` for the unlabelled rows, from the labelled rows `train` and their `y`."""
        sample = stratified_sample(target.strata(y), MOST_ROWS, 0)
        train, y, (terms, dense) = train[sample], y[sample], self._views
        weights, outputs = target.row_weights(y, "balanced"), target.outputs(y)
        mean = np.average(outputs, axis=0, weights=weights)
        kernel = (terms[train] @ terms[train].T).toarray() + dense[train] @ dense[train].T
        duals = np.linalg.solve(kernel + np.diag(PENALTY / weights), outputs - mean).astype(np.float32)
        answers = terms @ (terms[train].T @ duals) + dense @ (dense[train].T @ duals) + mean
        return target.nearest(answers[self.rows], y)


def directions(vectors: np.ndarray, centre_on: np.ndarray) -> np.ndarray:
    """The vectors less some rows' mean, scaled to length 1. An encoder's all point much the same way."""
    centred = vectors - vectors[centre_on].sum(axis=0) / max(len(centre_on), 1)
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
