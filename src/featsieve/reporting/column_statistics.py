"""What one column of a table says about the target."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from featsieve.datasets.spectra import band_columns, wavelengths
from featsieve.reporting.column_sheet import Spectrum
from featsieve.selectors.filters.association import standardised_ranks
from featsieve.selectors.filters.evidence import BINS, WoeBins, bin_column, woe_bins
from featsieve.target import class_scores
from featsieve.target.base import Target
from featsieve.target.stratification import mid_ranks

NEIGHBOURING, SPECTRA_COMPARED = 0.95, 500
"""In a spectrum, most columns have this correlation with the next. It is measured on that many rows."""


class Strength(NamedTuple):
    auc: float | None
    """From 0.5 to 1. With more classes than two, or labels, the mean over each against the rest."""
    woe: WoeBins | None
    """With two classes."""
    spearman: float | None = None
    """With a number, in place of the AUC."""

    @property
    def size(self) -> float:
        return self.auc or abs(self.spearman or 0)


def members_of(y: np.ndarray) -> csr_array:
    """Classes or labels x rows, with 1 where the row has it."""
    return csr_array(y.T if y.ndim == 2 else (np.ones(len(y)), (y, np.arange(len(y)))), dtype=float)


def aucs_of_column(values: np.ndarray, categorical: bool, members: csr_array) -> np.ndarray:
    """Its AUC for each class or label against the other rows.

    An AUC is in the better direction, and NaN if a side has no row. `values` has NaN for a missing cell.
    Categories are ordered by the share of their rows that have the class.
    """
    if categorical:
        bins = members_of(bin_column(values, True, BINS)[1])
        counts, totals = (bins @ members.T).toarray(), bins.sum(axis=1)[:, None]
        order = np.argsort(-counts / np.maximum(totals, 1), axis=0)
        sides = np.stack([np.take_along_axis(each, order, 0) for each in (counts, totals - counts)])
        return class_scores.roc_auc(sides)
    known, ranks = ~np.isnan(values), np.zeros(len(values))
    ranks[known] = mid_ranks(values[known]) - (known.sum() + 1) / 2
    sizes = members @ known
    pairs = sizes * (known.sum() - sizes)
    return 0.5 + np.abs(members @ ranks) / np.where(pairs > 0, pairs, np.nan)


def strengths(x: np.ndarray, categorical: np.ndarray, y: np.ndarray, target: Target) -> Iterator[Strength]:
    """`x` is columns x rows."""
    if not target.names:
        yield from map(strength_for_number, x, categorical, repeat(mid_ranks(y)))
        return
    members, woe = members_of(y), None
    for values, is_categorical in zip(x, categorical, strict=True):
        if target.positive_code is not None:
            order = np.argsort(values)  # binning sorted values is several times quicker
            woe = woe_bins(values[order], y[order] == target.positive_code, is_categorical, BINS)
        aucs = aucs_of_column(values, is_categorical, members)[np.diff(members.indptr) > 0]
        yield Strength(float(np.nan_to_num(aucs, nan=0.5).mean()), woe)


def strength_for_number(values: np.ndarray, categorical: bool, ranks: np.ndarray) -> Strength:
    """`ranks` are the target's. A category stands for the mean of its rows' ranks."""
    if categorical:
        codes = bin_column(values, True, BINS)[1]
        means = np.bincount(codes, ranks) / np.maximum(np.bincount(codes), 1)
        return Strength(None, None, float(means[codes].std() / (ranks.std() or 1)))
    known = ~np.isnan(values)
    return Strength(None, None, float(standardised_ranks(values[known]) @ standardised_ranks(ranks[known])))


def find_spectrum(x: np.ndarray, names: Sequence[str]) -> Spectrum | None:
    """The columns that are named like a spectrum, if they are as smooth as one. `x` is columns x rows."""
    bands = [at for at in band_columns(names) if not np.isnan(x[at]).all()]
    ranks = np.array([standardised_ranks(x[at, :SPECTRA_COMPARED]) for at in bands])
    if len(bands) < 2 or np.median((ranks[1:] * ranks[:-1]).sum(axis=1)) < NEIGHBOURING:
        return None
    own, means = [names[at] for at in bands], np.nanmean(x[bands], axis=1).tolist()
    return Spectrum(names=own, wavelengths=wavelengths(own), means=means, chosen={})
