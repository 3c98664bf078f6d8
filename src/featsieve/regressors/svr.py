"""Support vector regression with a Gaussian kernel."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from featsieve.classifiers.base import Regressor, Training
from featsieve.learning.kernel import Kernel, scaled_gamma
from featsieve.learning.row_batches import dense
from featsieve.regressors.tuning import best_setting, standardised
from featsieve.target.stratification import stratified_sample

COSTS, GAMMA_SHARES = (0.3, 3, 30, 300), (1, 0.1)
ROWS_TO_TUNE = 1000


@dataclass(frozen=True)
class KernelSum(Regressor):
    """The intercept, plus each vector's `coef` times exp(-gamma x its squared distance from the row)."""

    vectors: Any
    coef: np.ndarray
    intercept: float
    gamma: float

    def values(self, x: Any) -> np.ndarray:
        return self._kernel.times(x, self.coef) + self.intercept

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(self.vectors, self.gamma)


def fit(training: Training, **options: Any) -> KernelSum:
    """`options` are those of scikit-learn's SVR, for a target of deviation 1. Inner folds set C and gamma."""
    training, mean, scale = standardised(training)
    costs = [options.pop("C")] if "C" in options else COSTS
    usual = scaled_gamma(training.x)
    gammas = [options.pop("gamma")] if "gamma" in options else [usual * share for share in GAMMA_SHARES]
    settings = [{"C": cost, "gamma": gamma, **options} for cost, gamma in product(costs, gammas)]
    rows = stratified_sample(training.target.strata(training.y), ROWS_TO_TUNE, training.seed)
    best = _solve(training, best_setting(training.of_rows(rows), settings, _solve))
    return KernelSum(best.vectors, scale * best.coef, mean + scale * best.intercept, best.gamma)


def _solve(training: Training, options: dict[str, Any]) -> KernelSum:
    from sklearn.svm import SVR

    svr = SVR(**options).fit(training.x, training.y)
    vectors = csr_array(svr.support_vectors_) if training.weighting else svr.support_vectors_
    return KernelSum(vectors, dense(svr.dual_coef_).ravel(), float(svr.intercept_[0]), float(svr._gamma))
