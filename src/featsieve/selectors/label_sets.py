"""The pruned problem transformation (Read, 2008): each common set of labels is a class."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from featsieve.errors import Refusal
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection
from featsieve.target.classes import CLASSES
from featsieve.target.labels import label_sets


def ppt(
    problem: Problem, k: int | None, *, of: Callable[[Problem, int | None], Selection], min_rows: int
) -> Selection:
    """`of` runs a selector for classes."""
    codes = label_sets(problem.y)[1]
    rows = np.flatnonzero(np.bincount(codes)[codes] >= min_rows)
    sets, classes = np.unique(codes[rows], return_inverse=True)
    if len(sets) < 2:
        raise Refusal(f"the sets of labels with {min_rows} rows make at most one class. Lower min_rows.")
    selection = of(replace(problem.on_rows(rows), y=classes, target=CLASSES), k)
    note = Note.of("ppt.sets", sets=len(sets), n=len(rows), of=problem.n_rows)
    return replace(selection, notes=(note, *selection.notes))
