"""The confusion matrix of the featured result."""

import numpy as np
from matplotlib.axes import Axes

from featsieve.config.study import ReportSettings
from featsieve.reporting.figures.canvas import COLUMN, PAGE, Drawing, blank, label
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import width_of
from featsieve.reporting.words import Words

_DECIMAL_WIDTH, _WHOLE_NUMBER_WIDTH = 0.28, 0.19
"""The inches that a cell needs for 100.0, and for 100."""
_LARGE = 5
"""Where cells are too small for decimals, only percentages from this one up are printed."""


def confusion(summary: Summary, words: Words, settings: ReportSettings) -> Drawing:
    classes, counts = summary.confusion_classes, np.array(summary.confusion)
    totals = np.array(summary.confusion_totals)
    shares, n = 100 * counts / np.maximum(totals[:, None], 1), len(classes)
    names = [label(name, 20) for name in classes]

    # Lengths are in inches. The matrix is a square that is as large as its numbers and names need.
    name_width = 0.06 * max(map(width_of, names))
    wanted = max(0.21 * n, min(0.42 * n, 3), 1.5, min(1.15 * name_width * n, 2.4))
    room = (COLUMN if settings.width == "column" else PAGE) - name_width - 0.5
    has_numbers = min(wanted, room) / n >= _WHOLE_NUMBER_WIDTH
    scale_width = 0 if has_numbers else 0.6
    side = min(wanted, room - scale_width)
    upright = name_width < 0.9 * side / n
    figure = blank(side + name_width + 0.5 + scale_width, side + 0.55 + (0 if upright else name_width))

    axes = figure.add_subplot(xlabel=words("figure.predicted"), ylabel=words("figure.true"))
    edges = np.arange(n + 1) - 0.5
    mesh = axes.pcolormesh(
        edges, edges, shares, cmap="Blues" if settings.color else "Greys", vmin=0, vmax=100
    )
    axes.invert_yaxis()
    axes.spines[:].set_visible(True)
    axes.tick_params(length=0, labelsize=min(8, 62 * side / n))
    axes.set_xticks(range(n), names, rotation=0 if upright else 90)
    axes.set_yticks(range(n), names)
    if has_numbers:
        _print_shares(axes, shares, with_decimals=side / n >= _DECIMAL_WIDTH)
    else:
        figure.colorbar(mesh, fraction=0.04, aspect=35, pad=0.02, label="%")
    rows = [
        (classes[row], classes[column], counts[row, column], shares[row, column])
        for row, column in np.ndindex(n, n)
    ]
    return Drawing(figure, [("label", "predicted", "rows", "percent_of_label"), *rows])


def _print_shares(axes: Axes, shares: np.ndarray, with_decimals: bool) -> None:
    for row, column in np.argwhere(shares > 0 if with_decimals else shares >= _LARGE):
        share = shares[row, column]
        text, colour = f"{share:.{int(with_decimals)}f}", "white" if share > 55 else "black"
        axes.text(column, row, text, color=colour, size=7.5, ha="center", va="center", in_layout=False)
