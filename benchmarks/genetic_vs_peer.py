"""Times `ga` on Sonar beside sklearn-genetic-opt: the same SVM, folds, threads and number of subsets.

    uv pip install --target PEERS --no-deps sklearn-genetic-opt deap moocore cffi pycparser tqdm
    PYTHONPATH=PEERS python -m benchmarks.genetic_vs_peer

FEATSIEVE_DATA names the folder of the corpora. Our time is all of `make_selector(...).fit`, once compiled.
"""

import argparse
import random
import re
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.model_selection import PredefinedSplit
from sklearn.svm import SVC
from sklearn_genetic import GAFeatureSelectionCV
from sklearn_genetic.callbacks.base import BaseCallback

from benchmarks.corpora import data_folder
from benchmarks.selector_peers import timed
from featsieve import make_selector
from featsieve.selectors.problem import Problem
from featsieve.selectors.threads import limit_threads
from featsieve.selectors.wrapper import Validation

C, SIGMA, FOLDS, POPULATION = 13.7, 10.6, 5, 30
GAMMA = 1 / (2 * SIGMA**2)
TARGET = 3


class StopAtSubsets(BaseCallback):
    def __init__(self, count: int) -> None:
        self.count = count

    def on_step(self, record: Any = None, logbook: Any = None, estimator: Any = None) -> bool:
        return len(estimator.fitness_cache) >= self.count


def peer_search(validation: Validation, n_subsets: int, n_jobs: int) -> GAFeatureSelectionCV:
    """With its cache on, and with scikit-learn's checks, the refit and the progress bar off."""
    random.seed(0)
    np.random.seed(0)
    search = GAFeatureSelectionCV(
        SVC(C=C, gamma=GAMMA),
        cv=PredefinedSplit(validation.fold),
        population_size=POPULATION,
        generations=10_000,
        n_jobs=n_jobs,
        refit=False,
        verbose=False,
    )
    with config_context(assume_finite=True, skip_parameter_validation=True), limit_threads(1):
        return search.fit(validation.x, validation.y, callbacks=StopAtSubsets(n_subsets))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--generations", type=int, default=100)
    options = parser.parse_args()
    cells = np.loadtxt(data_folder() / "uci/sonar.all-data", dtype=str, delimiter=",")
    x, y = cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]
    validation = Validation(Problem(x, y, np.zeros(x.shape[1], bool)), np.arange(x.shape[1]), FOLDS, None)

    settings = {"c": C, "sigma": SIGMA, "folds": FOLDS, "population": POPULATION}
    selector = make_selector("ga", n_jobs=options.threads, generations=options.generations, **settings)
    ours = timed(lambda: selector.fit(x, y), 3)
    n_ours = int(re.findall(r"([\d,]+) distinct subsets", selector.notes_[-1])[0].replace(",", ""))
    # Its processes can cost more than they save, so it may leave some of the threads unused.
    runs = [timed(lambda n=n: peer_search(validation, n_ours, n), 1) for n in {1, options.threads}]
    peer = min(runs, key=lambda run: run.wall)
    scored = {mask: entry["fitness"][0] for mask, entry in peer.result.fitness_cache.items()}

    print(f"| {options.threads} thread(s) | distinct subsets | seconds | CPU s | best accuracy | features |")
    print("|---|---|---|---|---|---|")
    for name, run, count, accuracy, size in (
        ("featsieve", ours, n_ours, selector.history_[-1], len(selector.order_)),
        ("sklearn-genetic-opt", peer, len(scored), max(scored.values()), peer.result.support_.sum()),
    ):
        print(f"| {name} | {count:,} | {run.wall:.2f} | {run.cpu:.2f} | {accuracy:.4f} | {size} |")

    # The peer can stop only between generations, so the times are compared per subset.
    ratio = (peer.wall / len(scored)) / (ours.wall / n_ours)
    gaps = np.abs([validation.svm(np.flatnonzero(mask), C, GAMMA) - score for mask, score in scored.items()])
    print(f"\n{ratio:.1f} times faster per subset; the target is {TARGET}.")
    print(f"Our fitness equals the peer's on {(gaps < 1e-9).sum():,} of its {len(gaps):,} subsets.")
    print(f"The largest gap is {gaps.max():.4f}; one row is {1 / len(y):.4f}.")
    if ratio < TARGET:
        raise SystemExit("The target is missed.")


if __name__ == "__main__":
    main()
