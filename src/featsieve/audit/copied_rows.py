"""Telling a table's copied rows, as oversampling makes them, from rows that repeat by nature.

Where rows repeat by nature, as with a few flags, rows that are almost equal are at least as common as equal
ones. Copies have no such neighbours. So the share of rows that repeat is compared with the share that would
newly meet another row if a quarter of the columns were removed.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from featsieve.datasets.duplicates import drop_reasons
from featsieve.learning.row_batches import row_batches

_DRAWS = 8
_TIMES_CHANCE = 1.5
_LEAST_SHARE, _FEWEST_REPEATED = 0.02, 3  # a class with fewer repeats keeps them: they cannot move a score
_FEW_PATTERNS = 0.05  # with so few distinct rows for its size, a table counts cases, and is not padded
_BLOCK_CELLS = 1_000_000


def row_digests(values: np.ndarray, columns: np.ndarray | None = None) -> np.ndarray:
    """A hash of each row: the sum of its cells' hashes, so that columns can be taken out by subtraction."""
    salts: np.ndarray = np.random.default_rng(0).integers(2**64, size=(values.shape[1],), dtype=np.uint64)
    wanted = slice(None) if columns is None else columns
    digests = np.empty(len(values), dtype=np.uint64)
    for rows in row_batches(len(values), values.shape[1], _BLOCK_CELLS):
        block = values[rows, wanted]
        bits = np.where(np.isnan(block), np.inf, block + 0.0).view(np.uint64) + salts[wanted]  # -0 is 0
        for _ in range(3):  # a small whole number sets only a float's top bits, so they are spread
            bits ^= bits >> np.uint64(32)
            bits *= np.uint64(0x9E3779B97F4A7C15)
        digests[rows] = bits.sum(axis=1)
    return digests


def copy_reasons(values: np.ndarray, classes: np.ndarray, is_test: np.ndarray) -> np.ndarray:
    """For each row "duplicate" if it copies an earlier one, "in_training" for such a test row, or "".

    A copy has the class of its original. Equal rows of different classes cannot flatter a score.
    """
    digests = row_digests(values) + row_digests(classes[:, None] + 0.5) * np.uint64(3)
    _, first, pattern, counts = np.unique(digests, return_index=True, return_inverse=True, return_counts=True)
    n_varying = (
        np.fmin.reduce(values) < np.fmax.reduce(values)
    ).sum()  # in one column, any repeat is natural
    if n_varying < 2 or len(first) == len(values) or len(first) <= _FEW_PATTERNS * len(values):
        return np.full(len(values), "", dtype="U11")
    crowded = np.array(list(_with_neighbours(values[first], digests[first])))
    tested = np.bincount(pattern, is_test)
    repeated = np.maximum(tested, counts - tested) > 1

    copied = np.zeros(len(first), dtype=bool)
    for each in np.flatnonzero(np.bincount(classes[first], repeated) >= _FEWEST_REPEATED):
        members = classes[first] == each
        if repeated[members].mean() > _TIMES_CHANCE * crowded[:, members].mean(axis=1).max() + _LEAST_SHARE:
            copied |= members
    shared = (tested > 0) & (tested < counts)
    if shared.any() and (
        shared[tested > 0].mean() > _TIMES_CHANCE * crowded[:, tested > 0].mean(axis=1).max()
        or _more_than_in_training(shared[pattern[is_test]], (counts - tested)[pattern[~is_test]] > 1)
    ):
        copied |= shared
    # One row that is far commoner than the others is a default, such as all zeros.
    others = np.sort(counts)[:-1]
    copied &= counts <= max(20, 10 * others.max(initial=1))
    return np.where(copied[pattern], drop_reasons(pattern + 1, classes, is_test), "")


def _more_than_in_training(test_repeats: np.ndarray, training_repeats: np.ndarray) -> bool:
    """By nature a test row would equal a training row about as often as another training row does."""
    excess = test_repeats.mean() - _TIMES_CHANCE * training_repeats.mean()
    return bool(excess > 2 / np.sqrt(len(test_repeats)))  # four standard errors or more


def _with_neighbours(distinct: np.ndarray, digests: np.ndarray) -> Iterator[np.ndarray]:
    """For each of several draws of columns, the rows that equal another once those are removed."""
    random = np.random.default_rng(0)
    sample = distinct[:: max(1, len(distinct) // 5000)]
    # Columns that say the same, such as a product and its price, are removed together. One with a value for
    # most rows, such as an amount, is never removed: it rules out chance by itself.
    alike: dict[bytes, list[int]] = defaultdict(list)
    for column in range(sample.shape[1]):
        codes, values = pd.factorize(sample[:, column], use_na_sentinel=False)
        if 1 < len(values) <= max(len(sample) / 2, 20):
            alike[codes.tobytes()].append(column)
    removable, n_removed = list(alike.values()), max(2, -(-len(alike) // 4))
    for draw in range(_DRAWS):
        # Half the draws take neighbouring columns, since those of a one-hot code only change together.
        order = np.roll(np.arange(len(alike)), -len(alike) * draw // _DRAWS)
        order = random.permutation(order) if draw % 2 else order
        removed = np.array([column for i in order[:n_removed] for column in removable[i]], dtype=int)
        shortened = digests - row_digests(distinct, removed)
        _, pattern, counts = np.unique(shortened, return_inverse=True, return_counts=True)
        yield counts[pattern] > 1
