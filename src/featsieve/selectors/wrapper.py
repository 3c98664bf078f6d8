"""Cross-validated accuracy of subsets of the features: the fitness of the searches and of `g1_fusion`."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from featsieve.learning import kernel_smo
from featsieve.learning.pls import fit_pls
from featsieve.selectors.narrowing import candidate_columns, in_order_of, sample_rows
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.selection import Note, Selection
from featsieve.selectors.threads import limit_threads, thread_map

PLS_COMPONENTS = 10

Score = Callable[[np.ndarray], float]
"""A function that scores a subset of columns; higher is better."""

NEWTON_STEPS, NEWTON_TOLERANCE = 50, 1e-4

MAX_LOGISTIC_WEIGHTS = 300
"""Past this, `auto` takes the SVM, whose cost hardly grows with the columns or the classes."""
log = logging.getLogger(__name__)

LENGTHS_PER_REPORT = 100


class Validation:
    """Accuracy of subsets of `columns` and `keep`, as the mean over stratified folds of the training rows."""

    def __init__(self, problem: Problem, columns: np.ndarray, folds: int, max_rows: int | None) -> None:
        columns = np.union1d(columns, problem.keep)
        sample, self.notes = sample_rows(problem.subset(columns), max_rows)
        encoded, owner = model_input(sample)
        self.on_text = problem.kind == "counts"
        self.n_features = problem.n_features
        self.owner = columns[owner]

        shuffled = np.random.default_rng(problem.seed).permutation(sample.n_rows)
        self.rows = rows = shuffled[np.argsort(sample.strata[shuffled], kind="stable")]
        self.y = sample.y[rows]
        self.x = np.asfortranarray(encoded[rows].toarray() if self.on_text else encoded[rows])
        # The only row of a class always trains, so that every model knows every class.
        self.tested = np.bincount(sample.strata)[sample.strata[rows]] > 1
        self.fold = np.where(self.tested, (np.cumsum(self.tested, dtype=np.intp) - 1) % folds, -1)
        self.fold_sizes = np.bincount(self.fold[self.tested])

    def encoded(self, columns: np.ndarray) -> np.ndarray:
        """The classifier's input for a subset. On text this is the TF-IDF of these terms alone."""
        chosen = np.zeros(self.n_features, dtype=bool)
        chosen[columns] = True
        x = self.x[:, chosen[self.owner]]
        if self.on_text:
            lengths = np.sqrt(np.einsum("ij,ij->i", x, x))
            x /= np.where(lengths > 0, lengths, 1)[:, None]
        return x

    def svm(self, columns: np.ndarray, c: float, gamma: float) -> float:
        """The kernel is Gaussian on a table. On text it is linear, and gamma is unused."""
        return self._accuracy(kernel_smo.predict_held_out, columns, c, None if self.on_text else gamma)

    def logistic(self, columns: np.ndarray) -> float:
        return self._accuracy(_by_logistic, columns)

    def pls(self, columns: np.ndarray) -> float:
        """For a number: the R² of the best number of components, and at least 0."""
        x, trains = self.encoded(columns), self.fold != np.arange(len(self.fold_sizes))[:, None]
        if not (total := np.square(self.y - self.y.mean())[self.tested].sum()):
            return 0.0
        errors = fit_pls(x, self.y, trains, min(PLS_COMPONENTS, x.shape[1])).held_out_errors(trains)
        return float(1 - errors.min(initial=total) / total)

    def _accuracy(self, predict: Callable[..., np.ndarray], columns: np.ndarray, *options: object) -> float:
        if not self.tested.any():
            return 0.0
        right = (predict(self.encoded(columns), self.y, self.fold, *options) == self.y)[self.tested]
        return float((np.bincount(self.fold[self.tested], right) / self.fold_sizes).mean())


def score_each(score: Score, subsets: Iterable[np.ndarray], threads: int) -> np.ndarray:
    """Scores in the order of the subsets, rounded so that equal accuracies tie."""
    with limit_threads(1):  # the threads go to subsets, not to BLAS
        return np.round(list(thread_map(score, subsets, threads)), 12)


def _by_logistic(x: np.ndarray, y: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Each row's class, by logistic regression without its fold: C = 1, one class against the rest.

    All folds and classes take their Newton steps in one batch.
    """
    design = np.column_stack([x, np.ones(len(x))])
    n_classes = y.max() + 1
    positive = y == np.arange(1 if n_classes == 2 else 0, n_classes)[:, None]
    trains = (fold != np.arange(fold.max() + 1)[:, None])[:, None, :]
    ridge = np.append(np.ones(x.shape[1]), 0.0)  # the intercept is free
    weights = np.zeros((len(trains), len(positive), design.shape[1]))
    for _ in range(NEWTON_STEPS):
        probability = expit(weights @ design.T)
        gradient = (trains * (probability - positive)) @ design + ridge * weights
        scaled = design.T * np.sqrt(trains * probability * (1 - probability))[:, :, None, :]
        step = np.linalg.solve(scaled @ scaled.swapaxes(2, 3) + np.diag(ridge), gradient[..., None])[..., 0]
        weights -= step
        if np.abs(step).max() < NEWTON_TOLERANCE:
            break
    decision = np.einsum("rcf,rf->rc", weights[fold], design)
    return (decision[:, 0] > 0).astype(np.intp) if n_classes == 2 else decision.argmax(axis=1)


class Accuracy(Validation):
    """The columns to search among, and `of`, the accuracy of a subset by the model that the options name."""

    def __init__(
        self, problem: Problem, classifier: str, c: float, sigma: float, max_columns: int | None, **rows: Any
    ) -> None:
        self.genes, notes = candidate_columns(problem, max_columns)
        super().__init__(problem, self.genes, **rows)
        is_small = len(self.owner) * problem.target.n_outputs(problem.y) <= MAX_LOGISTIC_WEIGHTS
        model = "linear_svm" if self.on_text else "gaussian_svm"
        self.of: Score = partial(self.svm, c=c, gamma=1 / (2 * sigma**2))
        if problem.target.kind == "number":
            self.of, model = self.pls, "pls"
        elif classifier == "logistic" or (classifier == "auto" and is_small and not self.on_text):
            self.of, model = self.logistic, "logistic"
        self.notes = (*notes, *self.notes, Note.of(f"fitness.{model}", folds=rows["folds"]))


def g1_fusion(
    problem: Problem, k: int | None, *, parts: list[Selection], own_size: bool, max_prefix: int, **rows: Any
) -> Selection:
    """Yu, Liu, Liu and Cao: the fused ranking's most accurate prefix, and the shortest on ties."""
    (fused,) = parts
    if not own_size:
        return fused
    shortest = max(1, len(problem.keep))
    order = np.concatenate([problem.keep, in_order_of(fused.order, candidate_columns(problem, None)[0])])[:k]
    notes = fused.notes
    if len(order) > max(max_prefix, shortest):
        order = order[: max(max_prefix, shortest)]
        notes += (Note.of("limits.prefix", n=len(order)),)

    validation, accuracies = Validation(problem, order, **rows), list[float]()
    prefixes = [order[:length] for length in range(shortest, len(order) + 1)]
    for start in range(0, len(prefixes), LENGTHS_PER_REPORT):
        batch = prefixes[start : start + LENGTHS_PER_REPORT]
        scores = score_each(lambda prefix: validation.svm(prefix, 1, 1 / len(prefix)), batch, problem.threads)
        accuracies.extend(scores)
        log.info("prefix %d of %d: best accuracy %.4f", len(batch[-1]), len(order), max(accuracies))
    return replace(fused, order=prefixes[np.argmax(accuracies)], notes=notes + validation.notes)
