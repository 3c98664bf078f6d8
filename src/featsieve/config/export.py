"""The `export:` block. Importing this loads no numeric library."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from featsieve.config.base import Settings, one_or_more

TableFormat = Literal["parquet", "csv", "arff", "libsvm"]


class ExportSettings(Settings):
    """How the exported model is chosen. `export: true` takes the defaults."""

    max_features: PositiveInt | None = None
    """Take the best model of at most this many features, not the smallest near the best."""
    rule: Literal["one_standard_error", "best"] = "one_standard_error"
    """Take the smallest model that is about as good as the best, or the best whatever its size."""
    selector: str | None = None
    """Choose only among this selector's results. `all` exports a model on every feature."""
    classifier: str | None = None
    """Choose only among this classifier's results."""
    k: PositiveInt | None = None
    """Choose only among the results at this one of the study's sizes."""
    cost_ratio: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """With two classes, set the threshold for a false alarm that costs this many times a miss."""
    max_false_alarms: Annotated[float, Field(ge=0, lt=1)] | None = None
    """With two classes, set the threshold so that at most this share of negative rows is called positive."""
    tables: Annotated[tuple[TableFormat, ...], one_or_more] = ()
    """Also write the data with the chosen features only, in these formats."""

    @property
    def threshold_goal(self) -> str:
        """The key that asks for a threshold, with its value; empty if none does."""
        given = self.model_dump(include={"cost_ratio", "max_false_alarms"}, exclude_none=True)
        return "".join(f"{key}: {value:g}" for key, value in given.items())

    @property
    def insists(self) -> bool:
        """Whether the user has said which model to export, so that it is written even if it scores badly."""
        return bool(self.rule == "best" or self.selector or self.classifier or self.k or self.threshold_goal)

    @model_validator(mode="after")
    def _one_threshold(self) -> Self:
        if self.cost_ratio is not None and self.max_false_alarms is not None:
            raise ValueError("give cost_ratio or max_false_alarms, not both.")
        return self
