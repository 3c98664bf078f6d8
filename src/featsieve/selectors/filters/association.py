"""How closely the columns of a table follow each other."""

from collections.abc import Iterator

import numpy as np

from featsieve.selectors.filters.evidence import BINS, bin_column
from featsieve.target.stratification import mid_ranks

_BLOCK = 200


def associations(x: np.ndarray, categorical: np.ndarray, others: np.ndarray) -> Iterator[np.ndarray]:
    """Each column's associations with the columns `others`, from 0 to 1. `x` has NaN for a missing cell.

    For two numbers it is the absolute Spearman correlation, and for a number and categories the correlation
    ratio of its ranks. For two sets of categories it is Cramér's V, scaled to 1 if the other's tell the
    column's. What chance gives many categories is taken off.
    """
    theirs, their_starts, their_freedom = _vectors(x[:, others], categorical[others])
    for start in range(0, x.shape[1], _BLOCK):
        is_category = categorical[start : start + _BLOCK]
        own, starts, freedom = _vectors(x[:, start : start + _BLOCK], is_category)
        shared = np.add.reduceat(np.add.reduceat((own @ theirs.T) ** 2, starts), their_starts, axis=1)
        chance = (is_category[:, None] | categorical[others]) * np.outer(freedom, their_freedom) / len(x)
        most = np.where(categorical[others], freedom[:, None], 1)
        yield from np.sqrt(((shared - chance) / np.maximum(most - chance, 1e-3)).clip(0, 1))


def standardised_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks such that the product of two columns' is their correlation. A missing cell has the mean rank."""
    ranks, order = np.zeros(len(values)), np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    ranks[order] = mid_ranks(values[order]) - (len(order) + 1) / 2
    return ranks / (np.linalg.norm(ranks) or 1)


def _vectors(x: np.ndarray, categorical: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A centred vector for each number and each bin of categories; each column's first, and its freedom."""
    vectors = []
    for values, is_category in zip(x.T, categorical, strict=True):
        if is_category:
            codes = bin_column(values, True, BINS)[1]
            sizes = np.bincount(codes)[:, None]
            vectors.append(((codes == np.arange(len(sizes))[:, None]) - sizes / len(x)) / np.sqrt(sizes))
        else:
            vectors.append(standardised_ranks(values)[None])
    counts = np.array([len(each) for each in vectors])
    return np.vstack(vectors, dtype=np.float32), counts.cumsum() - counts, counts - categorical
