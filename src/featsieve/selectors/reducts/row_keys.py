"""Groups rows by a 64-bit key: a random linear combination of their codes, modulo 2⁶⁴.

Dropping a column from the key is one subtraction. Two rows that differ share a key with a chance
of about 2⁻⁶⁴ times the largest code.
"""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csc_array


def multipliers(n_columns: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**64, size=n_columns, dtype=np.uint64)


def positive_region_size(keys: np.ndarray, labels: np.ndarray) -> int:
    """How many rows share their key only with rows of their own label."""
    order = np.argsort(keys)
    keys, labels = keys[order], labels[order]
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    is_pure = np.minimum.reduceat(labels, starts) == np.maximum.reduceat(labels, starts)
    return int(np.diff(starts, append=len(keys))[is_pure].sum())


def drop_redundant(codes: csc_array, labels: np.ndarray, visits: Iterable[int]) -> list[int]:
    """Visit the columns in turn, drop each that the positive region does not need, and return those."""
    weights = multipliers(codes.shape[1])
    keys = codes @ weights
    region = positive_region_size(keys, labels)
    dropped = []
    for column in visits:
        without = keys - codes[:, [column]] @ weights[[column]]
        if positive_region_size(without, labels) == region:
            keys = without
            dropped.append(column)
    return dropped
