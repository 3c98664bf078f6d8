"""Figures of what the recommended model predicted for rows that it had not seen."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.cells import cell_len

from featsieve.config.study import ReportSettings
from featsieve.reporting.contents import CURVES
from featsieve.reporting.figures.canvas import COLUMN, PAGE, Drawing, blank, label, panels
from featsieve.reporting.figures.series import BASELINE_STYLES, Style, add_legend, style_of
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words

_DECIMAL_WIDTH, _WHOLE_NUMBER_WIDTH = 0.28, 0.19
"""The inches that a cell needs for 100.0, and for 100."""
_LARGE = 5
"""Where cells are too small for decimals, only percentages from this one up are printed."""
_REFERENCE: Style = BASELINE_STYLES["all"] | {"color": "0.55"}


def confusion(summary: Summary, words: Words, settings: ReportSettings) -> Drawing:
    classes, counts = summary.confusion_classes, np.array(summary.confusion)
    totals = np.array(summary.confusion_totals)
    shares, n = 100 * counts / np.maximum(totals[:, None], 1), len(classes)
    names = [label(name, 20) for name in classes]

    # Lengths are in inches. The matrix is a square that is as large as its numbers and names need.
    name_width = 0.06 * max(map(cell_len, names))
    wanted = max(0.21 * n, min(0.42 * n, 3), 1.5, min(1.15 * name_width * n, 2.4))
    room = (COLUMN if settings.width == "column" else PAGE) - name_width - 0.5
    has_numbers = min(wanted, room) / n >= _WHOLE_NUMBER_WIDTH
    scale_width = 0 if has_numbers else 0.6
    side = min(wanted, room - scale_width)
    upright = name_width < 0.9 * side / n
    figure = blank(side + name_width + 0.5 + scale_width, side + 0.55 + (0 if upright else name_width))

    axes = figure.add_subplot(xlabel=words("figure.predicted"), ylabel=words("figure.true"))
    edges = np.arange(n + 1) - 0.5
    mesh = axes.pcolormesh(edges, edges, shares, cmap="Blues" if settings.color else "Greys", clim=(0, 100))
    axes.invert_yaxis()
    axes.spines[:].set_visible(True)
    axes.tick_params(length=0, labelsize=min(8, 62 * side / n))
    axes.set_xticks(range(n), names, rotation=0 if upright else 90)
    axes.set_yticks(range(n), names)
    if has_numbers:
        _print_shares(axes, shares, with_decimals=side / n >= _DECIMAL_WIDTH)
    else:
        figure.colorbar(mesh, fraction=0.04, aspect=35, pad=0.02, label="%")
    rows = [(classes[i], classes[j], counts[i, j], shares[i, j]) for i, j in np.ndindex(n, n)]
    return Drawing(figure, [("label", "predicted", "rows", "percent_of_label"), *rows])


def _print_shares(axes: Axes, shares: np.ndarray, with_decimals: bool) -> None:
    for row, column in np.argwhere(shares > 0 if with_decimals else shares >= _LARGE):
        share = shares[row, column]
        text, colour = f"{share:.{int(with_decimals)}f}", "white" if share > 55 else "black"
        axes.text(column, row, text, color=colour, size=7.5, ha="center", va="center", in_layout=False)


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
            x, y, *more = np.array(getattr(curves, kind)).T
            axes.plot(x, y, **styles[part], markevery=None if kind == "calibration" else [])
            rows += [(kind, part, *point) for point in zip(x, y, strict=True)]
            if kind == "decision":
                axes.plot(x, more[0], color=styles[part]["color"], linestyle=":", linewidth=0.8)
                rows += [("always", part, *point) for point in zip(x, more[0], strict=True)]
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


def predicted(summary: Summary, words: Words, settings: ReportSettings) -> Drawing:
    true, said = np.array(summary.predictions).T
    axes = _scatter(figure := blank(COLUMN, 3.3), true, said, settings)
    axes.set(xlabel=words("figure.true"), ylabel=words("figure.predicted"))
    ends = [min(true.min(), said.min()), max(true.max(), said.max())]
    axes.plot(ends, ends, **BASELINE_STYLES["all"])  # this also gives both axes the same range
    return Drawing(figure, [("label", "predicted"), *summary.predictions])


def residuals(summary: Summary, words: Words, settings: ReportSettings) -> Drawing:
    true, said = np.array(summary.predictions).T
    axes = _scatter(figure := blank(COLUMN, 2.6), said, true - said, settings)
    axes.set(xlabel=words("figure.predicted"), ylabel=words("figure.residual"))
    axes.axhline(0, **BASELINE_STYLES["all"])
    return Drawing(figure, [("predicted", "residual"), *zip(said, true - said, strict=True)])


def _scatter(figure: Figure, x: np.ndarray, y: np.ndarray, settings: ReportSettings) -> Axes:
    """The more dots, the smaller and paler each is, so that a crowd shows its density."""
    axes, weight = figure.add_subplot(), np.clip(10 / np.sqrt(len(x)), 0.25, 0.8)
    axes.scatter(x, y, s=16 * weight, alpha=weight, color=style_of(0, settings.color)["color"], linewidths=0)
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    return axes
