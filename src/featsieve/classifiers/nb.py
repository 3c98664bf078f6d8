"""Naive Bayes: multinomial on terms, and Gaussian on tables and components."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.linear import Linear


@dataclass(frozen=True)
class MultinomialBayes(Linear):
    def preferences(self, x: Any) -> np.ndarray:
        return _log_probabilities(super().preferences(x))


@dataclass(frozen=True)
class GaussianBayes(Classifier):
    mean: np.ndarray
    variance: np.ndarray
    prior: np.ndarray

    @np.errstate(all="ignore")  # constant columns have no variance
    def preferences(self, x: np.ndarray) -> np.ndarray:
        joint = [
            np.log(prior) - 0.5 * np.log(2 * np.pi * spread).sum() - 0.5 * ((x - mean) ** 2 / spread).sum(1)
            for mean, spread, prior in zip(self.mean, self.variance, self.prior, strict=True)
        ]
        return np.nan_to_num(_log_probabilities(np.column_stack(joint)))


def fit(
    training: Training, alpha: float | None = None, fit_prior: bool = True, var_smoothing: float = 1e-9
) -> Classifier:
    x, y = training.x, training.y
    if training.weighting:
        if alpha is None:  # in rows of length 1 the weights are small, and add-one smoothing would drown them
            alpha = 0.01 if training.weighting.has_unit_rows else 1.0
        return multinomial(training, alpha, fit_prior)
    from sklearn.naive_bayes import GaussianNB

    gaussian = GaussianNB(var_smoothing=var_smoothing).fit(x, y)
    # A flag that one class lacks has no variance there, and would outvote every other column.
    # So a column of only two values gets one variance for all classes.
    two_valued = ((x.min(axis=0) == x) | (x.max(axis=0) == x)).all(axis=0)
    gaussian.var_[:, two_valued] = x[:, two_valued].var(axis=0) + gaussian.epsilon_
    return GaussianBayes(gaussian.theta_, gaussian.var_, gaussian.class_prior_)


def multinomial(training: Training, alpha: float, fit_prior: bool = True) -> MultinomialBayes:
    """As scikit-learn's MultinomialNB, whose product with dense labels costs a pass for every class."""
    from scipy.sparse import csr_array

    if not isinstance(alpha, int | float) or alpha < 0:
        raise ValueError(f"alpha must be a number from 0, not {alpha!r}.")
    y, rows = training.y.astype(np.int32), np.arange(len(training.y), dtype=np.int32)
    totals = (csr_array((np.ones(len(y)), (y, rows))) @ training.x).toarray() + alpha
    sizes = np.bincount(y) if fit_prior else np.ones(len(totals))
    with np.errstate(divide="ignore"):
        logs = np.log(totals) - np.log(totals.sum(axis=1, keepdims=True))
    return MultinomialBayes(logs, np.log(sizes) - np.log(sizes.sum()))


def _log_probabilities(joint: np.ndarray) -> np.ndarray:
    """Normalise each row's joint log likelihoods. They stay logarithms, which do not round to 0 and 1."""
    shifted = joint - joint.max(axis=1, keepdims=True)
    ordered = np.sort(shifted, axis=1)
    return shifted - np.log1p(np.exp(ordered[:, :-1]).sum(axis=1, keepdims=True))
