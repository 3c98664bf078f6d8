"""Other tools' labels for the test rows. It runs in their own interpreter, so it imports nothing of ours.

    python label_peers.py PEER word|char

It reads the Parquet files `train` and `test` of the working directory, and writes `said.json` there.
"""

import json
import re
import sys
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer, StandardScaler
from sklearn.svm import LinearSVC


def _features(train: pd.DataFrame, test: pd.DataFrame, unit: str) -> tuple[Any, Any]:
    """TF-IDF of all 1-2-grams in two training texts or more, or all columns, standardised."""
    if "text" in train:
        vectorizer = TfidfVectorizer(analyzer=unit, ngram_range=(1, 2), sublinear_tf=True, min_df=2)
        return vectorizer.fit_transform(train["text"]), vectorizer.transform(test["text"])
    x, new = (each.drop(columns="label").to_numpy() for each in (train, test))
    if np.isin(x, (0, 1)).all():  # such columns do far better as they are
        return x, new
    scaler = StandardScaler().fit(x)
    return scaler.transform(x), scaler.transform(new)


def balanced_svm(train: pd.DataFrame, test: pd.DataFrame, y: np.ndarray, unit: str) -> dict[str, Any]:
    x, new = _features(train, test, unit)
    svm = LinearSVC(class_weight="balanced", random_state=0)
    said = [np.ones(len(test)) if has.all() else svm.fit(x, has).predict(new) for has in y.T]
    return {"said": [np.transpose(said)], "features": x.shape[1]}


def libmultilabel(train: pd.DataFrame, test: pd.DataFrame, y: np.ndarray, unit: str) -> dict[str, Any]:
    from libmultilabel import linear

    np.random.seed(0)  # it draws its folds from the global generator
    x, new = map(csr_matrix, _features(train, test, unit))
    solver = 1 if "text" in train else 2  # the dual does not converge on tables
    model = linear.train_thresholding(csr_matrix(y), x, options=f"-s {solver} -B 1 -m 1 -q", verbose=False)
    return {"said": [np.asarray(linear.predict_values(model, new)) > 0]}


def fasttext(train: pd.DataFrame, test: pd.DataFrame, y: np.ndarray, unit: str) -> dict[str, Any]:
    """It answers at several thresholds. The time to predict includes cutting the texts into tokens."""
    from fasttext import train_supervised

    def tokens(text: str) -> str:
        return " ".join(re.findall(r"\w+|\S" if unit == "word" else r"\S", text.lower()))

    labels = (" ".join(f"__label__{at}" for at in np.flatnonzero(row)) or "__label__-1" for row in y)
    lines = (f"{names} {tokens(text)}\n" for names, text in zip(labels, train["text"], strict=True))
    Path("train.txt").write_text("".join(lines), encoding="utf-8")
    options = {"epoch": 25, "lr": 0.5, "thread": 1, "verbose": 0}
    model = train_supervised("train.txt", loss="ova", wordNgrams=2, dim=32, bucket=500_000, **options)
    model.quantize("train.txt", cutoff=10_000, retrain=True, qnorm=True, **options)
    model.save_model("small.ftz")
    before = process_time()
    model.predict(list(map(tokens, test["text"])), k=-1, threshold=0.5)
    seconds = process_time() - before
    chances = np.zeros((len(test), y.shape[1] + 1))  # the last column is for "no label"
    for row, names, values in zip(
        chances, *model.predict(list(map(tokens, test["text"])), k=-1), strict=True
    ):
        row[[int(name.removeprefix("__label__")) for name in names]] = values
    said = [chances[:, :-1] > cut for cut in (0.02, 0.05, 0.1, 0.2, 0.3, 0.5)]
    return {"said": said, "bytes": Path("small.ftz").stat().st_size, "predict_seconds": seconds}


def main() -> None:
    train, test = pd.read_parquet("train"), pd.read_parquet("test")
    coder = MultiLabelBinarizer()
    result = globals()[sys.argv[1]](train, test, coder.fit_transform(train["label"]), sys.argv[2])
    result["said"] = [coder.inverse_transform(each.astype(int)) for each in result["said"]]
    Path("said.json").write_text(json.dumps(result | {"cpu_seconds": process_time()}))


if __name__ == "__main__":
    main()
