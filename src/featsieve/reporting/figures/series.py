"""Which selectors a figure shows, and how it tells them apart: by colour, marker and dashes at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from rich.cells import cell_len

from featsieve.config.study import ReportSettings
from featsieve.config.variants import Role
from featsieve.reporting.figures.canvas import label
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words

Style = dict[str, Any]

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#aa4499", "#b8860b", "#332288", "#882255", "#44aacc", "#667722")
_MARKERS = "os^Dv<>Pph*"
_DASHES = ("-", (0, (4, 1.5)), (0, (5, 1.5, 1, 1.5)))
BASELINE_STYLES: dict[str, Style] = {
    "all": {"color": "black", "linestyle": (0, (7, 3)), "linewidth": 0.8, "marker": "none"},
    "random": {"color": "0.45", "linestyle": ":", "marker": "x"},
}
GREY: Style = {"color": "0.75", "linewidth": 0.6, "marker": ".", "markersize": 3, "zorder": 1.6}
_EMPHASIS: Style = {"linewidth": 1.6, "zorder": 2.5}


def style_of(place: int, color: bool = True) -> Style:
    ink = _COLOURS[place % len(_COLOURS)] if color else "black"
    return {
        "color": ink,
        "marker": _MARKERS[place % len(_MARKERS)],
        "markerfacecolor": "white" if place % 2 else ink,
        "linestyle": _DASHES[place % len(_DASHES)],
    }


@dataclass(frozen=True)
class Series:
    styles: dict[str, Style]
    """For each selector that is shown, in the legend's order."""
    lead: str | None
    """The one that the figure is about: the focus, or else the recommended selector."""
    asked_for: set[str]
    """Those that the study names for its figures. They are never grey, and never off the axis."""

    @classmethod
    def of(cls, summary: Summary, settings: ReportSettings) -> Self:
        sweeps = {each.sweep.name: each for each in summary.sweeps if each.sweep.role == "selector"}
        focus = sweeps[settings.focus].best.run if settings.focus in sweeps else settings.focus
        if settings.selectors:
            runs = (sweeps[name].results if name in sweeps else [name] for name in settings.selectors)
            wanted = [run for each in runs for run in each]
        else:
            spare = spare_runs(summary, "selector", settings.focus)
            wanted = [name for name in summary.shown_selectors if name not in spare]
        shown = {name: summary.selectors[name] for name in wanted if name in summary.selectors}
        real = [name for name, each in shown.items() if not each.is_baseline]
        featured = summary.featured and summary.featured.cell.selector
        lead = next((name for name in (focus, featured) if name in real), None)
        asked_for = set(shown) if settings.selectors else {name for name in real if name == focus}
        best_first = sorted(real, key=lambda name: -shown[name].best.merit)
        told_apart = {lead, *asked_for, *best_first[: settings.curves]}
        # The focus takes the first style, a solid line. The others keep theirs from one data set to the next.
        ordered = sorted((name for name in real if name in told_apart), key=lambda name: name != focus)
        styles = {name: style_of(place, settings.color) for place, name in enumerate(ordered)}
        if lead:
            styles[lead] |= _EMPHASIS
        styles |= {name: BASELINE_STYLES[each.method] for name, each in shown.items() if each.is_baseline}
        for place, name in enumerate((name for name in shown if shown[name].is_rival), len(ordered)):
            styles[name] = style_of(place, settings.color) | {"marker": "none", "linewidth": 0.8}
        return cls(styles | {name: GREY for name in real if name not in styles}, lead, asked_for)

    def legend(self, words: Words, off_axis: Sequence[str] = ()) -> list[tuple[str, Style]]:
        """The grey ones share an entry. An arrow marks those that run off the axis."""
        arrow = " ↓" if words.scale.higher_is_better else " ↑"
        entries = [
            (label(words.selector(name)) + (arrow if name in off_axis else ""), style)
            for name, style in self.styles.items()
            if style is not GREY
        ]
        n_grey = len(self.styles) - len(entries)
        return [*entries, (words("figure.others", n=n_grey), GREY)] if n_grey else entries


def spare_runs(summary: Summary, role: Role, focus: str | None) -> set[str]:
    """The runs that are left to their sweep's own figure, so that there is room for the rivals.

    One run stands for a sweep: the best if the sweep is the focus, and otherwise its main one.
    """
    kept = {focus, summary.featured and getattr(summary.featured.cell, role)}
    return {
        run
        for each in summary.sweeps
        for run in each.results
        if each.sweep.role == role and run not in kept
        if run != (each.best.run if each.sweep.name == focus else each.sweep.main)
    }


def add_legend(figure: Figure, entries: Sequence[tuple[str, Style]]) -> None:
    """Below the plots, in as many columns as fit. The figure grows to make room."""
    names, handles = [name for name, _ in entries], [Line2D([], [], **style) for _, style in entries]
    width, height = figure.get_size_inches()
    fitting = max(1, int(width / (0.55 + 0.068 * max(map(cell_len, names)))))
    n_rows = ceil(len(names) / fitting)
    figure.set_size_inches(width, height + 0.17 * n_rows + 0.1)
    figure.legend(handles, names, loc="outside lower center", ncols=ceil(len(names) / n_rows))
