"""Bounds on the rows and columns that a costly method looks at."""

from dataclasses import replace

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.engine import select
from featsieve.selectors.problem import Problem
from featsieve.selectors.spec import resolve
from featsieve.selectors.term_counts import constant_columns


def sample_rows(problem: Problem, max_rows: int | None) -> tuple[Problem, tuple[str, ...]]:
    """The problem on a seeded sample of about `max_rows` that holds every class, and a note that says so."""
    if max_rows is None or problem.n_rows <= max_rows:
        return problem, ()
    sizes = problem.class_sizes
    quotas = np.maximum(sizes * max_rows // problem.n_rows, 2)
    shuffled = np.random.default_rng(problem.seed).permutation(problem.n_rows)
    by_class = shuffled[np.argsort(problem.y[shuffled], kind="stable")]
    place = np.arange(problem.n_rows) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    rows = np.sort(by_class[place < np.repeat(quotas, sizes)])
    note = f"Used a stratified sample of {len(rows):,} of the {problem.n_rows:,} rows (max_rows)."
    return replace(problem, x=problem.x[rows], y=problem.y[rows], _views={}), (note,)


def candidate_columns(
    problem: Problem, max_columns: int | None, ranking: np.ndarray | None = None
) -> tuple[np.ndarray, tuple[str, ...]]:
    """The columns that a search may choose, in increasing order: those that vary and are not in `keep`.

    Of too many, it takes the best by `ranking`, or else by information gain.
    """
    varying = np.flatnonzero(~problem.view(constant_columns))
    if not len(varying) and not len(problem.keep):
        raise Refusal("every feature is constant in the training rows. Check the data.")
    columns = np.setdiff1d(varying, problem.keep)
    if max_columns is None or len(columns) <= max_columns:
        return columns, ()
    criterion = " by ig" if ranking is None else ""
    if ranking is None:
        ranking = select(resolve("ig", problem.kind), problem, None).order
    note = f"Searched the best {max_columns:,} of {len(columns):,} columns{criterion} (max_columns)."
    return np.sort(in_order_of(ranking, columns)[:max_columns]), (note,)


def in_order_of(ranking: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The columns, best first. Those that the ranking lacks come last."""
    return np.concatenate([ranking[np.isin(ranking, columns)], np.setdiff1d(columns, ranking)])
