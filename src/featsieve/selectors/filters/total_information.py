"""A feature's total mutual information with the other features."""

import numpy as np

from featsieve.selectors.counting.pair_counts import PairCounts
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import ranked
from featsieve.selectors.selection import Note, Selection


def total_mi(problem: Problem, k: int | None, *, mi_target: str, bins: int, max_partners: int) -> Selection:
    pairs = problem.view(PairCounts, "equal_width", bins)
    if mi_target == "class":
        return ranked(pairs.relevance, pairs.constant, k)
    partners = varying = np.flatnonzero(~pairs.constant)
    if len(varying) > max_partners:
        partners = np.random.default_rng(problem.seed).choice(varying, max_partners, replace=False)
    totals = np.zeros(problem.n_features)
    for partner in partners.tolist():
        information = pairs.information(partner)
        information[partner] = 0
        totals += information
    if partners is varying:
        return ranked(totals, pairs.constant, k)
    totals *= (len(varying) - 1) / (max_partners - np.isin(np.arange(problem.n_features), partners))
    note = Note.of("limits.partners", n=max_partners, of=len(varying))
    return ranked(totals, pairs.constant, k, notes=(note,))
