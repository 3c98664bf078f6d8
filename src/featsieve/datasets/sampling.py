"""The sample of a large corpus on which its study is run. Only the exported model learns from the rest."""

import json
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from featsieve.config.source import SAMPLE_BYTES, SAMPLE_ROWS, Source
from featsieve.target.forms import TargetKind

FEWEST_OF_A_CLASS = 20


def study_sample(rows: pd.DataFrame, n_bytes: int, target: TargetKind, source: Source) -> np.ndarray:
    """The numbers of the sampled rows, in order. `rows` has id, label and part; `n_bytes` is of their texts.

    A training part and a test part are each cut to the limit. Rows are drawn by a hash of their ids, so the
    order of the files does not matter.
    """
    that_fit = SAMPLE_BYTES * len(rows) // max(n_bytes, 1)
    most = source.sample or min(SAMPLE_ROWS, max(that_fit // 100, 1) * 100)
    if len(rows) <= most:
        return np.arange(len(rows))
    key = f"{source.sample_seed:016}"[-16:]
    lots = pd.util.hash_array(rows.id.to_numpy(), hash_key=key, categorize=False)
    drawn = []
    for _, labels in rows.label.iloc[lots.argsort()].groupby(rows.part):
        drawn += [*labels.index[:most], *first_of_each_class(labels, target)]
    return np.unique(drawn)


def first_of_each_class(labels: pd.Series, target: TargetKind) -> Iterator[int]:
    """The index of the first few rows of each class or label, so that a draw loses no rare one."""
    found = Counter[str]()
    for row, cell in labels.groupby(labels).head(FEWEST_OF_A_CLASS).items() if target != "number" else ():
        names = json.loads(cell) if target == "labels" else [cell]
        if any(found[name] < FEWEST_OF_A_CLASS for name in names):
            found.update(names)
            yield row
