"""Weight of evidence (WoE) and information value (IV), as used in credit scoring."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from featsieve.selectors.counting.discretise import quantile_cuts
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import combined, ranked
from featsieve.selectors.selection import Selection

BINS = 10
RAREST_CATEGORY = 0.01
"""A category with a smaller share of the rows gets no bin of its own."""
LARGE_CATEGORY = 100
"""Any other with this many rows gets one, however many bins that makes."""


@dataclass(frozen=True)
class Bin:
    """A range of numbers, some categories, or the missing cells."""

    low: float | None = None
    high: float | None = None
    """The bin holds the numbers above `low`, up to and including `high`. The ends are infinite."""
    categories: tuple[int, ...] = ()
    """The codes of its categories: one, or all the rare ones."""
    missing: bool = False


@dataclass(frozen=True)
class WoeBins:
    """A column's bins, and an array entry for each. No bin is empty."""

    bins: tuple[Bin, ...]
    events: np.ndarray
    non_events: np.ndarray
    woe: np.ndarray
    """ln(share of the non-events / share of the events), so a bin rich in events is negative."""
    iv_parts: np.ndarray

    @property
    def iv(self) -> float:
        return float(self.iv_parts.sum())


def woe_bins(
    values: np.ndarray, is_event: np.ndarray, categorical: bool = False, bins: int = BINS
) -> WoeBins:
    """Bin one column (NaN is a missing cell), and weigh each bin's evidence about a yes-or-no outcome.

    Both outcomes must occur. `bins` is the most, besides those of large categories and missing cells.

    >>> table = woe_bins(np.array([1, 1, 1, 1, 2, 2, 2, 2.0]), np.array([1, 0, 0, 0, 1, 1, 1, 0]) == 1)
    >>> table.woe.round(3), round(table.iv, 3)
    (array([ 1.099, -1.099]), 1.099)
    """
    described, codes = bin_column(values, categorical, bins)
    events = np.bincount(codes[is_event], minlength=len(described))
    non_events = np.bincount(codes) - events
    return WoeBins(described, events, non_events, *_evidence(events, non_events))


def psi(earlier: np.ndarray, later: np.ndarray, categorical: bool) -> float:
    """The population stability index. It is the IV of a column for telling later rows from earlier ones."""
    is_later = np.arange(len(earlier) + len(later)) >= len(earlier)
    return woe_bins(np.concatenate([earlier, later]), is_later, categorical).iv


def iv(problem: Problem, k: int | None, *, bins: int, combine: str) -> Selection:
    """Each column's information value, for each class against the rest."""
    scores = np.empty((problem.n_classes, problem.n_features))
    for column, values in enumerate(problem.cells.T):
        described, codes = bin_column(values, problem.categorical[column], bins)
        cells = np.bincount(problem.y * len(described) + codes, minlength=len(scores) * len(described))
        events = cells.reshape(len(scores), -1)
        scores[:, column] = _evidence(events, events.sum(axis=0) - events)[1].sum(axis=1)
    return ranked(combined(problem, scores, combine), problem.constant, k)


def _evidence(events: np.ndarray, non_events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's WoE and its part of the IV."""
    event_share = events / events.sum(axis=-1, keepdims=True)
    other_share = non_events / non_events.sum(axis=-1, keepdims=True)
    # A bin with one outcome only would have an infinite WoE, so it gains one row, divided as all rows are.
    one_row = ((events == 0) | (non_events == 0)) / (events + non_events).sum(axis=-1, keepdims=True)
    woe = np.log((other_share + one_row) / (event_share + one_row))
    return woe, (other_share - event_share) * woe


def bin_column(values: np.ndarray, categorical: bool, bins: int) -> tuple[tuple[Bin, ...], np.ndarray]:
    """The bins, and the number of each row's bin."""
    known = ~np.isnan(values)
    described: list[Bin] = []
    codes = np.empty(len(values), dtype=np.intp)
    if known.any():
        described, codes[known] = (_category_bins if categorical else _number_bins)(values[known], bins)
    if not known.all():
        codes[~known] = len(described)
        described.append(Bin(missing=True))
    return tuple(described), codes


def _number_bins(values: np.ndarray, bins: int) -> tuple[list[Bin], np.ndarray]:
    distinct = np.unique(values)
    cuts = distinct if len(distinct) <= bins else np.unique(quantile_cuts(values, bins))
    cuts = cuts[cuts < distinct[-1]]
    if not len(cuts) and len(distinct) > 1:  # nearly every row has the largest value
        cuts = distinct[-2:-1]
    edges = [-np.inf, *cuts.tolist(), np.inf]
    return [Bin(low, high) for low, high in pairwise(edges)], np.searchsorted(cuts, values)


def _category_bins(values: np.ndarray, bins: int) -> tuple[list[Bin], np.ndarray]:
    categories, codes, sizes = np.unique(values.astype(np.intp), return_inverse=True, return_counts=True)
    n_own = bins if len(sizes) <= bins else max(bins - 1, np.count_nonzero(sizes >= LARGE_CATEGORY))
    commonest = np.argsort(-sizes, kind="stable")[:n_own]
    own = np.sort(commonest[sizes[commonest] >= RAREST_CATEGORY * len(values)])
    bin_of = np.full(len(categories), len(own))
    bin_of[own] = np.arange(len(own))
    described = [Bin(categories=tuple(categories[bin_of == each].tolist())) for each in np.unique(bin_of)]
    return described, bin_of[codes]
