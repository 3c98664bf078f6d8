"""Keeps a column from winning because it has many categories.

With a category for every few rows, even a random column seems to predict the target. So such a column is
replaced by what its categories predict for rows that they have not seen, which is a number like any other.
"""

from dataclasses import replace

import numpy as np

from featsieve.learning.table_encoding import category_means
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Note

FOLDS = 5
PRIOR_ROWS = 5
"""A category's prediction is pulled towards that of all rows, with the weight of this many rows."""


def with_few_categories(problem: Problem, max_categories: int | None) -> tuple[Problem, tuple[Note, ...]]:
    """The problem with every column of more than `max_categories` recoded, and a note if there is one."""
    recoded = None if max_categories is None else problem.view(_recoded, max_categories)
    if recoded is None:
        return problem, ()
    count = int((problem.categorical & ~recoded.categorical).sum())
    note = Note.of("limits.categories", most=max_categories, n=count)
    return replace(recoded, keep=problem.keep), (note,)


def category_codes(problem: Problem, column: int) -> np.ndarray:
    """A column's categories, numbered from 0. Missing cells are a category of their own, the last."""
    values = problem.x[:, column]
    if problem.missing is not None:
        values = np.where(problem.missing[:, column], np.inf, values)
    return np.unique(values, return_inverse=True)[1]


def _recoded(problem: Problem, max_categories: int) -> Problem | None:
    nominal = np.flatnonzero(problem.categorical).tolist()
    columns = [column for column in nominal if len(np.unique(problem.x[:, column])) > max_categories]
    if not columns:
        return None
    x, categorical = problem.x.copy(), problem.categorical.copy()
    missing = None if problem.missing is None else problem.missing.copy()
    folds = np.random.default_rng(problem.seed).permutation(problem.n_rows) % FOLDS
    outputs = problem.target.outputs(problem.y)
    for column in columns:
        means = category_means(category_codes(problem, column), outputs, folds, PRIOR_ROWS)
        # Of several classes: the code of the one whose share exceeds its usual one most, plus that excess.
        excess = means - outputs.mean(axis=0)
        x[:, column] = means[:, 0] if means.shape[1] == 1 else excess.argmax(axis=1) + excess.max(axis=1)
    categorical[columns] = False
    if missing is not None:
        missing[:, columns] = False
    return replace(problem, x=x, categorical=categorical, missing=missing, _views={})
