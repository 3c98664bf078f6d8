"""The lasso (Tibshirani, 1996): L1-penalised linear or logistic regression, as glmnet's users run it."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.special import expit, logit
from sklearn.linear_model import Lasso

from featsieve.selectors.model_based.path import Path, Side, first_with
from featsieve.selectors.narrowing import inner_folds, sample_rows
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import rank
from featsieve.selectors.selection import Note, NothingChosen, PenaltyPath, Selection

N_STEPS = 60
GROWTH = 1e4 ** (1 / N_STEPS)
PATIENCE = 3
"""From this many steps after its least error, cross-validation stops once it is a standard error worse."""
NEWTON_STEPS, NEWTON_TOLERANCE, LEAST_CURVATURE = 25, 0.01, 1e-5


def _fit_squares(
    part: Any, side: Side, c: float, row_weights: np.ndarray | None = None, y: Any = None
) -> np.ndarray:
    """Least squares, from the side's present weights. `y` replaces the side's own."""
    total = len(side.y) if row_weights is None else row_weights.sum()
    model = Lasso(1 / (c * total), precompute=not issparse(part), warm_start=True)
    model.coef_ = side.weights[side.used]
    model.fit(part, side.y if y is None else y, sample_weight=row_weights, check_input=False)
    side.weights[side.used], side.intercept = model.coef_, model.intercept_
    return side.y - part @ model.coef_ - side.intercept


def _fit_logistic(part: Any, side: Side, c: float) -> np.ndarray:
    """Newton's method, each step of which is a lasso by weighted least squares."""
    score = part @ side.weights[side.used] + side.intercept
    for _ in range(NEWTON_STEPS):
        chance, before = expit(score), score
        curvature = np.maximum(chance * (1 - chance), LEAST_CURVATURE)
        working = score + (side.y - chance) / curvature
        score = side.y - _fit_squares(part, side, c, curvature, working)
        if np.average(np.square(score - before), weights=curvature) < NEWTON_TOLERANCE:
            break
    return side.y - expit(score)


def _path(problem: Problem, x: Any, outputs: np.ndarray) -> Path:
    """Linear for a number, and otherwise logistic."""
    is_linear = problem.target.kind == "number"
    path = Path(x, outputs, _fit_squares if is_linear else _fit_logistic, GROWTH)
    for side in path.sides:
        side.intercept = side.y.mean() if is_linear else logit(side.y.mean())
    return path


def _deviance(problem: Problem, y: np.ndarray, score: np.ndarray) -> np.ndarray:
    is_number = problem.target.kind == "number"
    return np.square(y - score) if is_number else 2 * (np.logaddexp(0, score) - y * score)


def lasso(
    problem: Problem, k: int | None, *, own_size: bool, rule: str, folds: int, max_rows: int | None
) -> Selection:
    problem, notes = sample_rows(problem, max_rows if own_size else None)
    if not own_size:
        return with_k_weights(problem, k)
    path, owner = problem.view(_whole_path)
    losses, errors = _cross_validate(problem, path, folds)
    best = int(losses.argmin())
    # Step 0 of the curve is the model without weights.
    fits = [path.at(each, owner) for each in range(len(losses) - 1)]
    penalties = 1 / (problem.n_rows * np.array([path.first_c, *(c for c, _ in fits)]))
    sizes = np.array([0, *((scores > 0).sum() for _, scores in fits)])
    step = int(np.argmax(losses <= losses[best] + errors[best])) if rule == "1se" else best
    if not len(problem.keep):
        if not sizes.any():
            raise NothingChosen("no penalty leaves a weight. Set own_size to false to rank.")
        # On weak data some split prefers the empty model, and a study needs a model from every split.
        step = max(step, int(np.argmax(sizes > 0)))
    figures = {"best": penalties[best], "n_best": sizes[best]}
    figures |= {"taken": penalties[step], "n_taken": sizes[step]}
    note = Note.of("lasso.penalty", folds=folds, rule=rule, **figures)
    scores = fits[max(step, 1) - 1][1]
    steps = [each for _, each in path.steps[: len(fits)]]
    curve = PenaltyPath(penalties, sizes, losses, errors, steps, owner, step)
    return Selection(rank(scores)[: sizes[step]], scores, notes=(note, *notes), path=curve)


def with_k_weights(problem: Problem, k: int | None) -> Selection:
    return first_with(problem, k, *problem.view(_whole_path), N_STEPS)


def _whole_path(problem: Problem) -> tuple[Path, np.ndarray]:
    x, owner = model_input(problem)
    return _path(problem, x, problem.target.outputs(problem.y)), owner


def _cross_validate(problem: Problem, whole: Path, folds: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean loss on held-out rows at each step of the path, and its standard error over the folds."""
    x, outputs, trials = whole.x, problem.target.outputs(problem.y), []
    for trains in inner_folds(problem, folds):
        path = _path(problem, x[trains], outputs[trains])
        path.c = whole.first_c / trains.mean()  # the same penalty for each row
        trials.append((path, x[~trains], outputs[~trains].T))
    means, errors = np.empty((2, N_STEPS + 1))
    for step in range(N_STEPS + 1):
        losses = []
        for path, held, truths in trials:
            if step:
                path.advance()
            scores = np.array([held @ side.weights + side.intercept for side in path.sides])
            losses.append(_deviance(problem, truths, scores).sum(axis=0).mean())
        means[step], errors[step] = np.mean(losses), np.std(losses, ddof=1) / np.sqrt(len(losses))
        best = means[: step + 1].argmin()
        if step - best >= PATIENCE and means[step] > means[best] + errors[best]:
            break
    return means[: step + 1], errors[: step + 1]
