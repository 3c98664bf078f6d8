"""The values of k that a data set is tried at. Some are known only once its features are counted."""

from dataclasses import dataclass
from typing import Literal

_LADDER = [first * 10**power for power in range(7) for first in (1, 2, 5)]
_FEW_TERMS, _MOST_TERMS, _MOST_COLUMNS = 5000, 50_000, 500
_MOST_SIZES = 8
_MUCH_WORK = 5_000_000
"""Training cells times the trees of a round of boosting. Above this, a table is tried at every other size."""


@dataclass(frozen=True)
class Sizes:
    k: tuple[int | str, ...] = ()
    """The user's: numbers of features, and percentages such as "5%"."""
    defaults_for: Literal["text", "table"] | None = None
    """If the user gave no `k`, the kind of data whose default sizes are added."""
    least: int = 0
    """The number of features named in `keep`. Default sizes and percentages are raised to it."""
    usual_share: float | None = None
    """If the target has one, a table is tried at it in place of half, and text at no more than a sixth."""
    has_few_labels: bool = False
    """If so, a default list has at most _FEW_TERMS, or one term for each text. More add only bytes."""

    @property
    def follows_data(self) -> bool:
        return bool(self.defaults_for) or any(isinstance(k, str) for k in self.k)

    def within(self, n_features: int, n_rows: int = 0, n_classes: int = 2) -> list[int]:
        """The sizes, in increasing order, for data of that shape."""
        shares = [round(float(k[:-1]) / 100 * n_features) for k in self.k if isinstance(k, str)]
        defaults = _for_text(n_features, n_rows, not self.usual_share) if self.defaults_for == "text" else []
        defaults = [k for k in defaults if k <= max(_FEW_TERMS, n_rows) or not self.has_few_labels]
        if self.defaults_for == "table":
            defaults = _for_table(n_features, self.usual_share)
        work = n_features * n_rows * (n_classes if n_classes > 2 else 1)
        if self.defaults_for == "table" and work > _MUCH_WORK:
            defaults = [k for k in defaults if k <= n_features // 2][::-2]
        derived = {max(k, self.least, 1) for k in (*shares, *defaults)}
        return sorted(derived | {k for k in self.k if isinstance(k, int)}) or [n_features]


def _for_text(n_terms: int, n_texts: int, with_a_third: bool) -> list[int]:
    """From 100 terms to a sixth of the vocabulary. A small one may need a third, and so may many texts."""
    sixth = min(n_terms // 6, _MOST_TERMS)
    if sixth < 100:
        return [k for k in _LADDER if n_terms // 20 <= k < n_terms]
    step = 10 ** (len(str(sixth)) - 2)
    sixth = sixth // step * step
    ladder = [k for k in _LADDER if 100 <= k <= min(sixth / 1.5, 5000)]
    return [*ladder, sixth, *([2 * sixth] if with_a_third and sixth < max(10_000, 5 * n_texts) else [])]


def _for_table(n_columns: int, usual_share: float | None) -> list[int]:
    """Up to that share of the columns, or on a tiny table half. Without one, half and three quarters."""
    share = usual_share or 0.5
    ladder = [k for k in sorted([3, *_LADDER]) if k <= min(0.4 * n_columns, _MOST_COLUMNS)]
    usual = [int(share * n_columns)] if share * n_columns <= _MOST_COLUMNS else []
    half = [n_columns // 2] if n_columns <= 20 else []
    most = [3 * n_columns // 4] if n_columns <= 100 and not usual_share else []
    return sorted({*ladder, *usual, *half, *most} - {0})[-_MOST_SIZES:]
