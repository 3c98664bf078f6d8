"""Three ways to choose wavelengths by partial least squares (PLS)."""

from typing import Any

import numpy as np

from featsieve.learning.pls import Pls, fit_pls
from featsieve.selectors.narrowing import inner_folds, sample_rows
from featsieve.selectors.notes import Note
from featsieve.selectors.problem import Problem, model_input
from featsieve.selectors.ranking import rank
from featsieve.selectors.selection import Selection

CARS_ROW_SHARE, UVE_ROW_SHARE = 0.9, 0.8
FITS_AT_ONCE = 10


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
    order = rank(scores, problem.constant)
    return Selection(order, scores, int((scores > 1).sum()), notes=data.notes)


def uve(problem: Problem, k: int | None, *, fits: int, **options: Any) -> Selection:
    """Monte Carlo uninformative variable elimination (Cai, Li and Shao, 2008)."""
    data = _Calibration(problem, **options)
    batches = np.split(data.random_rows(fits, UVE_ROW_SHARE), range(FITS_AT_ONCE, fits, FITS_AT_ONCE))
    coef = np.vstack([data.fit(data.x, batch).coef[:, -1].copy() for batch in batches])
    spread, scores = coef.std(axis=0, ddof=1), np.zeros(problem.n_features)
    np.maximum.at(scores, data.owner, np.abs(coef.mean(axis=0)) / np.where(spread > 0, spread, np.inf))
    return Selection(rank(scores, problem.constant), scores, notes=data.notes)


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
