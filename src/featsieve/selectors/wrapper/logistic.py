"""Cross-validates logistic regression, with all folds and classes in one batch of Newton steps."""

import numpy as np
from scipy.special import expit

TOLERANCE = 1e-4
MAX_STEPS = 50


def predict_held_out(x: np.ndarray, y: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Each row's class, by models trained without its fold: C = 1, one class against the rest."""
    design = np.column_stack([x, np.ones(len(x))])
    n_classes = y.max() + 1
    positive = y == np.arange(1 if n_classes == 2 else 0, n_classes)[:, None]
    trains = (fold != np.arange(fold.max() + 1)[:, None])[:, None, :]
    ridge = np.append(np.ones(x.shape[1]), 0.0)  # the intercept is free
    weights = np.zeros((len(trains), len(positive), design.shape[1]))
    for _ in range(MAX_STEPS):
        probability = expit(weights @ design.T)
        gradient = (trains * (probability - positive)) @ design + ridge * weights
        scaled = design.T * np.sqrt(trains * probability * (1 - probability))[:, :, None, :]
        step = np.linalg.solve(scaled @ scaled.swapaxes(2, 3) + np.diag(ridge), gradient[..., None])[..., 0]
        weights -= step
        if np.abs(step).max() < TOLERANCE:
            break
    decision = np.einsum("rcf,rf->rc", weights[fold], design)
    return (decision[:, 0] > 0).astype(np.intp) if n_classes == 2 else decision.argmax(axis=1)
