"""Suspects among a table's features: a few columns that give the answer away.

A strong honest column also raises the score, so a suspect needs a sign of a leak: a short rule on a few
columns is all but always right, a flag is set in one class only, or two amounts are equal in one class only.
"""

from collections.abc import Iterator

import numpy as np

from featsieve.audit.grouping import compact
from featsieve.audit.probe import strongest
from featsieve.audit.short_rules import (
    MOST_COLUMNS,
    are_measurements,
    cancel_out,
    differences,
    explained,
    short_rules,
)
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.datasets.arrays import Cells
from featsieve.target.stratification import places_in_class

NEAR_PERFECT, EXACT = 0.88, 0.98
"""The score from which a rule is suspect: on one column, and on several that each say something."""
_ROWS, _COLUMNS, _CLASSES = 2000, 500, 12
_FLAG_PURITY, _FLAG_RECALL, _CHANCE = 0.95, 0.08, 1e-5


def leaking_columns(cells: Cells, truth: Truth, rows: np.ndarray) -> Iterator[Suspect]:
    """Judged on a sample of `rows`. Columns that hide each other make one suspect."""
    largest = np.argsort(-np.bincount(truth.classes[rows]), kind="stable")[:_CLASSES]
    rows = rows[np.isin(truth.classes[rows], largest)]
    y = compact(truth.classes[rows])
    drawn = places_in_class(y, np.random.default_rng(0)) < max(30, _ROWS // (y.max() + 1))
    if y.max() == 0 or len(y) < max(20, 3 * y.max()):
        return
    values, truth = cells.values[rows[drawn]], truth.take(rows[drawn])._replace(classes=y[drawn])
    tried = np.union1d(strongest(values, truth.outputs, _COLUMNS), list(cells.categories)).astype(int)
    values, categories = (
        values[:, tried],
        set(np.flatnonzero(np.isin(tried, list(cells.categories))).tolist()),
    )
    found, score = _in_rules(values, categories, truth)
    if truth.numbers is None:
        flags = _flags(values, truth.classes, (np.bincount(y) / np.bincount(y[drawn]))[y[drawn]])
        numbers = [at for at in range(values.shape[1]) if at not in categories]
        found |= {*flags.tolist(), *_equal_in_one_class(values, numbers, truth)}
    if 0 < len(found) <= MOST_COLUMNS:
        names = tuple(cells.names[at] for at in tried[sorted(found)])
        yield Suspect("leaking_column", names, leave_out=names, own_score=score)


def _in_rules(values: np.ndarray, categories: set[int], truth: Truth) -> tuple[set[int], float]:
    """The columns of the best rule and of those that would hide it, and its score; if they are suspect."""
    found: set[int] = set()
    others, best, is_exact = list(range(values.shape[1])), 0.0, False
    while others and len(found) <= MOST_COLUMNS:
        rules = short_rules(values, categories, others, truth)
        score, used = next(each for each in rules if each.score >= max(rules).score - 0.015)
        is_one = len(used) == 1 or cancel_out(values[:, [*used]], truth.outputs)
        if (
            not used
            or _lacking(score, truth) > 1 - (NEAR_PERFECT if is_one else EXACT)
            or score < best - 0.04
        ):
            break
        if _lacking(score, truth) <= 1 - EXACT:
            # A cut through a sum has rows on its very edge, so least squares fits it badly.
            is_exact |= (
                is_one or truth.numbers is not None or explained(values[:, [*used]], truth.outputs) < 0.7
            )
        found, best = found | used, max(best, score)
        others = [at for at in others if at not in used]
    # If many columns give the answer, or measurements of kinds that are far apart, the problem is just easy.
    if len(found) > MOST_COLUMNS or (
        not is_exact and are_measurements(values[:, [*found]], values[:, others], truth.outputs)
    ):
        return set(), 0
    return found, best


def _lacking(score: float, truth: Truth) -> float:
    """How far a score is from perfect. R² comes near 1 more easily than macro-F1 does."""
    return (1 - score) * (1 if truth.numbers is None else 3)


def _flags(values: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The columns that leave their resting value, such as 0 or a blank, in one class only.

    `weights` are the rows that each sampled row stands for.
    """
    from scipy.stats import mode

    blank, members = np.isnan(values), np.eye(y.max() + 1)[y].T
    filled = np.where(blank, np.inf, values)
    priors, is_flag = members @ weights / weights.sum(), np.zeros(values.shape[1], dtype=bool)
    for is_set in (filled != mode(filled).mode, blank, ~blank):
        counts, weighted = members @ is_set, members * weights @ is_set
        top = counts.argmax(axis=0)
        strays = 1 - np.take_along_axis(weighted, top[None], 0)[0] / weighted.sum(axis=0).clip(1e-9)
        is_luck = counts.max(axis=0) * np.log(members.mean(axis=1)[top]) > np.log(_CHANCE / len(is_flag))
        is_common = counts.max(axis=0) >= _FLAG_RECALL * members.sum(axis=1)[top]
        is_flag |= (strays <= (1 - _FLAG_PURITY) * (1 - priors[top])) & is_common & ~is_luck
    return np.flatnonzero(is_flag)


def _equal_in_one_class(values: np.ndarray, numbers: list[int], truth: Truth) -> Iterator[int]:
    """Two amounts that are equal to the last digit in one class, and seldom elsewhere, are no accident."""
    for pair, signs in differences(values, numbers, truth):
        equal = signs[:, 0] == 0
        shares = np.bincount(truth.classes, equal) / np.bincount(truth.classes)
        if len(np.unique(values[equal, pair[0]])) >= 20 and np.ptp(shares) > 0.7:
            yield from pair
