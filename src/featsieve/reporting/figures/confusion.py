"""The confusion matrix of the featured result."""

import numpy as np
from matplotlib.figure import Figure

from featsieve.reporting.figures.canvas import PAGE, blank, label
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import width_of
from featsieve.reporting.words import Words

_EVERY_NUMBER, _LARGE_NUMBERS, _NAMES = 10, 25, 60
"""The most classes at which each still fits."""
_LARGE = 5


def confusion(summary: Summary, words: Words) -> Figure:
    counts, names = np.array(summary.confusion), [label(name, 20) for name in summary.classes]
    shares, n = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), len(names)
    name_width = 0.06 * max(map(width_of, names)) if n <= _NAMES else 0
    side = min(max(0.21 * n, min(0.42 * n, 3), 1.5, min(1.15 * name_width * n, 2.4)), PAGE - 1.2 - name_width)
    upright = name_width < 0.9 * side / n
    figure = blank(
        side + name_width + 0.5 + 0.6 * (n > _LARGE_NUMBERS), side + 0.55 + name_width * (not upright)
    )
    axes = figure.add_subplot(xlabel=words("figure.predicted"), ylabel=words("figure.true"))
    edges = np.arange(n + 1) - 0.5
    mesh = axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=100, rasterized=n > _NAMES)
    axes.invert_yaxis()
    axes.spines[:].set_visible(True)
    shown = names if n <= _NAMES else []
    axes.tick_params(length=0, labelsize=8 if n <= 35 else 6)
    axes.set_xticks(range(len(shown)), shown, rotation=0 if upright else 90)
    axes.set_yticks(range(len(shown)), shown)
    if n > _LARGE_NUMBERS:
        figure.colorbar(mesh, fraction=0.04, aspect=35, pad=0.02, label="%")
        return figure
    for row, column in np.argwhere(shares >= (0 if n <= _EVERY_NUMBER else _LARGE)):
        share = shares[row, column]
        text = f"{share:.1f}" if n <= _EVERY_NUMBER else f"{share:.0f}"
        colour = "white" if share > 55 else "black"
        axes.text(column, row, text, color=colour, size=7.5, ha="center", va="center", in_layout=False)
    return figure
