"""The vertical axis of figures that show scores."""

from collections.abc import Collection, Sequence
from statistics import fmean, median_low

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from featsieve.config.study import ReportSettings
from featsieve.reporting.figures.series import Series
from featsieve.reporting.summary import CellResult, Summary, highest
from featsieve.reporting.words import Words
from featsieve.target.metrics import METRICS

FAR_BEHIND, TIMES_THE_USUAL = 0.08, 3
"""A selector is no contender if it trails the best by this much, and by this many times the usual gap."""


def score_range(
    summary: Summary, results: Sequence[CellResult], series: Series, settings: ReportSettings, band: int = 1
) -> tuple[float, float]:
    """In the units shown. By default it spans the contenders, whose curves a straggler would squeeze."""
    if settings.score_range:
        return settings.score_range
    kept = {*contenders(summary, results), *series.asked_for, series.lead}
    spanned = [each for each in results if each.cell.selector in kept or summary.keeps_all(each)] or results
    metric, unit = METRICS[summary.metric], _unit(summary)
    lead = (each for each in results if each.cell.selector == series.lead and each.sd > 0)
    banded = [metric.bounded(each.score + band * metric.sign * each.sd) for each in lead]
    ends = [metric.shown(each) for each in (*banded, highest(results).score, *(r.score for r in spanned))]
    margin = max(0.06 * (max(ends) - min(ends)), metric.shown(0.002 * abs(unit)))
    return min(ends) - margin, max(ends) + margin


def contenders(summary: Summary, results: Sequence[CellResult]) -> Collection[str]:
    """The selectors, baselines aside, that are not far behind the best at the same size and classifier."""
    real = [each for each in results if not summary.selectors[each.cell.selector].is_baseline]
    ascending = sorted(real, key=lambda each: each.merit)
    best = {(each.cell.classifier, each.cell.k): each.merit for each in ascending}
    gaps: dict[str, list[float]] = {}
    for each in real:
        gaps.setdefault(each.cell.selector, []).append(best[each.cell.classifier, each.cell.k] - each.merit)
    means = {name: fmean(own) for name, own in gaps.items()}
    limit = max(FAR_BEHIND * abs(_unit(summary)), TIMES_THE_USUAL * median_low(means.values() or [0]))
    return [name for name, gap in means.items() if gap <= limit]


def below(results: Sequence[CellResult], limits: tuple[float, float]) -> list[str]:
    """The selectors that have a score beyond the axis, on its worse side."""
    sign = METRICS[results[0].metric].sign
    return [each.cell.selector for each in results if sign * each.shown < min(sign * end for end in limits)]


def set_score_axis(axes: Axes, limits: tuple[float, float] | None, words: Words) -> None:
    if limits:
        axes.set_ylim(limits)
    axes.yaxis.set_major_locator(MaxNLocator(6, min_n_ticks=3, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
    if axes.yaxis.get_tick_params()["labelleft"]:  # not where a panel shares its neighbour's axis
        axes.set_ylabel(words.metric_heading(words.scale.name) + " (%)" * words.scale.is_percentage)


def _unit(summary: Summary) -> float:
    return METRICS[summary.metric].unit(summary.guessing.get(summary.metric, 1))
