"""How alike the subsets of features are, across splits and across methods."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from featsieve.evaluation.statistics import Z


class Stability(NamedTuple):
    value: float
    """1 for identical subsets, and about 0 for random ones."""
    margin: float
    """Half the width of the 95% interval, which assumes independent samples."""


def nogueira(subsets: Sequence[np.ndarray], n_features: int) -> Stability | None:
    """Nogueira, Sechidis and Brown (2018). None for one subset, or if they hold nothing or all."""
    sizes = np.array([len(subset) for subset in subsets]) / n_features
    m, size = len(subsets), sizes.mean()
    if m < 2 or not 0 < size < 1:
        return None
    shares, by_chance = np.bincount(np.concatenate(subsets)) / m, size * (1 - size)
    value = 1 - m / (m - 1) * (shares @ (1 - shares)) / n_features / by_chance
    agreement = np.array([shares[subset].sum() for subset in subsets]) / n_features
    influence = (agreement - sizes * size + value / 2 * (2 * sizes * size - sizes - size + 1)) / by_chance
    return Stability(float(value), Z * float(np.sqrt(4 * influence.var() / m)))


def jaccard(methods: Sequence[Sequence[np.ndarray]], n_features: int) -> np.ndarray:
    """Methods x methods: the features in both over those in either, each summed over the splits."""
    shared = np.zeros((len(methods), len(methods)))
    for subsets in zip(*methods, strict=True):
        chosen = np.zeros((len(methods), n_features), dtype=bool)
        for row, subset in zip(chosen, subsets, strict=True):
            row[subset] = True
        by_any = chosen[:, chosen.any(axis=0)].astype(np.float32)
        shared += by_any @ by_any.T
    sizes = shared.diagonal()
    return shared / np.maximum(sizes[:, None] + sizes - shared, 1)
