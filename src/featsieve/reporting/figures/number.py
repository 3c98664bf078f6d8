"""The figures of a number as the target: predicted against true, residuals, and the chosen wavelengths."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from featsieve.config.report import ReportSettings
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.figures.canvas import COLUMN, PAGE, Drawing, blank
from featsieve.reporting.figures.series import BASELINE_STYLES, style_of
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words


def predicted(summary: Summary, words: Words, settings: ReportSettings) -> Drawing:
    true, said = np.array(summary.predictions).T
    figure = blank(COLUMN, 3.3)
    axes = figure.add_subplot(xlabel=words("figure.true"), ylabel=words("figure.predicted"))
    _scatter(axes, true, said, settings)
    ends = [min(true.min(), said.min()), max(true.max(), said.max())]
    axes.plot(ends, ends, **BASELINE_STYLES["all"])  # this also gives both axes the same range
    return Drawing(figure, [("label", "predicted"), *summary.predictions])


def residuals(summary: Summary, words: Words, settings: ReportSettings) -> Drawing:
    true, said = np.array(summary.predictions).T
    figure = blank(COLUMN, 2.6)
    axes = figure.add_subplot(xlabel=words("figure.predicted"), ylabel=words("figure.residual"))
    _scatter(axes, said, true - said, settings)
    axes.axhline(0, **BASELINE_STYLES["all"])
    return Drawing(figure, [("predicted", "residual"), *zip(said, true - said, strict=True)])


def spectrum(sheet: ColumnSheet | None, words: Words, settings: ReportSettings) -> Drawing | None:
    """The mean spectrum with a dot at each kept column, above the share of splits that chose each column."""
    if not sheet or not (found := sheet.spectrum):
        return None
    by_name = {column.name: column for column in sheet.columns}
    kept = np.array([by_name[name].reason == "kept" for name in found.names])
    chosen = np.array([100 * (by_name[name].chosen or 0) for name in found.names])
    x, means = np.array(found.wavelengths or range(1, len(kept) + 1)), np.array(found.means)
    figure, ink = blank(COLUMN if settings.width == "column" else 0.8 * PAGE, 3), _ink(settings)
    above, below = figure.subplots(2, sharex=True, height_ratios=(3, 1))
    above.plot(x, means, color="0.45")
    above.plot(x[kept], means[kept], "o", color=ink, markersize=3.5)
    above.set(ylabel=words("figure.spectrum"))
    below.vlines(x, 0, chosen, color=ink)
    across = words("figure.wavelength" if found.wavelengths else "figure.column")
    below.set(xlabel=across, xlim=(x[0], x[-1]), ylabel=words("columns.chosen"), ylim=(0, 100))
    rows = zip(found.names, x, means, kept.astype(int), chosen, strict=True)
    return Drawing(figure, [("column", "position", "mean", "kept", "percent_of_splits"), *rows])


def _scatter(axes: Axes, x: np.ndarray, y: np.ndarray, settings: ReportSettings) -> None:
    """The more dots, the smaller and paler each is, so that a crowd shows its density."""
    weight = np.clip(10 / np.sqrt(len(x)), 0.25, 0.8)
    axes.scatter(x, y, s=16 * weight, alpha=weight, color=_ink(settings), linewidths=0)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _ink(settings: ReportSettings) -> str:
    return style_of(0, settings.color)["color"]
