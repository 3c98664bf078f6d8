"""Entropy from whole counts, by table look-up.

With S the sum of n·log₂ n over the cells of a contingency table of N rows, H = log₂ N − S/N.
"""

from functools import lru_cache

import numpy as np

NOISE = 1e-12
"""Information below this many bits is rounding error."""


@lru_cache(maxsize=4)
def xlogx(n_rows: int) -> np.ndarray:
    """n·log₂ n for n = 0 to n_rows.

    The values lie on a binary grid on which their sums are exact. So the order of summation does not
    matter, and two tables with the same cells tie exactly.
    """
    counts = np.arange(n_rows + 1, dtype=np.float64)
    values = counts * np.log2(np.maximum(counts, 1))
    grid = 4 * np.spacing(max(values[-1], 1.0))
    return np.rint(values / grid) * grid


def mutual_information(joint: np.ndarray, first: np.ndarray, second: np.ndarray, n_rows: int) -> np.ndarray:
    """I(X;Y) in bits, from the sums S of the joint table and of its two margins."""
    bits = joint - first
    bits += xlogx(n_rows)[-1] - second
    bits /= n_rows
    bits *= bits > NOISE
    return np.abs(bits, out=bits)
