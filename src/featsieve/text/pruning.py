"""Which terms of a corpus are worth storing. No label is looked at."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MOST_MIXED_COUNTS = 110_000_000
"""The non-zero counts that a study with `tokens: mixed` stores at most, so that a run fits in memory."""


def wanted_terms(
    terms: pa.Array, df: np.ndarray, tf: np.ndarray, min_df: int, keep: Iterable[str], most_counts: int | None
) -> np.ndarray:
    """The indices of the terms to store, given how many texts hold each (`df`) and its total count (`tf`).

    A term in fewer than `min_df` texts goes, since no split's training rows could have more of it.
    If the rest have over `most_counts` non-zero counts, those stay that recur most within the texts that
    hold them, as a text's subject does. In long texts that loses far less than dropping the rarest terms.
    The terms named in `keep`, in any letter case, always stay.
    """
    wanted = df >= min_df
    if most_counts is not None and df[wanted].sum() > most_counts:
        ranked = np.flatnonzero(wanted)
        ranked = ranked[np.lexsort((-df[ranked], -tf[ranked] / df[ranked]))]
        wanted[ranked[df[ranked].cumsum() > most_counts]] = False
    if names := [str(name).lower() for name in keep]:
        wanted |= pc.is_in(pc.utf8_lower(terms), pa.array(names)).to_numpy(zero_copy_only=False)
    return np.flatnonzero(wanted)
