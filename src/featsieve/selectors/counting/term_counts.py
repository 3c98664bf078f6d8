"""Counts of terms by class. Every term filter reads these, and they are made once for a set of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

from featsieve.learning.row_batches import row_blocks
from featsieve.selectors.problem import Problem, whole_counts


def class_totals(problem: Problem, values: np.ndarray | None = None) -> np.ndarray:
    """Classes x terms: the sum of `values`, one for each stored entry, or else the number of entries."""
    x, width = problem.x, problem.n_features
    totals = np.zeros(problem.n_classes * width, dtype=np.int32 if values is None else np.float64)
    for rows in row_blocks(x.indptr):
        starts = x.indptr[rows.start : rows.stop + 1]
        entries = slice(starts[0], starts[-1])
        cells = np.repeat(problem.y[rows].astype(np.intp) * width, np.diff(starts))
        cells += x.indices[entries]
        np.add.at(totals, cells, np.int32(1) if values is None else values[entries].astype(np.float64))
    return totals.reshape(-1, width)


document_counts = class_totals
"""Classes x terms: the documents of the class that hold the term."""


def document_frequency(problem: Problem) -> np.ndarray:
    return problem.view(document_counts).sum(axis=0, dtype=np.int32)


def term_frequencies(problem: Problem) -> np.ndarray:
    """Classes x terms: how often the term occurs in the class."""
    return class_totals(problem, whole_counts(problem).data)


def postings(problem: Problem) -> csc_array:
    """The matrix by term, to walk the documents that hold one."""
    return problem.x.tocsc()


def constant_presence(problem: Problem) -> np.ndarray:
    """The terms that are in every document or in none."""
    df = problem.view(document_frequency)
    return (df == 0) | (df == problem.n_rows)


@dataclass(frozen=True)
class TermClassTable:
    """The 2 x 2 table of each class (rows) and term (columns).

                    in the class    in another
    has the term         a              b
    lacks it             c              d
    """

    counts: np.ndarray
    """a, as integers."""
    df: np.ndarray
    class_sizes: np.ndarray
    """A column, so that it broadcasts over the terms."""
    n: int

    @classmethod
    def of(cls, problem: Problem, terms: slice = slice(None)) -> "TermClassTable":
        df = problem.view(document_frequency)[terms].astype(np.float64)
        return cls(problem.view(document_counts)[:, terms], df, problem.class_sizes[:, None], problem.n_rows)

    @cached_property
    def a(self) -> np.ndarray:
        return self.counts.astype(np.float64)

    @property
    def b(self) -> np.ndarray:
        return self.df - self.a

    @property
    def c(self) -> np.ndarray:
        return self.class_sizes - self.a

    @property
    def d(self) -> np.ndarray:
        return self.n - self.class_sizes - self.b

    @property
    def determinant(self) -> np.ndarray:
        """ad − bc, in fewer passes."""
        return self.a * self.n - self.class_sizes.astype(np.float64) * self.df

    @cached_property
    def tpr(self) -> np.ndarray:
        """P(term | class)."""
        return self.a / self.class_sizes

    @cached_property
    def fpr(self) -> np.ndarray:
        """P(term | another class)."""
        return self.b / (self.n - self.class_sizes)

    @property
    def precision(self) -> np.ndarray:
        """P(class | term)."""
        return self.a / self.df
