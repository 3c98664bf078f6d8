"""The figures of a number as the target: predicted against true, residuals, and the chosen wavelengths."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from featsieve.config.study import ReportSettings
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.figures.canvas import COLUMN, PAGE, Drawing, blank, label
from featsieve.reporting.figures.series import BASELINE_STYLES, Series, style_of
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


def spectrum(
    summary: Summary, sheet: ColumnSheet | None, words: Words, settings: ReportSettings
) -> Drawing | None:
    """The mean spectrum with a dot at each kept column, above a strip for each selector's choices."""
    if not summary.results or not sheet or not (found := sheet.spectrum):
        return None
    in_model = {column.name for column in sheet.columns if column.reason == "kept"}
    kept, means = np.array([name in in_model for name in found.names]), np.array(found.means)
    x = np.array(found.wavelengths or range(1, len(kept) + 1))
    styles = Series.of(summary, settings).styles
    chosen = {name: np.array(found.chosen[name]) for name in styles if name in found.chosen}
    strips = 0.25 * max(len(chosen), 1)  # inches
    figure = blank(COLUMN if settings.width == "column" else 0.8 * PAGE, 2.5 + strips)
    above, below = figure.subplots(2, sharex=True, height_ratios=(2, strips))
    above.plot(x, means, color="0.45")
    above.set(ylabel=words("figure.spectrum"))
    if not kept.all():
        above.plot(x[kept], means[kept], "o", color="black", markersize=3)
    for place, (name, shares) in enumerate(chosen.items()):
        below.vlines(x, -place - 0.4 * shares, -place + 0.4 * shares, color=styles[name]["color"])
    below.set_yticks(-np.arange(len(chosen)), [label(words.selector(name), 14) for name in chosen])
    across = words("figure.wavelength" if found.wavelengths else "figure.column")
    below.set(xlabel=across, xlim=(x[0], x[-1]), ylim=(0.5 - max(len(chosen), 1), 0.5))
    rows = zip(found.names, x, means, kept.astype(int), *chosen.values(), strict=True)
    return Drawing(figure, [("column", "position", "mean", "kept", *chosen), *rows])


def _scatter(axes: Axes, x: np.ndarray, y: np.ndarray, settings: ReportSettings) -> None:
    """The more dots, the smaller and paler each is, so that a crowd shows its density."""
    weight = np.clip(10 / np.sqrt(len(x)), 0.25, 0.8)
    axes.scatter(x, y, s=16 * weight, alpha=weight, color=style_of(0, settings.color)["color"], linewidths=0)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
