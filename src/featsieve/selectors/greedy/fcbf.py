"""The fast correlation-based filter (Yu and Liu, ICML 2003)."""

import numpy as np

from featsieve.selectors.greedy.merit import Merit
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank, significant
from featsieve.selectors.selection import Selection


def fcbf(problem: Problem, k: int | None, *, threshold: float) -> Selection:
    """Take the most relevant feature, drop those that are more like it than like the class, and repeat."""
    merit = problem.view(Merit, False)
    relevance = significant(merit.relevance)
    candidates = rank(relevance)
    if not (relevance > threshold).any() and not len(problem.keep):
        note = Note.of("fcbf.none_relevant", threshold=threshold)
        return Selection(candidates[:1], merit.relevance, notes=(note,))
    candidates = candidates[(relevance[candidates] > threshold) & ~np.isin(candidates, problem.keep)]
    chosen: list[int] = []
    while len(candidates) and len(chosen) != k:
        if len(chosen) < len(problem.keep):
            chosen.append(problem.keep[len(chosen)])
        else:
            chosen.append(candidates[0])
            candidates = candidates[1:]
        redundancy = significant(merit.redundancy(chosen[-1])[candidates])
        candidates = candidates[redundancy < relevance[candidates]]
    return Selection(np.array(chosen, dtype=np.intp), merit.relevance)
