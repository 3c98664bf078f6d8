"""How a study splits its rows and scores them. Importing this loads no numeric library."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from featsieve.config.base import Settings
from featsieve.learning.schemes import Scheme
from featsieve.target.metrics import METRICS

if TYPE_CHECKING:
    MetricName = str
else:
    MetricName = Literal[tuple(name for name, metric in METRICS.items() if metric.can_choose)]


class SplitSettings(Settings):
    """The keys of `evaluation:` that decide the splits."""

    folds: Annotated[int, Field(ge=2)] = 5
    """Folds of stratified cross-validation; with a single split, the inner folds that choose the model."""
    repeats: PositiveInt = 1
    """How often the folds, or the hold-out split, are drawn."""
    seed: Annotated[NonNegativeInt, Field(lt=2**31)] = 0
    """The source of all randomness."""
    test_size: Annotated[float, Field(gt=0, lt=1)] | None = None
    """Hold out this share of the rows, in place of cross-validation."""
    train_per_class: PositiveInt | None = None
    """Hold-out with this many training rows of each class; by default all that are not tested."""
    test_per_class: PositiveInt | None = None
    """Hold-out with this many test rows of each class; by default all that are not trained on."""

    @property
    def holds_out(self) -> bool:
        return bool(self.test_size or self.train_per_class or self.test_per_class)

    @model_validator(mode="after")
    def _one_kind_of_hold_out(self) -> Self:
        if self.test_size and (self.train_per_class or self.test_per_class):
            raise ValueError("give test_size or the rows per class, not both.")
        return self


class EvaluationSettings(SplitSettings):
    """The `evaluation:` block. A data set with a training and a test part uses that split."""

    weighting: Scheme = "tfidf"
    """What classifiers see of the chosen terms. It is fitted after selection."""
    metric: MetricName = "macro_f1"
    """The score that tables, tests and the choice use. For a number the default is `r2`."""
    permutations: NonNegativeInt = 0
    """Run the whole study this often on shuffled labels, for a p-value. Each repeats every fit."""

    @property
    def splitting(self) -> SplitSettings:
        return SplitSettings(**self.model_dump(include=set(SplitSettings.model_fields)))
