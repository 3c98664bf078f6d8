"""The baselines: every feature, and a random order."""

from collections.abc import Callable

import numpy as np

from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection


def every_feature(problem: Problem, k: int | None) -> Selection:
    return Selection(np.arange(problem.n_features))


def as_it_is(problem: Problem, k: int | None, *, of: Callable[..., Selection]) -> Selection:
    """`taught` changes the rows that a selector gets, which a study has done before this is called."""
    return of(problem, k)


def random_order(problem: Problem, k: int | None) -> Selection:
    return Selection(np.random.default_rng(problem.seed).permutation(problem.n_features))
