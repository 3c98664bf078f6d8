"""The column sheet: for each column of a table, whether the model keeps it, and the evidence."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from featsieve.reporting.summary import Numbers
from featsieve.target.forms import TargetKind

FeatureReason = Literal["kept", "repeats", "displaced", "adds_little", "weak", "constant", "no_model"]
Reason = Literal[FeatureReason, "audit", "label", "group", "time", "ignored"]
"""Why a feature is kept or not, or why a column is no feature."""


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


class ColumnSheet(Numbers):
    title: str
    """The data set's."""
    target: TargetKind = "classes"
    n_rows: int
    positive: str | None
    is_exported: bool
    """If not, the kept columns are those that the recommended selector chose most often."""
    columns: list[Column]
    """By rank, and then those that are not features."""
    spectrum: Spectrum | None = None


def read_column_sheet(path: Path) -> ColumnSheet:
    return ColumnSheet.model_validate_json(path.read_bytes())


def read_column_sheets(datasets: Sequence[str], files: Sequence[Path]) -> Mapping[str, ColumnSheet]:
    return dict(zip(datasets, map(read_column_sheet, files), strict=True))
