"""How new rows differ from the training rows, as far as a model can see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from featsieve.learning.row_batches import row_batches

WATCHED = 30
"""A model remembers how this many of its best features were distributed."""
MOST_CATEGORIES = 10
"""Of such a column, it remembers the shares of this many of the commonest categories."""
USUAL_RANGE = (0.1, 0.9)
"""A number's spread is measured as the share of cells between these quantiles of its training values."""
LEAST_Z, LEAST_EFFECT = 4, 0.2
"""A change is reported if it is this many standard errors, and this many standard deviations."""


class Shift(NamedTuple):
    """Something that is not as it was in training."""

    kind: str
    """`class`, `new_class`, `new_label`, `target`, `no_term`, `terms_per_text`, `term`, `mean`, `date`,
    `spread`, `category`, `missing` or `unseen`.

    `date` is the mean of a column of dates, in days since 1970. `spread` is the share of a column's cells
    that lie in its usual range. The name of a `category` is like `channel = web`.
    """
    name: str
    """The class, term or column, if it is about one."""
    training: float
    now: float


def summary_of_sums(sums: np.ndarray) -> np.ndarray:
    """Three rows: each measure's count, mean and variance. `sums` are those of `Profile.sums`."""
    mean, squares = sums[1:] / np.maximum(sums[0], 1)
    return np.stack([sums[0], mean, np.maximum(squares - mean**2, 0)])


@dataclass(frozen=True)
class Profile:
    """The training rows in a few numbers."""

    watched: list[int]
    """Places among the model's features."""
    summary: np.ndarray
    """The count, mean and variance of each of the `measures`."""
    ranges: Sequence[tuple[int, float, float]] = ()
    """A place with a lowest and a highest value: a number's usual range, or one category's code twice."""

    @classmethod
    def of_table(cls, x: np.ndarray, watched: Sequence[int], categorical: np.ndarray) -> Self:
        """`x` has the training rows, with the model's features."""
        ranges = []
        for place in watched:
            cells = x[~np.isnan(x[:, place]), place]
            if categorical[place]:
                codes, counts = np.unique(cells, return_counts=True)
                commonest = codes[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]]
                ranges += [(place, code, code) for code in commonest.tolist()]
            elif len(cells):
                low, high = np.quantile(cells, USUAL_RANGE).tolist()
                ranges.append((place, low, high))
        return cls(list(watched), np.empty(0), ranges)._measured(x)

    @classmethod
    def of_terms(cls, x: Any, watched: Sequence[int], no_term_share: float, min_df: int) -> Self:
        """`no_term_share` is the share of held-out texts with none of the chosen terms.

        The training texts would give too low a share, since the terms were chosen on them.
        """
        profile = cls(list(watched), np.empty(0), [])._measured(x)
        profile.summary[1:, 0] = no_term_share, no_term_share * (1 - no_term_share)
        # Were a text new, its terms that only just reached `min_df` would not be in the vocabulary.
        documents = np.bincount(x.indices)
        profile.summary[1, 1] = documents[documents > min_df].sum() / x.shape[0]
        return profile

    def _measured(self, x: Any) -> Self:
        return replace(self, summary=summary_of_sums(self.sums(x)))

    def sums(self, x: Any) -> Any:
        """Three rows: each measure's count, sum and sum of squares, without NaN. Those of batches add up."""
        batches = row_batches(x.shape[0], 2 * len(self.watched) + len(self.ranges))
        measured = (self.measures(x[rows]) for rows in batches)
        return sum(np.array([np.nansum(it, axis=0) for it in (~np.isnan(m), m, m**2)]) for m in measured)

    def measures(self, x: Any) -> np.ndarray:
        """Rows x measures, in the order in which `shifts` names them."""
        if isinstance(x, np.ndarray):
            inside = [
                np.where(np.isnan(x[:, at]), np.nan, (low <= x[:, at]) & (x[:, at] <= high))
                for at, low, high in self.ranges
            ]
            return np.column_stack([x[:, self.watched], np.isnan(x[:, self.watched]), *inside])
        n_terms = np.diff(x.indptr)
        return np.column_stack([n_terms == 0, n_terms, x[:, self.watched].toarray() > 0]).astype(float)

    def shifts(
        self, now: np.ndarray, features: Sequence[str], categories: Mapping[str, Mapping[str, int]] | None
    ) -> list[Shift]:
        """`now` is the summary of new rows. `categories` has a table's codes by column; None for texts."""
        names = [features[place] for place in self.watched]
        if categories is None:
            titles = [("no_term", ""), ("terms_per_text", ""), *(("term", name) for name in names)]
            return find_shifts(titles, self.summary, now)
        titles = [(kind, name) for kind in ("mean", "missing") for name in names]
        for place, code, _ in self.ranges:
            name = features[place]
            category = [each for each, its in categories.get(name, {}).items() if its == code]
            titles.append(("category", f"{name} = {category[0]}") if category else ("spread", name))
        found = find_shifts(titles, self.summary, now)
        # Category codes have no mean, and a number whose mean has moved has left its range for that reason.
        unsaid = {("mean", name) for name in categories}
        unsaid |= {("spread", each.name) for each in found if each.kind == "mean"}
        return [each for each in found if (each.kind, each.name) not in unsaid]


def summary_of_shares(sizes: Sequence[int], n_rows: int) -> np.ndarray:
    """As `summary_of_sums`, for whether a row is in each class, or has each label."""
    return summary_of_sums(np.array([[n_rows] * len(sizes), sizes, sizes]))


def find_shifts(titles: Sequence[tuple[str, str]], before: np.ndarray, now: np.ndarray) -> list[Shift]:
    """The measures whose mean has moved by more than chance, and by enough to matter. The largest first."""
    (n_before, mean_before, spread_before), (n_now, mean_now, spread_now) = before, now
    change = np.abs(mean_now - mean_before)
    with np.errstate(divide="ignore", invalid="ignore"):
        # The larger variance, since a few rows that all lack a term have none.
        z = change / np.sqrt(np.maximum(spread_before, spread_now) * (1 / n_before + 1 / n_now))
        effect = change / np.sqrt((spread_before + spread_now) / 2)
    moved = (z > LEAST_Z) & (effect > LEAST_EFFECT) & ~np.isclose(mean_now, mean_before, rtol=1e-9, atol=0)
    return [
        Shift(titles[at][0], titles[at][1], float(mean_before[at]), float(mean_now[at]))
        for at in np.argsort(-effect, kind="stable")
        if moved[at]
    ]
