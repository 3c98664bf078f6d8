"""Scores to an order, with one rule for ties."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection

DIGITS = 12


def significant(scores: np.ndarray) -> np.ndarray:
    """Scores rounded to 12 significant digits, so that rounding noise does not break a tie."""
    scores = np.asarray(scores, dtype=np.float64)
    scale = 10.0 ** (DIGITS - 1 - np.floor(np.log10(np.clip(np.abs(scores), 1e-290, 1e290))))
    return np.rint(scores * scale) / scale


def rank(scores: np.ndarray, constant: np.ndarray | None = None, k: int | None = None) -> np.ndarray:
    """The k best columns, or all, best first. Ties go to the lower index; `constant` ones come last."""
    losses = -np.asarray(scores, dtype=np.float64)
    if constant is not None:
        losses[constant] = np.inf
    if k is not None and k < len(losses):
        cut = np.partition(losses, k - 1)[k - 1]
        if np.isfinite(cut):
            near = np.flatnonzero(losses <= cut + abs(cut) * 10.0 ** (2 - DIGITS))
            return near[rank(-losses[near])[:k]]
    # Two vectorised sorts are three times faster than one stable sort.
    order = np.argsort(losses)
    shift = len(order).bit_length()
    return (np.sort(tie_groups(losses[order]) << shift | order) & (1 << shift) - 1)[:k]


def finite_scores(scores: np.ndarray, nan: float | None = None) -> np.ndarray:
    """A user's scores, with infinities just beyond all the others. NaN becomes `nan`, or else the lowest."""
    if np.isnan(scores).all():
        raise Refusal("every score that it returned is NaN. Return numbers, higher for better.")
    reach = 2 * np.abs(scores[np.isfinite(scores)]).max(initial=1)
    return np.nan_to_num(scores, nan=-reach if nan is None else nan, neginf=-reach, posinf=reach)


def tie_groups(scores: np.ndarray) -> np.ndarray:
    """Numbers each run of equal neighbours, from 0."""
    rounded = significant(scores)
    groups = np.zeros(len(rounded), dtype=np.intp)
    np.cumsum(rounded[1:] != rounded[:-1], out=groups[1:])
    return groups


def round_robin(rankings: Iterable[np.ndarray], k: int | None = None) -> np.ndarray:
    """The rankings take turns, each giving its best column that is not yet chosen."""
    chosen: dict[int, None] = {}
    queues = [(column for column in ranking.tolist() if column not in chosen) for ranking in rankings]
    while queues and (k is None or len(chosen) < k):
        for queue in list(queues):
            if (column := next(queue, None)) is None:
                queues.remove(queue)
            else:
                chosen[column] = None
    return np.fromiter(islice(chosen, k), dtype=np.intp)


def combined(problem: Problem, scores: np.ndarray, combine: str | None) -> np.ndarray:
    """Classes x features to one score for each feature. Round robin, or no rule, changes nothing."""
    if combine == "max":
        return scores.max(axis=0)
    if combine == "sum":
        return scores.sum(axis=0)
    if combine == "avg":
        return (scores * (problem.class_sizes / problem.n_rows)[:, None]).sum(axis=0)
    return scores


def ranked(scores: np.ndarray, constant: np.ndarray, k: int | None = None, **fields: Any) -> Selection:
    """Rank by one score for each feature, or by round robin if `scores` has a row for each class."""
    if scores.ndim == 1:
        return Selection(rank(scores, constant), scores, **fields)
    return Selection(round_robin((rank(row, constant, k) for row in scores), k), **fields)


def eliminate(
    problem: Problem, importance: Callable[[np.ndarray], np.ndarray], n_kept: Callable[[int], int]
) -> Selection:
    """Rank by recursive elimination. `importance` fits to the features given, and scores all features."""
    remaining = np.setdiff1d(np.flatnonzero(~problem.constant), problem.keep)
    dropped = [np.flatnonzero(problem.constant)]
    while len(remaining) > 1:
        order = remaining[rank(importance(np.union1d(remaining, problem.keep))[remaining])]
        best, worst = np.split(order, [n_kept(len(order))])
        remaining, dropped = np.sort(best), [worst, *dropped]
    return Selection(np.concatenate([remaining, *dropped]))
