"""How new rows differ from the training rows, as far as a model can see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from featsieve.learning.row_batches import row_batches

WATCHED = 30
"""A model remembers how this many of its best features were distributed."""
LEAST_Z, LEAST_EFFECT = 4, 0.2
"""A change is reported if it is this many standard errors, and this many standard deviations."""


class Shift(NamedTuple):
    """Something that is not as it was in training."""

    kind: str
    """`class`, `new_class`, `no_term`, `terms_per_text`, `term`, `mean`, `date`, `missing` or `unseen`.

    `date` is the mean of a column of dates, in days since 1970.
    """
    name: str
    """The class, term or column, if it is about one."""
    training: float
    now: float


class Moments:
    """Running sums of several measures. NaN is left out."""

    def __init__(self) -> None:
        self._sums: Any = 0

    def add(self, values: np.ndarray) -> None:
        """`values` is rows x measures."""
        known = ~np.isnan(values)
        values = np.where(known, values, 0)
        self._sums = self._sums + np.stack([known.sum(axis=0), values.sum(axis=0), (values**2).sum(axis=0)])

    def summary(self) -> np.ndarray:
        """Three rows: each measure's count, mean and variance."""
        count = self._sums[0]
        mean, squares = self._sums[1:] / np.maximum(count, 1)
        return np.stack([count, mean, np.maximum(squares - mean**2, 0)])


@dataclass(frozen=True)
class Profile:
    """The training rows in a few numbers."""

    watched: list[int]
    """Places among the model's features."""
    summary: np.ndarray
    """The count, mean and variance of each of the `measures`."""

    @classmethod
    def of(cls, x: Any, watched: Sequence[int], no_term_share: float, min_df: int) -> Self:
        """`x` has the training rows, with the model's features.

        `no_term_share` is the share of held-out texts with none of the chosen terms. The training texts
        would give too low a share, since the terms were chosen on them.
        """
        moments = Moments()
        for rows in row_batches(x.shape[0], 2 * len(watched)):
            moments.add(measures(x[rows], watched))
        summary = moments.summary()
        if not isinstance(x, np.ndarray):
            summary[1:, 0] = no_term_share, no_term_share * (1 - no_term_share)
            # Were a text new, its terms that only just reached `min_df` would not be in the vocabulary.
            documents = np.bincount(x.indices)
            summary[1, 1] = documents[documents > min_df].sum() / x.shape[0]
        return cls(list(watched), summary)

    def shifts(
        self, now: np.ndarray, features: Sequence[str], categorical: Sequence[str] | None
    ) -> list[Shift]:
        """`now` is the summary of new rows. `categorical` is None for texts."""
        names = [features[place] for place in self.watched]
        if categorical is None:
            titles = [("no_term", ""), ("terms_per_text", ""), *(("term", name) for name in names)]
        else:
            titles = [(kind, name) for kind in ("mean", "missing") for name in names]
        found = find_shifts(titles, self.summary, now)
        return [each for each in found if each.kind != "mean" or each.name not in (categorical or ())]


def measures(x: Any, watched: Sequence[int]) -> np.ndarray:
    """Rows x measures, in the order in which `Profile.shifts` names them."""
    if isinstance(x, np.ndarray):
        return np.column_stack([x[:, watched], np.isnan(x[:, watched])])
    n_terms = np.diff(x.indptr)
    return np.column_stack([n_terms == 0, n_terms, x[:, watched].toarray() > 0]).astype(float)


def summary_of_shares(sizes: np.ndarray) -> np.ndarray:
    """As `Moments.summary`, for whether a row is in each class."""
    shares = sizes / sizes.sum()
    return np.stack([np.full(len(sizes), sizes.sum()), shares, shares * (1 - shares)])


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
