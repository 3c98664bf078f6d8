"""Samples of rows, for methods whose cost grows faster than the rows do."""

import numpy as np


def stratified_sample(y: np.ndarray, max_rows: int | None, seed: int) -> np.ndarray:
    """Increasing positions: all, or about `max_rows` in which each class keeps its share, and two rows."""
    if max_rows is None or len(y) <= max_rows:
        return np.arange(len(y))
    sizes = np.bincount(y)
    quotas = np.maximum(sizes * max_rows // len(y), 2)
    shuffled = np.random.default_rng(seed).permutation(len(y))
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    place = np.arange(len(y)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.sort(by_class[place < np.repeat(quotas, sizes)])
