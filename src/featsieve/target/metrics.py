"""Every metric, as plain data. Importing this loads no numeric library.

A metric is a formula of a few sums over the rows. So a bootstrap only has to weight those sums.
"""

from dataclasses import dataclass
from functools import partial
from math import floor, inf, isfinite, log10
from typing import TYPE_CHECKING, NamedTuple

from featsieve.target.forms import TargetKind

if TYPE_CHECKING:
    import numpy as np

    from featsieve.target.base import Target, Tested


class Curves(NamedTuple):
    """Of a model of two classes. Each curve is a list of points; the last two need probabilities."""

    auc: float
    interval: tuple[float, float]
    """95%."""
    roc: list[list[float]]
    """1 - specificity, and sensitivity."""
    calibration: list[list[float]]
    """A group's mean probability, its share of positive rows, and its size."""
    decision: list[list[float]]
    """A probability to act from, its net benefit, that of always acting, sensitivity and specificity."""


@dataclass(frozen=True)
class Metric:
    """Its formula is the function of the same name in its target's `formulas`."""

    name: str
    title: tuple[str, str]
    """In English and in Chinese."""
    sums: str
    """The function in that module that adds up what the formula needs."""
    targets: tuple[TargetKind, ...] = ("classes",)
    higher_is_better: bool = True
    lowest: float = 0
    highest: float = 1
    """A metric of at most 1 is shown as a percentage, unless it `is_tiny`."""
    is_tiny: bool = False
    """Even guessing may score a fraction of a percent, so a point is a hundredth of guessing's score."""
    two_classes: bool = False
    """Of classes, it takes only two."""
    can_choose: bool = True
    """It may be a study's `evaluation.metric`."""
    always_written: bool = True
    """For classes, scores.csv has its column even if the study does not ask for it."""

    def applies_to(self, target: "Target") -> bool:
        lacks_a_positive = self.two_classes and target.kind == "classes" and target.positive is None
        return target.kind in self.targets and not lacks_a_positive

    def score(self, target: "Target", tested: "Tested") -> float:
        return float(self.from_sums(target, self.sum_rows(target, tested))[0])

    def sum_rows(
        self, target: "Target", tested: "Tested", blocks: "np.ndarray | None" = None
    ) -> "np.ndarray":
        """The sums. Their last axis has an entry for each block of rows; by default all rows are one."""
        return getattr(target.formulas, self.sums)(target, tested, blocks)

    def from_sums(self, target: "Target", sums: "np.ndarray") -> "np.ndarray":
        """A score for each entry of the last axis. It is NaN where the metric is undefined."""
        return getattr(target.formulas, self.name)(sums)

    def baseline(self, target: "Target", trained: "np.ndarray", truth: "np.ndarray") -> float:
        """What a guess that ignores the features scores on `truth`, having seen the values `trained`."""
        if guess := target.guess(trained, truth):
            return self.score(target, guess)
        return target.formulas.guessing_score(self, target, trained, truth)

    def interval(
        self, target: "Target", tested: "Tested", score: float, draws: "np.ndarray", rows_per_unit: float = 1
    ) -> tuple[float, float]:
        """A 95% interval from bootstrap `draws`, widened for errors that the rows happened to lack.

        `rows_per_unit` is how many of the rows count as one, because they are repeats or in one group.
        """
        import numpy as np

        cost = getattr(target.formulas, "cost_of_unseen_errors", None)  # every number has an error to draw
        unseen = cost(self, target, tested, score, rows_per_unit) if cost else 0
        ends = [*np.nanpercentile(draws, [2.5, 97.5]).tolist(), score, score - self.sign * unseen]
        return self.bounded(min(ends)), self.bounded(max(ends))

    @property
    def sign(self) -> int:
        """A score times this is higher for a better model."""
        return 1 if self.higher_is_better else -1

    def unit(self, baseline: float) -> float:
        """A score divided by this is higher for a better model, and 0.01 of it counts as one point."""
        return self.sign * (1 if self.is_percentage else baseline or 1)

    def bounded(self, score: float) -> float:
        return min(max(score, self.lowest), self.highest)

    @property
    def is_percentage(self) -> bool:
        return self.highest == 1 and not self.is_tiny

    def shown(self, score: float) -> float:
        """As tables and figures have it."""
        return 100 * score if self.is_percentage else score

    def text(self, score: float, decimals: int, like: float | None = None) -> str:
        """A percentage has that many decimals and no sign %. Other scores have two more digits in all.

        A spread or a difference gets the decimals of the score that it is `like`.

        >>> METRICS["accuracy"].text(0.91237, 1), METRICS["rmse"].text(0.91237, 1)
        ('91.2', '0.912')
        """
        size = score if like is None else like
        if not self.is_percentage and isfinite(size):
            decimals = max(decimals + 1 - floor(log10(abs(size) or 1)), 0)
            if 0 < abs(size) < 1e-4:  # nobody can count that many zeros
                return f"{round(score, decimals):z.12g}"
        return f"{self.shown(score):z,.{decimals}f}"


_loss, _of_two = partial(Metric, higher_is_better=False), partial(Metric, two_classes=True)
_mail_rate = partial(_of_two, sums="totals_by_side", can_choose=False)
_Targets = tuple[TargetKind, ...]
_NUMBER: _Targets = ("number",)
_LABELS: _Targets = ("labels",)
_EITHER: _Targets = ("classes", "labels")
_METRICS = [  # in the order of the columns of scores.csv
    Metric("accuracy", ("accuracy", "准确率"), "class_totals"),
    Metric("macro_f1", ("macro-F1", "宏平均 F1"), "counted_totals", _EITHER),
    Metric("micro_f1", ("micro-F1", "微平均 F1"), "class_totals", _EITHER),
    Metric("macro_precision", ("macro-precision", "宏平均精确率"), "counted_totals", _EITHER),
    Metric("macro_recall", ("macro-recall", "宏平均召回率"), "counted_totals", _EITHER),
    Metric("harmonic_macro_f1", ("harmonic macro-F1", "调和宏 F1"), "counted_totals"),
    Metric("balanced_accuracy", ("balanced accuracy", "平衡准确率"), "counted_totals", always_written=False),
    Metric("mcc", ("MCC", "MCC"), "class_totals", lowest=-1, always_written=False),
    _of_two("roc_auc", ("AUC", "AUC"), "ranking_sums"),
    _of_two("ks", ("KS", "KS"), "ranking_sums"),
    _of_two(
        "average_precision",
        ("average precision", "平均精度（AP）"),
        "ranking_sums",
        _EITHER,
        always_written=False,
    ),
    _mail_rate("nmr", ("NMR", "NMR")),
    _mail_rate("far", ("FAR", "FAR"), higher_is_better=False),
    _mail_rate("crr", ("CRR", "CRR")),
    _mail_rate("mr", ("MR", "MR"), higher_is_better=False),
    Metric("r2", ("R²", "R²"), "unexplained_sums", _NUMBER, lowest=-inf),
    _loss("rmse", ("RMSE", "RMSE"), "error_sums", _NUMBER, highest=inf),
    _loss("mae", ("MAE", "MAE"), "error_sums", _NUMBER, highest=inf),
    Metric("spearman", ("Spearman's ρ", "Spearman ρ"), "rank_sums", _NUMBER, lowest=-1),
    Metric("rpd", ("RPD", "RPD"), "deviation_sums", _NUMBER, highest=inf),
    Metric("example_f1", ("example-F1", "样本平均 F1"), "set_sums", _LABELS),
    _loss("hamming_loss", ("Hamming loss", "汉明损失"), "set_sums", _LABELS, is_tiny=True),
    Metric("subset_accuracy", ("subset accuracy", "子集准确率"), "set_sums", _LABELS),
    _loss("ranking_loss", ("ranking loss", "排序损失"), "ranking_sums", _LABELS),
    _loss("coverage", ("coverage", "覆盖长度"), "ranking_sums", _LABELS, highest=inf),
    _loss("one_error", ("one-error", "首位错误率"), "ranking_sums", _LABELS),
]
METRICS = {metric.name: metric for metric in _METRICS}


def all_scores(target: "Target", tested: "Tested") -> dict[str, float]:
    """Every metric that applies to the target."""
    metrics = [metric for metric in _METRICS if metric.applies_to(target)]
    sums = {name: each.sum_rows(target, tested) for name, each in {m.sums: m for m in metrics}.items()}
    return {metric.name: float(metric.from_sums(target, sums[metric.sums])[0]) for metric in metrics}
