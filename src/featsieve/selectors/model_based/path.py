"""Linear models that minimise |w|₁ + C·loss, for growing values of C. `l1` and `lasso` read this path."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank
from featsieve.selectors.selection import Note, Selection

FEWEST_ADDED = 50
SLACK = 0.01
"""A column enters a fit if the loss's slope in it exceeds the penalty by this share."""


@dataclass
class Side:
    """The model of one output at the latest C: of a number, or of one class against the rest."""

    y: np.ndarray
    slope: np.ndarray
    """How steeply the loss falls along each column. At the optimum, C·slope ≤ 1."""
    weights: np.ndarray
    intercept: float = 0.0


Solver = Callable[[Any, Side, np.ndarray, float], np.ndarray]
"""Takes some columns, the side, their indices and C. It sets the side's weights on those columns and its
intercept, and returns minus the loss's slope in each row's score."""


class Path:
    """Fits at C₀·growth, C₀·growth², ..., where C₀ is the largest C without weights.

    `first_slope` is the loss's slope in a row's score before any weight, for each unit of its error.
    """

    def __init__(
        self, x: Any, outputs: np.ndarray, solve: Solver, growth: float, first_slope: float = 1.0
    ) -> None:
        self.x, self.solve, self.growth = x.tocsc() if issparse(x) else np.asfortranarray(x), solve, growth
        self.sides = [
            Side(y.copy(), first_slope * np.abs((y - y.mean()) @ self.x), np.zeros(x.shape[1]))
            for y in outputs.T
        ]
        steepest = max(1e-6 * outputs.std(), *(side.slope.max() for side in self.sides))
        self.c = self.first_c = 1 / (steepest or 1)
        self.weights: list[csr_array] = []
        """Outputs x columns, for each step that `at` has reached."""
        self._scored: list[tuple[float, np.ndarray]] = []

    def advance(self) -> None:
        self.c *= self.growth
        with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
            warnings.simplefilter("ignore", ConvergenceWarning)  # of no use to a user, who sets nothing here
            for side in self.sides:
                self._refit(side)

    def at(self, step: int, owner: np.ndarray) -> tuple[float, np.ndarray]:
        """C, and for each feature its largest absolute weight, or else C·slope - 1, which is at most 0."""
        while len(self._scored) <= step:
            self.advance()
            scores = np.full(owner.max() + 1, -1.0)
            for side in self.sides:
                nearness = np.minimum(self.c * side.slope - 1, 0)
                np.maximum.at(scores, owner, np.where(side.weights, np.abs(side.weights), nearness))
            self.weights.append(csr_array(np.array([side.weights for side in self.sides])))
            self._scored.append((self.c, scores))
        return self._scored[step]

    def _refit(self, side: Side) -> None:
        """The solver sees only the columns that can have a weight: the same optimum, far sooner."""
        columns, is_stale = np.flatnonzero(side.weights), bool(side.weights.any())
        while True:
            calling = np.flatnonzero(self.c * side.slope > 1 + SLACK)
            missing = np.setdiff1d(calling, columns, assume_unique=True)
            if not len(missing) and not is_stale:
                return
            room = max(FEWEST_ADDED, 2 * len(columns))
            columns, is_stale = np.union1d(columns, missing[rank(side.slope[missing], k=room)]), False
            part: Any = self.x[:, columns]
            if issparse(part):
                part.indices, part.indptr = part.indices.astype(np.int32), part.indptr.astype(np.int32)
            side.slope = np.abs(self.solve(part, side, columns, self.c) @ self.x)


def first_with(problem: Problem, k: int | None, path: Path, owner: np.ndarray, n_steps: int) -> Selection:
    """Rank by the first fit of the path in which k features have a weight. A score is an absolute weight."""
    wanted = min(k or problem.n_features, int((~problem.constant).sum()))
    for step in range(n_steps):
        c, scores = path.at(step, owner)
        if (n_used := int((scores > 0).sum())) >= wanted:
            break
    note = Note.of("l1.path_ends" if n_used < wanted else "l1.weights", c=c, n=n_used)
    return Selection(rank(scores, problem.constant), np.maximum(scores, 0), notes=(note,))
