"""Scoring predictions on bootstrap samples of their rows, with no refit."""

from collections.abc import Mapping

import numpy as np

from featsieve.target.base import Target, Tested
from featsieve.target.metrics import Metric

DRAWS = 400
MAX_BLOCKS = 1000
"""More rows than this are drawn in random blocks. That leaves the variance as it is, and bounds the cost."""


class Bootstrap:
    """The same draws for every model. A row's repeats, and the rows of a group, are drawn together."""

    def __init__(
        self,
        target: Target,
        metric: Metric,
        tests: Mapping[int, np.ndarray],
        groups: np.ndarray | None = None,
        seed: int = 0,
    ) -> None:
        """`tests` has the numbers of each split's test rows, by the split's number."""
        self._target, self.metric = target, metric
        random = np.random.default_rng(seed)
        tested = np.concatenate([random.permutation(rows) for rows in tests.values()])
        units = tested if groups is None else groups[tested]
        _, first, unit = np.unique(units, return_index=True, return_inverse=True)
        # Blocks follow the splits, so that each split holds few of them.
        n_blocks = min(len(first), MAX_BLOCKS)
        block = np.zeros(tested.max() + 1, dtype=np.intp)
        block[tested] = (np.argsort(np.argsort(first)) * n_blocks // len(first))[unit]
        drawn = random.multinomial(n_blocks, np.full(n_blocks, 1 / n_blocks), DRAWS)
        self._weights = np.vstack([drawn, drawn == 0]).T.astype(np.float32)
        self._blocks = {split: np.unique(block[rows], return_inverse=True) for split, rows in tests.items()}

    def scores(self, split: int, tested: Tested) -> np.ndarray:
        """2 x draws: the score on the rows drawn, and on those left out. NaN where there are none."""
        blocks, place = self._blocks[split]
        sums, weights = self.metric.sum_rows(self._target, tested, place), self._weights[blocks]
        if sums.dtype.kind == "i":  # counts are exact in single precision, at any number of threads
            sums = sums.astype(np.float32)
        with np.errstate(invalid="ignore", divide="ignore"):
            scores = self.metric.from_sums(self._target, np.tensordot(sums, weights, 1))
        return np.where(weights.any(axis=0), scores, np.nan).reshape(2, DRAWS)
