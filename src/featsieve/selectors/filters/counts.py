"""Term filters that use how often a term occurs in a document."""

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.counting.term_counts import class_totals, term_frequencies
from featsieve.selectors.problem import Problem, whole_counts
from featsieve.selectors.ranking import combined, ranked, significant
from featsieve.selectors.selection import Note, Selection


def wf(problem: Problem, k: int | None) -> Selection:
    """Word frequency: the term's count in the whole corpus."""
    return ranked(problem.view(term_frequencies).sum(axis=0), problem.constant, k)


def cmfs(problem: Problem, k: int | None, *, combine: str) -> Selection:
    """P(t|c)·P(c|t), from smoothed counts."""
    tf = problem.view(term_frequencies)
    by_term, by_class = tf.sum(axis=0) + problem.n_classes, tf.sum(axis=1, keepdims=True) + problem.n_features
    return ranked(combined(problem, (tf + 1) ** 2 / (by_term * by_class), combine), problem.constant, k)


def fd(problem: Problem, k: int | None, *, combine: str, min_count: int, threshold: float) -> Selection:
    """Feature distinguishability: squared leads of a class in documents that repeat the term."""
    rates = class_totals(problem, whole_counts(problem).data >= min_count) / problem.class_sizes[:, None]
    scores = np.zeros_like(rates)
    for label, own in enumerate(rates):
        terms = np.flatnonzero(own)
        scores[label, terms] = (np.maximum(own[terms] - rates[:, terms], 0) ** 2).sum(axis=0)
    best = significant(combined(problem, scores, "max" if combine == "round_robin" else combine))
    passed = int((best >= threshold).sum())
    key = "fd.passed" if passed else "fd.none_passed"
    note = Note.of(key, n=passed, threshold=threshold, min_count=min_count, largest=best.max())
    # Under round robin, the terms that pass do not all come first in the order.
    size = None if combine == "round_robin" else passed
    return ranked(combined(problem, scores, combine), problem.constant, k, natural_size=size, notes=(note,))


def rdc(problem: Problem, k: int | None, *, combine: str) -> Selection:
    return ranked(combined(problem, problem.view(relative_discrimination), combine), problem.constant, k)


def relative_discrimination(problem: Problem) -> np.ndarray:
    """Classes x terms: the area under |tpr − fpr| / (count·min(tpr, fpr)), over the term's counts."""
    term, count, level, label, documents = _count_levels(problem)
    everyone = np.bincount(level, documents)
    weight = np.where(count == 1, 0.5, 1) / count
    scores = np.empty((problem.n_classes, problem.n_features))
    for each, size in enumerate(problem.class_sizes):
        inside = np.bincount(level[label == each], documents[label == each], len(term))
        tpr, fpr = inside / size, (everyone - inside) / (problem.n_rows - size)
        ratio = np.abs(tpr - fpr) / np.maximum(np.minimum(tpr, fpr), 1 / problem.n_rows)
        scores[each] = np.bincount(term, ratio * weight, problem.n_features)
    return scores


def _count_levels(problem: Problem) -> tuple[np.ndarray, ...]:
    """Groups the documents by term, count of that term and class.

    It returns the term and the count of each (term, count) pair that occurs. Then, for each group, it
    returns the index of its pair, its class and its number of documents.
    """
    x, m = whole_counts(problem), problem.n_classes
    span = int(x.data.max(initial=0)) + 1
    if span * m * problem.n_features >= 2**63:
        raise Refusal(f"a term count of {span - 1:.3g} is too large. Pass raw term counts.")
    keys = x.indices.astype(np.int64) * span
    keys += x.data.astype(np.int64)
    keys *= m
    keys += np.repeat(problem.y, np.diff(x.indptr))
    cells, documents = np.unique(keys, return_counts=True)
    pairs, level = np.unique(cells // m, return_inverse=True)
    return pairs // span, pairs % span, level, cells % m, documents
