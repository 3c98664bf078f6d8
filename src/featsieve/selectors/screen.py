"""A scorecard's screening of columns: limits on IV, PSI, correlation and VIF, in that order."""

import numpy as np

from featsieve.selectors.filters.association import associations
from featsieve.selectors.filters.evidence import iv, psi
from featsieve.selectors.narrowing import candidate_columns, in_order_of
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Note, NothingChosen, Selection

ROWS_COMPARED = 20_000
"""Correlations and VIFs are measured on a sample of this many rows."""


def screen(
    problem: Problem,
    k: int | None,
    *,
    min_iv: float,
    max_psi: float | None,
    max_correlation: float,
    max_vif: float | None,
    bins: int,
    max_columns: int | None,
) -> Selection:
    """The columns within every limit, by IV. Those in `keep` are never excluded, but can exclude others."""
    ranked, failed = iv(problem, None, bins=bins, combine="max"), dict[int, str]()
    x = problem.cells
    assert ranked.scores is not None
    for at in np.flatnonzero(ranked.scores < min_iv).tolist():
        failed[at] = f"IV {ranked.scores[at]:.3g} < {min_iv:g}"
    columns, notes = candidate_columns(problem, max_columns, ranked.order)
    if max_psi and problem.time is not None and np.ptp(problem.time):
        is_later = problem.time > np.median(problem.time[problem.time < problem.time.max()])
        for at in columns.tolist():
            if (drift := psi(x[~is_later, at], x[is_later, at], problem.categorical[at])) > max_psi:
                failed.setdefault(at, f"PSI {drift:.3g} > {max_psi:g}")
    elif max_psi:
        notes += (Note.of("screen.no_time"),)
    order = np.append(problem.keep, in_order_of(ranked.order, np.setdiff1d(columns, list(failed))))
    if not len(order):
        raise NothingChosen("no column is within the limits. Lower min_iv, or raise max_psi.")

    sample = np.ix_(np.random.default_rng(problem.seed).permutation(len(x))[:ROWS_COMPARED], order)
    passed = np.arange(len(order)) < len(problem.keep)
    for place, row in enumerate(associations(x[sample], problem.categorical[order], np.arange(len(order)))):
        if (closest := row.max(where=passed, initial=0)) > max_correlation and not passed[place]:
            failed[order[place]] = f"|r| {closest:.3g} > {max_correlation:g}"
        else:
            passed[place] = True
    if max_vif and (numeric := passed & ~problem.categorical[order]).any():
        is_free = ~np.isin(order[numeric], problem.keep)
        for place, vif in _inflated(problem.x[sample][:, numeric], is_free, max_vif).items():
            failed[order[numeric][place]] = f"VIF {vif:.3g} > {max_vif:g}"
    failed = {at: reason for at, reason in failed.items() if at not in problem.keep}
    return Selection(order[~np.isin(order, list(failed))], ranked.scores, notes=notes, excluded=failed)


def _inflated(x: np.ndarray, is_free: np.ndarray, limit: float) -> dict[int, float]:
    """Remove the free column of highest VIF until none is above the limit. Gives each one's VIF then."""
    x = (x - x.mean(axis=0)) / np.where(np.ptp(x, axis=0), x.std(axis=0), 1)
    # The inverse of the correlations has the VIFs on its diagonal. The ridge allows exact dependence.
    inverse, removed = np.linalg.inv(x.T @ x / len(x) + 1e-9 * np.eye(x.shape[1])), {}
    while (vifs := inverse.diagonal() * is_free * x.any(axis=0)).max() > limit + 1e-6:
        removed[worst := int(vifs.argmax())] = vifs.max()
        inverse = inverse - np.outer(inverse[worst], inverse[worst]) / inverse[worst, worst]
    return removed
