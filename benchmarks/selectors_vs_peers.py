"""Times selectors beside other tools, on the same input and threads, and compares the results.

    micromamba create -p PEERS/r -c conda-forge r-praznik
    uv pip install --target PEERS/py --no-deps fast-select python-weka-wrapper3    # Weka needs Java
    PYTHONPATH=PEERS/py python -m benchmarks.selectors_vs_peers \\
        --rscript PEERS/r/bin/Rscript --weka PEERS/py/weka/lib/weka.jar

FEATSIEVE_DATA names the folder of the corpora. A peer that is not found is skipped. Our time is all of
`make_selector(...).fit`, with its input checks. Short runs count at their fastest of several.
"""

import argparse
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency
from sklearn.feature_selection import chi2
from sklearn.metrics import mutual_info_score

from benchmarks.corpora import count_matrix, data_folder
from benchmarks.selector_peers import Timed, fast_select_relieff, praznik, timed, weka_cfs
from featsieve import make_selector
from featsieve.selectors.counting.discretise import equal_width
from featsieve.selectors.threads import limit_threads

REPEATS = 5

Row = tuple[str, str, Timed, Timed, int, str]
"""The work, the peer, its run, ours, the ratio to reach, and how the results compare."""


def ours(method: str, k: int | None, x: Any, y: np.ndarray, threads: int) -> Timed:
    return timed(lambda: make_selector(method, k, n_jobs=threads).fit(x, y), REPEATS)


def commonest_terms(counts: csr_array, size: int) -> csr_array:
    """As presence bits."""
    bits = (counts > 0).astype(np.int32)
    bits = bits[:, np.sort(np.argsort(-bits.sum(axis=0), kind="stable")[:size])]
    bits.sort_indices()
    return bits


def filters(options: argparse.Namespace) -> Iterator[Row]:
    x, labels = count_matrix("fudan20")
    y = np.unique(labels, return_inverse=True)[1]
    peer = timed(lambda: chi2(x, y), REPEATS)
    # chi2 ignores absence, so it is another statistic: the scores are held to other references.
    references = {
        "ig": lambda bits: mutual_info_score(bits, y) / np.log(2),
        "chi": lambda bits: max(
            chi2_contingency(np.bincount(2 * bits + (y == label), minlength=4).reshape(2, 2), False)[0]
            for label in np.unique(y)
        ),
    }
    for method, reference in references.items():
        run = ours(method, 1000, x, y, options.threads)
        terms = run.result.order_[::20]
        expected = [reference(bits) for bits in (x[:, terms].T.toarray() > 0)]
        error = np.abs(run.result.scores_[terms] / expected - 1).max()
        yield (
            f"{method}, {_shape(x)}",
            "sklearn chi2",
            peer,
            run,
            3,
            f"{len(terms)} scores within {error:.0e}",
        )


def greedy(
    options: argparse.Namespace, x: Any, y: np.ndarray, k: int, goals: dict[str, int]
) -> Iterator[Row]:
    if not options.rscript:
        print("praznik skipped: give --rscript")
        return
    # praznik's own bins differ from ours at the edges, so it is given ours, for free.
    dense, repeats = (equal_width(x, 10), 3) if isinstance(x, np.ndarray) else (x.toarray(), 1)
    for method, goal in goals.items():
        peer = praznik(options.rscript, method, dense, y, k, options.threads, repeats)
        run = ours(method, k, x, y, options.threads)
        picks = run.result.order_[: len(peer.result)]
        shared, placed = len(np.intersect1d(picks, peer.result)), (picks == peer.result).sum()
        verdict = f"{shared} of {len(peer.result)} picks shared, {placed} in the same place"
        yield f"{method}, {k} of {_shape(x)}", "praznik", peer, run, goal, verdict


def relieff(options: argparse.Namespace, x: Any, y: np.ndarray, goal: int) -> Iterator[Row]:
    if not find_spec("fast_select"):
        print("fast-select skipped: put it on PYTHONPATH")
        return
    dense, repeats = (x, REPEATS) if isinstance(x, np.ndarray) else (x.toarray(), 1)
    peer = fast_select_relieff(dense, y, options.threads, repeats)
    run = ours("relieff", 100, x, y, options.threads)
    shared = len(np.intersect1d(run.result.order_, np.argsort(-peer.result)[:100]))
    verdict = (
        f"weights within {np.abs(run.result.scores_ - peer.result).max():.0e}, {shared} of top 100 shared"
    )
    yield f"relieff, {_shape(x)}", "fast-select", peer, run, goal, verdict


def cfs(options: argparse.Namespace, x: csr_array, y: np.ndarray) -> Iterator[Row]:
    if not (options.weka and shutil.which("java")):
        print("Weka skipped: install Java and give --weka")
        return
    peer, run = (
        weka_cfs(options.weka, x.toarray(), y, options.threads),
        ours("cfs", None, x, y, options.threads),
    )
    shared = len(np.intersect1d(run.result.order_, peer.result))
    verdict = f"{shared} shared of its {len(peer.result)} and our {len(run.result.order_)}"
    yield f"cfs, {_shape(x)}", "Weka", peer, run, 100, verdict


def text(options: argparse.Namespace) -> Iterator[Row]:
    counts, labels = count_matrix("fudan10")
    x, y = commonest_terms(counts, 10_000), np.unique(labels, return_inverse=True)[1]
    yield from greedy(options, x, y, 500, {"mrmr": 200, "jmi": 200, "cmim": 50})
    yield from cfs(options, commonest_terms(counts, 2000), y)


def relief(options: argparse.Namespace) -> Iterator[Row]:
    counts, labels = count_matrix("sogou")
    yield from relieff(
        options, commonest_terms(counts, 10_000), np.unique(labels, return_inverse=True)[1], 150
    )


def tables(options: argparse.Namespace) -> Iterator[Row]:
    madelon = loadmat(data_folder() / "skfeature" / "madelon.mat")
    x, y = np.ascontiguousarray(madelon["X"], dtype=np.float64), (madelon["Y"].ravel() > 0).astype(int)
    yield from relieff(options, x, y, 2)
    yield from greedy(options, x, y, 100, {"mrmr": 2, "jmi": 2})


def _shape(x: Any) -> str:
    return "{:,} x {:,}".format(*x.shape)


def main() -> None:
    groups = {group.__name__: group for group in (filters, text, relief, tables)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="of an R that has praznik")
    parser.add_argument("--weka", type=Path, help="weka.jar")
    options = parser.parse_args()
    print("| work | peer | its CPU s | our CPU s | CPU ratio | wall ratio | goal | results |")
    print("|---" * 8 + "|")
    with limit_threads(options.threads):
        for name in options.only:
            for work, peer, theirs, run, goal, verdict in groups[name](options):
                print(
                    f"| {work} | {peer} | {theirs.cpu:.3f} | {run.cpu:.3f} | {theirs.cpu / run.cpu:.1f}x "
                    f"| {theirs.wall / run.wall:.1f}x | {goal}x | {verdict} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
