"""The small curve beside the answer, as coordinates that templates/curve.html draws.

It is part of the page and no picture, so it stays sharp and legible at a phone's width.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import ceil, floor, log, log10
from typing import NamedTuple, Self

from featsieve.reporting.summary import CellResult, Summary, highest, mean_score
from featsieve.target.metrics import METRICS

LEFT, RIGHT, TOP, BOTTOM = 52, 388, 12, 188
"""The plot's edges in a box of 400 by 230."""
_MOST_STEPS = 5
_DIGIT_WIDTH = 7.5


class Point(NamedTuple):
    x: float
    y: float
    result: CellResult


@dataclass(frozen=True)
class Curve:
    """Score against size, with the featured result's classifier."""

    lead: list[CellResult]
    """The featured selector's results; if that keeps everything, those of the focus or the best selector."""
    others: list[list[CellResult]]
    everything: CellResult | None
    """The baseline `all`."""
    featured_size: int

    @classmethod
    def of(cls, summary: Summary) -> Self | None:
        if not (featured := summary.featured):
            return None
        results = [each for each in summary.results if each.cell.classifier == featured.cell.classifier]
        lines = {
            name: [each for each in results if each.cell.selector == name]
            for name, selector in summary.selectors.items()
            if not selector.is_baseline and name not in summary.hidden
        }
        if not lines:
            return None
        name = featured.cell.selector
        if name not in lines:
            focus = [run for run in summary.focus.runs if run in lines] if summary.focus else []
            name = max(
                focus or lines, key=lambda each: METRICS[summary.metric].sign * mean_score(lines[each])
            )
        everything = next(filter(summary.keeps_all, results), None)
        return cls(lines.pop(name), list(lines.values()), everything, round(featured.n_features))

    def points(self, results: Sequence[CellResult]) -> list[Point]:
        return [Point(self.x(each.n_features), self.y(each.shown), each) for each in results]

    def x(self, n_features: float) -> float:
        sizes = self._sizes
        low, high = log(sizes[0] / 1.25), log(sizes[-1] * 1.25)
        return round(LEFT + (RIGHT - LEFT) * (log(max(n_features, 1)) - low) / (high - low), 1)

    def y(self, shown: float) -> float:
        ticks = self.score_ticks
        return round(BOTTOM - (BOTTOM - TOP) * (shown - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    @cached_property
    def score_ticks(self) -> list[float]:
        """Round numbers that span the leading line and the baseline, up to the best of any line."""
        scores = [each.shown for each in [*self.lead, *filter(None, [self.everything])]]
        scores.append(highest(chain(self.lead, *self.others)).shown)
        top = max(scores)
        least = 2 if METRICS[self.lead[0].metric].is_percentage else 0.02 * top or 1
        low = min(*scores, top - least)  # or a tiny difference would fill the plot
        power = 10 ** floor(log10((top - low) / _MOST_STEPS))
        step = next(each * power for each in (1, 2, 5, 10) if top - low <= _MOST_STEPS * each * power)
        return [step * n for n in range(floor(low / step), ceil(top / step) + 1)]

    def score_label(self, tick: float) -> str:
        """Short enough for the margin, since an error may be in the thousands."""
        top = max(map(abs, self.score_ticks))
        unit, suffix = (1e6, "M") if top >= 1e6 else (1e3, "k") if top >= 1e4 else (1, "")
        return f"{tick / unit:g}{suffix}"

    @cached_property
    def size_ticks(self) -> list[int]:
        """The featured size, and those of the others whose labels touch none."""
        ticks: list[int] = []
        for size in sorted(self._sizes, key=lambda each: each != self.featured_size):
            if all(abs(self.x(size) - self.x(tick)) >= _DIGIT_WIDTH * (len(str(size)) + 1) for tick in ticks):
                ticks.append(size)
        return sorted(ticks)

    @cached_property
    def _sizes(self) -> list[int]:
        return sorted({max(round(each.n_features), 1) for line in [self.lead, *self.others] for each in line})
