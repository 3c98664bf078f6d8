"""From a classifier's preferences to probabilities."""

from dataclasses import dataclass
from typing import Self

import numpy as np

_MOST_CELLS = 100_000
"""The fit draws about this many rows x classes, which is plenty for so few parameters."""
_MOST_MIXED_CLASSES = 50
# The precisions of Gaussian priors. With few rows, the biases and the mixing stay near 0.
_SLOPE_RIDGE, _BIAS_RIDGE, _MIXING_RIDGE = 0.01, 1.0, 10.0


@dataclass(frozen=True)
class Calibration:
    """A softmax of how far each class is behind the most preferred one.

    With g those gaps in units of `scale`, and h = ln(1 + g), the logits are
    `bias - linear * g - logarithmic * h + h @ mixing`. With two classes and no h this is Platt's scaling.
    h is for classifiers such as naive Bayes, whose large gaps mean little more than its middling ones.
    """

    scale: float
    linear: float
    logarithmic: float
    bias: list[float]
    mixing: np.ndarray | None = None
    """Classes x classes: what one class's gap says about another, such as one that it is often taken for.
    None with two classes, or with very many."""

    def probabilities(self, preferences: np.ndarray) -> np.ndarray:
        """Rows x classes. Each row sums to 1."""
        gaps = _gaps(preferences) / self.scale
        logs = np.log1p(gaps)
        logits = np.array(self.bias) - self.linear * gaps - self.logarithmic * logs
        return np.exp(_log_softmax(logits if self.mixing is None else logits + logs @ self.mixing))

    @classmethod
    def fit(cls, preferences: np.ndarray, y: np.ndarray) -> Self:
        """From preferences for rows that the classifier was not fitted to, and those rows' class codes."""
        n_classes = preferences.shape[1]
        rows = np.random.default_rng(0).permutation(len(y))[: max(_MOST_CELLS // n_classes, 20 * n_classes)]
        gaps = _gaps(preferences[rows])
        leads = np.partition(gaps, 1, axis=1)[:, 1]
        scale = max(float(np.quantile(leads[leads > 0], 0.25)), 1e-12) if leads.any() else 1.0
        terms = np.stack([gaps / scale, np.log1p(gaps / scale)])
        # The priors and the optimiser need inputs of a like size.
        sizes = np.maximum(terms.mean(axis=(1, 2)), 1e-12)
        n_mixed = n_classes if 2 < n_classes <= _MOST_MIXED_CLASSES else 0
        centre, spread = terms[1].mean(axis=0)[:n_mixed], max(terms[1].std(), 1e-3)
        standard = (terms[1][:, :n_mixed] - centre) / spread
        slopes, bias, mixing = _most_probable(-terms / sizes[:, None, None], standard, y[rows])
        mixing = (mixing / spread).astype(np.float16)
        linear, logarithmic = (slopes / sizes).tolist()
        biases = (bias - centre @ mixing).round(4).tolist()
        return cls(scale, linear, logarithmic, biases, mixing if n_mixed else None)


def log_loss(probabilities: np.ndarray, y: np.ndarray) -> float:
    """The mean of -ln(the probability of each row's own class)."""
    return float(-np.log(np.maximum(probabilities[np.arange(len(y)), y], 1e-15)).mean())


def _most_probable(terms: np.ndarray, mixed: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """The slopes, biases and mixing of a logistic model whose logits are as in `Calibration`.

    `terms` is 2 x rows x classes, and `mixed` rows x classes or rows x 0.
    """
    from scipy.optimize import minimize

    _, n_rows, n_classes = terms.shape
    # Platt's smoothing: a label of a class with n rows counts as (n + 1)/(n + 2) true, so that a sample
    # without errors promises no certainty.
    doubt = 1 / (np.bincount(y)[y] + 2)
    targets = np.repeat(doubt[:, None] / (n_classes - 1), n_classes, axis=1)
    targets[np.arange(n_rows), y] = 1 - doubt
    counts = [2, n_classes, mixed.shape[1] * n_classes]
    ridge = np.repeat([_SLOPE_RIDGE, _BIAS_RIDGE, _MIXING_RIDGE], counts)

    def parts(weights: np.ndarray) -> list[np.ndarray]:
        return [weights[:2], weights[2 : 2 + n_classes], weights[2 + n_classes :].reshape(-1, n_classes)]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, bias, mixing = parts(weights)
        logs = _log_softmax(np.tensordot(slopes, terms, 1) + bias + mixed @ mixing)
        excess = np.exp(logs) - targets
        gradients = [np.tensordot(terms, excess), excess.sum(axis=0), (mixed.T @ excess).ravel()]
        value = ridge @ weights**2 / 2 - np.vdot(targets, logs)
        return value / n_rows, (np.concatenate(gradients) + ridge * weights) / n_rows

    start, bounds = np.repeat([1.0, 0, 0], counts), [(0, None)] * 2 + [(None, None)] * sum(counts[1:])
    return parts(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x)


def _gaps(preferences: np.ndarray) -> np.ndarray:
    """Naive Bayes can prefer a class by the largest float, which must not overflow later."""
    return np.minimum(preferences.max(axis=1, keepdims=True) - preferences, 1e12)


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
