"""Score against the values of a sweep, with a line for each number of features."""

from collections.abc import Sequence
from math import nan
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from rich.cells import cell_len

from featsieve.config.study import ReportSettings
from featsieve.config.variants import OTHER_ROLE, displayed, is_number, shown
from featsieve.reporting.figures.canvas import COLUMN, Drawing, blank, label
from featsieve.reporting.figures.score_axis import set_score_axis
from featsieve.reporting.figures.series import add_legend, style_of
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words

_CHARACTERS_ACROSS = 44
"""How many fit below the axis of a column-wide figure."""


def sweep(summary: Summary, words: Words, settings: ReportSettings, name: str) -> Drawing | None:
    scores = next((each for each in summary.sweeps if each.sweep.name == name), None)
    if not scores or not scores.results:
        return None
    swept, runs = scores.sweep, list(scores.results)
    positions = _positions([swept.members[run] for run in runs])
    by_size: dict[int | None, dict[str, float]] = {}
    for run, results in scores.results.items():
        for each in results:
            by_size.setdefault(each.cell.k, {})[run] = each.shown

    figure = blank(COLUMN, 2.5)
    partner = words.title(OTHER_ROLE[swept.role], scores.partner)
    axes = figure.add_subplot(title=label(f"{swept.title} + {partner}", 48), xlabel=", ".join(swept.symbols))
    entries, order = [], np.argsort(positions, kind="stable")
    for place, (k, by_run) in enumerate(by_size.items()):
        style = style_of(place, settings.color)
        axes.plot(positions[order], [by_run.get(runs[at], nan) for at in order], **style)
        entries.append((f"k = {summary.percentages.get(k, k)}" if k else words("column.own_size"), style))
    names = [label(", ".join(map(displayed, swept.options, swept.members[run])), 20) for run in runs]
    _value_axis(axes, positions, names)
    set_score_axis(axes, settings.score_range, words)
    add_legend(figure, entries)
    values = {run: [each if is_number(each) else shown(each) for each in swept.members[run]] for run in runs}
    points = ((run, each) for run, results in scores.results.items() for each in results)
    rows = [(run, *values[run], each.cell.k, each.shown, each.shown_sd) for run, each in points]
    return Drawing(figure, [(swept.role, *swept.options, "k", summary.metric, "sd"), *rows])


def _positions(values: Sequence[tuple[Any, ...]]) -> np.ndarray:
    """Numbers stand at their own value. If that would crowd them, as 0.01, 0.1, 1, they are evenly spaced."""
    if not all(len(each) == 1 and is_number(each[0]) for each in values):
        return np.arange(len(values))
    numbers = np.array(values, dtype=float).ravel()
    is_crowded = len(numbers) > 1 and np.diff(np.sort(numbers)).min() < np.ptp(numbers) / 10.5
    return numbers.argsort().argsort() if is_crowded else numbers


def _value_axis(axes: Axes, positions: np.ndarray, names: Sequence[str]) -> None:
    gap = np.diff(np.sort(positions)).min() / np.ptp(positions) if len(positions) > 1 else 1
    fits = max(map(cell_len, names)) + 1 <= _CHARACTERS_ACROSS * gap
    slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(positions, names, **({} if fits else slanted))
