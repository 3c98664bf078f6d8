"""The figures of the recommended model: its curves with two classes, and what each leading column does."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from featsieve.config.study import ReportSettings
from featsieve.datasets.tables.dates import as_dates
from featsieve.reporting.column_sheet import ColumnSheet
from featsieve.reporting.contents import CURVES
from featsieve.reporting.figures.canvas import Drawing, label, panels
from featsieve.reporting.figures.series import BASELINE_STYLES, Style, add_legend, style_of
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words
from featsieve.target.metrics import Curves

_REFERENCE: Style = BASELINE_STYLES["all"] | {"color": "0.55"}


def validation(
    summary: Summary, words: Words, settings: ReportSettings, kinds: Sequence[str] = CURVES
) -> Drawing | None:
    """A panel for each of `kinds`, with a line for cross-validation and one for the test part."""
    kinds = [kind for kind in kinds if any(getattr(each, kind) for each in summary.curves.values())]
    if not kinds:
        return None
    figure, grid = panels(len(kinds), settings.width, height=2.4)
    styles, rows = {part: style_of(at, settings.color) for at, part in enumerate(summary.curves)}, []
    for axes, kind in zip(grid, kinds, strict=True):
        axes.set(xlabel=words(f"figure.{kind}_x"), ylabel=words(f"figure.{kind}_y"))
        for part, curves in summary.curves.items():
            _draw(axes, kind, curves, styles[part])
            rows += [(kind, part, *point[:2]) for point in getattr(curves, kind)]
            rows += [("always", part, each[0], each[2]) for each in curves.decision if kind == "decision"]
        if kind == "decision":
            top = max(each.decision[0][1] for each in summary.curves.values())
            axes.axhline(0, **_REFERENCE)
            top = abs(top) or 1  # about the share of positive rows, which few probabilities are far above
            axes.set(xlim=(0, min(6 * top, 1)), ylim=(-0.2 * top, 1.1 * top))
        else:
            diagonal = [0, max(axes.dataLim.max)]
            axes.plot(diagonal, diagonal, **_REFERENCE, zorder=1)
    entries = [(words.auc(part, each), styles[part]) for part, each in summary.curves.items()]
    always = [(words("figure.always"), {"color": "black", "linestyle": ":"})] * ("decision" in kinds)
    add_legend(figure, entries + always)
    return Drawing(figure, [("curve", "rows", "x", "y"), *rows])


def _draw(axes: Axes, kind: str, curves: Curves, style: Style) -> None:
    x, y, *more = np.array(getattr(curves, kind)).T
    axes.plot(x, y, **style, markevery=None if kind == "calibration" else [])
    if kind == "decision":
        axes.plot(x, more[0], color=style["color"], linestyle=":", linewidth=0.8)


def effects(
    summary: Summary, sheet: ColumnSheet | None, words: Words, settings: ReportSettings
) -> Drawing | None:
    """A panel for each leading column, on one scale, so that their effects can be compared."""
    if not sheet or not sheet.dependence:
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
