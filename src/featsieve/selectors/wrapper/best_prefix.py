"""The last step of G1 fusion (Yu, Liu, Liu and Cao): an SVM decides how much of the ranking to keep."""

import logging
from dataclasses import replace

import numpy as np

from featsieve.selectors.narrowing import candidate_columns, in_order_of
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import Selection
from featsieve.selectors.threads import limit_threads
from featsieve.selectors.wrapper.validation import Validation, score_each

log = logging.getLogger(__name__)

LENGTHS_PER_REPORT = 100


def g1_fusion(
    problem: Problem,
    k: int | None,
    *,
    parts: list[Selection],
    own_size: bool,
    max_prefix: int,
    folds: int,
    max_rows: int | None,
) -> Selection:
    """The prefix of the fused ranking with the best cross-validated accuracy, the shortest on ties."""
    (fused,) = parts
    if not own_size:
        return fused
    shortest = max(1, len(problem.keep))
    order = np.concatenate([problem.keep, in_order_of(fused.order, candidate_columns(problem, None)[0])])[:k]
    notes = fused.notes
    if len(order) > max(max_prefix, shortest):
        order = order[: max(max_prefix, shortest)]
        notes += (Note.of("limits.prefix", n=len(order)),)

    validation = Validation(problem, order, folds, max_rows)

    def accuracy(prefix: np.ndarray) -> float:
        return validation.svm(prefix, 1.0, 1 / len(prefix))

    prefixes = [order[:length] for length in range(shortest, len(order) + 1)]
    accuracies: list[float] = []
    with limit_threads(1):
        for start in range(0, len(prefixes), LENGTHS_PER_REPORT):
            batch = prefixes[start : start + LENGTHS_PER_REPORT]
            accuracies.extend(score_each(accuracy, batch, problem.threads))
            log.info("prefix %d of %d: best accuracy %.4f", len(batch[-1]), len(order), max(accuracies))
    return replace(fused, order=prefixes[np.argmax(accuracies)], notes=notes + validation.notes)
