"""A large corpus from raw files to the model, beside a sample of 30,000, a tenth, and a hashing script.

The texts are recombined from the sentences of Fudan 20's large classes. The test texts come from source
documents, and from sentences, that no training text was made from.

    python -m benchmarks.large_corpora short long [--runs whole tenth 30000 hashing] [--keep FOLDER]
"""

import argparse
import csv
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

from benchmarks.commands import INTERFACES, measure, write_study
from benchmarks.stages import job_seconds
from featsieve import load_dataset, load_model

COUNTS = {"short": 2_500_000, "long": 200_000}
RUNS = ("30000", "tenth", "whole", "hashing")
_TEST_TEXTS, _LARGE_CLASS = 10_000, 300
_LONG_SENTENCES, _OWN_SENTENCES = 92, 23

Sources = list[tuple[str, list[str]]]


@cache
def sources() -> dict[str, Sources]:
    """The label and the sentences of each document, for `train` and for `test`. No sentence is in two."""
    data, seen, documents = load_dataset(catalog="fudan20"), set[str](), []
    for _, label, text in sorted(zip(data.ids, data.labels, data.texts or [], strict=True)):
        found = dict.fromkeys(re.findall("[\u4e00-\u9fff，、]{10,50}。", re.sub(r"\s", "", text)))
        if len(sentences := [each for each in found if each not in seen]) >= 10:
            documents.append((label, sentences))
        seen.update(found)
    sizes = Counter(label for label, _ in documents)
    documents = [each for each in documents if sizes[each[0]] >= _LARGE_CLASS]
    return {"test": documents[::5], "train": [each for at, each in enumerate(documents) if at % 5]}


def texts(kind: str, part: str, count: int) -> Iterator[tuple[str, str]]:
    """A short text is two sentences of a document. A long one, of 10 kB, is mostly of other documents."""
    documents, random = sources()[part], np.random.default_rng(0)
    every = [sentence for _, sentences in documents for sentence in sentences]
    for at in random.integers(len(documents), size=count).tolist():
        label, own = documents[at]
        drawn = [own[i] for i in random.integers(len(own), size=2 if kind == "short" else _OWN_SENTENCES)]
        if kind == "long":
            drawn += [every[i] for i in random.integers(len(every), size=_LONG_SENTENCES - _OWN_SENTENCES)]
        yield label, "".join(drawn)


def write_corpus(folder: Path, kind: str, count: int) -> Path:
    """Short texts are one CSV file, and long ones a file each. One that is there already is used again."""
    path = folder / (f"short-{count}.csv" if kind == "short" else f"long-{count}")
    if path.exists():
        return path
    partial = path.with_suffix(".partial")
    if kind == "short":
        with partial.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(chain([("label", "text")], texts(kind, "train", count)))
        return partial.replace(path)
    for number, (label, text) in enumerate(texts(kind, "train", count)):
        (partial / label).mkdir(parents=True, exist_ok=True)
        (partial / label / f"{number}.txt").write_text(text, encoding="utf-8")
    return partial.replace(path)


def run(folder: Path, kind: str, name: str) -> None:
    count = {"30000": 30_000, "tenth": COUNTS[kind] // 10}.get(name, COUNTS[kind])
    path, work = write_corpus(folder, kind, count), folder / f"{kind}-{name}-run"
    labels, tested = map(list, zip(*texts(kind, "test", _TEST_TEXTS), strict=True))
    shutil.rmtree(work, ignore_errors=True)
    # Texts that share sentences are alike by design, which answers the audit's question.
    write_study(work, datasets={kind: {"path": path, "group_near_duplicates": False}})
    if name == "hashing":
        from benchmarks import hashing_script

        usage = measure([sys.executable, hashing_script.__file__, path, "model.joblib"], work)
        predicted, stages = hashing_script.predict(work / "model.joblib", tested), ""
    else:
        usage = measure(INTERFACES["featsieve"], work)
        model = load_model(work / "results" / "models" / kind)
        seconds = job_seconds(work / "results").groupby("rule").seconds.sum().nlargest(7).round()
        predicted, stages = model.predict(tested), f"{len(model.features):,} terms; {seconds.to_dict()}"
    scores = accuracy_score(labels, predicted), f1_score(labels, predicted, average="macro")
    print(
        f"{kind} {name:7} {usage}  accuracy {scores[0]:.2%}  macro-F1 {scores[1]:.2%}  {stages}", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=COUNTS)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    parser.add_argument("--keep", type=Path, help="a folder in which the corpora and the results stay")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for kind in arguments.kinds:
            for name in arguments.runs:
                run((arguments.keep or Path(temporary)).absolute(), kind, name)


if __name__ == "__main__":
    main()
