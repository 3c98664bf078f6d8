"""A data set as arrays, and what one split's training rows make of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from featsieve.errors import InputError
from featsieve.learning.weighting import document_counts
from featsieve.selectors.problem import Problem, find_columns
from featsieve.selectors.spec import Spec


@dataclass(frozen=True)
class Matrix:
    """Every row that was read, dropped ones too, so that row numbers mean the same everywhere."""

    x: Any
    """Term counts as a CSR array, or a float table with category codes, and NaN for missing cells."""
    names: np.ndarray
    y: np.ndarray
    """Indices into `classes`."""
    classes: list[str]
    categories: dict[int, list[str]] = field(default_factory=dict)
    """What the codes of each categorical column stand for."""

    @property
    def is_text(self) -> bool:
        return not isinstance(self.x, np.ndarray)

    @cached_property
    def categorical(self) -> np.ndarray:
        mask = np.zeros(self.x.shape[1], dtype=bool)
        mask[list(self.categories)] = True
        return mask

    def kept_by(self, spec: Spec) -> list[int]:
        """The columns that a selector, or any of its parts, names in `keep`."""
        return find_columns([name for each in spec.walk() for name in each.keep], self.names, len(self.names))

    def with_columns(self, columns: np.ndarray) -> "Matrix":
        categories = {new: self.categories[old] for new, old in enumerate(columns) if old in self.categories}
        return replace(self, x=self.x.take(columns, axis=1), names=self.names[columns], categories=categories)


@dataclass(frozen=True)
class Fold:
    """The vocabulary and the fill values, learned from the training rows alone."""

    matrix: Matrix
    train: np.ndarray

    @cached_property
    def fill(self) -> np.ndarray:
        """For each column of a table its median, or its commonest category; 0 if it is all missing."""
        table = self.matrix.x[self.train]
        missing = np.isnan(table)
        fill = np.median(table, axis=0)
        for column in np.flatnonzero(missing.any(axis=0) | self.matrix.categorical):
            known = table[~missing[:, column], column]
            if not len(known):
                fill[column] = 0
            elif self.matrix.categorical[column]:
                fill[column] = np.bincount(known.astype(np.intp)).argmax()
            else:
                fill[column] = np.median(known)
        return fill

    def rows(self, rows: np.ndarray) -> Any:
        """Those rows of the matrix, with every column and no missing cell."""
        x = self.matrix.x[rows]
        if not self.matrix.is_text and (missing := np.isnan(x)).any():
            x = np.where(missing, self.fill, x)
        return x

    def problem(
        self, min_df: int, seed: int, threads: int, kept: Sequence[int] = ()
    ) -> tuple[Problem, np.ndarray]:
        """What a selector sees, and the matrix's column behind each of its columns.

        `kept` terms are in the vocabulary however rare they are.
        """
        matrix, x = self.matrix, self.rows(self.train)
        columns = np.arange(x.shape[1])
        if matrix.is_text:
            columns = np.union1d(vocabulary(x, min_df), np.array(kept, dtype=np.intp))
            x = x[:, columns]
        names, categorical = matrix.names[columns], matrix.categorical[columns]
        return Problem(x, matrix.y[self.train], categorical, names, seed=seed, threads=threads), columns


def vocabulary(counts: Any, min_df: int) -> np.ndarray:
    """The columns that occur in at least `min_df` rows."""
    columns = np.flatnonzero(document_counts(counts) >= min_df)
    if not len(columns):
        raise InputError(
            f"no terms are left: none is in {min_df} or more training documents. "
            "Lower text.min_df, or loosen tokens, stop_words, pos and drop_lines."
        )
    return columns
