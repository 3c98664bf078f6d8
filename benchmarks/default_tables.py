"""The default run's model against boosted trees and a forest on all columns, and against FLAML.

    python -m benchmarks.default_tables [TABLE ...] [--flaml PYTHON] [--store FOLDER]

FEATSIEVE_DATA names the folder of the tables. PYTHON is an interpreter that has flaml[automl] and pyarrow;
FLAML gets the wall time that featsieve took, on 2 cores. A small table is split several times, since one test
part of it says little. If featsieve recommends no model, it is scored as naming the largest class.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from benchmarks.corpora import located
from benchmarks.unseen_rows import Row, macro_f1, predict_by_flaml, remembered, run_study, split, sum_up
from featsieve import load_dataset

HALVES: dict[str, dict[str, dict[str, Any]]] = {
    "development": {
        "adult": {"path": "tables/adult-test.csv.xz", "label": 15},
        "mammography": {"path": "tables/mammography.csv"},
        "phoneme": {"path": "tables/phoneme.csv"},
        "horse-colic": {"path": "tables/horse-colic.csv", "label": 24, "ignore": [3, 25, 26, 27, 28]},
        "sonar": {"path": "uci/sonar.all-data"},
        "ionosphere": {"path": "uci/ionosphere.data"},
        "colon": {"path": "skfeature/colon.mat"},
        "madelon": {"path": "skfeature/madelon.mat"},
        "warpPIE10P": {"path": "skfeature/warpPIE10P.mat"},
    },
    "held out": {
        "bank": {"path": "tables/bank-additional.csv", "label": "y"},
        "oil-spill": {"path": "tables/oil-spill.csv", "label": 50, "ignore": [1]},
        "segment": {"path": "tables/segment-challenge.arff"},
        "unbalanced": {"path": "tables/unbalanced.arff"},
        "credit-g": {"path": "arff/credit-g.arff"},
        "vote": {"path": "arff/vote.arff"},
        "breast-cancer": {"path": "arff/breast-cancer.arff"},
        "wine": {"path": "uci/wine.data", "label": 1},
        "leukemia": {"path": "skfeature/leukemia.mat"},
        "ORL": {"path": "skfeature/ORL.mat"},
        "BASEHOCK": {"path": "skfeature/BASEHOCK.mat"},
        "iris": {"path": "uci/iris.data"},
        "german-numeric": {"path": "uci/german.data-numeric", "label": 25},
    },
}
SMALL, SPLITS_OF_A_SMALL_TABLE = 1000, 3
MOST_BOOSTED_CELLS = 30_000
"""Columns times classes. Above this HistGradientBoosting takes minutes a fit, and only the forest runs."""


def read(keys: dict[str, Any]) -> pd.DataFrame:
    data = load_dataset(**located(keys))
    return data.table.add_prefix("x").assign(label=data.labels)


def against_trees(frame: pd.DataFrame, seed: int) -> Row:
    train, test = split(frame, seed)
    # The peers get every column and the test rows are a random part, which answers the audit's questions.
    answers = {"trust": list(frame.columns.drop("label")), "group_near_duplicates": False}
    model, _, usage = run_study(train, {"categorical": list(frame.select_dtypes("category"))} | answers)
    x, new = train.drop(columns="label"), test.drop(columns="label")
    coded = pd.get_dummies(pd.concat([x, new]))
    forest = RandomForestClassifier(random_state=0).fit(coded[: len(x)], train["label"])
    row = {
        "ours": macro_f1(test, model.predict(new) if model else [train["label"].mode()[0]] * len(test)),
        "forest": macro_f1(test, forest.predict(coded[len(x) :])),
        "share": len(model.features) / x.shape[1] if model else 0,
        "seconds": usage.seconds,
        "cpu_seconds": usage.cpu_seconds,
    }
    if x.shape[1] * train["label"].nunique() <= MOST_BOOSTED_CELLS:
        boosting = HistGradientBoostingClassifier(random_state=0).fit(x, train["label"])
        row["boosting"] = macro_f1(test, boosting.predict(new))
    return row


def against_flaml(frame: pd.DataFrame, python: str, ours: Row) -> Row:
    """On the first split only."""
    train, test = split(frame, 0)
    predicted = predict_by_flaml(train, test, python, ours["seconds"], "macro_f1", by_clock=True)
    return {"ours": ours["ours"], "FLAML": macro_f1(test, predicted), "share": ours["share"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--flaml", metavar="PYTHON")
    parser.add_argument("--store", type=Path, help="Keep each result here, and reuse those that are there.")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for half, tables in HALVES.items():
        rows = []
        for name in (each for each in tables if each in (options.tables or tables)):
            frame = read(tables[name])
            seeds = range(SPLITS_OF_A_SMALL_TABLE if len(frame) < SMALL else 1)
            runs = [remembered(options.store, f"{name}-{n}", partial(against_trees, frame, n)) for n in seeds]
            found = [{key: mean(run[key] for run in runs) for key in runs[0]}]
            found[0]["trees"] = max(found[0]["forest"], found[0].get("boosting", 0))
            if options.flaml:
                found.append(
                    remembered(
                        options.store, f"{name}-flaml", partial(against_flaml, frame, options.flaml, runs[0])
                    )
                )
            for row in found:
                print(name, {key: round(each, 3) for key, each in row.items()}, flush=True)
            rows += found
        for peer in ("trees", "FLAML"):
            sum_up(half, rows, peer)


if __name__ == "__main__":
    main()
