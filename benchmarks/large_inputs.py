"""Large data sets, recombined from real sentences."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from featsieve import load_dataset


def documents(count: int, sentences_each: int, seed: int = 0) -> Iterator[tuple[str, str]]:
    """Labels and texts. A third of the sentences are the class's own.

    Made-up words from an unbounded Zipf distribution keep the vocabulary growing.
    """
    data, random = load_dataset(catalog="sogou"), np.random.default_rng(seed)
    by_class: dict[str, list[str]] = {}
    for label, text in zip(data.labels, data.texts or [], strict=True):
        by_class.setdefault(label, []).extend(re.findall("[\u4e00-\u9fff，、]{8,60}。", text))
    labels, every = sorted(by_class), [sentence for each in by_class.values() for sentence in each]
    for _ in range(count):
        label = labels[random.integers(len(labels))]
        pools = [by_class[label] if own else every for own in random.random(sentences_each) < 1 / 3]
        sentences = [
            pool[int(draw * len(pool))] for pool, draw in zip(pools, random.random(len(pools)), strict=True)
        ]
        novel = [f" w{number:x}" for number in random.zipf(1.2, 1 + sentences_each // 10)]
        yield label, "".join(sentences + novel)


def long_documents(folder: Path, count: int) -> dict[str, object]:
    """About 10 KB each, a file each. Returns the data set's keys."""
    for number, (label, text) in enumerate(documents(count, 107)):
        (folder / label).mkdir(parents=True, exist_ok=True)
        (folder / label / f"{number}.txt").write_text(text, encoding="utf-8")
    return {"path": folder}


def short_documents(folder: Path, count: int) -> dict[str, object]:
    folder.mkdir(parents=True)
    with (folder / "short.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("label", "text"), *documents(count, 2)])
    return {"path": folder / "short.csv", "label": "label", "text": "text"}


def table(folder: Path, rows: int, columns: int) -> dict[str, object]:
    """Gaussian noise, in which ten columns shift with the class."""
    folder.mkdir(parents=True)
    random = np.random.default_rng(0)
    labels, cells = random.integers(3, size=rows), random.normal(size=(rows, columns))
    cells[:, random.choice(columns, 10, replace=False)] += random.normal(size=(3, 10))[labels]
    frame = pd.DataFrame(cells.round(4)).add_prefix("x")
    pd.concat([frame, pd.Series(labels, name="label")], axis=1).to_csv(folder / "table.csv", index=False)
    return {"path": folder / "table.csv", "label": "label"}
