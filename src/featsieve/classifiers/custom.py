"""A user's own classifier or regressor: a class, a function that makes one, or an instance."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featsieve.classifiers.base import Classifier, Regressor, Training, margins_as_preferences
from featsieve.errors import InputError
from featsieve.target.forms import FORMS
from featsieve.user_code import load_object


@dataclass(frozen=True)
class UsersClassifier(Classifier):
    estimator: Any
    n_classes: int

    def preferences(self, x: Any) -> np.ndarray:
        if hasattr(self.estimator, "decision_function"):
            return margins_as_preferences(np.asarray(self.estimator.decision_function(x)))
        if hasattr(self.estimator, "predict_joint_log_proba"):  # its probabilities round to 0 and 1
            return np.nan_to_num(self.estimator.predict_log_proba(x))
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict_proba(x))
        return np.eye(self.n_classes)[self.predicted(x, np.empty(0))]

    def predicted(self, x: Any, preferences: np.ndarray) -> np.ndarray:
        """The estimator's `predict`, which need not give the class with the highest score."""
        return np.asarray(self.estimator.predict(x)).ravel().astype(np.intp)


@dataclass(frozen=True)
class UsersRegressor(Regressor):
    estimator: Any
    name: str

    def values(self, x: Any) -> np.ndarray:
        values = np.asarray(self.estimator.predict(x), dtype=np.float64).ravel()
        if len(values) != x.shape[0] or not np.isfinite(values).all():
            raise InputError(f"{self.name} must predict one finite number for each row.")
        return values


def fit(training: Training, reference: str, options: Mapping[str, Any]) -> Classifier:
    learner = FORMS[training.target.kind].learner
    name = f"{learner} {reference}"
    estimator = _unfitted(reference, options, name)
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"{name} needs the methods fit and predict.")
    if learner == "regressor" and hasattr(estimator, "predict_proba"):
        raise InputError(f"{reference} predicts classes, and the target is a number. Give a regressor.")
    steps = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    for each in (estimator, *steps):
        if getattr(each, "random_state", 0) is None:
            each.random_state = training.seed
    estimator.fit(training.x, training.y)
    if learner == "regressor":
        return UsersRegressor(estimator, name)
    return UsersClassifier(estimator, int(training.y.max()) + 1)


def _unfitted(reference: str, options: Mapping[str, Any], name: str) -> Any:
    given = load_object(reference)
    try:
        if isinstance(given, type) or not hasattr(given, "fit"):
            return given(**options)
        from sklearn.base import clone

        copy = clone(given, safe=False)
        return copy.set_params(**options) if options else copy
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{name}: {error}. Check its options.") from None
