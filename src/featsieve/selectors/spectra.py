"""The methods that papers on spectra compare with. All but `spa` rest on partial least squares (PLS)."""

from typing import Any

import numpy as np

from featsieve.learning.pls import Pls, fit_pls
from featsieve.learning.row_batches import row_batches
from featsieve.selectors.narrowing import candidate_columns, in_order_of, inner_folds, sample_rows
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import rank, ranked, significant
from featsieve.selectors.selection import Note, Selection

CARS_ROW_SHARE, UVE_ROW_SHARE = 0.9, 0.8
FITS_AT_ONCE = 10
LONGEST_CHAIN = 30
"""Without k, chains are followed this far."""
EXHAUSTED = 1e-12
"""A standardised column with less variance left than this lies in the span of the chain."""


class _Calibration:
    """The rows, their encoding and inner folds, and the number of components that suits all columns."""

    def __init__(self, problem: Problem, *, max_components: int, folds: int, max_rows: int | None) -> None:
        sample, notes = sample_rows(problem, max_rows)
        x, self.owner = model_input(sample)
        self.x = x.tocsc() if problem.kind == "counts" else np.asfortranarray(x)  # columns are cut out often
        self.y, self.folds = sample.y, inner_folds(sample, folds)
        self.rng = np.random.default_rng(problem.seed)
        self.n_components = max_components
        self.n_components = int(self.fit(self.x, self.folds).held_out_errors(self.folds).argmin()) + 1
        self.notes = (*notes, Note.of("pls.components", n=self.n_components, folds=folds))

    def random_rows(self, count: int, share: float) -> np.ndarray:
        """That many masks, each of that share of the rows."""
        places = self.rng.permuted(np.tile(np.arange(len(self.y)), (count, 1)), axis=1)
        return places < round(share * len(self.y))

    def fit(self, x: Any, subsets: np.ndarray) -> Pls:
        return fit_pls(x, self.y, subsets, min(self.n_components, x.shape[1]))


def vip(problem: Problem, k: int | None, **options: Any) -> Selection:
    """Variable importance in projection (Wold, 1993). As a pool, it keeps the features above 1."""
    data = _Calibration(problem, **options)
    pls = data.fit(data.x, np.ones((1, len(data.y)), dtype=bool))
    shares = np.bincount(data.owner, pls.explained[0] @ np.square(pls.weights[0]))
    scores = np.sqrt(shares / (shares.mean() or 1))
    return ranked(scores, problem.constant, natural_size=int((scores > 1).sum()), notes=data.notes)


def uve(problem: Problem, k: int | None, *, fits: int, **options: Any) -> Selection:
    """Monte Carlo uninformative variable elimination (Cai, Li and Shao, 2008)."""
    data = _Calibration(problem, **options)
    batches = np.split(data.random_rows(fits, UVE_ROW_SHARE), range(FITS_AT_ONCE, fits, FITS_AT_ONCE))
    coef = np.vstack([data.fit(data.x, batch).coef[:, -1].copy() for batch in batches])
    spread, scores = coef.std(axis=0, ddof=1), np.zeros(problem.n_features)
    np.maximum.at(scores, data.owner, np.abs(coef.mean(axis=0)) / np.where(spread > 0, spread, np.inf))
    return ranked(scores, problem.constant, notes=data.notes)


def cars(problem: Problem, k: int | None, *, rounds: int, own_size: bool, **options: Any) -> Selection:
    """Competitive adaptive reweighted sampling (Li, Liang, Xu and Cao, 2009)."""
    data, constant = _Calibration(problem, **options), problem.constant
    living = np.flatnonzero(~constant) if not constant.all() else np.arange(problem.n_features)
    n_first = len(living)
    last_round, size = np.full(problem.n_features, -1), np.zeros(problem.n_features)
    errors = []
    for number, quota in enumerate(np.geomspace(n_first, 2, rounds)):
        last_round[living] = number
        columns = np.flatnonzero(last_round[data.owner] == number)
        pls = data.fit(data.x[:, columns], np.vstack([data.folds, data.random_rows(1, CARS_ROW_SHARE)]))
        errors.append(pls.held_out_errors(data.folds).min())
        size[living] = np.sqrt(np.bincount(data.owner[columns], np.square(pls.coef[-1, -1]))[living])
        living = living[rank(size[living], k=int(quota + 1e-9))]
        if total := size[living].sum():
            living = living[data.rng.multinomial(n_first, size[living] / total) > 0]
        living = np.union1d(living, problem.keep)
    n_best = int((last_round >= np.argmin(errors)).sum())
    order = np.lexsort((-size, -last_round))
    return Selection(order[:n_best] if own_size else order, natural_size=n_best, notes=data.notes)


def spa(
    problem: Problem, k: int | None, *, own_size: bool, max_starts: int, max_rows: int | None
) -> Selection:
    """The successive projections algorithm (Araújo et al., 2001), which finds columns that overlap least."""
    sample, notes = sample_rows(problem, max_rows)
    x, owner = model_input(sample)
    x -= x.mean(axis=0)
    starts = np.flatnonzero(np.isin(owner, candidate_columns(problem, None)[0]))
    if not len(starts):
        return Selection(problem.keep)
    starts = starts[np.linspace(0, len(starts) - 1, min(max_starts, len(starts))).astype(np.intp)]
    kept = np.flatnonzero(np.isin(owner, problem.keep))
    beginnings = np.column_stack([np.tile(kept, (len(starts), 1)), starts])
    length = max(len(kept) + 1, min(k or LONGEST_CHAIN, len(x) - 2, x.shape[1]))
    batches = row_batches(len(starts), length * len(x) + x.shape[1])
    found = [_chains(x, sample.y, beginnings[batch], length) for batch in batches]
    chains, errors = map(np.vstack, zip(*found, strict=True))
    errors[:, : len(kept) if own_size else length - 1] = np.inf
    best, last = np.unravel_index(significant(errors).argmin(), errors.shape)
    order = np.array(list(dict.fromkeys(owner[chains[best, : last + 1 if own_size else length]])))
    return Selection(order if own_size else in_order_of(order, np.arange(problem.n_features)), notes=notes)


def _chains(
    x: np.ndarray, y: np.ndarray, beginnings: np.ndarray, length: int
) -> tuple[np.ndarray, np.ndarray]:
    """Chains x steps: the columns taken, and the leave-one-out error of least squares on them so far."""
    n_chains, n_rows = len(beginnings), len(x)
    chains, errors = np.empty((n_chains, length), dtype=np.intp), np.empty((n_chains, length))
    basis = np.zeros((n_chains, length, n_rows))
    unspanned = np.tile(np.square(x).sum(axis=0), (n_chains, 1))
    left, leverage = np.tile(y - y.mean(), (n_chains, 1)), np.full((n_chains, n_rows), 1 / n_rows)
    for at in range(length):
        chains[:, at] = beginnings[:, at] if at < beginnings.shape[1] else unspanned.argmax(axis=1)
        new = x.T[chains[:, at]]
        new -= (new[:, None] @ basis[:, :at].mT @ basis[:, :at])[:, 0]
        squares = np.vecdot(new, new)[:, None]
        basis[:, at] = new = new / np.sqrt(np.where(squares > EXHAUSTED * n_rows, squares, np.inf))
        unspanned -= np.square(new @ x)
        unspanned[np.arange(n_chains), chains[:, at]] = -np.inf
        left -= np.vecdot(left, new)[:, None] * new
        leverage += np.square(new)
        errors[:, at] = np.square(left / np.maximum(1 - leverage, EXHAUSTED)).sum(axis=1)
    return chains, errors
