"""Information gain, gain ratio and χ² of the class with a term's presence, MDL bins or categories."""

import numpy as np

from featsieve.learning.row_batches import ENTRIES_PER_BLOCK, row_batches
from featsieve.selectors.counting.discretise import Codes, discrete_codes
from featsieve.selectors.counting.information import mutual_information, xlogx
from featsieve.selectors.filters import presence
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import combined, ranked
from featsieve.selectors.selection import Selection


def ig(problem: Problem, k: int | None, *, combine: str | None) -> Selection:
    if problem.kind == "counts":
        formula = presence.class_information_gain if combine else presence.information_gain
        return presence.by_formula(formula, problem, k, combine)
    codes = problem.view(discrete_codes, "mdl")
    counts, f, n = class_counts(codes, problem.y), xlogx(problem.n_rows), problem.n_rows
    totals, sizes = counts.sum(axis=0), problem.class_sizes[:, None]
    if combine:
        cells, classes = f[counts] + f[totals - counts], f[sizes] + f[n - sizes]
    else:
        cells, classes = f[counts].sum(axis=0), f[sizes].sum()
    scores = mutual_information(by_column(cells, codes), by_column(f[totals], codes), classes, n)
    return ranked(combined(problem, scores, combine), problem.constant, k)


def gain_ratio(problem: Problem, k: int | None) -> Selection:
    """Information gain over the entropy of the column's own bins or categories."""
    if problem.kind == "counts":
        return presence.by_formula(presence.information_gain_ratio, problem, k)
    codes, f = problem.view(discrete_codes, "mdl"), xlogx(problem.n_rows)
    totals = class_counts(codes, problem.y).sum(axis=0)
    entropy = (f[-1] - by_column(f[totals], codes)) / problem.n_rows
    gains = ig(problem, k, combine=None).scores
    return ranked(gains / np.where(entropy > 0, entropy, np.inf), problem.constant)


def chi(problem: Problem, k: int | None, *, combine: str | None) -> Selection:
    if problem.kind == "counts":
        return presence.by_formula(presence.chi_square, problem, k, combine or "max")
    codes = problem.view(discrete_codes, "mdl")
    counts, sizes = class_counts(codes, problem.y), problem.class_sizes[:, None]
    expected = counts.sum(axis=0) * sizes / problem.n_rows
    scores = by_column((counts - expected) ** 2 / expected, codes)
    # Against the rest, the second row of the table has the same deviations as the first.
    scores = scores * problem.n_rows / (problem.n_rows - sizes) if combine else scores.sum(axis=0)
    return ranked(combined(problem, scores, combine), problem.constant, k)


def class_counts(codes: Codes, y: np.ndarray) -> np.ndarray:
    """Classes x the levels of every column: the number of rows."""
    width = codes.offsets[-1]
    counts = np.zeros((y.max() + 1) * width, dtype=np.intp)
    for rows in row_batches(len(y), len(codes.levels), ENTRIES_PER_BLOCK):
        np.add.at(counts, (codes.values[rows] + codes.offsets[:-1] + y[rows, None] * width).ravel(), 1)
    return counts.reshape(-1, width)


def by_column(values: np.ndarray, codes: Codes) -> np.ndarray:
    """Sum over the levels of each column."""
    return np.add.reduceat(values, codes.offsets[:-1], axis=-1)
