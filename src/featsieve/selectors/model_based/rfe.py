"""Recursive feature elimination by a linear model (Guyon et al., Machine Learning 46, 2002)."""

from dataclasses import replace

import numpy as np

from featsieve.learning.linear_svm import fit_linear_svm
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import eliminate
from featsieve.selectors.selection import Selection
from featsieve.target.classes import ClassWeight


def rfe(problem: Problem, k: int | None, *, step: float, c: float, balanced: bool) -> Selection:
    """By an SVM, or for a number by ridge. Ridge keeps the penalty of its first fit, since a later choice
    would flatter columns that were chosen on these rows."""
    (x, owner), svm, alpha = model_input(problem), None, None

    def importance(features: np.ndarray) -> np.ndarray:
        nonlocal x, owner, svm, alpha
        columns = np.flatnonzero(np.isin(owner, features))
        x, owner = x[:, columns], owner[columns]
        if problem.target.kind == "number":
            from featsieve.selectors.model_based.ridge_sieve import fit_ridge  # slow to import

            weights, alpha = fit_ridge(x, problem.y, c, alpha)
        else:
            start = svm and replace(svm, coef=svm.coef[:, columns])
            class_weight: ClassWeight = "balanced" if balanced else None
            svm = fit_linear_svm(x, problem.y, c=c, class_weight=class_weight, start=start)
            weights = svm.coef
        return np.bincount(owner, np.square(np.atleast_2d(weights)).sum(axis=0), problem.n_features)

    return eliminate(problem, importance, lambda n: n - max(1, int(step * n)))
