"""Time and peak memory of one fit to k = 1,000, each method in a process of its own.

    python -m benchmarks.selectors_at_scale                  # the whole 20-class Fudan matrix
    python -m benchmarks.selectors_at_scale --data wide --methods mrmr relieff

The inputs other than Fudan are seeded and synthetic. Memory includes the input and the interpreter.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import joblib
import numpy as np
from scipy.sparse import csr_array

from benchmarks.commands import own_peak_mb
from benchmarks.corpora import count_matrix
from benchmarks.selector_peers import timed
from featsieve import make_selector
from featsieve.selectors.registry import METHODS

DEFAULT_METHODS = "ig rdc fisher mrmr mifs jmi cmim mrdc cfs relieff relieff_prob mrmr_relieff"


def documents(n_rows: int, length: int, n_terms: int) -> tuple[csr_array, np.ndarray]:
    """Zipf's law, with a tenth of the words shifted by the class."""
    rng, y = np.random.default_rng(0), np.arange(n_rows) % 10
    terms = (n_terms ** rng.random((n_rows, length), dtype=np.float32)).astype(np.int32)
    terms[:, ::10] += 50 * y[:, None].astype(np.int32)
    starts = np.arange(n_rows + 1, dtype=np.int32) * length
    x = csr_array((np.ones(terms.size, dtype=np.int32), terms.ravel(), starts))
    x.sum_duplicates()
    return x, y


def table(n_rows: int, n_columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Gaussian noise, with 20 columns shifted by the class."""
    x, y = np.random.default_rng(0).normal(size=(n_rows, n_columns)), np.arange(n_rows) % 3
    x[:, :20] += 0.5 * y[:, None]
    return x, y


DATA = {
    "fudan20": lambda: count_matrix("fudan20"),
    "long_texts": lambda: documents(100_000, 800, 500_000),
    "short_texts": lambda: documents(1_000_000, 20, 200_000),
    "wide": lambda: table(200, 50_000),
    "tall": lambda: table(200_000, 200),
}


def measure(method: str, path: Path, threads: int) -> str:
    x, y = joblib.load(path)
    if not isinstance(x, np.ndarray) or "table" in METHODS[method].kinds:
        few = np.random.default_rng(0).permutation(len(y))[:200]
        make_selector(method, 2).fit(x[few][:, :2000], y[few])  # compiles it
        run = timed(lambda: make_selector(method, 1000, n_jobs=threads).fit(x, y), 1)
        return f"{run.wall:.2f} | {run.cpu:.2f} | {own_peak_mb():,.0f} | {len(run.result.order_):,}"
    return "for text only | | |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", choices=DATA, default="fudan20")
    parser.add_argument(
        "--methods", nargs="+", choices=METHODS, default=DEFAULT_METHODS.split(), metavar="NAME"
    )
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    x, y = DATA[options.data]()
    print(f"{options.data}: {x.shape[0]:,} x {x.shape[1]:,}\n")
    print("| method | wall s | CPU s | peak MB | features |\n" + "|---" * 5 + "|")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        joblib.dump((x, y), path := Path(folder, "input"))
        for method in options.methods:
            print(
                f"| {method} | {pool.submit(measure, method, path, options.threads).result()} |", flush=True
            )


if __name__ == "__main__":
    main()
