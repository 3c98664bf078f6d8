"""Several selectors' results merged into one ranking."""

from collections.abc import Sequence

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.counting.term_counts import constant_presence, term_frequencies
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import significant, tie_groups
from featsieve.selectors.selection import Note, NothingChosen, Selection

G1_RATIO = 1.2
"""On the G1 scale, "slightly more important"."""


def fuse(
    problem: Problem,
    k: int | None,
    *,
    parts: list[Selection],
    rule: str,
    weights: Sequence[float] | None,
    ratios: Sequence[float] | None,
) -> Selection:
    ranks = np.array([shared_ranks(part, problem.n_features) for part in parts])
    constant = problem.constant
    if rule == "intersection":
        shared = np.flatnonzero(_votes(parts, k, problem.n_features) == len(parts))
        if not len(shared) and not len(problem.keep):
            raise NothingChosen("its parts have no feature in common. Raise k, or use rule: vote.")
        return Selection(shared[np.argsort(ranks.sum(axis=0)[shared], kind="stable")], -ranks.mean(axis=0))
    if rule == "vote":
        scores, tie_break = _votes(parts, k, problem.n_features), ranks.sum(axis=0)
    elif rule == "score_mean":
        scores = np.mean([_scaled(part, number) for number, part in enumerate(parts, 1)], axis=0)
        tie_break = ranks[0]
        if problem.kind == "counts":  # some formulas score a term in every document highly
            constant = constant_presence(problem)
    else:
        shares = np.ones(len(parts))
        if rule == "rank_weighted":
            shares = np.array(weights) if weights else g1_weights(ratios or [G1_RATIO] * (len(parts) - 1))
        scores, tie_break = -(ranks * shares[:, None]).sum(axis=0) / shares.sum(), ranks[0]
    order = np.lexsort((tie_break, -significant(scores), constant))
    # Features that no part ranked would only pad the result in column order.
    order = order[_votes(parts, None, problem.n_features)[order] > 0]
    note = Note.of("fuse.depth", n=len(order))
    return Selection(order, scores, notes=(note,) if len(order) < problem.n_features else ())


def sf_fsf(problem: Problem, k: int | None, *, parts: list[Selection]) -> Selection:
    """The share of filters whose top k hold the term, times its largest relative frequency in a class."""
    tf = problem.view(term_frequencies)
    votes = _votes(parts, k, problem.n_features)
    scores = votes / len(parts) * (tf / np.maximum(tf.sum(axis=1, keepdims=True), 1)).max(axis=0)
    return Selection(np.lexsort((-votes, -significant(scores), constant_presence(problem))), scores)


def g1_weights(ratios: Sequence[float]) -> np.ndarray:
    """Weights that sum to 1, from how many times more each criterion counts than the next."""
    weights = np.cumprod([1.0, *reversed(ratios)])[::-1]
    return weights / weights.sum()


def shared_ranks(part: Selection, n_features: int) -> np.ndarray:
    """Each feature's rank from 1. Equal scores share their mean rank, as do the features not ranked."""
    size = len(part.order)
    positions = np.arange(1.0, size + 1)
    if part.scores is not None:
        groups = tie_groups(part.scores[part.order])
        positions = (np.bincount(groups, positions) / np.bincount(groups))[groups]
    ranks = np.full(n_features, (size + 1 + n_features) / 2)
    ranks[part.order] = positions
    return ranks


def _votes(parts: list[Selection], k: int | None, n_features: int) -> np.ndarray:
    return np.bincount(np.concatenate([part.order[:k] for part in parts]), minlength=n_features).astype(float)


def _scaled(part: Selection, number: int) -> np.ndarray:
    if part.scores is None:
        raise Refusal(f"score_mean needs scores, but part {number} gives only an order. Use rule: rank_mean.")
    return (part.scores - part.scores.min()) / (np.ptp(part.scores) or 1)
