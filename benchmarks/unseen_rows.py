"""What the benchmarks of the default run share: hiding test rows from it, and summing up the gaps."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from benchmarks.commands import INTERFACES, Usage, measure, write_study
from featsieve import load_model
from featsieve.model.predictor import Model

Row = dict[str, Any]
FLAML = """
import json, sys, time, pandas as pd
from flaml import AutoML
seconds, metric, by_clock = json.loads(sys.argv[1])
if not by_clock:  # FLAML then counts its budget in CPU seconds, however busy the machine is
    time.time = time.process_time
train, test = pd.read_parquet("train"), pd.read_parquet("test")
task, kind = ("regression", float) if metric == "r2" else ("classification", object)
auto = AutoML()
auto.fit(train.drop(columns="label"), train["label"].astype(kind), task=task, metric=metric,
         time_budget=seconds, n_jobs=2 if by_clock else 1, verbose=0, seed=0)
print(json.dumps(auto.predict(test.drop(columns="label")).tolist()))
"""


def split(frame: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """70% of each class to train on, and 30% that featsieve is never given."""
    return train_test_split(frame, test_size=0.3, stratify=frame["label"], random_state=seed)


def macro_f1(test: pd.DataFrame, predicted: Any) -> float:
    return 100 * float(f1_score(test["label"], np.asarray(predicted).astype(str), average="macro"))


def run_study(train: pd.DataFrame, keys: Mapping[str, Any], **study: Any) -> tuple[Model | None, int, Usage]:
    """Run featsieve on a file of the training rows. Gives its model, if any, with its bytes and cost."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_study(
            Path(scratch), datasets={"d": {"path": "d.parquet", "label": "label", **keys}}, **study
        )
        train.to_parquet(folder / "d.parquet", index=False)
        usage, home = measure(INTERFACES["featsieve"], folder), folder / "results/models/d"
        if not (home / "model.json").exists():
            return None, 0, usage
        return (
            load_model(home),
            sum(file.stat().st_size for file in [home / "model.json", *home.glob("*.npz")]),
            usage,
        )


def predict_by_flaml(
    train: pd.DataFrame, test: pd.DataFrame, python: str, seconds: float, metric: str, by_clock: bool
) -> list[Any]:
    """FLAML's predictions after so many seconds: by the clock on two cores, or else of CPU time on one."""
    with tempfile.TemporaryDirectory() as scratch:
        train.to_parquet(f"{scratch}/train")
        test.to_parquet(f"{scratch}/test")
        command = [python, "-c", FLAML, json.dumps([seconds, metric, by_clock])]
        said = subprocess.run(command, cwd=scratch, check=True, capture_output=True, text=True).stdout
    return json.loads(said.splitlines()[-1])


def remembered(store: Path | None, key: str, work: Callable[[], Row]) -> Row:
    """The result of `work`. With a `store` folder, an interrupted benchmark goes on where it stopped."""
    if store is None:
        return work()
    if not (file := store / f"{key}.json").exists():
        store.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(work()))
    return json.loads(file.read_text())


def sum_up(half: str, rows: Sequence[Row], peer: str) -> None:
    if gaps := [row["ours"] - row[peer] for row in rows if peer in row]:
        share = median(row["share"] for row in rows if peer in row)
        print(f"{half} against {peer}: mean {mean(gaps):+.2f}, worst {min(gaps):+.2f}, share {share:.3f}")
