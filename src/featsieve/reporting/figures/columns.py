"""Figures of a table's columns: what the leading ones do, and where in a spectrum the kept ones lie."""

import numpy as np

from featsieve.config.study import ReportSettings
from featsieve.datasets.tables.dates import as_dates
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.figures.canvas import COLUMN, PAGE, Drawing, blank, label, panels
from featsieve.reporting.figures.series import Series, Style, add_legend, style_of
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words


def effects(summary: Summary, sheet: ColumnSheet, words: Words, settings: ReportSettings) -> Drawing | None:
    """A panel for each leading column, on one scale, so that their effects can be compared."""
    if not sheet.dependence:
        return None
    (figure, grid), rows = panels(len(sheet.dependence), settings.width, height=2, sharey=True), []
    styles = {name: style_of(at, settings.color) for at, name in enumerate(sheet.dependence[0].means)}
    dates = {column.name for column in sheet.columns if column.kind == "date"}
    for axes, each in zip(grid, sheet.dependence, strict=True):
        is_category = isinstance(each.values[0], str)
        x = np.arange(len(each.values)) if is_category else np.array(each.values)
        unused: Style = {"linestyle" if is_category else "marker": "none"}
        for name, means in each.means.items():
            axes.plot(x, means, **styles[name] | unused)
            rows += [(each.feature, name, *point) for point in zip(each.values, means, strict=True)]
        axes.set_xlabel(label(each.feature, 32))
        axes.locator_params(nbins=4)
        if is_category:
            names = [label(str(name), 12) for name in each.values]
            axes.set_xticks(x, names, rotation=90 * (len(names) * max(map(len, names)) > 30))
            axes.set_xlim(-0.5, len(x) - 0.5)
        elif each.feature in dates:
            axes.set_xticks(x[[0, -1]], map(str, as_dates(x[[0, -1]].round())))
    key = "figure.probability" if len(styles) == 1 else "figure.probabilities"
    figure.supylabel(words(key, label=label(next(iter(styles)))), size="medium")
    if len(styles) > 1:
        add_legend(figure, [(label(name), style) for name, style in styles.items()])
    return Drawing(figure, [("column", "class", "value", "mean_prediction"), *rows])


def spectrum(summary: Summary, sheet: ColumnSheet, words: Words, settings: ReportSettings) -> Drawing | None:
    """The mean spectrum with a dot at each kept column, above a strip for each selector's choices."""
    if not summary.results or not (found := sheet.spectrum):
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
