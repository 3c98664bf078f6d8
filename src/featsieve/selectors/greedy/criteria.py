"""Forward selection: one loop, and the criterion of each method."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from featsieve.selectors.counting.information import NOISE
from featsieve.selectors.counting.pair_counts import PairCounts
from featsieve.selectors.counting.term_counts import document_counts, postings
from featsieve.selectors.each_label import two_class_problems
from featsieve.selectors.filters.counts import relative_discrimination
from featsieve.selectors.filters.presence import information_gain, term_scores
from featsieve.selectors.greedy.conditional_bounds import cmim_of_terms
from featsieve.selectors.greedy.merit import Merit
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import combined, round_robin
from featsieve.selectors.selection import Note, Selection

POOL_GROWTH = 3

Criterion = Callable[[int, int], np.ndarray]
"""Takes the newest pick and the number of picks so far, and gives every candidate's score."""


def forward(
    relevance: np.ndarray,
    constant: np.ndarray,
    criterion: Criterion,
    k: int | None,
    start: Sequence[int] | np.ndarray,
    floor: float = -np.inf,
) -> np.ndarray:
    """Order k features: those of `start` or else the most relevant, and then each time the best candidate.

    Constant features come last. With a `floor`, it ends when no candidate scores above that.
    """
    barred = np.where(constant, -np.inf, 0)
    k = len(barred) if k is None else k
    order: list[int] = []
    while len(order) < k:
        scores = (criterion(order[-1], len(order)) if order else relevance) + barred
        best = scores.max()
        margin = NOISE * max(1, abs(best))
        if len(order) < len(start):
            order.append(start[len(order)])
        elif best == -np.inf or (order and best - margin <= floor):
            break
        else:
            order.append(int((scores >= best - margin).argmax()))
        barred[order[-1]] = -np.inf
    if len(order) < k and (floor == -np.inf or not order):
        order.extend(np.setdiff1d(np.flatnonzero(constant), order)[: k - len(order)].tolist())
    return np.array(order, dtype=np.intp)


def summed(term: Callable[[int], np.ndarray], score: Callable[[np.ndarray, int], np.ndarray]) -> Criterion:
    """The criterion `score(total, number of picks)`, where the total is the sum of each pick's `term`."""
    total: Any = 0

    def criterion(pick: int, size: int) -> np.ndarray:
        nonlocal total
        total += term(pick)
        return score(total, size)

    return criterion


def mrmr(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    """I(f;Y) − Σₛ I(f;s) / |S|.

    A score is at most the relevance. So on text it first tries small pools of the most relevant terms: while
    the best score in a pool is above the relevance of every term outside, the pick is that among all terms.
    """
    if problem.kind == "counts" and k:
        relevance, size = term_scores(problem, information_gain), POOL_GROWTH * k
        while size * POOL_GROWTH < problem.n_features:
            best_outside = -np.partition(-relevance, size)[size]
            pool = np.union1d(np.flatnonzero(relevance > best_outside), problem.keep)
            if len(pool) >= k:
                narrowed = problem.subset(pool)
                if len(order := _mrmr(PairCounts(narrowed), k, narrowed.keep, best_outside)) == k:
                    return Selection(pool[order])
            size *= POOL_GROWTH
    return Selection(_mrmr(problem.view(PairCounts, discretise, bins), k, problem.keep))


def _mrmr(pairs: PairCounts, k: int | None, start: np.ndarray, floor: float = -np.inf) -> np.ndarray:
    criterion = summed(pairs.information, lambda total, size: pairs.relevance - total * (1 / size))
    return forward(pairs.relevance, pairs.constant, criterion, k, start, floor)


def mifs(problem: Problem, k: int | None, *, beta: float, discretise: str, bins: int) -> Selection:
    """I(f;Y) − β·Σₛ I(f;s)."""
    pairs = problem.view(PairCounts, discretise, bins)
    criterion = summed(pairs.information, lambda total, _: pairs.relevance - beta * total)
    return Selection(forward(pairs.relevance, pairs.constant, criterion, k, problem.keep))


def jmi(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    """Σₛ I((f,s);Y)."""
    pairs = problem.view(PairCounts, discretise, bins)
    criterion = summed(pairs.joint_relevance, lambda total, _: total)
    return Selection(forward(pairs.relevance, pairs.constant, criterion, k, problem.keep))


def cmim(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    """minₛ I(f;Y|s). On text, only the scores that can still win are brought up to date."""
    if problem.kind == "counts":
        return Selection(cmim_of_terms(problem, k))
    pairs, least = problem.view(PairCounts, discretise, bins), np.full(problem.n_features, np.inf)

    def criterion(pick: int, size: int) -> np.ndarray:
        return np.minimum(least, pairs.joint_relevance(pick) - pairs.relevance[pick], out=least)

    return Selection(forward(pairs.relevance, pairs.constant, criterion, k, problem.keep))


def d2f(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    """Σₗ I(f;l) − Σₛ Σₗ [I(f;s) − I(f;s|l)]. The bracket equals I(f;l) + I(s;l) − I((f,s);l)."""
    labels = [PairCounts(each, discretise, bins) for each in two_class_problems(problem)]
    relevance = np.sum([each.relevance for each in labels], axis=0)
    criterion = summed(
        lambda pick: relevance + relevance[pick] - sum(each.joint_relevance(pick) for each in labels),
        lambda total, _: relevance - total,
    )
    return Selection(forward(relevance, labels[0].constant, criterion, k, problem.keep))


def scls(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    """Σₗ I(f;l) · (1 − Σₛ I(f;s) / H(f))."""
    labels = (PairCounts(each, discretise, bins) for each in two_class_problems(problem))
    pairs = next(labels)
    relevance = sum((each.relevance for each in labels), pairs.relevance)
    entropy = np.where(pairs.constant, 1, pairs.entropy)
    criterion = summed(pairs.information, lambda total, _: relevance * (1 - total / entropy))
    return Selection(forward(relevance, pairs.constant, criterion, k, problem.keep))


def mrdc(problem: Problem, k: int | None, *, combine: str, signed: bool) -> Selection:
    """RDC(t) − Σₛ |corr(t,s)|, with Pearson's correlation of raw counts."""
    relevance = combined(problem, problem.view(relative_discrimination), combine)
    x, by_term, n = problem.x.astype(np.float64), problem.view(postings), problem.n_rows
    sums = x.sum(axis=0)
    scale = 1 / np.sqrt(np.where(problem.constant, np.inf, n * x.power(2).sum(axis=0) - sums**2))

    def correlation(pick: int) -> np.ndarray:
        entries = slice(*by_term.indptr[pick : pick + 2])
        products = x[by_term.indices[entries]].T @ by_term.data[entries].astype(np.float64)
        found = (n * products - sums * sums[pick]) * scale * scale[pick]
        return found if signed else np.abs(found)

    criterion = summed(correlation, lambda total, _: relevance - total)
    return Selection(forward(relevance, problem.constant, criterion, k, problem.keep))


def cfs(problem: Problem, k: int | None, *, locally_predictive: bool, zero_as_one: bool) -> Selection:
    """Add features while the subset's merit, `gathered` / √`shared`, rises."""
    merit, total = problem.view(Merit, zero_as_one), np.zeros(problem.n_features)
    gathered = shared = 0.0

    def rise(pick: int, size: int) -> np.ndarray:
        nonlocal gathered, shared, total
        gathered, shared = gathered + merit.relevance[pick], shared + 1 + 2 * total[pick]
        total += merit.redundancy(pick)
        return (gathered + merit.relevance) / np.sqrt(shared + 1 + 2 * total) - gathered / np.sqrt(shared)

    order = forward(merit.relevance, problem.constant, rise, k, problem.keep, floor=0)
    if merit.constant.all():
        return Selection(order[: max(1, len(problem.keep))], notes=(Note.of("cfs.no_cut"),))
    if len(order) == (k or problem.n_features):  # the loop ended before it took in the last pick
        rise(order[-1], len(order))
    chosen = merit.with_locally_predictive(order) if locally_predictive else order
    return Selection(chosen, notes=(Note.of("cfs.merit", merit=gathered / np.sqrt(shared)),))


def mrmr_relieff(
    problem: Problem, k: int | None, *, parts: list[Selection], per_class: int, threshold: float
) -> Selection:
    """mRMR among each class's heaviest terms by ReliefF; the classes then take turns."""
    counts = problem.view(document_counts)
    ranking = parts[0].order[counts.sum(axis=0)[parts[0].order] > 0]
    homes = counts.argmax(axis=0)[ranking]
    lists = []
    for label in np.unique(homes):
        pool = ranking[homes == label][:per_class]
        columns = np.sort(pool)
        first = np.searchsorted(columns, pool[:1])
        lists.append(columns[_mrmr(PairCounts(problem.subset(columns)), None, first, threshold)])
    order = round_robin(lists)
    return Selection(order, notes=(Note.of("mrmr_relieff.passed", n=len(order), threshold=threshold),))
