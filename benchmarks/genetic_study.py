"""Times a study of one genetic search on one 80/20 split, and prints its score on the held-out rows.

FEATSIEVE_DATA names the folder of the corpora. To time another version, put its `src` first on PYTHONPATH.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

from benchmarks.commands import INTERFACES, measure, write_study
from benchmarks.corpora import located
from featsieve import load_results

TABLES = {
    "madelon": "skfeature/madelon.mat",
    "credit": "arff/credit-g.arff",
    "segment": "tables/segment-challenge.arff",
    "sonar": "uci/sonar.all-data",
}


def run(table: str, search: str, seed: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = write_study(
            Path(name),
            datasets={table: located({"path": TABLES[table]})},
            selectors=[search],
            classifiers=["svm_rbf"],
            evaluation={"test_size": 0.2, "seed": seed},
            export=False,
        )
        usage = measure(INTERFACES["featsieve"], folder)
        scores = load_results(folder / "results").scores
    found = scores[scores.selector == search].iloc[0]
    return f"{usage}  macro-F1 {found.macro_f1:.3f} with {found.n_features:.0f} features"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=["madelon"])
    parser.add_argument("--searches", nargs="+", default=["ga", "ga_sensitivity"])
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    run("sonar", "ga", 0)  # compiles the solver
    for table, search, seed in product(options.tables, options.searches, range(options.seeds)):
        print(f"{table:8} {search:15} seed {seed} {run(table, search, seed)}", flush=True)


if __name__ == "__main__":
    main()
