"""Several labels as one problem of two classes for each: the rows with the label against those without."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.counting.term_counts import document_counts, postings
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import rank, round_robin
from featsieve.selectors.selection import Selection
from featsieve.target.classes import CLASSES


def two_class_problems(problem: Problem) -> Iterator[Problem]:
    """One for each label that some rows have and others lack."""
    varying = np.flatnonzero(problem.y.any(axis=0) & ~problem.y.all(axis=0))
    if not len(varying):
        raise Refusal("every training row has the same labels, which is just one class.")
    for label in varying:
        has = problem.y[:, label]
        views = _term_views(problem, has) if problem.kind == "counts" else {}
        yield replace(problem, y=has.astype(np.intp), target=CLASSES, _views=views)


def _term_views(problem: Problem, has: np.ndarray) -> dict[Any, Any]:
    """The views that would each take a pass over all documents. Here only the label's own are read."""
    by_term = problem.view(postings)
    inside = np.bincount(problem.x[has].indices, minlength=problem.n_features)
    counts = np.array([np.diff(by_term.indptr) - inside, inside], dtype=np.int32)
    return {(document_counts, ()): counts, (postings, ()): by_term}


def label_by_label(
    run: Callable[[Problem], Selection], problem: Problem, k: int | None, combine: str
) -> Selection:
    """Run a filter for each label, and merge the scores as `combine` does those of classes."""
    runs = ((two.y.mean(), run(two)) for two in two_class_problems(problem))
    if combine == "round_robin":
        return Selection(round_robin((each.order[:k].copy() for _, each in runs), k))
    scores = (np.asarray(each.scores) * (share if combine == "avg" else 1) for share, each in runs)
    merged = reduce(np.maximum if combine == "max" else np.add, scores)
    return Selection(rank(merged, problem.constant), merged)
