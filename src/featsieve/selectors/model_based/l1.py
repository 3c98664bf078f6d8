"""Ranking by an L1-penalised linear SVM, whose penalty is weakened until enough weights are not zero."""

from typing import Any

import numpy as np
from sklearn.svm import LinearSVC

from featsieve.selectors.model_based.path import Path, Side, first_with
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.selection import Selection

GROWTH = 2.0
MAX_STEPS = 12


def l1(problem: Problem, k: int | None) -> Selection:
    return first_with(problem, k, *problem.view(_path), MAX_STEPS)


def _path(problem: Problem) -> tuple[Path, np.ndarray]:
    x, owner = model_input(problem)
    return Path(x, 2 * problem.target.outputs(problem.y) - 1, _fit_svm, GROWTH, first_slope=2.0), owner


def _fit_svm(part: Any, side: Side, columns: np.ndarray, c: float) -> np.ndarray:
    model = LinearSVC(penalty="l1", C=c, dual=False, random_state=0).fit(part, side.y)
    side.weights[columns], side.intercept = model.coef_[0], model.intercept_[0]
    return 2 * side.y * np.maximum(1 - side.y * (part @ model.coef_[0] + side.intercept), 0)
