"""What is reported of one data set: numbers in no language, from which tables, figures and page are made."""

from collections.abc import Iterable
from math import nan
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel, ConfigDict

from featsieve.config.defaults import BASELINES
from featsieve.config.variants import Ablation, Role, Sweep, Titles
from featsieve.evaluation.choice import Cell, Choice
from featsieve.target.forms import TargetKind
from featsieve.target.metrics import METRICS, Curves


class Numbers(BaseModel):
    """A record whose JSON can hold NaN and infinity."""

    model_config = ConfigDict(ser_json_inf_nan="constants")


class CellResult(Numbers):
    """The means over the reported splits of one selector, classifier and size."""

    cell: Cell
    n_features: float
    score: float
    metric: str = "accuracy"
    """That of `score` and `sd`."""
    sd: float = nan
    metrics: dict[str, float] = {}
    empty_share: float = 0
    """The share of the test documents that hold no chosen term."""
    fit_seconds: float = nan
    predict_seconds: float = nan
    """Like `fit_seconds`, the median over the splits."""
    below_best: bool = False
    """Significantly below the best selector with the same classifier and k."""
    against_all: int = 0
    """1 if significantly above `all` with the same classifier, and -1 if significantly below."""

    @property
    def merit(self) -> float:
        """Higher is better, whatever the metric."""
        return METRICS[self.metric].sign * self.score

    @property
    def shown(self) -> float:
        """The score as figures have it: in percent, if its metric is."""
        return METRICS[self.metric].shown(self.score)

    @property
    def shown_sd(self) -> float:
        return METRICS[self.metric].shown(self.sd)


class Contrast(Numbers):
    """A test of one result against `other`. A positive difference means that `other` is worse."""

    other: CellResult
    k: int | None
    """The size at which they are compared. None if both choose their own."""
    difference: float
    margin: float
    """Half the width of the 95% interval, which is not adjusted."""
    p: float
    adjusted_p: float
    """By Holm's method, over the comparisons that are shown with this one. See Comparer."""
    significant: bool = False


class LeadingFeatures(Numbers):
    """The first few features that a selector chose at one size, those chosen on most splits first."""

    k: int | None
    n_features: float
    features: list[tuple[str, float]]
    """Each with the share of splits that chose it."""
    by_class: dict[str, list[str]]
    """On text, the first few terms of each class, or of the `high` and the `low` values of a number."""


class Selector(Numbers):
    method: str
    components: bool
    best: CellResult
    compared: CellResult
    """Its result with the classifier and size at which tables set the selectors side by side."""
    compared_seconds: float
    """The median time on a split of the selection behind `compared`."""
    class_scores: dict[str, list[float]] = {}
    """The precision, recall, f1 and support of each class, for `compared`."""
    notes: list[dict[str, str]] = []
    """Each by language."""
    histories: list[list[float]] = []
    """For each split, a search's best fitness in each generation."""
    leading: LeadingFeatures | None = None
    """At the size nearest to the featured result's. None for the baselines and for components."""
    stability: list[tuple[int | None, float, float]] = []
    """k, Nogueira's measure, and half the width of its interval."""
    is_rival: bool = False
    """One of the study's `rivals`, whose `method` is `all`."""

    @property
    def is_baseline(self) -> bool:
        return self.method in BASELINES


class BestValue(Numbers):
    """The best run of a sweep, by its mean score over the sizes."""

    run: str
    score: float
    """That mean, less `optimism`."""
    optimism: float
    """What picking it on the reported splits adds to its score. 0 if inner folds picked it."""


class SweepScores(Numbers):
    sweep: Sweep
    partner: str
    """The classifier that a sweep of selectors is shown with, or the selector for a sweep of classifiers."""
    results: dict[str, list[CellResult]]
    """For each run, its results in order of size."""
    best: BestValue


class AblationScores(Numbers):
    ablation: Ablation
    partner: str
    """As in SweepScores."""
    whole: list[CellResult]
    variants: dict[str, list[Contrast]]
    """By label, the whole method against that variant at each size."""


class Gains(Numbers):
    """The focus against each rival at each size. These tests are one family."""

    partner: str
    """As in SweepScores."""
    best: BestValue
    """The run that stands for the focus. Its optimism has been taken off every gain."""
    rivals: dict[str, list[Contrast]]


class Focus(Numbers):
    """The method that `report.focus` names."""

    role: Role
    runs: list[str]
    """Itself, or the runs of its sweep."""
    gains: list[Gains]
    """For a selector, one for each classifier."""


class Summary(Numbers):
    dataset: str
    titles: Titles = Titles()
    metric: str
    target: TargetKind = "classes"
    classes: list[str]
    """Or the labels, where a row has several."""
    set_aside: dict[str, int] = {}
    """The labels that cannot be tested, with their training rows."""
    positive: str | None
    n_splits: int
    n_inner_folds: int
    n_train: int
    """In the largest of the reported splits, like `n_test`."""
    n_test: int
    n_features: int
    """A table's columns, or the terms that are in any split's vocabulary."""
    choice: Choice
    refusals: dict[str, str]
    test: str = ""
    """The name of the test of significance."""
    results: list[CellResult] = []
    other_metrics: dict[str, list[CellResult]] = {}
    """The same results, scored and tested by each metric in `report.metrics`."""
    other_tests: dict[str, str] = {}
    guessing: dict[str, float] = {}
    """For each of the metrics, what a guess that ignores the features scores."""
    selectors: dict[str, Selector] = {}
    """Those that ran, in the study's order."""
    featured: CellResult | None = None
    """The recommended result; if none qualified, the highest. None if nothing ran."""
    class_scores: dict[str, list[float]] = {}
    """The precision, recall, f1 and support of each class, for `featured`."""
    label_features: list[list[str]] = []
    """Where a row has several labels: for each, the model's features that tell it best."""
    confusion: list[list[int]] = []
    """Of `featured`, summed over the splits. Rows are true classes, and columns predicted ones."""
    confusion_classes: list[str] = []
    """Its rows and columns: every class, or of very many, those in the most errors."""
    confusion_totals: list[int] = []
    """The test rows of each of those classes."""
    predictions: list[tuple[float, float]] = []
    """Of `featured`, where the target has no classes: some test rows' true and predicted values."""
    curves: dict[str, Curves] = {}
    """Of `featured`, for classes: on the `validation` folds and on the `test` part."""
    contrasts: list[Contrast] = []
    """`featured` against each other selector."""
    focus: Focus | None = None
    sweeps: list[SweepScores] = []
    ablations: list[AblationScores] = []
    hidden: list[str] = []
    """The selectors that only an ablation's table shows."""
    weightings: dict[str, str] = {}
    """The classifiers that differ only in their term weights, each with its scheme."""
    percentages: dict[int, str] = {}
    """The sizes that the study gave as percentages, such as {350: "5%"}."""
    overlap: dict[str, list[float]] = {}

    @property
    def shown_selectors(self) -> dict[str, Selector]:
        return {name: each for name, each in self.selectors.items() if name not in self.hidden}

    def size_name(self, k: int) -> str:
        return f"{k} ({self.percentages[k]})" if k in self.percentages else str(k)

    def shown(self, results: Iterable[CellResult]) -> list[CellResult]:
        return [each for each in results if each.cell.selector not in self.hidden]

    def keeps_all(self, result: CellResult) -> bool:
        return self.selectors[result.cell.selector].method == "all"


def highest(results: Iterable[CellResult]) -> CellResult:
    """The best result. Of equal scores, the one with the fewest features wins."""
    return max(results, key=lambda result: (round(result.merit, 12), -result.n_features))


def mean_score(results: Iterable[CellResult]) -> float:
    return fmean(result.score for result in results)


def read_summaries(files: Iterable[Path]) -> dict[str, Summary]:
    """By data set."""
    return {summary.dataset: summary for summary in map(read_summary, files)}


def read_summary(path: Path) -> Summary:
    return Summary.model_validate_json(path.read_bytes())
