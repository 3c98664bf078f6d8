"""Finding a classifier's code from its entry in the registry."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from featsieve.classifiers import each_label
from featsieve.classifiers.base import Classifier, Training
from featsieve.classifiers.registry import EACH_LABEL, ENTRIES
from featsieve.errors import InputError
from featsieve.target.forms import FORMS

if TYPE_CHECKING:  # loading a model needs this module, and must be quick
    from featsieve.classifiers.spec import ClassifierSpec


def fit_classifier(spec: "ClassifierSpec", training: Training) -> Classifier:
    module = import_module(spec.entry.module)
    options = {"reference": spec.method, "options": spec.options} if spec.is_users else spec.options
    try:
        if training.y.ndim == 1:
            return getattr(module, f"fit_{spec.method}" if spec.entry.family else "fit")(training, **options)
        if hasattr(module, "fit_labels"):
            return module.fit_labels(training, **options)
        return each_label.fit(training, partial(module.fit, **options))
    except ValueError as error:
        if spec.is_users or not spec.options:
            raise
        # An option's value was rejected.
        raise InputError(f"{FORMS[spec.target].learner} {spec.method}: {error}") from None


def stored_type(name: str) -> type | None:
    """The class behind a name in a model file. Only its own module is imported."""
    entry = next((each for each in (*ENTRIES, EACH_LABEL) if name in each.stored_types.split()), None)
    return getattr(import_module(entry.module), name.title().replace("_", "")) if entry else None
