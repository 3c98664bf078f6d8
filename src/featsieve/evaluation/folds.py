"""A data set as arrays, and what one split's training rows make of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, issparse

from featsieve.classifiers.base import Training
from featsieve.config.sizes import Sizes
from featsieve.errors import InputError
from featsieve.learning.table_encoding import fill_values, filled
from featsieve.learning.weighting import document_counts
from featsieve.selectors.problem import Problem, Unread, find_columns
from featsieve.selectors.spec import Spec
from featsieve.target.base import Target
from featsieve.teaching.teacher import Pool


@dataclass(frozen=True)
class TermNames:
    """Stands in for an array of names. As Python strings, a large vocabulary takes 80 bytes a term."""

    terms: pa.Array

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, columns: Any) -> np.ndarray:
        return np.asarray(self.terms.take(columns).to_numpy(zero_copy_only=False))


@dataclass(frozen=True)
class Matrix:
    """Every row that was read, dropped ones too, so that row numbers mean the same everywhere."""

    x: Any
    """Term counts or a sparse table as a CSR array, or a float table with category codes and NaN.

    A table may be a `StoredTable`, which has only a shape and indexing, and reads its file for each cut.
    """
    names: Any
    """An array of strings, or TermNames. None for a bare array that `make_selector` was given."""
    y: np.ndarray
    target: Target
    categories: dict[int, list[str]] = field(default_factory=dict)
    """What the codes of each categorical column stand for."""
    time: np.ndarray | None = None
    texts_of: Callable[[np.ndarray], Any] | None = None
    """Reads the texts of some rows."""
    pool: Callable[[], Pool] | None = None
    """Reads the unlabelled texts, if the data set has any."""

    @property
    def is_text(self) -> bool:
        """Or a sparse table, whose columns are treated as terms."""
        return issparse(self.x)

    @cached_property
    def categorical(self) -> np.ndarray:
        mask = np.zeros(self.x.shape[1], dtype=bool)
        mask[list(self.categories)] = True
        return mask

    @cached_property
    def _terms_per_row(self) -> np.ndarray:
        return np.diff(self.x.indptr) if self.x.format == "csr" else document_counts(self.x.T)

    def kept_by(self, spec: Spec) -> list[int]:
        """The columns that a selector, or any of its parts, names in `keep`."""
        keep, width = [name for each in spec.walk() for name in each.keep], self.x.shape[1]
        return find_columns(keep, self.names_of(np.arange(width)), width)

    def names_of(self, columns: np.ndarray) -> Unread | None:
        return None if self.names is None else Unread(self.names.__getitem__, columns)

    def sizes(self, wanted: Sizes, train: np.ndarray, min_df: int) -> list[int]:
        """The values of k. On text, defaults and percentages refer to the vocabulary of the rows `train`."""
        if self.pool and wanted.defaults_for:  # a taught model may keep terms that no labelled text has
            return wanted.within(self.x.shape[1], len(self.pool().topics))
        if self.is_text and wanted.follows_data:
            return wanted.within(len(vocabulary(self.x, min_df, train)), len(train))
        return wanted.within(self.x.shape[1], len(train), self.target.n_outputs(self.y))

    def taught(self, train: np.ndarray) -> tuple[Self, np.ndarray]:
        """The data with the pool's rows, labelled by a teacher that saw only `train`; and the rows to fit."""
        assert self.pool
        pool = self.pool()
        y = np.concatenate([self.y, pool.labels(train, self.y[train], self.target)])
        return replace(self, x=pool.counts, y=y, texts_of=None), np.append(train, pool.rows)

    def by_term(self) -> Self:
        """The same data with term counts stored by column."""
        return replace(self, x=self.x.tocsc()) if self.is_text else self

    def cut(self, rows: np.ndarray, columns: np.ndarray) -> Any:
        """Those columns of those rows."""
        if not self.is_text:
            return self.x[np.ix_(rows, columns)]
        return self.x[:, columns][rows].astype(np.promote_types(self.x.dtype, np.int32))

    def ranked(
        self, columns: np.ndarray, train: np.ndarray, test: np.ndarray, seed: int
    ) -> tuple[Training, Any]:
        """The training rows and the test rows, with just those columns, in that order."""
        if self.is_text:
            x, tested = self._terms(columns, train, test)
            length = float(np.median(self._terms_per_row[train]))
            return replace(self.training(x, train, seed), text_length=length), tested
        x, tested = np.split(self.cut(np.concatenate([train, test]), columns), [len(train)])
        return replace(self.training(x, train, seed), categorical=self.categorical[columns]), tested

    def training(self, x: Any, train: np.ndarray, seed: int) -> Training:
        """The rows `train`, with `x` as their features."""
        return Training(x, self.y[train], seed=seed, target=self.target)

    def _terms(self, columns: np.ndarray, *row_sets: np.ndarray) -> list[csr_array]:
        from featsieve.learning.submatrix import submatrix

        if self.x.format == "csr" and (np.diff(columns) > 0).all():
            return [submatrix(self.x, rows, columns) for rows in row_sets]
        counts = self.x[:, columns].tocsr()
        counts.sort_indices()
        return [counts[rows] for rows in row_sets]


@dataclass(frozen=True)
class Fold:
    """The vocabulary and the fill values, learned from the training rows alone."""

    matrix: Matrix
    train: np.ndarray

    @cached_property
    def fill(self) -> np.ndarray | None:
        """What stands in for a table's missing cells."""
        matrix = self.matrix
        return None if matrix.is_text else fill_values(matrix.x[self.train], matrix.categorical)

    def rows(self, rows: np.ndarray) -> Any:
        """Those rows of the matrix, with every column and no missing cell."""
        return filled(self.matrix.x[rows], self.fill)

    def problem(
        self, min_df: int, seed: int, threads: int, kept: Sequence[int] = ()
    ) -> tuple[Problem, np.ndarray]:
        """What a selector sees, and the matrix's column behind each of its columns.

        `kept` are the terms that the user named in `keep`. They are in the vocabulary however rare they are.
        """
        matrix, missing = self.matrix, None
        if matrix.is_text:
            from featsieve.learning.submatrix import submatrix

            columns = vocabulary(matrix.x, min_df, self.train)
            columns = np.union1d(columns, kept) if len(kept) else columns
            x = submatrix(matrix.x, self.train, columns, np.promote_types(matrix.x.dtype, np.int32).type)
        else:
            x, columns = matrix.x[self.train], np.arange(matrix.x.shape[1])
            if np.isnan(x.min()):
                x, missing = filled(x, self.fill), np.isnan(x)
        y, categorical = matrix.y[self.train], matrix.categorical[columns]
        names, texts = matrix.names_of(columns), matrix.texts_of and Unread(matrix.texts_of, self.train)
        time = None if matrix.time is None else matrix.time[self.train]
        problem = Problem(x, y, categorical, names, seed=seed, threads=threads, missing=missing, time=time)
        return replace(problem, target=matrix.target, texts=texts), columns


def vocabulary(counts: Any, min_df: int, rows: np.ndarray | None = None) -> np.ndarray:
    """The columns that occur in at least `min_df` of those rows, or of all rows."""
    from featsieve.learning.submatrix import counts_in_rows  # here, so that a table's jobs need no numba

    counted = np.arange(counts.shape[0]) if rows is None else rows
    columns = np.flatnonzero(counts_in_rows(counts, counted) >= min_df)
    if not len(columns):
        raise InputError(
            f"no terms are left: none is in {min_df} or more training documents. "
            "Lower text.min_df, or loosen tokens, stop_words, pos and drop_lines."
        )
    return columns
