"""The improved global feature selection scheme: a global ranking with a quota for each class."""

import numpy as np

from featsieve.selectors.counting.term_counts import constant_presence
from featsieve.selectors.filters.presence import log_odds_ratio, term_scores
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import significant
from featsieve.selectors.selection import Selection


def igfss(problem: Problem, k: int | None, *, parts: list[Selection], negative_share: float) -> Selection:
    order = parts[0].order
    quota = (k or len(order)) // problem.n_classes
    negatives = int(negative_share * quota + 0.5)
    slots = np.where(constant_presence(problem), -1, problem.view(_slots))[order]
    accepted = np.zeros(len(order), dtype=bool)
    for slot, room in enumerate([quota - negatives, negatives] * problem.n_classes):
        accepted[np.flatnonzero(slots == slot)[:room]] = True
    return Selection(np.concatenate([order[accepted], order[~accepted]])[:k])


def _slots(problem: Problem) -> np.ndarray:
    """Twice the class that a term says most about, plus 1 if it speaks against that class."""
    odds = term_scores(problem, log_odds_ratio)
    strength = significant(np.abs(odds))
    # With two classes both are equally strong. The first would then own every term, and half of the
    # quota would stay empty, so a tie goes to the class that the term speaks for.
    strongest = strength == strength.max(axis=0)
    label = (strongest * (1 + (odds > 0))).argmax(axis=0)
    return 2 * label + (odds[label, np.arange(problem.n_features)] < 0)
