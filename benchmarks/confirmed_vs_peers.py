"""The confirmed columns against BorutaPy's and hidimstat's, on planted tables: power, false share, CPU time.

    uv pip install Boruta hidimstat
    python -m benchmarks.confirmed_vs_peers [--first-seed N] [--seeds N] [--slow-seeds N]

BorutaPy runs as its README shows: a forest of depth 5, with n_estimators="auto". hidimstat's methods take a
class as a number. All use one thread, and a false discovery rate of 10% where they have one.
"""

import argparse
import warnings
from collections.abc import Callable
from time import process_time

import numpy as np
from boruta import BorutaPy
from hidimstat import DesparsifiedLasso, ModelXKnockoff
from scipy.linalg import cholesky, toeplitz
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from threadpoolctl import threadpool_limits

from featsieve import make_selector
from featsieve.selectors.related import confirmed

Planted = tuple[np.ndarray, np.ndarray, int]
"""A table, its labels, and how many of its first columns are relevant."""


def clusters(seed: int) -> Planted:
    """Five informative columns and five mixtures of them."""
    x, y = make_classification(1000, 100, n_informative=5, n_redundant=5, shuffle=False, random_state=seed)
    return x, y, 10


def fading(seed: int) -> Planted:
    """Eight linear effects from strong to faint; every other column is a flag."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(800, 50))
    x[:, ::2] = np.sign(x[:, ::2])
    return x, x[:, :8] @ np.geomspace(1.2, 0.25, 8) + rng.logistic(size=800) > 0, 8


def interactions(seed: int) -> Planted:
    """A product of two columns, a square and a step, in three classes."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(900, 40))
    score = 2 * x[:, 0] * x[:, 1] + x[:, 2] ** 2 + (x[:, 3] > 0) + rng.normal(0, 0.5, 900)
    return x, np.digitize(score, np.quantile(score, [1 / 3, 2 / 3])), 4


def _linear(seed: int, n_rows: int, n_true: int, n_noise: int, correlation: float) -> Planted:
    """A number. Neighbours are correlated among the true columns, and among the noise."""
    rng = np.random.default_rng(seed)
    true, noise = (
        rng.normal(size=(n_rows, n)) @ cholesky(toeplitz(correlation ** np.arange(n)))
        for n in (n_true, n_noise)
    )
    weights = rng.choice([-1, 1], n_true) * rng.uniform(0.2, 1, n_true)
    return np.hstack([true, noise]), true @ weights + rng.normal(0, 2, n_rows), n_true


def correlated(seed: int) -> Planted:
    return _linear(seed, 400, 20, 60, 0.7)


def wide(seed: int) -> Planted:
    return _linear(seed, 200, 12, 288, 0.3)


def ours(x: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    return confirmed(10 ** -make_selector("related", random_state=seed).fit(x, y).scores_)


def our_boruta(x: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    return make_selector("boruta", random_state=seed).fit(x, y).get_support()


def boruta_py(x: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    forest = RandomForestClassifier(class_weight="balanced", max_depth=5)
    forest = RandomForestRegressor(max_depth=5, max_features=1 / 3) if y.dtype == float else forest
    return BorutaPy(forest, n_estimators="auto", random_state=seed).fit(x, y * 1).support_


def knockoffs(x: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    method = ModelXKnockoff(random_state=seed)
    method.fit_importance(x, y * 1.0)
    return method.fdr_selection(0.1)


def debiased_lasso(x: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    method = DesparsifiedLasso(random_state=seed)
    method.fit_importance(x, y * 1.0)
    return method.fdr_selection(0.1) != 0


def measure(select: Callable[..., np.ndarray], table: Callable[[int], Planted], seeds: range) -> str:
    rows = []
    for seed in seeds:
        x, y, relevant = table(seed)
        start = process_time()
        chosen = select(x, y, seed)
        rows.append(
            (process_time() - start, chosen[:relevant].sum(), chosen[relevant:].sum() / (chosen.sum() or 1))
        )
    seconds, found, false = np.mean(rows, axis=0)
    return f"{len(seeds)} | {seconds:.2g} | {found:.1f} of {relevant} | {false:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=20, help="tables of each kind")
    parser.add_argument("--slow-seeds", type=int, default=2, help="the same for the two Borutas")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| table | method | tables | CPU seconds | found | false share |\n|---|---|--:|--:|--:|--:|")
    for table in (clusters, fading, interactions, correlated, wide):
        for select in (ours, knockoffs, debiased_lasso, *[our_boruta, boruta_py] * bool(options.slow_seeds)):
            count = options.slow_seeds if select in (our_boruta, boruta_py) else options.seeds
            with threadpool_limits(1):
                row = measure(select, table, range(options.first_seed, options.first_seed + count))
            print(f"| {table.__name__} | {select.__name__} | {row} |", flush=True)


if __name__ == "__main__":
    main()
