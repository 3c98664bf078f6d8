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
MASS_MARGIN = 0.8
"""Terms too rare to get a weight are set aside. With this margin the rest are seldom cut out again."""


@dataclass
class Side:
    """The model of one output at the latest C: of a number, or of one class against the rest."""

    y: np.ndarray
    residual: np.ndarray
    """Minus the loss's slope in each row's score. At the optimum, C·|residual · column| ≤ 1."""
    weights: np.ndarray
    used: np.ndarray
    """The columns that have a weight, and during a step those that may get one."""
    intercept: float = 0.0


Solver = Callable[[Any, Side, float], np.ndarray]
"""Takes the `used` columns, their side and C. It sets the side's weights on those columns and its
intercept, and returns the residuals."""


class Path:
    """Fits at C₀·growth, C₀·growth², ..., where C₀ is the largest C without weights.

    `first_slope` is the loss's slope in a row's score before any weight, for each unit of its error.
    """

    def __init__(
        self, x: Any, outputs: np.ndarray, solve: Solver, growth: float, first_slope: float = 1.0
    ) -> None:
        self.x, self.solve, self.growth = x.tocsc() if issparse(x) else np.asfortranarray(x), solve, growth
        residuals, none = first_slope * (outputs - outputs.mean(axis=0)).T, np.empty(0, dtype=np.intp)
        pairs = zip(outputs.T, residuals, strict=True)
        self.sides = [Side(y.copy(), each, np.zeros(x.shape[1]), none) for y, each in pairs]
        steepest = max(1e-6 * outputs.std(), self.steepest().max())
        self.c = self.first_c = 1 / (steepest or 1)
        self.steps: list[tuple[float, csr_array]] = []
        """C and the weights (outputs x columns), for each step that `at` has reached."""
        self._mass, self._least_mass = abs(self.x).sum(axis=0) if issparse(x) else None, np.inf
        self._heavy, self._heavy_x = np.arange(x.shape[1]), self.x

    def steepest(self) -> np.ndarray:
        """For each column, the loss's largest slope along it in any side."""
        slopes = np.array([side.residual for side in self.sides]) @ self.x
        return np.abs(slopes, out=slopes).max(axis=0)

    def advance(self) -> None:
        """The solver sees only the columns that can have a weight: the same optimum, far sooner."""
        self.c *= self.growth
        sides, is_stale = self.sides, True
        with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
            warnings.simplefilter("ignore", ConvergenceWarning)  # of no use to a user, who sets nothing here
            while sides:
                slopes = zip(sides, self._slopes(sides), strict=True)
                sides = [side for side, slope in slopes if self._refit(side, slope, is_stale)]
                is_stale = False
        for side in self.sides:
            side.used = side.used[side.weights[side.used] != 0]

    def at(self, step: int, owner: np.ndarray) -> tuple[float, np.ndarray]:
        """C, and each feature's largest absolute weight."""
        while len(self.steps) <= step:
            self.advance()
            values, columns = zip(*((side.weights[side.used], side.used) for side in self.sides), strict=True)
            arrays = np.concatenate(values), np.concatenate(columns), np.cumsum([0, *map(len, columns)])
            self.steps.append((self.c, csr_array(arrays, (len(columns), len(owner)))))
        (c, weights), scores = self.steps[step], np.zeros(owner.max() + 1)
        np.maximum.at(scores, owner[weights.indices], np.abs(weights.data))
        return c, scores

    def _slopes(self, sides: list[Side]) -> np.ndarray:
        """Sides x heavy columns. No slope exceeds the largest residual times the column's mass."""
        residuals = np.array([side.residual for side in sides])
        if self._mass is not None and (reach := self.c * np.abs(residuals).max()) * self._least_mass > 1:
            self._least_mass = MASS_MARGIN / reach
            self._heavy = np.flatnonzero(self._mass > self._least_mass)
            self._heavy_x = self.x[:, self._heavy]
        return np.abs(residuals @ self._heavy_x, order="C")

    def _refit(self, side: Side, slope: np.ndarray, is_stale: bool) -> bool:
        """Fit again if C is new, or if the loss falls faster along other columns than the penalty rises."""
        calling = np.flatnonzero(self.c * slope > 1 + SLACK)
        missing = calling[~np.isin(self._heavy[calling], side.used, assume_unique=True)]
        if not len(missing) and not (is_stale and len(side.used)):
            return False
        room = max(FEWEST_ADDED, 2 * len(side.used))
        side.used = np.union1d(side.used, self._heavy[missing[rank(slope[missing], k=room)]])
        part: Any = self.x[:, side.used]
        if issparse(part):
            part.indices, part.indptr = part.indices.astype(np.int32), part.indptr.astype(np.int32)
        side.residual = self.solve(part, side, self.c)
        return True


def first_with(problem: Problem, k: int | None, path: Path, owner: np.ndarray, n_steps: int) -> Selection:
    """Rank by the first fit of the path in which k features have a weight. A score is an absolute weight."""
    wanted = min(k or problem.n_features, int((~problem.constant).sum()))
    for step in range(n_steps):
        c, scores = path.at(step, owner)
        if (n_used := int((scores > 0).sum())) >= wanted:
            break
    note, nearness = Note.of("l1.path_ends" if n_used < wanted else "l1.weights", c=c, n=n_used), scores - 1
    if n_used < wanted:  # the rest follow by how near they are to having a weight
        np.maximum.at(nearness, owner, np.minimum(c * path.steepest() - 1, 0))
    return Selection(rank(np.where(scores, scores, nearness), problem.constant, k), scores, notes=(note,))
