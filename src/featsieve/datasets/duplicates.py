"""Exact repeats, which would let a classifier see its test rows in training."""

import numpy as np
from numpy.typing import ArrayLike

from featsieve.target.classes import coded


def drop_reasons(
    digests: ArrayLike, labels: ArrayLike, is_test: ArrayLike, keep_conflicts: bool = False
) -> np.ndarray:
    """Why each row is dropped: "empty", "duplicate", "conflict" or "in_training"; or "" if it is kept.

    Copies are compared within a part, and the first stays. A test row goes if any training row has its text.
    With `keep_conflicts`, a text under several labels stays once under each.
    """
    digests, test = np.asarray(digests, dtype=np.uint64), np.asarray(is_test, dtype=bool)
    classes = coded(labels)[1]
    reasons = np.full(len(digests), "", dtype="U11")
    for rows in (np.flatnonzero(~test), np.flatnonzero(test)):
        keys = digests[rows] + classes[rows].astype(np.uint64) * np.uint64(keep_conflicts)
        _, first, text = np.unique(keys, return_index=True, return_inverse=True)
        disputed = np.bincount(text, classes[rows] != classes[rows[first]][text]) > 0
        reasons[rows] = np.where(disputed[text], "conflict", "duplicate")
        reasons[rows[first[~disputed]]] = ""
    reasons[test & np.isin(digests, digests[~test])] = "in_training"
    reasons[digests == 0] = "empty"
    return reasons
