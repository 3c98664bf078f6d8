"""The real corpora as count matrices. FEATSIEVE_DATA names the folder that holds them."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from featsieve import Segmenter, load_dataset
from featsieve.audit.grouping import drop_reasons
from featsieve.audit.safeguards import by_id
from featsieve.config.source import Source
from featsieve.datasets.survey import survey
from featsieve.text.counting import count_terms

ARCHIVES = {"fudan10": "fudan10/fudan10_gbk.tar.xz", "fudan20": "fudan20/fudan20_answer.tar.xz"}
_NOT_IN_CATALOG: dict[str, dict[str, Any]] = {
    "waimai": {"path": "short_zh/waimai_10k.csv", "text": "review", "label": "label"},
    "20news": {"path": "english/20news-bydate.tar.xz", "format": "mail"},
    "sms": {"path": "english/sms.tsv", "text": 2, "label": 1},
}


def data_folder() -> Path:
    if "FEATSIEVE_DATA" not in os.environ:
        raise SystemExit("Set FEATSIEVE_DATA to the folder of real corpora.")
    return Path(os.environ["FEATSIEVE_DATA"]).absolute()


def located(keys: dict[str, Any]) -> dict[str, Any]:
    """A data set's keys, with its `path` found in the data folder."""
    return keys | {"path": str(data_folder() / keys["path"])}


def source_keys(name: str) -> dict[str, Any]:
    """A corpus's keys in a study."""
    keys = _NOT_IN_CATALOG.get(name)
    return located(keys) if keys else {"catalog": name}


@cache
def count_matrix(name: str, tokens: str = "words") -> tuple[csr_array, np.ndarray]:
    """Counts of the terms in two documents or more, and labels. Parts are pooled and repeats dropped."""
    keys = source_keys(name)
    data = load_dataset(**keys)
    settings: dict[str, Any] = {**survey(Source(**keys), Path("data")).text_defaults, "tokens": tokens}
    counted = count_terms(Segmenter(**settings), data.texts or [])
    labels = np.array(data.labels)
    order = by_id(np.array(data.ids, dtype=object))
    rows = order[drop_reasons(counted.digests[order], labels[order], np.zeros(len(labels), bool)) == ""]
    counts = counted.counts[rows]
    return counts[:, np.flatnonzero(np.bincount(counts.indices) >= 2)], labels[rows]
