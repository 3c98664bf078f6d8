"""The study file's keys, block by block. Importing this loads no numeric library."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, FiniteFloat, NonNegativeInt, PositiveInt, model_validator

from featsieve.config.base import Settings, one_or_more
from featsieve.config.text import TextSettings
from featsieve.learning.schemes import Scheme
from featsieve.target.metrics import METRICS

if TYPE_CHECKING:
    MetricName = str
else:
    MetricName = Literal[tuple(name for name, metric in METRICS.items() if metric.can_choose)]
DataFormat = Literal["parquet", "csv", "arff", "libsvm"]
TableFormat = Literal["tex", "docx", "md", "csv", "xlsx"]
FigureFormat = Literal["pdf", "png", "svg"]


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
    tables: Annotated[tuple[DataFormat, ...], one_or_more] = ()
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


class ReportSettings(Settings):
    """What the report is about, and what is written beside the page."""

    model_config = Settings.model_config | {"coerce_numbers_to_str": True}

    title: str | None = None
    """The report's heading."""
    focus: str | None = None
    """Your own method: a selector, a classifier or a sweep. It is compared with each rival at each size."""
    excerpts: bool = True
    """Show excerpts of misclassified rows on the page. Turn it off before sharing a page of private data."""
    tables: Annotated[tuple[TableFormat, ...], one_or_more] = ("tex", "docx", "md", "csv", "xlsx")
    """The formats of the tables. `scores.csv` and the other long files are always written."""
    metrics: Annotated[tuple[MetricName, ...], one_or_more] = ()
    """More values of `evaluation.metric`, each with its own score tables. They do not choose the model."""
    k: PositiveInt | None = None
    """The size at which tables set the methods side by side. By default the recommended model's."""
    decimals: Annotated[int, Field(ge=0, le=6)] = 2
    """Decimal places of scores, which are shown as percentages."""
    bilingual: bool = False
    """Give captions in both Chinese and English, as Chinese journals ask."""
    figures: Annotated[tuple[FigureFormat, ...], one_or_more] = ("pdf", "png")
    """The formats of the figures. The page shows them whatever this says."""
    curves: PositiveInt = 10
    """How many selectors, best first, a figure tells apart. The others are drawn in grey."""
    selectors: Annotated[tuple[str, ...], one_or_more] = ()
    """The selectors or sweeps that figures show. By default all of them."""
    color: bool = True
    """`false` draws figures in black and white."""
    score_range: tuple[FiniteFloat, FiniteFloat] | None = None
    """The ends of the figures' score axis in percent, such as `[85, 100]`."""
    width: Literal["page", "column"] = "page"
    """`column` draws figures to fit one column of a two-column paper."""

    @model_validator(mode="after")
    def _range_runs_upwards(self) -> Self:
        if self.score_range and self.score_range[0] >= self.score_range[1]:
            raise ValueError("score_range: give the lower end first, as in [85, 100].")
        return self


class Rival(Settings):
    """An entry of `rivals`."""

    name: str
    """What the tables call it."""
    embeddings: str | None = None
    """An encoder, as in `teacher`, or a .npy file with a vector for each row. A linear layer is fitted."""
    predictions: str | None = None
    """A table of your own predictions for the rows that `folds/{dataset}.csv` marks `test`."""

    @property
    def given(self) -> str:
        return str(self.embeddings or self.predictions)

    @property
    def file(self) -> Path | None:
        """The user's own vectors or predictions. None for an encoder."""
        return Path(self.given) if self.predictions or self.given.endswith(".npy") else None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.embeddings) == bool(self.predictions):
            raise ValueError("give either `embeddings` or `predictions`.")
        return self


def _size(given: Any) -> Any:
    if isinstance(given, str) and not given.strip().isdecimal():
        if not (share := re.fullmatch(r"\s*(\d*\.?\d+)\s*[%％]\s*", given)) or not 0 < float(share[1]) <= 100:
            raise ValueError(f"give a number of features, or a percentage up to 100%, not {given!r}.")
        return f"{share[1]}%"
    is_number = isinstance(given, int | float | str) and not isinstance(given, bool)
    if not (is_number and int(given) == float(given) > 0):
        raise ValueError(f'give a whole number greater than 0, or a percentage such as "5%", not {given!r}.')
    return int(given)


def _switch(given: Any) -> Any:
    """An empty block, whose keys are all commented out, means the defaults."""
    return {} if given in (True, None, "yes", "on") else None if given in (False, "no", "off") else given


Entries = Annotated[list[Any], one_or_more, Field(min_length=1)]
SizeList = Annotated[list[Annotated[int | str, BeforeValidator(_size)]], one_or_more, Field(min_length=1)]


class Comparison(Settings):
    """The keys that may stand at the top of a study, or inside a data set for that one alone."""

    selectors: Entries | None = None
    """Method names, or mappings with `name`, `method` and the method's options."""
    classifiers: Entries | None = None
    """Classifier names, or mappings with `name`, `method` and the classifier's options."""
    regressors: Entries | None = None
    """As `classifiers`, for the data sets whose target is a number."""
    k: SizeList | None = None
    """The numbers of features to try, or percentages such as `"5%"`. By default they follow the data."""
    evaluation: EvaluationSettings = EvaluationSettings()
    """How rows are split and scored."""
    text: TextSettings = TextSettings()
    """How text becomes terms."""
    unlabelled: Path | None = None
    """A file or a folder of texts without labels, to learn from. Rows with an empty label serve too."""
    teacher: str | None = None
    """A pretrained encoder that helps to label those texts: a name on huggingface.co, or a folder."""
    rivals: Annotated[tuple[Rival, ...], one_or_more] = ()
    """Models to compare with on the same folds. Each has a `name`, and `embeddings` or `predictions`."""
    baselines: bool = True
    """Add the selectors `all` and `random`."""
    export: Annotated[ExportSettings | None, BeforeValidator(_switch)] = ExportSettings()
    """`true`, `false`, or how to choose the model that is exported."""


class Study(Comparison):
    """A study file."""

    datasets: Annotated[dict[Any, Any], Field(min_length=1)]
    """Names, each with its data set's keys, or with just a path."""
    encoding: str | None = None
    """The encoding of every data set that declares none."""
    language: Literal["en", "zh"] = "en"
    """The language of the report, its tables and figures, the model card, and what a run prints."""
    report: ReportSettings = ReportSettings()
    """What is written beside the page."""
    output: Path | None = None
    """The folder of results. By default `results` in the working directory."""
    folder: Path = Path()
    """The folder that the study's paths are relative to. By default the study file's own."""
