"""The model that a study recommends for a data set. The terminal, the report and the export all read this."""

from typing import Any

from pydantic import BaseModel

from featsieve.target.metrics import METRICS


class Cell(BaseModel, frozen=True):
    """One entry of a table of results."""

    selector: str
    classifier: str
    k: int | None
    """None for a method that chooses its own size."""


class Alternative(BaseModel, frozen=True):
    """The smallest candidate whose score is within some points of the best one's."""

    within: int
    """Percentage points."""
    cell: Cell
    n_features: int
    score: float
    """Its mean on the splits that chose it."""


class Choice(BaseModel, frozen=True):
    cell: Cell | None
    """None if no cell qualifies; `rule` then says why."""
    rule: str
    """`one_standard_error`, `max_features`, `best`, or without a cell `none_ran` or `none_small_enough`."""
    metric: str
    n_features: int = 0
    score: float | None = None
    """What to expect of the exported model on new data, threshold included, allowing for the choosing."""
    interval: tuple[float, float] | None = None
    """95%."""
    estimate: str = ""
    """How that was found: `bias_corrected`, `test_part`, or `optimistic` if the test part had to choose."""
    guessing_score: float | None = None
    """What a guess that ignores the features scores."""
    by_metric: dict[str, tuple[float, float]] = {}
    """For each of the target's `also_quoted`: the cell's mean on the reported splits, and guessing's."""
    beats_guessing: bool = True
    """If not, `cell` is only the least bad, and is not recommended."""
    validation_score: float | None = None
    """The chosen cell's mean on the splits that chose it. It is optimistic, since it won there."""
    n_candidates: int = 0
    best: Cell | None = None
    """The candidate with the highest mean."""
    best_score: float | None = None
    standard_error: float | None = None
    """Of the difference between `best_score` and `validation_score`, which are measured on the same rows."""
    all_features_score: float | None = None
    """The best mean of the baseline `all` on the same splits, where it ran."""
    all_features_test_score: float | None = None
    """That same model's score on a test part which had no say in the choice."""
    permutations: int = 0
    permutation_p: float | None = None
    """How often the whole procedure did as well on that many shuffles of the labels."""
    alternatives: tuple[Alternative, ...] = ()
    """Smaller models, for a user who would trade some of the score for size."""

    @property
    def is_near_perfect(self) -> bool:
        """Whether the score is within two and a half points of a perfect one."""
        if self.score is None or self.guessing_score is None:
            return False
        metric = METRICS[self.metric]
        perfect = metric.highest if metric.higher_is_better else metric.lowest
        return abs((perfect - self.score) / metric.unit(self.guessing_score)) <= 0.025


class Mistake(BaseModel, frozen=True):
    """A row that the chosen model labelled wrongly when it had not been fitted to it."""

    id: str
    text: str
    """The start of its text, or a table row's cells in the model's best columns."""
    label: str
    predicted: str


class Cut(BaseModel, frozen=True):
    """Where a model of two classes starts to give the positive label."""

    positive: str
    score: float
    probability: float
    """The positive class's probability at that score."""
    goal: str = ""
    """The `export` key that set it, with its value. Empty if it is the classifier's own."""


class Dependence(BaseModel, frozen=True):
    """The model's mean probability of each class, or its mean number, at some values of one column."""

    feature: str
    values: list[float] | list[str]
    means: dict[str, list[float]]


class Exported(BaseModel, frozen=True):
    """What became of a choice."""

    obstacle: str = ""
    """Why no model was written, if none was."""
    fails_the_run: bool = False
    """The study asked for a model that cannot be made. The run says so last, once the report is written."""
    features: list[tuple[str, float | None]] = []
    """The model's own features, best first, each with the selector's score."""
    dependence: list[Dependence] = []
    """Of a table's leading columns."""
    cut: Cut | None = None
    n_bytes: int = 0
    """Of the two files that prediction needs."""
    alternative_bytes: list[int] = []
    """The same for each of the choice's alternatives; 0 if it could not be refitted."""
    other_keys: dict[str, Any] = {}
    """The study's `export` keys that name no cell, such as a threshold. An alternative needs them too."""
    rows_choosing: int = 0
    rows_fitted: int = 0
    """Where the study ran on a sample: the texts that chose the terms, and those that fitted the model."""
    rescored: Choice | None = None
    """The choice with that model's own scores, if there is a test part to give them."""
    n_errors: int = 0
    """The rows of errors.csv."""
    errors: list[Mistake] = []
    """A few of them for each of the commonest confusions, the commonest first."""
