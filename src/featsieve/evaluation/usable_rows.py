"""Which rows are split, in which order, and which must stay together."""

import numpy as np
from scipy.sparse import coo_array

from featsieve.datasets.duplicates import drop_reasons


def usable_rows(
    ids: np.ndarray, labels: np.ndarray, is_test: np.ndarray, digests: np.ndarray | None
) -> np.ndarray:
    """Row numbers without empty and repeated texts. A table, which has no digests, keeps every row.

    They are ordered by id, shorter first, so that a folder and its archive give the same splits and a
    table's numbered rows stay in their order.
    """
    order = np.array(sorted(range(len(ids)), key=lambda row: (len(ids[row]), ids[row])))
    if digests is None:
        return order
    return order[drop_reasons(digests[order], labels[order], is_test[order]) == ""]


def joint_groups(groups: np.ndarray, near_duplicates: np.ndarray | None) -> np.ndarray | None:
    """Rows that share the user's group, or are near-duplicates, directly or through others."""
    named = groups != ""
    if not named.any():
        return near_duplicates
    n = len(groups)
    own = np.where(named, n + np.unique(groups, return_inverse=True)[1], np.arange(n))
    if near_duplicates is None:
        return own
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(n), (own, 2 * n + near_duplicates)), shape=(3 * n, 3 * n))
    return connected_components(links, directed=False)[1][own]
