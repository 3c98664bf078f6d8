"""Figures that set a data set's selectors side by side."""

from collections.abc import Sequence
from math import ceil, log
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import offset_copy

from featsieve.reporting.figures.canvas import COLUMN, PAGE, blank, label
from featsieve.reporting.figures.series import GREY, Legend, plain_log_ticks, styles_of
from featsieve.reporting.summary import Result, Summary
from featsieve.reporting.words import Words

_PANELS_IN_A_ROW = 3
_SHORTEST_TIME = 1e-4


def curves(summary: Summary, words: Words, most: int) -> Figure:
    """Score against size, with a panel for each classifier."""
    classifiers, styles = summary.classifiers, styles_of(summary, most)
    n_rows = ceil(len(classifiers) / _PANELS_IN_A_ROW)
    n_columns = ceil(len(classifiers) / n_rows)
    figure = blank(PAGE if n_columns > 1 else COLUMN, 2.5 * n_rows)
    drawn = [each for each in summary.results if not summary.keeps_all(each)] or summary.results
    sizes = sorted({each.n_features for each in drawn})
    tried = {round(each.n_features) for each in drawn if each.cell.k} or set(map(round, sizes))
    ticks = _spaced(sorted(tried), sizes, n_columns)
    shifts = {
        name: 1.3 * (place - len(styles) / 2 + 0.5) * (summary.n_splits > 1)
        for place, name in enumerate(styles)
    }
    first = None
    for place, classifier in enumerate(classifiers):
        axes = figure.add_subplot(n_rows, n_columns, place + 1, sharey=first)
        first = first or axes
        for name in summary.selectors:
            own = [r for r in summary.results if (r.cell.selector, r.cell.classifier) == (name, classifier)]
            if summary.keeps_all(own[0]):
                axes.axhline(100 * own[0].score, **styles[name])
            else:
                _curve(axes, own, styles.get(name), shifts.get(name, 0))
        margin = max((sizes[-1] / sizes[0]) ** 0.07, 1.05)
        axes.set(xscale="log", xlim=(sizes[0] / margin, sizes[-1] * margin), xlabel=words("figure.size"))
        axes.set_title(label(classifier))
        axes.set_xticks(ticks, map(str, ticks))
        axes.xaxis.set_minor_locator(NullLocator())
        _score_axis(axes, summary, words, labelled=place % n_columns == 0)
    Legend.of(styles, summary.selectors, words).add_to(figure)
    return figure


def time(summary: Summary, words: Words, most: int) -> Figure:
    """Each selector's best score against the time that it took to choose."""
    figure, styles = blank(COLUMN, 2.4), styles_of(summary, most)
    axes = figure.add_subplot()
    seconds = {name: max(each.seconds, _SHORTEST_TIME) for name, each in summary.selectors.items()}
    timed = [seconds[name] for name, each in summary.selectors.items() if each.method != "all"]
    for name, selector in summary.selectors.items():
        if selector.method == "all":
            axes.axhline(100 * selector.best.score, **styles[name])
            continue
        if name in styles:
            styles[name] = styles[name] | {"linestyle": "none", "markersize": 5}
        axes.plot([seconds[name]], [100 * selector.best.score], **styles.get(name, GREY))
    low, high = min(timed, default=1) / 2, max(timed, default=1) * 2
    axes.set(xscale="log", xlim=(low, high), xlabel=words("figure.seconds"))
    plain_log_ticks(axes.xaxis, low, high)
    axes.margins(y=0.1)
    _score_axis(axes, summary, words, labelled=True)
    Legend.of(styles, summary.selectors, words).add_to(figure)
    return figure


def convergence(summary: Summary, words: Words) -> Figure | None:
    """A panel for each genetic search, since each has its own measure of fitness."""
    searches = {name: each.histories for name, each in summary.selectors.items() if each.histories}
    if not searches:
        return None
    n_rows = ceil(len(searches) / _PANELS_IN_A_ROW)
    n_columns = ceil(len(searches) / n_rows)
    figure = blank(PAGE if n_columns > 1 else COLUMN, 2.2 * n_rows)
    for place, (name, histories) in enumerate(searches.items(), 1):
        longest = max(map(len, histories))
        fitness = np.array([np.pad(history, (0, longest - len(history)), "edge") for history in histories])
        axes = figure.add_subplot(
            n_rows, n_columns, place, title=label(name), xlabel=words("figure.generation")
        )
        axes.fill_between(range(longest), fitness.min(axis=0), fitness.max(axis=0), color="0.88", linewidth=0)
        axes.plot(fitness.mean(axis=0), color="black", marker="o" if longest == 1 else "none")
        axes.set_ylabel(words("figure.fitness"))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return figure


def _curve(axes: Axes, results: Sequence[Result], style: dict[str, Any] | None, shift: float) -> None:
    """`shift` is to the right, in points."""
    x, y, sd = np.array([(each.n_features, 100 * each.score, 100 * each.sd) for each in results]).T
    shifted = offset_copy(axes.transData, axes.get_figure(root=True), x=shift, units="points")
    axes.plot(x, y, transform=shifted, **style or GREY)
    if style and not np.isnan(sd).any():
        ends = np.column_stack([y - sd, y + sd, np.full(len(y), np.nan)]).clip(0, 100)  # NaN parts the bars
        axes.plot(
            x.repeat(3), ends.ravel(), transform=shifted, color=style["color"], linewidth=0.5, zorder=1.8
        )
        axes.update_datalim([(x[0], np.nanmin(ends)), (x[0], np.nanmax(ends))])
    axes.update_datalim(np.column_stack([x, y]))  # shifted lines do not count by themselves
    axes.autoscale(axis="y")


def _score_axis(axes: Axes, summary: Summary, words: Words, labelled: bool) -> None:
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
    axes.set_axisbelow(True)
    if labelled:
        axes.set_ylabel(f"{words.metric_heading(summary.metric)} (%)")
    else:
        axes.tick_params(labelleft=False)


def _spaced(ticks: Sequence[int], sizes: Sequence[float], n_panels: int) -> list[int]:
    """Those whose labels do not touch on a logarithmic axis."""
    per_digit = log(sizes[-1] / sizes[0]) * 0.065 / (min(PAGE / n_panels, COLUMN) - 0.6)
    kept = [ticks[0]]
    for tick in ticks[1:]:
        if log(tick / kept[-1]) >= per_digit * (len(f"{tick}{kept[-1]}") / 2 + 0.5):
            kept.append(tick)
    return kept
