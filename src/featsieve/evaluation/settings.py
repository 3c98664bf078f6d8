"""How a study splits its rows, and which classifiers it fits. Importing this loads no numeric library."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, model_validator

from featsieve.errors import InputError, suggest
from featsieve.settings import Settings

CLASSIFIERS = ("svm", "svm_rbf", "nb", "knn", "logistic", "forest")


class EvaluationSettings(Settings):
    """The `evaluation:` block. A data set with a training and a test part uses that split."""

    folds: Annotated[int, Field(ge=2)] = 5
    """Folds of stratified cross-validation; with a single split, the inner folds that choose the model."""
    repeats: PositiveInt = 1
    """How often the folds, or the hold-out split, are drawn."""
    seed: Annotated[NonNegativeInt, Field(lt=2**31)] = 0
    """The source of all randomness."""
    test_size: Annotated[float, Field(gt=0, lt=1)] | None = None
    """Hold out this share of each class, in place of cross-validation."""
    train_per_class: PositiveInt | None = None
    """Hold-out with this many training rows of each class; by default all that are not tested."""
    test_per_class: PositiveInt | None = None
    """Hold-out with this many test rows of each class; by default all that are not trained on."""
    weighting: Literal["tfidf", "count", "binary"] = "tfidf"
    """What classifiers see of the chosen terms. It is fitted after selection."""
    metric: Literal["macro_f1", "accuracy", "harmonic_macro_f1", "macro_precision", "macro_recall"] = (
        "macro_f1"
    )
    """The score that tables, tests and the choice of a model use."""

    @property
    def holds_out(self) -> bool:
        return bool(self.test_size or self.train_per_class or self.test_per_class)

    @model_validator(mode="after")
    def _one_kind_of_hold_out(self) -> Self:
        if self.test_size and (self.train_per_class or self.test_per_class):
            raise ValueError("give test_size or the rows per class, not both.")
        return self


class ClassifierSpec(BaseModel, frozen=True):
    """A built-in classifier or a user's `module:Class`, with arguments for its constructor."""

    method: str
    options: dict[str, Any] = {}

    @property
    def is_users(self) -> bool:
        return ":" in self.method

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Self:
        method = given["method"]
        if ":" not in method and method not in CLASSIFIERS:
            raise InputError(f"unknown classifier {method!r}. {suggest(method, CLASSIFIERS)}")
        return cls(method=method, options={k: v for k, v in given.items() if k not in ("name", "method")})
