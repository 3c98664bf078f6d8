"""The linear SVM."""

from functools import partial
from typing import Any

import numpy as np

from featsieve.classifiers import each_label, nb
from featsieve.classifiers.base import Classifier, Training, is_positive_number
from featsieve.classifiers.linear import CompactLinear, Linear
from featsieve.learning.linear_svm import fit_linear_svm

MANY_ROWS = 10_000
"""On a table with more rows than this, `fit_linear_svm` is faster than liblinear."""
TOLERANCE, ROUGH_TOLERANCE = 0.005, 0.05
"""When the solver stops: as near the optimum as LinearSVC gets, or sooner if `compact` rounds the weights."""
SHORT_TEXT, LONG_TEXT = 60, 300
"""Distinct terms in a typical text. Between these, the `auto` settings move from one end to the other."""
FEW_TERMS, MANY_TERMS = 5000, 20_000
"""On long texts naive Bayes helps only a small model. Between these sizes, its share falls to 0."""


def fit(training: Training, compact: bool = False, bayes: float | str = 0, **options: Any) -> Linear:
    """`options` are those of scikit-learn's LinearSVC. `C` and `bayes` may be "auto".

    Short texts hold little evidence, so they want a stronger penalty and the help of naive Bayes.
    """
    length = np.log(max(training.text_length or LONG_TEXT, 1))
    ends = np.log([SHORT_TEXT, LONG_TEXT])
    if options.get("C") == "auto":
        options["C"] = float(np.interp(length, ends, [0.35, 1]))
    n_terms = len(training.weighting.idf) if training.weighting else np.inf
    if_long = np.interp(n_terms, [FEW_TERMS, MANY_TERMS], [0.3, 0])
    share = float(np.interp(length, ends, [0.6, if_long])) if bayes == "auto" else bayes
    if share and not (training.weighting and is_positive_number(share)):
        raise ValueError(f"bayes is for text, and must be auto or a number from 0, not {bayes!r}.")
    linear = _solve(training, options, ROUGH_TOLERANCE if compact else TOLERANCE)
    if share:
        linear = _with_bayes(linear, training, float(share))
    return CompactLinear.rounding(linear) if compact else linear


def fit_labels(training: Training, **options: Any) -> Classifier:
    """Our solver takes all labels at once."""
    if training.weighting and options.keys() <= {"C", "class_weight", "compact"}:
        return fit(training, **options)
    return each_label.fit(training, partial(fit, **options))


def _with_bayes(svm: Linear, training: Training, share: float) -> Linear:
    """Add naive Bayes's weights, scaled so that its scores spread `share` times as far as the SVM's."""
    logs = nb.multinomial(training, alpha=0.02).coef
    bayes = Linear(logs[1:] - logs[:1] if len(svm.coef) == 1 else logs - logs.mean(axis=0), 0 * svm.intercept)
    rows = training.x[:: len(training.y) // 2000 + 1]
    own, other = (np.sqrt(each.preferences(rows).var(axis=1).mean()) for each in (svm, bayes))
    return Linear(svm.coef + share * own / max(other, 1e-12) * bayes.coef, svm.intercept)


def _solve(training: Training, options: dict[str, Any], tolerance: float) -> Linear:
    x, y, c, class_weight = training.x, training.y, options.get("C", 1.0), options.get("class_weight")
    ours_applies = options.keys() <= {"C", "class_weight"} and is_positive_number(c)
    if ours_applies and (training.weighting or len(y) > MANY_ROWS):
        svm = fit_linear_svm(x, y, c=c, class_weight=class_weight, tolerance=tolerance)
        return Linear(svm.coef, svm.intercept)
    from sklearn.svm import LinearSVC

    return Linear.of(LinearSVC(random_state=training.seed, **training.for_scikit_learn(options)).fit(x, y))
