"""Corpora of short texts for benchmarks with few labels. The defaults were set on the first half only."""

from functools import cache

import numpy as np
import pandas as pd

from benchmarks.corpora import data_folder, source_keys
from featsieve import load_dataset

CHINESE, ENGLISH = "google-bert/bert-base-chinese", "sentence-transformers/all-MiniLM-L6-v2"
HALVES = {
    "development": {"csl": CHINESE, "waimai": CHINESE, "duee": CHINESE, "sms": ENGLISH},
    "held-out": {"thucnews": CHINESE, "hotels": CHINESE, "20news": ENGLISH},
}
TEACHERS = HALVES["development"] | HALVES["held-out"]
N_POOL, N_TEST = 5000, 2000


def _read(name: str) -> pd.DataFrame:
    def table(file: str, **options: object) -> pd.DataFrame:
        return pd.read_csv(data_folder() / file, dtype=str, **options)

    tabs = {"sep": "\t", "quoting": 3}
    if name == "csl":
        parts = ("train", "dev", "test")
        return pd.concat(table(f"csl/{part}.tsv", names=["_", "text", "label"], **tabs) for part in parts)
    if name == "thucnews":
        files = (f"short_zh/thucnews_titles/{part}.txt" for part in ("dev", "test"))
        return pd.concat(table(file, names=["text", "label"], **tabs) for file in files)
    if name == "duee":  # the nine kinds of event, of the texts that tell of one
        rows = table("several_labels/duee_train.csv").query("not label.str.contains('|', regex=False)")
        return pd.DataFrame({"text": rows.content, "label": rows.label.str.split("-").str[0]})
    if name == "hotels":
        return table("short_zh/ChnSentiCorp_htl_all.csv").rename(columns={"review": "text"})
    data = load_dataset(**source_keys(name))
    return pd.DataFrame({"text": data.texts, "label": data.labels})


@cache
def corpus(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Distinct texts in a fixed random order: those to learn from, and those to test on."""
    rows = _read(name)[["text", "label"]].dropna().drop_duplicates("text").sample(frac=1, random_state=0)
    rows = rows[rows.text.str.strip() != ""].reset_index(drop=True)
    n_test = min(N_TEST, len(rows) // 4)
    return rows[n_test:], rows[:n_test]


def draw(name: str, n_labels: int, seed: int, whole: bool = False) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Labelled rows, five or more of each class, and a pool of 5,000 others, or with `whole` of all."""
    rows = corpus(name)[0][: None if whole else N_POOL + n_labels]
    rows = rows.sample(frac=1, random_state=seed)
    rows = rows.iloc[np.argsort(rows.groupby("label").cumcount().to_numpy() >= 5, kind="stable")]
    return rows[:n_labels], rows[n_labels:]
