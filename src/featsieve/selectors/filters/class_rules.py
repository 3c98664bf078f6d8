"""One ranking from a score for each class."""

import numpy as np

from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank, round_robin
from featsieve.selectors.selection import Selection


def combined(problem: Problem, scores: np.ndarray, combine: str) -> np.ndarray:
    """Classes x features to one score for each feature. Round robin keeps the classes apart."""
    if combine == "max":
        return scores.max(axis=0)
    if combine == "sum":
        return scores.sum(axis=0)
    if combine == "avg":
        return (scores * (problem.class_sizes / problem.n_rows)[:, None]).sum(axis=0)
    return scores


def ranked(scores: np.ndarray, constant: np.ndarray, k: int | None) -> Selection:
    """Rank by one score for each feature, or by round robin if `scores` has a row for each class."""
    if scores.ndim == 1:
        return Selection(rank(scores, constant), scores)
    return Selection(round_robin((rank(row, constant, k) for row in scores), k))


def ranked_by_rule(problem: Problem, k: int | None, scores: np.ndarray, combine: str | None) -> Selection:
    """Merge classes x features by `combine`, and rank. Without a rule, `scores` has one for each feature."""
    scores = combined(problem, scores, combine) if combine else scores
    return ranked(scores, problem.constant, k)
