"""Large inputs from raw files to report, and for text the same at a tenth of the size."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks import large_inputs
from benchmarks.commands import INTERFACES, measure, write_study
from benchmarks.stages import job_seconds

TEXT_STUDY = {"selectors": ["ig", "chi", "mrmr", "sieve"], "classifiers": ["svm", "nb"], "k": [200, 1000]}
CASES: dict[str, list[Callable[[Path], dict[str, object]]]] = {
    "long": [partial(large_inputs.long_documents, count=count) for count in (10_000, 100_000)],
    "short": [partial(large_inputs.short_documents, count=count) for count in (100_000, 1_000_000)],
    "wide": [partial(large_inputs.table, rows=200, columns=50_000)],
    "tall": [partial(large_inputs.table, rows=200_000, columns=200)],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=CASES)
    for case in parser.parse_args().cases:
        stages = []
        for make in CASES[case]:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                study = TEXT_STUDY if case in ("long", "short") else {}
                write_study(folder, datasets={case: make(folder / "input")}, **study)
                megabytes = sum(file.stat().st_size for file in (folder / "input").rglob("*.*")) / 1e6
                print(f"{case}, {megabytes:,.0f} MB: {measure(INTERFACES['featsieve'], folder)}", flush=True)
                stages.append(job_seconds(folder / "results").groupby("rule").seconds.sum())
        table = pd.concat(stages, axis=1)
        if len(stages) == 2:
            table["ratio"] = stages[1] / stages[0]
        print(table.round(1), flush=True)


if __name__ == "__main__":
    main()
