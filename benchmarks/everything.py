"""Every selector, classifier, output and reader, through the library, the CLI and snakemake.

Each cell is in seconds, for one split, with numba's cache warm. In a workflow's column it is the job's time.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

import pandas as pd

from benchmarks import readers
from benchmarks.commands import INTERFACES, measure, write_study
from benchmarks.corpora import data_folder, source_keys
from benchmarks.stages import job_seconds
from featsieve import make_selector
from featsieve.classifiers.registry import LEARNERS
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.paths import Paths
from featsieve.evaluation.folds import Fold
from featsieve.evaluation.trial import Trial
from featsieve.selectors.registry import METHODS
from featsieve.selectors.spec import resolve
from featsieve.storage import Named
from featsieve.storage.selections import read_selections
from featsieve.storage.splits import read_matrix, read_splits

INPUTS = {"sms": 500, "20news": 1000, "credit": 10, "madelon": 20}
"""Small and large text, then a small and a large table, each with its k."""
TEXTS = ("sms", "20news")


def keys_of(name: str) -> dict[str, Any]:
    tables = {"credit": "arff/credit-g.arff", "madelon": "skfeature/madelon.mat"}
    return {"path": data_folder() / tables[name]} if name in tables else source_keys(name)


def selectors_for(name: str) -> dict[str, dict[str, Any]]:
    short = {"min_count": 1, "threshold": 0.001}  # the paper's threshold leaves these corpora next to no pool
    kind = "counts" if name in TEXTS else "table"
    return {
        key: short if key.startswith("fd_") else {}
        for key, method in METHODS.items()
        if kind in method.kinds and "classes" in method.targets
    }


def through_workflow(name: str, interface: str, folder: Path) -> pd.Series:
    selectors = [{"name": key, **options} for key, options in selectors_for(name).items()]
    datasets = {
        "selectors": keys_of(name) | {"selectors": selectors, "classifiers": ["nb"]},
        "classifiers": keys_of(name) | {"selectors": ["ig"], "classifiers": list(LEARNERS["classes"])},
    }
    write_study(
        folder,
        datasets=datasets,
        k=INPUTS[name],
        evaluation={"test_size": 0.2},
        baselines=False,
        export=False,
    )
    shutil.rmtree(folder / "results", ignore_errors=True)
    total = measure(INTERFACES[interface], folder).seconds
    jobs = job_seconds(folder / "results")
    names = jobs.job.str.split("/")
    selecting, fitting = jobs.rule.isin(["score", "fuse"]), jobs.rule == "classify"
    jobs["step"] = jobs.rule
    jobs.loc[selecting, "step"] = "selector " + names.str[1]
    jobs.loc[fitting, "step"] = "classifier " + names.str[2]
    shown = jobs[names.str[0] != fitting.map({True: "selectors", False: "classifiers"})]
    seconds = shown.groupby("step", sort=False).seconds.sum()
    return pd.concat([seconds[~seconds.index.str.startswith("selector _")], pd.Series({"whole run": total})])


def through_library(name: str, results: Path) -> pd.Series:
    paths, k, seconds = Paths(results, "classifiers"), INPUTS[name], {}
    counts = list(paths.counted) if name in TEXTS else []
    files = Named(
        rows=paths.rows,
        content=paths.content,
        reading=paths.reading,
        safeguards=paths.safeguards,
        counts=counts,
        splits=paths.splits,
    )
    matrix, split = read_matrix(files), read_splits(paths.splits)[0]
    problem, _ = Fold(matrix, split.train).problem(min_df=2, seed=0, threads=1)
    columns = {} if matrix.is_text else {"categorical": problem.categorical}
    for key, options in selectors_for(name).items():
        own_size = resolve({"method": key, **options}, problem.kind).sizing == "own"  # k would cap it
        start = perf_counter()
        make_selector(key, None if own_size else k, **options, **columns).fit(problem.x, problem.y)
        seconds[f"selector {key}"] = perf_counter() - start
    pick = next(read_selections([paths.selection("score", "ig", 0)]))
    for key in LEARNERS["classes"]:
        start = perf_counter()
        list(Trial(matrix, split, ClassifierSpec.resolve({"method": key}), 0).outcomes(pick, [k]))
        seconds[f"classifier {key}"] = perf_counter() - start
    return pd.Series(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", nargs="+", choices=[*INPUTS, "readers"], default=[*INPUTS, "readers"])
    for name in parser.parse_args().inputs:
        if name == "readers":
            readers.main()
            continue
        with tempfile.TemporaryDirectory() as folder:
            columns = {each: through_workflow(name, each, Path(folder)) for each in INTERFACES}
            columns["library"] = through_library(name, Path(folder, "results"))
        table = pd.DataFrame(columns).sort_values("featsieve", ascending=False)
        print(f"\n{name}\n{table.to_string(float_format='{:.2f}'.format, na_rep='')}", flush=True)


if __name__ == "__main__":
    main()
