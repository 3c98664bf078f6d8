"""The column sheet: for each column of a table, whether the model keeps it, and the evidence."""

from collections.abc import Mapping, Sequence
from math import isnan, nan
from pathlib import Path
from typing import Literal

from featsieve.evaluation.choice import Dependence
from featsieve.reporting.summary import Numbers

_OfFeature = Literal["kept", "screened", "repeats", "displaced", "adds_little", "weak", "constant"]
Reason = Literal[_OfFeature, "no_model", "audit", "label", "group", "time", "ignored"]
"""Why a feature is kept or not, or why a column is no feature."""
MISSING_CELLS = "(missing)"


class WoeBin(Numbers):
    """A range of numbers, some categories, or if it has neither, the missing cells."""

    low: float | None = None
    high: float | None = None
    categories: Sequence[str] = ()
    rows: int
    positives: int
    woe: float
    iv: float


class Column(Numbers):
    """The statistics are of the model's training rows. A column that is not a feature has none."""

    name: str
    reason: Reason
    detail: str = ""
    """For `repeats`, the kept column that it repeats. For `audit`, the kind of the finding."""
    association: float | None = None
    """With the column that it repeats, from 0 to 1."""
    failed_limit: str = ""
    """If `screen` excludes it, its value and the limit, such as "VIF 7.2 > 5"."""
    evidence: Literal["confirmed", "undecided", "none", ""] = ""
    """Whether it is related to the target beyond luck, by its `p`. That is apart from being needed."""
    p: float | None = None
    kind: str = ""
    rank: int | None = None
    chosen: float | None = None
    """The share of splits on which the recommended selector chose it."""
    missing: float | None = None
    auc: float | None = None
    spearman: float | None = None
    iv: float | None = None
    psi: float | None = None
    bins: Sequence[WoeBin] = ()


class Spectrum(Numbers):
    """Columns that sample one smooth curve, in the file's order."""

    names: list[str]
    wavelengths: list[float]
    """Empty unless the names give them."""
    means: list[float]
    chosen: dict[str, list[float]]
    """By selector, the share of splits that chose each column, at the size nearest to the model's."""


class Effect(Numbers):
    """An odds ratio, or for a number a coefficient, with its 95% interval. NaN where there is none."""

    feature: str
    category: str = ""
    """One, or several rare ones, or MISSING_CELLS. Empty for a number's own term."""
    reference: str = ""
    """The category that it is compared with."""
    outcome: str
    """The class or label whose odds these are. Empty for a number."""
    estimate: float = nan
    """Adjusted for the other kept columns, like `low`, `high` and `p`."""
    low: float = nan
    high: float = nan
    p: float = nan
    vif: float = nan
    alone_estimate: float
    alone_low: float
    alone_high: float
    alone_p: float

    @property
    def direction(self) -> str:
        """`higher`, `lower`, `unclear` if the interval allows both, or `none` without any estimate."""
        low, high = (self.alone_low, self.alone_high) if isnan(self.low) else (self.low, self.high)
        neutral = 1 if self.outcome else 0
        if isnan(low):
            return "none"
        return "higher" if low > neutral else "lower" if high < neutral else "unclear"


class Effects(Numbers):
    rows: list[Effect]
    outcomes: list[str]
    n_rows: int
    n_events: int
    """The rows of the rarest outcome. For a number, all rows."""
    n_kept: int
    n_columns: int
    """The leading kept columns that are listed."""
    n_adjusted: int
    """The leading columns that are in the adjusted model, with `n_terms` terms."""
    n_terms: int


class ColumnSheet(Numbers):
    n_rows: int
    positive: str | None
    is_exported: bool
    """If not, the kept columns are those that the recommended selector chose most often."""
    columns: list[Column]
    """By rank, and then those that are not features."""
    has_test_part: bool = False
    """If so, PSI compares it with the training rows."""
    drifted: Mapping[str, float] = {}
    """The kept columns whose PSI is large, and more than chance gives."""
    is_grouped: bool = False
    effects: Effects | None = None
    dependence: Sequence[Dependence] = ()
    spectrum: Spectrum | None = None

    def marked(self, evidence: str) -> list[str]:
        return [each.name for each in self.columns if each.evidence == evidence]


def read_column_sheet(path: Path) -> ColumnSheet:
    return ColumnSheet.model_validate_json(path.read_bytes())


def read_column_sheets(datasets: Sequence[str], files: Sequence[Path]) -> Mapping[str, ColumnSheet]:
    return dict(zip(datasets, map(read_column_sheet, files), strict=True))
