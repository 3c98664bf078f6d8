"""Logistic regression."""

from typing import Any

import numpy as np

from featsieve.classifiers.base import Training
from featsieve.classifiers.linear import Linear
from featsieve.learning.ridge import Ridge, affordable_rows
from featsieve.target.stratification import stratified_sample

RANGE_OF_C = 0.1, 1e5
"""A still stronger penalty would leave too few rows on a small class's side of the threshold."""
NEWTON_WEIGHTS = 400
"""Newton's method copes with a weak penalty on collinear columns, but is slow with more weights than this."""


def fit(training: Training, **options: Any) -> Linear:
    """`options` are those of scikit-learn's LogisticRegression. On a table, `C` may be "auto"."""
    from sklearn.linear_model import LogisticRegression

    if options.get("C") == "auto" and not training.weighting:
        options["C"] = tuned_c(training)
        n_weights = training.x.shape[1] * training.target.n_outputs(training.y)
        if options["C"] > 10 and n_weights <= NEWTON_WEIGHTS and not options.get("l1_ratio"):
            options.setdefault("solver", "newton-cholesky")
    # Rows of length 1 are under-fitted at C = 1, and small classes are then never predicted.
    unit_rows = training.weighting and training.weighting.has_unit_rows
    options = {"C": 10.0 if unit_rows else 1.0, "max_iter": 1000} | training.for_scikit_learn(options)
    return Linear.of(LogisticRegression(random_state=training.seed, **options).fit(training.x, training.y))


def tuned_c(training: Training) -> float:
    """The strength that suits these rows, from ridge on 0/1 outputs, whose penalty is tuned without folds.

    Log odds are about ridge's weights over its errors' variance, which makes C = 1 / (penalty x variance).
    Where classes are well apart, ridge still errs on the clearest rows, so a large C is raised.
    """
    rows = stratified_sample(training.y, affordable_rows(training.x.shape[1], 500), training.seed)
    penalty, errors = Ridge(training.x[rows]).tuned(training.target.outputs(training.y)[rows])
    c = 1 / max(penalty * np.square(errors).mean(), 1e-9)
    return float(np.clip(max(c, c**1.5), *RANGE_OF_C))
