"""Setting a regressor's strength on its own training rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from featsieve.classifiers.base import Regressor, Training

ENOUGH_ROWS = 600
"""No more folds are tried once this many rows have been held out. A fold has at most twice as many."""
Setting = TypeVar("Setting")


def held_out_rows(training: Training, n_folds: int = 3) -> list[np.ndarray]:
    """The rows of each fold. They are dealt in the order of the target, so that each fold spans its range."""
    y = training.y
    order = np.lexsort([np.random.default_rng(training.seed).random(len(y)), y])
    step = min(max(n_folds, len(y) // ENOUGH_ROWS), len(y))
    folds = [order[(step // 2 + fold) % step :: step] for fold in range(step)]
    return folds[: -(-ENOUGH_ROWS // min(map(len, folds)))]


def inner_splits(training: Training, n_folds: int = 3) -> Iterator[tuple[Training, np.ndarray]]:
    """For each fold, the other rows to train on, and its own rows' places."""
    for held in held_out_rows(training, n_folds):
        yield training.of_rows(np.delete(np.arange(len(training.y)), held)), held


def best_setting(
    training: Training, settings: Sequence[Setting], fit: Callable[[Training, Setting], Regressor]
) -> Setting:
    """The one with the least squared error on held-out rows."""
    errors = np.zeros(len(settings))
    for others, held in inner_splits(training, n_folds=5) if len(settings) > 1 else ():
        x, y = training.x[held], training.y[held]
        errors += [np.square(fit(others, each).values(x) - y).sum() for each in settings]
    return settings[int(errors.argmin())]


def standardised(training: Training) -> tuple[Training, float, float]:
    """With a target of mean 0 and deviation 1, so that no setting depends on its units; and the old two."""
    mean, scale = float(training.y.mean()), float(training.y.std()) or 1.0
    return replace(training, unnormalised=training.x, y=(training.y - mean) / scale), mean, scale
