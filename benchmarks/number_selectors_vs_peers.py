"""Times `cars` beside nirs4all's CARS, and `relieff` for a number beside skrebate's ReliefF.

    uv pip install nirs4all skrebate
    python -m benchmarks.number_selectors_vs_peers

The inputs are simulated from a seed. Times are CPU seconds on one thread, the least of `--repeats` after a
first small run. Both CARS run 50 rounds with 5 folds and up to 10 components, and both ReliefF use 10
neighbours of every row. skrebate's mode for a number is another method than RReliefF, so its scores differ.
"""

import argparse
from collections.abc import Callable
from time import process_time

import numpy as np
from nirs4all.operators.transforms import CARS
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import make_friedman1
from sklearn.model_selection import GridSearchCV
from skrebate import ReliefF
from threadpoolctl import threadpool_limits

from featsieve import make_selector

Select = Callable[[np.ndarray, np.ndarray], np.ndarray]
NEW_ROWS = 500

BY_CARS: dict[str, Select] = {
    "cars": lambda x, y: make_selector("cars").fit(x, y).order_,
    "nirs4all": lambda x, y: CARS(random_state=0).fit(x, y).selected_indices_,
}
BY_RELIEF: dict[str, Select] = {
    "relieff": lambda x, y: make_selector("relieff").fit(x, y).order_,
    "skrebate": lambda x, y: ReliefF(n_neighbors=10).fit(x, y).top_features_,
}


def spectra(n_rows: int, n_columns: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Mixtures of twelve substances with overlapping bands. The target is the amount of the first."""
    rng, axis = np.random.default_rng(seed), np.linspace(0, 1, n_columns)
    centres, widths = rng.random((12, 4, 1)), rng.uniform(0.01, 0.1, (12, 4, 1))
    pure = np.exp(-(((axis - centres) / widths) ** 2)).sum(axis=1)
    amounts = rng.random((n_rows, 12))
    return amounts @ pure + rng.normal(0, 0.05, (n_rows, n_columns)), amounts[:, 0]


def timed(select: Select, x: np.ndarray, y: np.ndarray, repeats: int) -> tuple[float, np.ndarray]:
    select(x[:40, :20], y[:40])
    seconds = []
    for _ in range(repeats):
        start = process_time()
        chosen = select(x, y)
        seconds.append(process_time() - start)
    return min(seconds), chosen


def print_row(shape: str, results: dict[str, tuple[float, str]]) -> None:
    (ours, _), (theirs, _) = results.values()
    cells = " | ".join(f"{name}: {seconds:.3f} s, {found}" for name, (seconds, found) in results.items())
    print(f"| {shape} | {cells} | {theirs / ours:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    print("| rows x columns | featsieve | peer | times as fast |\n|---|---|---|--:|")
    for n_rows, n_columns in ((80, 700), (200, 100), (500, 1000)):
        x, y = spectra(NEW_ROWS + n_rows, n_columns, given.seed)
        results = {}
        for name, select in BY_CARS.items():
            seconds, chosen = timed(select, x[:n_rows], y[:n_rows], given.repeats)
            pls = GridSearchCV(PLSRegression(), {"n_components": range(1, min(len(chosen), 12) + 1)})
            r2 = pls.fit(x[:n_rows, chosen], y[:n_rows]).score(x[n_rows:, chosen], y[n_rows:])
            results[name] = seconds, f"{len(chosen)} columns, R² {r2:.3f} on new rows"
        print_row(f"{n_rows} x {n_columns}", results)
    for n_rows, n_columns in ((300, 500), (1000, 50)):
        x, y = make_friedman1(n_rows, n_columns, noise=1.0, random_state=given.seed)
        results = {}
        for name, select in BY_RELIEF.items():
            seconds, order = timed(select, x, y, given.repeats)
            results[name] = seconds, f"{(order[:5] < 5).sum()} of the 5 true columns in the top 5"
        print_row(f"{n_rows} x {n_columns}", results)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
