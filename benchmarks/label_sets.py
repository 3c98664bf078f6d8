"""The data sets with several labels, as training and test frames whose `label` holds lists of names.

The halves were fixed before any result was seen. MEKA's Music is left out, as it is a copy of emotions.
"""

import bz2
import json
import lzma
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file
from sklearn.model_selection import GroupShuffleSplit, train_test_split

from benchmarks.corpora import data_folder

Parts = list[pd.DataFrame]


def _file(name: str) -> Path:
    return data_folder() / "several_labels" / name


def _split(frame: pd.DataFrame) -> Parts:
    frame = frame.drop_duplicates("text") if "text" in frame else frame
    return train_test_split(frame, test_size=0.3, random_state=0)


def _texts(texts: pd.Series, labels: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"text": texts, "label": labels})[texts.str.strip() != ""]


def _with_flags(columns: pd.DataFrame, flags: pd.DataFrame) -> pd.DataFrame:
    names = np.array([f"L{name}" for name in flags])
    return columns.rename(columns=lambda name: f"x{name}").assign(
        label=[names[row].tolist() for row in flags.to_numpy() == 1]
    )


def _duee() -> Parts:
    frames = (pd.read_csv(_file(f"duee_{part}.csv")) for part in ("train", "test"))
    return [_texts(each["content"], each["label"].str.split("|")) for each in frames]


def _cail() -> Parts:
    """A case's sentences stay on one side."""
    cases = map(json.loads, _file("cail2019_divorce.json").read_text("utf-8").splitlines())
    rows = pd.DataFrame([row | {"case": at} for at, case in enumerate(cases) for row in case])
    rows = rows.drop_duplicates("sentence")
    sides = next(GroupShuffleSplit(1, test_size=0.3, random_state=0).split(rows, groups=rows["case"]))
    return [_texts(rows["sentence"].iloc[side], rows["labels"].iloc[side]) for side in sides]


def _cooking() -> Parts:
    lines = pd.Series(
        lzma.decompress(_file("cooking.stackexchange.txt.xz").read_bytes()).decode().splitlines()
    )
    label = r"__label__(\S+) "
    return _split(_texts(lines.str.replace(label, "", regex=True), lines.str.findall(label)))


def _baidu() -> Parts:
    rows = pd.read_csv(_file("baidu_test.csv"))
    labels = rows["label"].map(lambda cell: [f"L{at}" for at in np.flatnonzero(json.loads(cell))])
    return _split(_texts(rows["content"].str.replace(" ", ""), labels))


def _reuters() -> Parts:
    frames = (pd.read_json(_file(f"reuters_{part}.jsonl.xz"), lines=True) for part in ("train", "test"))
    return [_texts(each["text"], each["topics"]) for each in frames]


def _goemotions() -> Parts:
    names = ("goemotions_train.tsv.xz", "goemotions_test.tsv")
    frames = (pd.read_csv(_file(name), sep="\t", header=None, dtype=str) for name in names)
    return [_texts(each[0], each[1].str.split(",")) for each in frames]


def _yeast() -> Parts:
    parts = (load_svmlight_file(_file(f"yeast_{part}.txt"), multilabel=True) for part in ("train", "test"))
    return [
        pd.DataFrame(x.toarray()).add_prefix("x").assign(label=[[f"L{at:.0f}" for at in row] for row in y])
        for x, y in parts
    ]


def _arff(name: str, labels: slice) -> Parts:
    stored = _file(name).read_bytes()
    head, data = (bz2.decompress(stored) if name.endswith("bz2") else stored).decode().split("@data")
    lines = data.split("\n")
    table = np.zeros((len(lines := [each for each in lines if each.strip()]), head.count("@attribute")))
    for row, line in zip(table, lines, strict=True):
        cells = re.findall(r"(\d+) ([\d.]+)", line) if line[0] == "{" else enumerate(line.split(","))
        for at, cell in cells:
            row[int(at)] = float(cell)
    frame = pd.DataFrame(table)
    return _split(_with_flags(frame.drop(columns=frame.columns[labels]), frame.iloc[:, labels]))


def _admet() -> Parts:
    columns = pd.read_csv(data_folder() / "numbers/descriptors.csv.xz", index_col="SMILES")
    flags = pd.read_excel(_file("ADMET.xlsx"), index_col="SMILES").loc[columns.index]
    return _split(_with_flags(columns.drop(columns=["pIC50", "IC50_nM"]), flags))


HALVES: dict[str, dict[str, Callable[[], Parts]]] = {
    "development": {
        "duee": _duee,
        "cail": _cail,
        "cooking": _cooking,
        "emotions": partial(_arff, "emotions.arff", slice(-6, None)),
        "yeast": _yeast,
        "medical": partial(_arff, "medical.arff", slice(-45, None)),
    },
    "held out": {
        "baidu": _baidu,
        "reuters": _reuters,
        "goemotions": _goemotions,
        "scene": partial(_arff, "meka_Scene.arff.bz2", slice(6)),
        "admet": _admet,
    },
}
ENGLISH = {"cooking", "reuters", "goemotions"}
