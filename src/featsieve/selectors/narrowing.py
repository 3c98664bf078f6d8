"""Bounds on the rows and columns that a costly method looks at."""

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.filters.contingency import ig
from featsieve.selectors.problem import Problem, as_classes
from featsieve.selectors.selection import Note
from featsieve.target.stratification import places_in_class, stratified_sample


def sample_rows(problem: Problem, max_rows: int | None) -> tuple[Problem, tuple[Note, ...]]:
    """The problem on a seeded sample of about `max_rows` that holds every class, and a note that says so."""
    rows = stratified_sample(problem.strata, max_rows, problem.seed)
    if len(rows) == problem.n_rows:
        return problem, ()
    note = Note.of("limits.rows", n=len(rows), of=problem.n_rows)
    return problem.on_rows(rows), (note,)


def balanced_rows(problem: Problem, max_rows: int | None, rng: np.random.Generator) -> np.ndarray:
    """Above `max_rows`, rows are dropped from the largest classes first, so rare classes stay whole."""
    size = max_rows and max(max_rows, int(problem.strata.max()) + 1)
    return np.sort(np.argsort(places_in_class(problem.strata, rng), kind="stable")[:size])


def inner_folds(problem: Problem, count: int) -> np.ndarray:
    """Folds x rows: the rows that each stratified fold trains on. A class's only row always does."""
    strata = problem.strata
    dealt = np.lexsort((np.random.default_rng(problem.seed).random(len(strata)), strata))
    dealt = dealt[np.bincount(strata)[strata[dealt]] > 1]
    if len(dealt) < 2:
        raise Refusal(f"{problem.n_rows} rows are too few for its inner folds.")
    fold = np.full(len(strata), -1)
    fold[dealt] = np.arange(len(dealt)) % count
    return fold != np.arange(fold.max() + 1)[:, None]


def candidate_columns(
    problem: Problem, max_columns: int | None, ranking: np.ndarray | None = None
) -> tuple[np.ndarray, tuple[Note, ...]]:
    """The columns that a search may choose, in increasing order: those that vary and are not in `keep`.

    Of too many, it takes the best by `ranking`, or else by information gain.
    """
    varying = np.flatnonzero(~problem.constant)
    if not len(varying) and not len(problem.keep):
        raise Refusal("every feature is constant in the training rows. Check the data.")
    columns = np.setdiff1d(varying, problem.keep, assume_unique=True)
    if max_columns is None or len(columns) <= max_columns:
        return columns, ()
    key = "limits.columns_by_ig" if ranking is None else "limits.columns"
    if ranking is None:
        ranking = ig(as_classes(problem), None, combine=None).order
    note = Note.of(key, n=max_columns, of=len(columns))
    return np.sort(in_order_of(ranking, columns)[:max_columns]), (note,)


def in_order_of(ranking: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The columns, best first. Those that the ranking lacks come last."""
    unranked = np.setdiff1d(columns, ranking, assume_unique=True)
    return np.concatenate([ranking[np.isin(ranking, columns)], unranked])
