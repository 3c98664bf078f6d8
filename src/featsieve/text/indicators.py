"""The columns beside a text, as terms such as `channel = web` and `amount ≥ 500`.

A row has such a term once or not at all, so selectors and classifiers treat it like any word.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import count, pairwise
from math import floor
from typing import Any, Literal, NamedTuple

import numpy as np

from featsieve.learning.plain_rows import sparse_rows

_QUANTILES = (0, 0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98, 1)
_MOST_CATEGORIES = 200


class Indicator(NamedTuple):
    column: str
    relation: Literal["=", "≥", "missing"]
    value: str | float = ""

    @property
    def term(self) -> str:
        """Its name among the terms. A word n-gram that is spelt the same is left out in its favour."""
        if self.relation == "missing":
            return f"{self.column} is missing"
        value = f"{self.value:.15g}" if self.relation == "≥" else self.value
        return f"{self.column} {self.relation} {value}"


def indicators_of(name: str, cells: np.ndarray, categories: Sequence[str] | None) -> Iterator[Indicator]:
    """A column's terms: its commonest categories, or a round number near each decile. No label is looked at.

    `cells` are numbers, or positions in `categories`, with NaN for a missing cell.
    """
    known = cells[~np.isnan(cells)]
    if len(known) < len(cells):
        yield Indicator(name, "missing")
    if categories is not None:
        sizes = np.bincount(known.astype(np.intp))
        commonest = np.argsort(-sizes, kind="stable")[:_MOST_CATEGORIES]
        yield from (Indicator(name, "=", categories[code]) for code in commonest if sizes[code])
    elif len(known):
        marks = np.unique(np.quantile(known, _QUANTILES, method="nearest")).tolist()
        cuts = (Indicator(name, "≥", roundest(low, high)) for low, high in pairwise(marks))
        yield from {cut.term: cut for cut in cuts}.values()


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`.

    >>> roundest(437, 612), roundest(0, 1), roundest(-3, 4), roundest(36.6, 36.9), roundest(0.2, 0.3)
    (500.0, 1.0, 0.0, 36.9, 0.3)
    """
    top = Decimal(repr(high))
    exponents = count(Decimal(max(abs(low), abs(high))).adjusted() + 1, -1)
    steps = (Decimal(10) ** exponent / parts for exponent in exponents for parts in (1, 2))
    return next(cut for step in steps if (cut := float(floor(top / step) * step)) > low)


def count_indicators(
    indicators: Sequence[Indicator],
    cells: Mapping[str, np.ndarray],
    codes: Mapping[str, Mapping[str, int]],
) -> Any:
    """A sparse column of 0 and 1 for each indicator. Training and prediction both count with this.

    `cells` has each column's numbers or category codes, and `codes` the code of each category.
    """
    holders = []
    for column, relation, value in indicators:
        if relation == "missing":
            holds = np.isnan(cells[column])
        elif relation == "=":
            holds = cells[column] == codes[column][str(value)]
        else:
            holds = cells[column] >= value
        holders.append(np.flatnonzero(holds))
    rows, ends = np.concatenate(holders), np.cumsum([0, *map(len, holders)])
    return sparse_rows(np.ones(len(rows)), rows, ends, len(cells[indicators[0].column])).T.tocsr()
