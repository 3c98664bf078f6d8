"""Forward selection: one loop, and the criteria that plug into it."""

from collections.abc import Iterator, Sequence

import numpy as np

from featsieve.selectors.counting.information import NOISE
from featsieve.selectors.counting.pair_counts import PairCounts, pair_counts
from featsieve.selectors.counting.term_counts import (
    constant_presence,
    document_counts,
    postings,
)
from featsieve.selectors.each_label import two_class_problems
from featsieve.selectors.filters.class_rules import combined
from featsieve.selectors.filters.counts import relative_discrimination
from featsieve.selectors.filters.presence import information_gain, term_scores
from featsieve.selectors.greedy.conditional_bounds import ConditionalBounds
from featsieve.selectors.greedy.merit import Merit
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import round_robin
from featsieve.selectors.selection import Selection

POOL_GROWTH = 3


class Criterion:
    """Scores every candidate, given the features added so far."""

    floor = -np.inf
    """The search ends when no candidate scores above this."""

    def __init__(self, relevance: np.ndarray, constant: np.ndarray) -> None:
        self.relevance, self.constant = relevance, constant
        self.total = np.zeros(len(relevance))

    def add(self, feature: int, size: int) -> np.ndarray:
        """Add `feature`, which brings the subset to `size`, and return every candidate's new score."""
        raise NotImplementedError


def forward(criterion: Criterion, k: int | None, start: Sequence[int] | np.ndarray = ()) -> np.ndarray:
    """Order k features: those of `start`, and then each time the best candidate. Constant ones come last."""
    barred = np.where(criterion.constant, -np.inf, 0)
    k = len(barred) if k is None else k
    order: list[int] = []
    while len(order) < k:
        scores = (criterion.add(order[-1], len(order)) if order else criterion.relevance) + barred
        best = scores.max()
        margin = NOISE * max(1, abs(best))
        if len(order) < len(start):
            order.append(start[len(order)])
        elif best == -np.inf or best - margin <= criterion.floor:
            break
        else:
            order.append(int((scores >= best - margin).argmax()))
        barred[order[-1]] = -np.inf
    if len(order) < k and criterion.floor == -np.inf:
        order.extend(np.setdiff1d(np.flatnonzero(criterion.constant), order)[: k - len(order)].tolist())
    return np.array(order, dtype=np.intp)


class InformationCriterion(Criterion):
    def __init__(self, pairs: PairCounts) -> None:
        super().__init__(pairs.relevance, pairs.constant)
        self.pairs = pairs


class PenalisedRedundancy(InformationCriterion):
    """I(f;Y) − β·Σ I(f;s). MIFS fixes β; without one it is 1/|S|, which is mRMR."""

    def __init__(self, pairs: PairCounts, beta: float | None = None, floor: float = -np.inf) -> None:
        super().__init__(pairs)
        self.beta, self.floor = beta, floor

    def add(self, feature: int, size: int) -> np.ndarray:
        self.total += self.pairs.information(feature)
        return self.relevance - self.total * (1 / size if self.beta is None else self.beta)


class JointInformation(InformationCriterion):
    """Σ I((f,s);Y)."""

    def add(self, feature: int, size: int) -> np.ndarray:
        self.total += self.pairs.joint_relevance(feature)
        return self.total


class LeastConditionalInformation(InformationCriterion):
    """min I(f;Y|s)."""

    def add(self, feature: int, size: int) -> np.ndarray:
        conditional = self.pairs.joint_relevance(feature) - self.relevance[feature]
        self.total = conditional if size == 1 else np.minimum(self.total, conditional, out=self.total)
        return self.total


class LabelInteraction(Criterion):
    """D2F: Σₗ I(f;l) − Σₛ Σₗ [I(f;s) − I(f;s|l)]. The bracket equals I(f;l) + I(s;l) − I((f,s);l)."""

    def __init__(self, labels: list[PairCounts]) -> None:
        super().__init__(np.sum([each.relevance for each in labels], axis=0), labels[0].constant)
        self.labels = labels

    def add(self, feature: int, size: int) -> np.ndarray:
        self.total += self.relevance + self.relevance[feature]
        for each in self.labels:
            self.total -= each.joint_relevance(feature)
        return self.relevance - self.total


class ScaledRelevance(Criterion):
    """SCLS: Σₗ I(f;l) · (1 − Σₛ I(f;s) / H(f))."""

    def __init__(self, labels: Iterator[PairCounts]) -> None:
        self.pairs = next(labels)
        super().__init__(sum((each.relevance for each in labels), self.pairs.relevance), self.pairs.constant)

    def add(self, feature: int, size: int) -> np.ndarray:
        self.total += self.pairs.information(feature)
        return self.relevance * (1 - self.total / np.where(self.constant, 1, self.pairs.entropy))


class LazyConditionalInformation(Criterion):
    """min I(f;Y|s) on presence bits. Only the scores that can still win are brought up to date."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(term_scores(problem, information_gain), constant_presence(problem))
        self.bounds = ConditionalBounds(problem)

    def add(self, feature: int, size: int) -> np.ndarray:
        return self.bounds.add(feature, size)


class UncorrelatedDiscrimination(Criterion):
    """RDC(t) − Σ |corr(t,s)|, with Pearson's correlation of raw counts."""

    def __init__(self, problem: Problem, combine: str, signed: bool) -> None:
        relevance = combined(problem, problem.view(relative_discrimination), combine)
        super().__init__(relevance, problem.constant)
        self.signed, self.postings = signed, problem.view(postings)
        self.x = problem.x.astype(np.float64)
        self.sums = self.x.sum(axis=0)
        spread = problem.n_rows * self.x.power(2).sum(axis=0) - self.sums**2
        self.scale = 1 / np.sqrt(np.where(self.constant, np.inf, spread))

    def add(self, feature: int, size: int) -> np.ndarray:
        entries = slice(*self.postings.indptr[feature : feature + 2])
        products = self.x[self.postings.indices[entries]].T @ self.postings.data[entries].astype(np.float64)
        covariance = self.x.shape[0] * products - self.sums * self.sums[feature]
        correlation = covariance * self.scale * self.scale[feature]
        self.total += correlation if self.signed else np.abs(correlation)
        return self.relevance - self.total


class SubsetMerit(Criterion):
    """The CFS merit of the subset with the candidate added. The search ends when it no longer rises."""

    def __init__(self, merit: Merit, constant: np.ndarray) -> None:
        super().__init__(merit.relevance, constant)
        self.merit, self.gathered, self.shared = merit, 0.0, 0.0

    def add(self, feature: int, size: int) -> np.ndarray:
        self.gathered += self.relevance[feature]
        self.shared += 2 * self.total[feature]
        self.floor = self.gathered / np.sqrt(size + self.shared)
        self.total += self.merit.redundancy(feature)
        return (self.gathered + self.relevance) / np.sqrt(size + 1 + self.shared + 2 * self.total)


def mrmr(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    if problem.kind == "counts" and k and (order := _mrmr_among_relevant_terms(problem, k)) is not None:
        return Selection(order)
    criterion = PenalisedRedundancy(problem.view(pair_counts, discretise, bins))
    return Selection(forward(criterion, k, problem.keep))


def _mrmr_among_relevant_terms(problem: Problem, k: int) -> np.ndarray | None:
    """mRMR's picks from the whole vocabulary, found in a small pool. None if no small pool holds them.

    A term's score is at most its relevance. So while the best score in the pool is above the relevance of
    every term outside it, the pick is the same as among all terms.
    """
    relevance, size = term_scores(problem, information_gain), POOL_GROWTH * k
    while size * POOL_GROWTH < problem.n_features:
        best_outside = -np.partition(-relevance, size)[size]
        pool = np.union1d(np.flatnonzero(relevance > best_outside), problem.keep)
        if len(pool) >= k:
            narrowed = problem.subset(pool)
            order = forward(PenalisedRedundancy(pair_counts(narrowed), floor=best_outside), k, narrowed.keep)
            if len(order) == k:
                return pool[order]
        size *= POOL_GROWTH
    return None


def mifs(problem: Problem, k: int | None, *, beta: float, discretise: str, bins: int) -> Selection:
    criterion = PenalisedRedundancy(problem.view(pair_counts, discretise, bins), beta)
    return Selection(forward(criterion, k, problem.keep))


def jmi(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    return Selection(forward(JointInformation(problem.view(pair_counts, discretise, bins)), k, problem.keep))


def cmim(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    if problem.kind == "counts":
        return Selection(forward(LazyConditionalInformation(problem), k, problem.keep))
    criterion = LeastConditionalInformation(problem.view(pair_counts, discretise, bins))
    return Selection(forward(criterion, k, problem.keep))


def d2f(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    labels = [pair_counts(each, discretise, bins) for each in two_class_problems(problem)]
    return Selection(forward(LabelInteraction(labels), k, problem.keep))


def scls(problem: Problem, k: int | None, *, discretise: str, bins: int) -> Selection:
    labels = (pair_counts(each, discretise, bins) for each in two_class_problems(problem))
    return Selection(forward(ScaledRelevance(labels), k, problem.keep))


def mrdc(problem: Problem, k: int | None, *, combine: str, signed: bool) -> Selection:
    return Selection(forward(UncorrelatedDiscrimination(problem, combine, signed), k, problem.keep))


def cfs(problem: Problem, k: int | None, *, locally_predictive: bool, zero_as_one: bool) -> Selection:
    merit = problem.view(Merit, zero_as_one)
    criterion = SubsetMerit(merit, problem.constant)
    order = forward(criterion, k, problem.keep)
    if merit.constant.all():
        note = Note.of("cfs.no_cut")
        return Selection(order[: max(1, len(problem.keep))], notes=(note,))
    # At the cap, the loop ends before the criterion has taken in the last pick.
    if len(order) == k:
        criterion.add(order[-1], len(order))
    chosen = merit.with_locally_predictive(order) if locally_predictive else order
    return Selection(chosen, notes=(Note.of("cfs.merit", merit=criterion.floor),))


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
        pairs = pair_counts(problem.subset(columns))
        criterion = PenalisedRedundancy(pairs, floor=threshold)
        lists.append(columns[forward(criterion, None, np.searchsorted(columns, pool[:1]))])
    order = round_robin(lists)
    return Selection(order, notes=(Note.of("mrmr_relieff.passed", n=len(order), threshold=threshold),))
