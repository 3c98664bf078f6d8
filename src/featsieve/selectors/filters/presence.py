"""Term filters that ask only whether a document holds the term.

A formula returns a score for each class and term, or one for each term where it is global.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from featsieve.learning.row_batches import row_batches
from featsieve.selectors.counting.information import mutual_information, xlogx
from featsieve.selectors.counting.term_counts import TermClassTable, constant_presence
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import combined, ranked, significant
from featsieve.selectors.selection import Selection

Formula = Callable[[TermClassTable], np.ndarray]

CELLS_PER_BLOCK = 1 << 15
"""A formula's temporaries of this size stay in the processor's cache."""


def document_frequency(table: TermClassTable) -> np.ndarray:
    return table.df


def information_gain(table: TermClassTable) -> np.ndarray:
    """The mutual information of the term's presence and the class."""
    f = xlogx(table.n).take
    a, df = table.counts.astype(np.intp), table.df.astype(np.intp)
    joint = (f(a) + f(table.class_sizes - a)).sum(axis=0)
    return mutual_information(joint, f(df) + f(table.n - df), f(table.class_sizes).sum(), table.n)


def class_information_gain(table: TermClassTable) -> np.ndarray:
    """Information gain for the class against the rest."""
    f = xlogx(table.n).take
    a, df = table.counts.astype(np.intp), table.df.astype(np.intp)
    inside, outside, b = table.class_sizes, table.n - table.class_sizes, df - a
    joint = f(a) + f(b) + f(inside - a) + f(outside - b)
    return mutual_information(joint, f(df) + f(table.n - df), f(inside) + f(outside), table.n)


def information_gain_ratio(table: TermClassTable) -> np.ndarray:
    """Information gain over the entropy of the term's presence."""
    f, df = xlogx(table.n).take, table.df.astype(np.intp)
    return information_gain(table) * table.n / (f(table.n) - f(df) - f(table.n - df))


def chi_square(table: TermClassTable) -> np.ndarray:
    """N(ad − bc)² / ((a + b)(c + d)(a + c)(b + d))."""
    by_class = table.n / (table.class_sizes * (table.n - table.class_sizes))
    return table.determinant**2 * by_class * (1 / (table.df * (table.n - table.df)))


def pointwise_information(table: TermClassTable) -> np.ndarray:
    """log P(t|c)/P(t). A class that lacks the term gets 1/2N, below any ratio that can occur."""
    return np.log2(np.maximum(table.a * table.n / (table.df * table.class_sizes), 0.5 / table.n))


def smoothed_pointwise_information(table: TermClassTable) -> np.ndarray:
    m = len(table.class_sizes)
    return np.log2((table.a + 1) * (table.n + 2 * m) / ((table.class_sizes + 2) * (table.df + m)))


def corrected_information(table: TermClassTable) -> np.ndarray:
    """P(t|c)·log P(t|c)/P(t), which weakens the preference for rare terms."""
    return table.tpr * pointwise_information(table)


def expected_cross_entropy(table: TermClassTable) -> np.ndarray:
    """The half of information gain that comes from documents with the term."""
    return (table.a * pointwise_information(table)).sum(axis=0) / table.n


def binormal_separation(table: TermClassTable) -> np.ndarray:
    from scipy.special import ndtri

    return np.abs(ndtri(table.tpr.clip(0.0005, 0.9995)) - ndtri(table.fpr.clip(0.0005, 0.9995)))


def distinguishing_score(table: TermClassTable) -> np.ndarray:
    return (table.precision / ((1 - table.tpr) + table.fpr + 1)).sum(axis=0)


def gini_text(table: TermClassTable) -> np.ndarray:
    return ((table.tpr * table.precision) ** 2).sum(axis=0)


def log_odds_ratio(table: TermClassTable) -> np.ndarray:
    return np.log2((table.a + 0.5) * (table.d + 0.5) / ((table.b + 0.5) * (table.c + 0.5)))


def normalised_difference(table: TermClassTable) -> np.ndarray:
    """|tpr − fpr| / min(tpr, fpr). Only a zero rate is below 1/N, which replaces it."""
    return np.abs(table.tpr - table.fpr) / np.maximum(np.minimum(table.tpr, table.fpr), 1 / table.n)


def max_min_ratio(table: TermClassTable) -> np.ndarray:
    return np.maximum(table.tpr, table.fpr) * normalised_difference(table)


def gss_coefficient(table: TermClassTable) -> np.ndarray:
    """Galavotti-Sebastiani-Simi coefficient: (ad − bc) / N²."""
    return table.determinant / table.n**2


def term_scores(problem: Problem, formula: Formula, combine: str | None = None) -> np.ndarray:
    """A formula on every term, with its classes combined where a rule is given."""
    batches = row_batches(problem.n_features, problem.n_classes, CELLS_PER_BLOCK)
    with np.errstate(divide="ignore", invalid="ignore"):
        blocks = [combined(problem, formula(TermClassTable.of(problem, terms)), combine) for terms in batches]
    scores = np.concatenate(blocks, axis=-1)
    scores[~np.isfinite(scores)] = 0  # only a constant term has a zero denominator
    return scores


def by_formula(formula: Formula, problem: Problem, k: int | None, combine: str | None = None) -> Selection:
    return ranked(term_scores(problem, formula, combine), constant_presence(problem), k)


df = partial(by_formula, document_frequency)
mi_corrected = partial(by_formula, corrected_information)
ece = partial(by_formula, expected_cross_entropy)
bns = partial(by_formula, binormal_separation)
dfs = partial(by_formula, distinguishing_score)
gini = partial(by_formula, gini_text)
odds_ratio = partial(by_formula, log_odds_ratio)
ndm = partial(by_formula, normalised_difference)
mmr = partial(by_formula, max_min_ratio)
gss = partial(by_formula, gss_coefficient)


def mi(problem: Problem, k: int | None, *, combine: str) -> Selection:
    # A sum cannot skip the classes that lack the term, so it smooths them.
    formula = smoothed_pointwise_information if combine in ("avg", "sum") else pointwise_information
    return by_formula(formula, problem, k, combine)


def igfss(problem: Problem, k: int | None, *, parts: list[Selection], negative_share: float) -> Selection:
    """The improved global feature selection scheme: a global ranking with a quota for each class."""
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
