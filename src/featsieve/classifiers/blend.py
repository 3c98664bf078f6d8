"""The default for a table with several labels: kernel ridge and random trees, each fitted once for all."""

from dataclasses import dataclass, replace

import numpy as np

from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.forest import Forest, as_arrays
from featsieve.learning.kernel import Kernel

TREES, TREES_SHARE = 30, 1 / 3
VECTORS, GAMMA, PENALTY = 1500, 0.4, 0.3
"""The kernel is centred on this many rows at most. Its gamma is this over the rows' total variance."""


@dataclass(frozen=True)
class LabelBlend(Classifier):
    """A margin is an estimate of the label's probability, less a half. The parts carry their weights."""

    forest: Forest
    stretch: np.ndarray
    """The kernel sees each column times this."""
    vectors: np.ndarray
    gamma: float
    coef: np.ndarray
    intercept: np.ndarray

    def preferences(self, x: np.ndarray) -> np.ndarray:
        smooth = Kernel(self.vectors, self.gamma).times(x * self.stretch, self.coef)
        return smooth + self.forest.preferences(x) + self.intercept


def fit_labels(training: Training) -> LabelBlend:
    from scipy.linalg import cho_factor, cho_solve
    from sklearn.ensemble import ExtraTreesRegressor

    (n_rows, width), shares = training.x.shape, training.y.mean(axis=0)
    y, spread = training.y - shares, training.y.std(axis=0) + 0.01
    options = {"max_features": min(2.5 / np.sqrt(width), 1.0), "min_samples_leaf": 1 + n_rows // 2000}
    trees = ExtraTreesRegressor(TREES, random_state=training.seed, **options)
    forest = as_arrays(trees.fit(training.x, y / spread))  # so that a rare label counts in a split
    # Columns that the trees use count for more. Standardised, one rare 0/1 column would fill a distance.
    scale = np.sqrt(training.x.std(axis=0) * np.ptp(training.x, axis=0))
    stretch = (width * trees.feature_importances_ + 0.05) ** 0.25 / np.where(scale > 0, scale, np.inf)
    x = training.x * stretch
    rows = np.random.default_rng(training.seed).permutation(n_rows)[:VECTORS]
    gamma = GAMMA / (float(x.var(axis=0).sum()) or 1)
    near = Kernel(x[rows], gamma)(x)
    if n_rows <= VECTORS:
        system, goal = near[rows] + PENALTY * np.eye(n_rows), y[rows]
    else:  # Nyström's method. The last term keeps equal rows from making it singular
        system, goal = near.T @ near + PENALTY * near[rows] + 1e-4 * np.eye(VECTORS), near.T @ y
    coef = (1 - TREES_SHARE) * cho_solve(cho_factor(system), goal)
    forest = replace(forest, shares=TREES_SHARE * spread * forest.shares)
    return LabelBlend(forest, stretch, x[rows], gamma, coef, shares - 0.5)
