"""Several labels as classes: the rows with and without each label, or a class for each common set."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.counting.term_counts import document_counts, postings
from featsieve.selectors.problem import Problem
from featsieve.selectors.ranking import ranked, round_robin
from featsieve.selectors.selection import Note, Selection
from featsieve.target.classes import CLASSES
from featsieve.target.stratification import label_sets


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
    return ranked(reduce(np.maximum if combine == "max" else np.add, scores), problem.constant)


def ppt(
    problem: Problem, k: int | None, *, of: Callable[[Problem, int | None], Selection], min_rows: int
) -> Selection:
    """The pruned problem transformation (Read, 2008). `of` runs a selector for classes."""
    codes = label_sets(problem.y)[1]
    rows = np.flatnonzero(np.bincount(codes)[codes] >= min_rows)
    sets, classes = np.unique(codes[rows], return_inverse=True)
    if len(sets) < 2:
        raise Refusal(f"the sets of labels with {min_rows} rows make at most one class. Lower min_rows.")
    selection = of(replace(problem.on_rows(rows), y=classes, target=CLASSES), k)
    note = Note.of("ppt.sets", sets=len(sets), n=len(rows), of=problem.n_rows)
    return replace(selection, notes=(note, *selection.notes))
