"""What one column of a table says about the target, and how closely it follows other columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from featsieve.datasets.spectra import band_columns, wavelengths
from featsieve.reporting.column_sheet import Spectrum
from featsieve.selectors.filters.evidence import WoeBins, bin_column, woe_bins
from featsieve.target import class_scores
from featsieve.target.stratification import mid_ranks

BINS = 10
WEAK_AUC, WEAK_IV, WEAK_CORRELATION = 0.55, 0.1, 0.1
CHANCE = 3
"""Chance is taken to reach this many standard errors."""
NEIGHBOURING, SPECTRA_COMPARED = 0.95, 500
"""In a spectrum, most columns have this correlation with the next. It is measured on that many rows."""
_BLOCK = 500


class Strength(NamedTuple):
    auc: float | None
    """From 0.5 to 1. With more classes than two, or labels, the mean over each against the rest."""
    woe: WoeBins | None
    """With two classes."""
    is_weak: bool
    """Both its AUC and its IV are low, or no more than chance gives on so few rows."""
    spearman: float | None = None
    """With a number, in place of the AUC."""

    @property
    def size(self) -> float:
        return self.auc or abs(self.spearman or 0)


def members_of(y: np.ndarray) -> csr_array:
    """Classes or labels x rows, with 1 where the row has it."""
    return csr_array(y.T if y.ndim == 2 else (np.ones(len(y)), (y, np.arange(len(y)))), dtype=float)


def aucs_of_column(values: np.ndarray, categorical: bool, members: csr_array) -> tuple[np.ndarray, int]:
    """Its AUC for each class or label against the other rows, and its degrees of freedom.

    An AUC is in the better direction, and NaN if a side has no row. `values` has NaN for a missing cell.
    Categories are ordered by the share of their rows that have the class.
    """
    if categorical:
        bins = members_of(bin_column(values, True, BINS)[1])
        counts, totals = (bins @ members.T).toarray(), bins.sum(axis=1)[:, None]
        order = np.argsort(-counts / np.maximum(totals, 1), axis=0)
        sides = np.stack([np.take_along_axis(each, order, 0) for each in (counts, totals - counts)])
        return class_scores.roc_auc(sides), max(len(totals) - 1, 1)
    known, ranks = ~np.isnan(values), np.zeros(len(values))
    ranks[known] = mid_ranks(values[known]) - (known.sum() + 1) / 2
    sizes = members @ known
    pairs = sizes * (known.sum() - sizes)
    return 0.5 + np.abs(members @ ranks) / np.where(pairs > 0, pairs, np.nan), 1


def strength(values: np.ndarray, categorical: bool, members: csr_array, positive: int | None) -> Strength:
    """A column that tells only one of many classes or labels is not weak, though its mean AUC is low."""
    woe = None
    if positive is not None:
        order = np.argsort(values)  # binning sorted values is several times quicker
        woe = woe_bins(values[order], members[[positive]].toarray()[0, order] > 0, categorical, BINS)
    aucs, freedom = aucs_of_column(values, categorical, members)
    sizes = np.diff(members.indptr)
    aucs, sizes = np.nan_to_num(aucs[sizes > 0], nan=0.5), sizes[sizes > 0]
    noise = 1 / sizes + 1 / np.maximum(len(values) - sizes, 1)
    auc, errors, reach = float(aucs.mean()), np.sqrt(noise / 12), CHANCE - 1 + np.sqrt(freedom)
    is_weak = auc < max(WEAK_AUC, 0.5 + errors.mean() * reach)
    is_weak &= (aucs < np.maximum(WEAK_AUC, 0.5 + errors * (reach + 1))).all()
    if woe:  # without any signal, IV / noise is about chi-squared
        freedom = len(woe.bins) - 1
        is_weak &= woe.iv < max(WEAK_IV, noise[0] * (freedom + CHANCE * np.sqrt(2 * freedom)))
    return Strength(auc, woe, bool(is_weak))


def strength_for_number(values: np.ndarray, categorical: bool, ranks: np.ndarray) -> Strength:
    """`ranks` are the target's. A column is weak if neither its order nor its bins explain them."""
    codes = bin_column(values, categorical, BINS)[1]
    sizes = np.bincount(codes)
    bin_means = (np.bincount(codes, ranks) / np.maximum(sizes, 1))[codes]
    of_bins = float(bin_means.std() / (ranks.std() or 1))  # the correlation ratio
    known = ~np.isnan(values)
    own, target = _standardised_ranks(np.column_stack([values[known], ranks[known]]))
    spearman, freedom = of_bins if categorical else float(own @ target), max(len(sizes) - 1, 1)
    # Without any signal, rows x the squared correlation is about chi-squared.
    is_weak = of_bins**2 < WEAK_CORRELATION**2 + (freedom + CHANCE * np.sqrt(2 * freedom)) / len(ranks)
    is_weak &= categorical or abs(spearman) < max(WEAK_CORRELATION, CHANCE / np.sqrt(max(known.sum(), 1)))
    return Strength(None, None, bool(is_weak), spearman)


def find_spectrum(x: np.ndarray, names: Sequence[str]) -> Spectrum | None:
    """The columns that are named like a spectrum, if they are as smooth as one. `x` is columns x rows."""
    bands = [at for at in band_columns(names) if not np.isnan(x[at]).all()]
    ranks = _standardised_ranks(x[bands, :SPECTRA_COMPARED].T)
    if len(bands) < 2 or np.median((ranks[1:] * ranks[:-1]).sum(axis=1)) < NEIGHBOURING:
        return None
    own, means = [names[at] for at in bands], np.nanmean(x[bands], axis=1).tolist()
    return Spectrum(names=own, wavelengths=wavelengths(own), means=means, chosen={})


def psi(earlier: np.ndarray, later: np.ndarray, categorical: bool) -> float:
    """The population stability index. It is the IV of a column for telling later rows from earlier ones."""
    is_later = np.arange(len(earlier) + len(later)) >= len(earlier)
    return woe_bins(np.concatenate([earlier, later]), is_later, categorical, BINS).iv


def closest_kept(x: np.ndarray, categorical: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column of `x`, which of the columns `kept` it follows most closely, and how closely.

    That is the absolute Spearman correlation for two numeric columns, and otherwise Cramér's V on their bins.
    """
    ranks = _standardised_ranks(x)
    indicators = _Indicators.of(x, categorical) if categorical.any() else None
    closest, association = np.empty(x.shape[1], dtype=np.intp), np.empty(x.shape[1])
    kept_ranks = ranks[kept].T
    for start in range(0, x.shape[1], _BLOCK):
        block = np.arange(start, min(start + _BLOCK, x.shape[1]))
        found, is_category = np.abs(ranks[block] @ kept_ranks), categorical[block]
        if indicators:
            found[is_category] = indicators.cramers_v(block[is_category], kept)
            pairs = np.ix_(~is_category, categorical[kept])
            found[pairs] = indicators.cramers_v(block[~is_category], kept[categorical[kept]])
        closest[block], association[block] = kept[found.argmax(axis=1)], found.max(axis=1)
    return closest, association.clip(0, 1)


class _Indicators(NamedTuple):
    """Each bin of each column as a row, holding 1 / √(the bin's size) for the data's rows in it."""

    rows: csr_array
    n_bins: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray, categorical: np.ndarray) -> "_Indicators":
        codes = np.array([bin_column(*each, BINS)[1] for each in zip(x.T, categorical, strict=True)])
        bins = (codes + (BINS + 1) * np.arange(len(codes))[:, None]).ravel()
        weights = (np.bincount(bins)[bins] ** -0.5).astype(np.float32)
        places, shape = (bins, np.tile(np.arange(len(x)), len(codes))), ((BINS + 1) * len(codes), len(x))
        return cls(csr_array((weights, places), shape), codes.max(axis=1) + 1)

    def cramers_v(self, columns: np.ndarray, kept: np.ndarray) -> np.ndarray:
        """Columns x kept, less what chance gives. It is 1 if the kept column's bin tells the other's."""
        own, other = ((each[:, None] * (BINS + 1) + np.arange(BINS + 1)).ravel() for each in (columns, kept))
        cells = self.rows[own] @ self.rows[other].toarray().T
        phi2 = (cells**2).reshape(len(columns), BINS + 1, len(kept), BINS + 1).sum(axis=(1, 3)) - 1
        own_freedom, other_freedom = self.n_bins[columns, None] - 1, self.n_bins[kept] - 1
        chance = own_freedom * other_freedom / max(self.rows.shape[1] - 1, 1)
        return np.sqrt(np.maximum(phi2 - chance, 0) / np.maximum(own_freedom - chance, 1e-3))


def _standardised_ranks(x: np.ndarray) -> np.ndarray:
    """Columns x rows, such that a product of two is their correlation. A missing cell has the mean rank."""
    ranks = np.zeros(x.shape[::-1], dtype=np.float32)
    for row, values in zip(ranks, x.T, strict=True):
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        row[order] = mid_ranks(values[order]) - (len(order) + 1) / 2
    return ranks / np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-9)
