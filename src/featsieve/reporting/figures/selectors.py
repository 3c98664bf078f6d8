"""Figures that set a data set's selectors side by side."""

from collections.abc import Sequence
from math import log

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from featsieve.config.study import ReportSettings
from featsieve.reporting.figures.canvas import COLUMN, Drawing, blank, label, panels
from featsieve.reporting.figures.score_axis import below, score_range, set_score_axis
from featsieve.reporting.figures.series import GREY, Series, Style, add_legend, spare_runs
from featsieve.reporting.summary import CellResult, Summary
from featsieve.reporting.words import Words
from featsieve.target.metrics import METRICS

_QUICKEST = 1e-4  # seconds
_DIGIT_WIDTH = 0.065  # inches
_BAND: Style = {"alpha": 0.12, "linewidth": 6}
_RING: Style = {"color": "black", "marker": "o", "markersize": 10, "fillstyle": "none", "linestyle": "none"}


def curves(
    summary: Summary, words: Words, settings: ReportSettings, metric: str = "", ring: bool = False
) -> Drawing | None:
    """Score against size, with a panel for each classifier. `metric` is one of `report.metrics`.

    The recommended model has a ring. With a focus the figure is for a paper, and has none unless asked.
    """
    if metric:
        other = summary.other_metrics.get(metric, [])
        summary = summary.model_copy(update={"metric": metric, "results": other})
    series, words = Series.of(summary, settings), words.about(summary)
    spare = spare_runs(summary, "classifier", settings.focus)
    results = [r for r in summary.results if r.cell.selector in series.styles]
    results = [r for r in results if r.cell.classifier not in spare]
    if not (classifiers := list(dict.fromkeys(each.cell.classifier for each in results))):
        return None
    limits = score_range(summary, results, series, settings)
    figure, grid = panels(len(classifiers), settings.width, height=2.4, sharey=True)
    sized = [each for each in results if not summary.keeps_all(each)] or results
    inches = figure.get_figwidth() / grid[0].get_gridspec().ncols - 0.6  # type: ignore[union-attr]
    entries, has_band = series.legend(words, below(results, limits)), series.lead and summary.n_splits > 1
    for axes, classifier in zip(grid, classifiers, strict=True):
        axes.set_title(label(words.classifier(classifier), 28))
        _size_axis(axes, sized, inches, words)
        set_score_axis(axes, limits, words)
        for name, style in series.styles.items():
            own = [r for r in results if (r.cell.selector, r.cell.classifier) == (name, classifier)]
            if own and summary.keeps_all(own[0]):
                axes.axhline(own[0].shown, **style)
            elif own:
                _curve(axes, own, style, with_band=bool(has_band) and name == series.lead)
    if series.lead and has_band:
        band = {"color": series.styles[series.lead]["color"], "solid_capstyle": "butt"} | _BAND
        entries.append((words("figure.band"), band))
    is_recommended = summary.choice.beats_guessing and (ring or not settings.focus)
    for each in (r for r in sized if is_recommended and r.cell == summary.choice.cell):
        grid[classifiers.index(each.cell.classifier)].plot([each.n_features], [each.shown], **_RING)
        entries.append((words("figure.recommended"), _RING))
    add_legend(figure, entries)
    header = ("selector", "title", "classifier", "k", "n_features", summary.metric, "sd")
    rows = []
    for each in results:
        name, classifier, k = each.cell.selector, each.cell.classifier, each.cell.k
        rows.append((name, words.selector(name), classifier, k, each.n_features, each.shown, each.shown_sd))
    return Drawing(figure, [header, *rows])


def choice(summary: Summary, words: Words, settings: ReportSettings) -> Drawing | None:
    """The panel of `curves` that has the recommended model."""
    assert summary.featured
    results = [each for each in summary.results if each.cell.classifier == summary.featured.cell.classifier]
    shown = settings.model_copy(update={"selectors": ()})
    return curves(summary.model_copy(update={"results": results}), words, shown, ring=True)


def time(summary: Summary, words: Words, settings: ReportSettings) -> Drawing | None:
    """Each selector's score, as in the table of times, against the time that it took to choose."""
    series = Series.of(summary, settings)
    if not (shown := {name: summary.selectors[name] for name in series.styles}):
        return None
    figure, results = blank(COLUMN, 2.4), [each.compared for each in shown.values()]
    axes, limits = figure.add_subplot(), score_range(summary, results, series, settings, band=0)
    seconds = {name: max(s.compared_seconds, _QUICKEST) for name, s in shown.items() if s.method != "all"}
    low, high = min(seconds.values(), default=1) / 2, max(seconds.values(), default=1) * 2
    axes.set(xscale="log", xlim=(low, high), xlabel=words("figure.seconds"))
    # As 0.01, 0.1, 1: powers of ten would need the slow parser of mathematics.
    axes.xaxis.set_major_locator(LogLocator(subs=(1,) if high > 100 * low else (1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())
    set_score_axis(axes, limits, words)
    for name, style in series.styles.items():
        if name in seconds:
            if style is not GREY:  # a point, in the legend too
                style = series.styles[name] = style | {"linestyle": "none", "markersize": 5}
            axes.plot([seconds[name]], [shown[name].compared.shown], **style)
        else:
            axes.axhline(shown[name].compared.shown, **style)
    add_legend(figure, series.legend(words, below(results, limits)))
    rows = [(name, words.selector(name), s.compared_seconds, s.compared.shown) for name, s in shown.items()]
    return Drawing(figure, [("selector", "title", "seconds", summary.metric), *rows])


def convergence(summary: Summary, words: Words, settings: ReportSettings) -> Drawing | None:
    """A panel for each genetic search, since each has its own measure of fitness."""
    shown = Series.of(summary, settings).styles
    if not (searches := {name: own for name in shown if (own := summary.selectors[name].histories)}):
        return None
    (figure, grid), rows = panels(len(searches), settings.width, height=2.2), []
    for axes, (name, histories) in zip(grid, searches.items(), strict=True):
        longest = max(map(len, histories))
        fitness = np.array([np.pad(history, (0, longest - len(history)), "edge") for history in histories])
        mean, low, high = fitness.mean(axis=0), fitness.min(axis=0), fitness.max(axis=0)
        axes.set_title(label(words.selector(name), 28))
        axes.set(xlabel=words("figure.generation"), ylabel=words("figure.fitness"))
        axes.fill_between(range(longest), low, high, color="0.88", linewidth=0)
        axes.plot(mean, color="black", marker="o" if longest == 1 else "none")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        rows += [(name, *each) for each in zip(range(longest), mean, low, high, strict=True)]
    return Drawing(figure, [("selector", "generation", "mean", "lowest", "highest"), *rows])


def _curve(axes: Axes, results: Sequence[CellResult], style: Style, with_band: bool) -> None:
    x, y, sd = np.array([(each.n_features, each.shown, each.shown_sd) for each in results]).T
    metric = METRICS[results[0].metric]
    top = np.minimum(y + sd, metric.shown(metric.highest))
    axes.plot(x, y, **style)
    if with_band and len(x) > 1:
        axes.fill_between(x, y - sd, top, color=style["color"], alpha=_BAND["alpha"], linewidth=0)
    elif with_band:
        axes.vlines(x, y - sd, top, color=style["color"], **_BAND)


def _size_axis(axes: Axes, results: Sequence[CellResult], inches: float, words: Words) -> None:
    """Logarithmic, with a tick at each size that was tried unless its label would touch the last."""
    sizes = [max(each.n_features, 1) for each in results]
    ratio = max(sizes) / min(sizes)
    margin = max(ratio**0.07, 1.05)
    tried = sorted({round(each.n_features) for each in results if each.cell.k} | {round(max(sizes))})
    ticks = tried[:1]
    for tick in tried[1:]:
        needed = _DIGIT_WIDTH * (len(f"{tick}{ticks[-1]}") / 2 + 0.5)
        if inches * log(tick / max(ticks[-1], 1)) >= needed * log(ratio):
            ticks.append(tick)
    axes.set(xscale="log", xlim=(min(sizes) / margin, max(sizes) * margin), xlabel=words("figure.size"))
    axes.set_xticks(ticks, map(str, ticks))
    axes.xaxis.set_minor_locator(NullLocator())
