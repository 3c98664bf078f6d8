"""The default run's model of several labels against other tools, on rows that the run never saw.

    python -m benchmarks.default_labels [NAME ...] --peers PYTHON [--fasttext] [--classes] [--store FOLDER]

FEATSIEVE_DATA names the folder of the data. PYTHON is an interpreter that has libmultilabel, SciPy 1.13
(which it needs), fasttext-community and pyarrow.

Macro-F1 covers every label of the test rows, also those that featsieve sets aside as too rare;
"on common labels" leaves those out. fastText gets the threshold that is best on the test rows, and ours is
capped at half of its bytes. --classes also measures the default study of each row's first label.
"""

import argparse
import json
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import pandas as pd
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks.label_sets import ENGLISH, HALVES
from benchmarks.unseen_rows import Row, remembered, run_study, sum_up
from featsieve.target.labels import FEWEST_ROWS

PEERS = ("balanced_svm", "libmultilabel", "fasttext")


def scores(who: str, train: pd.DataFrame, test: pd.DataFrame, said: Any) -> Row:
    coder = MultiLabelBinarizer().fit(test["label"])
    f1 = 100 * f1_score(coder.transform(test["label"]), coder.transform(said), average=None)
    common = train["label"].explode().value_counts().reindex(coder.classes_) >= FEWEST_ROWS
    return {who: f1.mean(), f"{who} on common labels": f1[common].mean()}


def _keys(train: pd.DataFrame, target: str) -> Row:
    return {"target": target} | ({"text": "text"} if "text" in train else {})


def ours(train: pd.DataFrame, test: pd.DataFrame, **study: object) -> Row:
    model, size, usage = run_study(train, _keys(train, "labels"), **study)
    assert model
    new = test["text"].tolist() if "text" in test else test.drop(columns="label")
    said, before = model.predict(new), process_time()
    model.predict(new)
    return {
        "predict_seconds": process_time() - before,
        **scores("ours", train, test, said),
        "quoted": 100 * model.about["score"],
        "chosen": f"{model.about['selector']}, {model.about['classifier']}",
        "kept": len(model.features),
        "bytes": size,
        "cpu_seconds": usage.cpu_seconds,
        "peak_mb": usage.peak_mb,
    }


def peer(train: pd.DataFrame, test: pd.DataFrame, who: str, python: str, unit: str) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        train.to_parquet(f"{scratch}/train")
        test.to_parquet(f"{scratch}/test")
        script = Path(__file__).with_name("label_peers.py")
        subprocess.run([python, "-W", "ignore", script, who, unit], cwd=scratch, check=True)
        result = json.loads(Path(scratch, "said.json").read_text())
    best = max((scores(who, train, test, said) for said in result.pop("said")), key=lambda row: row[who])
    return best | {f"{who} {key}": value for key, value in result.items()}


def within_bytes(train: pd.DataFrame, test: pd.DataFrame, default: Row, most: float) -> Row:
    """The default model if it is small enough, and otherwise sieve's at a size that is."""
    row = default
    while row["bytes"] > most:
        k = int(0.8 * row["kept"] * most / row["bytes"])
        row = ours(train, test, selectors=["sieve"], k=k, baselines=False, evaluation={"folds": 3})
    return row


def as_classes(train: pd.DataFrame, test: pd.DataFrame) -> Row:
    usage = run_study(train.assign(label=train["label"].str[0]).dropna(), _keys(train, "classes"))[2]
    return {"cpu_seconds of classes": usage.cpu_seconds, "peak_mb of classes": usage.peak_mb}


def compare(name: str, train: pd.DataFrame, test: pd.DataFrame, options: argparse.Namespace) -> list[Row]:
    def run(part: str, work: Callable[[pd.DataFrame, pd.DataFrame], Row]) -> Row:
        return remembered(options.store, f"{name}-{part}", partial(work, train, test))

    def run_peer(who: str) -> Row:
        return run(
            who, partial(peer, who=who, python=options.peers, unit="word" if name in ENGLISH else "char")
        )

    default = run("ours", ours)
    row = default | run_peer("balanced_svm") | run_peer("libmultilabel")
    row |= run("classes", as_classes) if options.classes else {}
    rows = [row | {"share": row["kept"] / row["balanced_svm features"]}]
    if options.fasttext and "text" in train:
        row = run_peer("fasttext")
        row |= run("small", partial(within_bytes, default=default, most=row["fasttext bytes"] / 2))
        rows.append(row | {"share": row["bytes"] / row["fasttext bytes"]})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--peers", metavar="PYTHON", required=True)
    parser.add_argument("--fasttext", action="store_true")
    parser.add_argument("--classes", action="store_true")
    parser.add_argument("--store", type=Path, help="Keep each result here, and reuse those that are there.")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for half, readers in HALVES.items():
        rows = []
        for name in (each for each in readers if each in (options.names or readers)):
            train, test = readers[name]()
            for row in compare(name, train, test, options):
                shown = {
                    key: round(each, 3) if isinstance(each, float) else each for key, each in row.items()
                }
                print(name, json.dumps(shown), flush=True)
                rows.append(row)
        for who in PEERS:
            sum_up(half, rows, who)
            common = [
                row | {key: row[f"{key} on common labels"] for key in ("ours", who)}
                for row in rows
                if who in row
            ]
            sum_up(f"{half}, on common labels,", common, who)


if __name__ == "__main__":
    main()
