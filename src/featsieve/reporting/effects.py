"""Working out each kept column's odds ratio or coefficient, alone and adjusted for the others."""

from collections.abc import Sequence
from itertools import compress, product

import numpy as np

from featsieve.evaluation.folds import Matrix
from featsieve.reporting.column_sheet import MISSING_CELLS, Effect, Effects
from featsieve.reporting.regression import regress
from featsieve.selectors.filters.evidence import BINS, bin_column
from featsieve.target.stratification import stratified_sample

MOST_ROWS, MOST_OUTCOMES, MOST_EFFECTS = 100_000, 10, 1000
MOST_TERMS = 100
"""The adjusted model takes the leading columns, up to this many terms, or half as many as it has events."""
FEWEST_MISSING = 10
"""A term for fewer missing cells is fitted, but not listed."""
_FIGURES = ("estimate", "low", "high", "p")


def effects_of(matrix: Matrix, rows: np.ndarray, kept: Sequence[int]) -> Effects:
    """`kept` is best first. With more classes than two, or labels, each is set against the other rows."""
    target = matrix.target
    rows = rows[stratified_sample(target.as_classes(matrix.y[rows]), MOST_ROWS, 0)]
    y, outcomes, n_events = matrix.y[rows].reshape(len(rows), -1), [""], len(rows)
    if target.names:
        sizes = y.sum(axis=0) if matrix.y.ndim == 2 else np.bincount(y[:, 0])
        commonest = np.sort(np.argsort(-sizes, kind="stable")[:MOST_OUTCOMES]).tolist()
        codes = commonest if target.positive_code is None else [target.positive_code]
        y, outcomes = y[:, codes] if matrix.y.ndim == 2 else y == codes, [target.names[at] for at in codes]
        n_events = np.minimum(sizes, len(rows) - sizes)[codes].min()

    effects, is_listed, design, n_columns = list[dict](), [], list[np.ndarray](), 0
    for n_columns, at in enumerate(kept, 1):
        terms, described = _terms(matrix.x[rows, at], matrix.categories.get(at))
        alone = regress(terms, y, bool(target.names))
        for (term, names), (output, outcome) in product(enumerate(described), enumerate(outcomes)):
            figures = {f"alone_{key}": each for key, each in zip(_FIGURES, alone[output, term], strict=False)}
            effects.append({"feature": matrix.names[at], "outcome": outcome, **names, **figures})
            is_listed.append(names.get("category") != MISSING_CELLS or terms[:, term].sum() >= FEWEST_MISSING)
        if n_columns == 1 or len(effects) // len(outcomes) <= min(MOST_TERMS, n_events // 2):
            design.append(terms)
        if len(effects) >= MOST_EFFECTS:
            break
    adjusted = regress(np.hstack(design), y, bool(target.names)) if design else np.empty((0, 0, 5))
    for effect, row in zip(effects, adjusted.transpose(1, 0, 2).reshape(-1, 5), strict=False):
        effect.update(zip((*_FIGURES, "vif"), row, strict=True))
    return Effects(
        rows=[Effect(**each) for each in compress(effects, is_listed)],
        outcomes=outcomes,
        n_rows=len(rows),
        n_events=n_events,
        n_kept=len(kept),
        n_columns=n_columns,
        n_adjusted=len(design),
        n_terms=adjusted.shape[1],
    )


def _terms(values: np.ndarray, categories: Sequence[str] | None) -> tuple[np.ndarray, list[dict[str, str]]]:
    """A column's terms in a regression, each with the fields of Effect that name it.

    Missing cells have a term of their own, so no value is made up for them.
    """
    if categories is None:
        if not (missing := np.isnan(values)).any() or missing.all():
            return np.nan_to_num(values)[:, None], [{}]
        filled = np.where(missing, np.nanmedian(values), values)
        return np.column_stack([filled, missing]), [{}, {"category": MISSING_CELLS}]
    bins, codes = bin_column(values, True, BINS)
    names = [" / ".join(categories[code] for code in each.categories) or MISSING_CELLS for each in bins]
    known = [at for at, each in enumerate(bins) if len(each.categories) == 1] or [0]
    sizes = np.bincount(codes)
    reference = min(known, key=lambda at: names[at] if len(known) == 2 else -sizes[at])  # no before yes
    others = [at for at in range(len(bins)) if at != reference]
    described = [{"category": names[at], "reference": names[reference]} for at in others]
    return (codes[:, None] == others).astype(float), described
