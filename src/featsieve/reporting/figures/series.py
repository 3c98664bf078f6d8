"""How selectors are told apart: by colour, marker and dashes at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from featsieve.reporting.figures.canvas import label
from featsieve.reporting.summary import Summary
from featsieve.reporting.table import width_of
from featsieve.reporting.words import Words

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#aa4499", "#b8860b", "#332288", "#882255")
_MARKERS = "os^Dv<>Pph*"
_DASHES = ("-", (0, (4, 1.5)), (0, (5, 1.5, 1, 1.5)))
_BASELINES: dict[str, dict[str, Any]] = {
    "all": {"color": "black", "linestyle": (0, (7, 3)), "linewidth": 0.8, "marker": "none"},
    "random": {"color": "0.45", "linestyle": ":", "marker": "x"},
}
GREY: dict[str, Any] = {"color": "0.75", "linewidth": 0.6, "marker": ".", "markersize": 3, "zorder": 1.6}


def style_of(place: int) -> dict[str, Any]:
    colour = _COLOURS[place % len(_COLOURS)]
    return {
        "color": colour,
        "marker": _MARKERS[place % len(_MARKERS)],
        "markerfacecolor": "white" if place % 2 else colour,
        "linestyle": _DASHES[place % len(_DASHES)],
    }


def styles_of(summary: Summary, most: int) -> dict[str, dict[str, Any]]:
    """Of the baselines and the `most` best selectors, in the study's order. The rest are GREY."""
    real = {name: each.best.score for name, each in summary.selectors.items() if not each.is_baseline}
    leaders = sorted(real, key=lambda name: -real[name])[:most]
    styles = {name: style_of(place) for place, name in enumerate(name for name in real if name in leaders)}
    return styles | {
        name: _BASELINES[each.method] for name, each in summary.selectors.items() if each.is_baseline
    }


@dataclass
class Legend:
    """Below the plots, in as many columns as fit."""

    handles: list[Line2D]
    names: list[str]

    @classmethod
    def of(cls, styles: Mapping[str, Mapping[str, Any]], shown: Iterable[str], words: Words) -> "Legend":
        shown = list(shown)
        entries = [(label(name), styles[name]) for name in shown if name in styles]
        if n_others := len(shown) - len(entries):
            entries.append((words("figure.others", n=n_others), GREY))
        return cls([Line2D([], [], **style) for _, style in entries], [name for name, _ in entries])

    def add_to(self, figure: Figure) -> None:
        """The figure grows to make room."""
        width, height = figure.get_size_inches()
        fitting = max(1, int(width / (0.55 + 0.068 * max(map(width_of, self.names)))))
        n_rows = ceil(len(self.names) / fitting)
        figure.set_size_inches(width, height + 0.17 * n_rows + 0.1)
        columns = ceil(len(self.names) / n_rows)
        figure.legend(self.handles, self.names, loc="outside lower center", ncols=columns, columnspacing=1.4)


def plain_log_ticks(axis: Axis, low: float, high: float) -> None:
    """As 0.01, 0.1, 1: powers of ten would need the slow parser of mathematics."""
    axis.set_major_locator(LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())
