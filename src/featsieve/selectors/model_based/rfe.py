"""Recursive feature elimination by a linear model (Guyon et al., Machine Learning 46, 2002)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from featsieve.learning.linear_svm import fit_linear_svm
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import eliminate
from featsieve.selectors.selection import Selection


def rfe(problem: Problem, k: int | None, *, step: float, c: float, balanced: bool) -> Selection:
    svm = None

    def weights(x: Any, surviving: np.ndarray) -> np.ndarray:
        nonlocal svm
        start = svm and replace(svm, coef=svm.coef[:, surviving])
        svm = fit_linear_svm(x, problem.y, c=c, class_weight="balanced" if balanced else None, start=start)
        return svm.coef

    return _eliminate(problem, step, weights)


def ridge_rfe(problem: Problem, k: int | None, *, step: float, c: float, balanced: bool) -> Selection:
    from featsieve.selectors.model_based.ridge_sieve import fit_ridge  # scikit-learn is slow to import

    alpha = None

    def weights(x: Any, surviving: np.ndarray) -> np.ndarray:
        """The first fit sets the penalty. Later ones would flatter columns that were chosen on these rows."""
        nonlocal alpha
        coef, alpha = fit_ridge(x, problem.y, c, alpha)
        return coef[None]

    return _eliminate(problem, step, weights)


def _eliminate(problem: Problem, step: float, weights: Callable[[Any, np.ndarray], np.ndarray]) -> Selection:
    """`weights` takes a matrix and its columns' places in the last one, and returns outputs x columns."""
    x, owner = model_input(problem)

    def importance(features: np.ndarray) -> np.ndarray:
        nonlocal x, owner
        columns = np.flatnonzero(np.isin(owner, features))
        x, owner = x[:, columns], owner[columns]
        return np.bincount(owner, np.square(weights(x, columns)).sum(axis=0), problem.n_features)

    return eliminate(problem, importance, lambda n: n - max(1, int(step * n)))
