"""Demšar's critical-difference diagram."""

from collections.abc import Iterable
from math import ceil
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from featsieve.reporting.figures.canvas import COLUMN, PAGE, Drawing, blank, label
from featsieve.reporting.standings import Standings
from featsieve.reporting.summary import Summary
from featsieve.reporting.words import Words


def critical_difference(summaries: Iterable[Summary], words: Words, width: str) -> Drawing | None:
    if not (standings := Standings.of(summaries)):
        return None
    order = np.argsort(standings.ranks, kind="stable")
    ranks, n, test = standings.ranks[order], len(order), standings.test
    distance = test.critical_difference if test else None
    # Unless the overall test rejects, no two methods are known to differ.
    groups = alike(ranks, distance) if distance else [(0, n - 1)] if test and not test.rejects else []
    top = 0.4 * len(groups) + 1
    depth = top + ceil(n / 2)
    figure = blank(COLUMN if width == "column" else 0.8 * PAGE, 0.2 * depth + 0.6)
    axes = figure.add_subplot(xlim=(1, n), ylim=(depth + 0.8 * bool(distance), 0), yticks=[])
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.xaxis.set(ticks_position="top", label_position="top", major_locator=MaxNLocator(15, integer=True))
    axes.set_xlabel(words("column.mean_rank"))
    line: dict[str, Any] = {"color": "black", "clip_on": False}
    for place, (rank, at) in enumerate(zip(ranks, order, strict=True)):
        left = place < n / 2
        y, x = (top + place, 1 - 0.04 * (n - 1)) if left else (top + n - 1 - place, n + 0.04 * (n - 1))
        axes.plot([rank, rank, x], [0, y, y], linewidth=0.6, **line)
        name = f" {label(words.selector(standings.selectors[at]))} ({rank:.2f}) "
        axes.text(x, y, name, ha="right" if left else "left", va="center")
    for place, (first, last) in enumerate(groups):
        y = 0.5 + 0.4 * place
        axes.plot(ranks[[first, last]], [y, y], linewidth=2.5, solid_capstyle="round", **line)
    if distance:
        axes.plot([1, 1 + distance], [depth + 0.2] * 2, marker="|", **line)
        axes.text(1 + distance, depth + 0.2, f"  CD = {distance:.2f}", va="center")
    rows = [(standings.selectors[at], rank, distance) for rank, at in zip(ranks, order, strict=True)]
    return Drawing(figure, [("selector", "mean_rank", "critical_difference"), *rows])


def alike(ranks: np.ndarray, distance: float) -> list[tuple[int, int]]:
    """The longest runs of sorted ranks that lie less than `distance` apart: their first and last places."""
    lasts = (np.searchsorted(ranks, ranks + distance) - 1).tolist()
    return [(first, last) for first, last in enumerate(lasts) if last > max([first, *lasts[:first]])]
