"""Labels raw strings with an exported model and with fastText, on one thread, short texts and long ones.

    uv pip install fasttext-community
    python -m benchmarks.predict_vs_fasttext [titles] [fudan10] [--models FOLDER]

FEATSIEVE_DATA names the folder of the corpora. The model is the one that a default run exports. fastText
reads characters with bigrams, in 16 dimensions. It is timed whole and quantised to 5,000 rows, and the faster
counts. Its time includes putting spaces between the characters, since both sides start from raw strings.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, process_time
from typing import Any

import fasttext
import yaml
from threadpoolctl import threadpool_limits

from benchmarks.corpora import located
from featsieve import load_dataset, load_model

TARGET, ROUNDS = 2, 5
CORPORA: dict[str, dict[str, Any]] = {
    "titles": {"path": "short_zh/thucnews_titles/dev.txt", "text": 1, "label": 2},
    "fudan10": {"path": "fudan10/fudan10_gbk.tar.xz"},
}
COLD_START = "import sys, featsieve; featsieve.load_model(sys.argv[1]).predict(['主队赢了'])"


def export_model(name: str, keys: dict[str, Any], folder: Path) -> Path:
    """The default run's model, unless the folder holds it already."""
    model = folder / name / "models" / name
    if not model.exists():
        study = folder / f"{name}.yaml"
        study.write_text(yaml.safe_dump({"datasets": {name: keys}, "output": name}))
        subprocess.run([sys.executable, "-m", "featsieve", "run", study], check=True, capture_output=True)
    return model


def spaced(text: str) -> str:
    return " ".join(text.replace("\n", ""))


def train_fasttext(texts: Sequence[str], labels: Sequence[str], folder: Path) -> dict[str, Any]:
    lines = (f"__label__{label} {spaced(text)}\n" for label, text in zip(labels, texts, strict=True))
    (folder / "train.txt").write_text("".join(lines), encoding="utf-8")
    whole = fasttext.train_supervised(str(folder / "train.txt"), wordNgrams=2, dim=16, thread=1, verbose=0)
    whole.save_model(str(folder / "whole.bin"))
    quantised = fasttext.load_model(str(folder / "whole.bin"))
    quantised.quantize(cutoff=5000)
    return {"fastText": whole, "fastText, quantised": quantised}


def cpu_seconds(sides: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The median of some rounds. The sides take turns, so that a busy spell slows all."""
    spent: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(ROUNDS):
        for name, work in sides.items():
            before = process_time()
            work()
            spent[name].append(process_time() - before)
    return {name: median(each) for name, each in spent.items()}


def wall_seconds(work: Callable[[], object], times: int) -> float:
    spent = []
    for _ in range(times):
        before = perf_counter()
        work()
        spent.append(perf_counter() - before)
    return median(spent)


def compare(name: str, models: Path, scratch: Path) -> None:
    keys = located(CORPORA[name])
    data, path = load_dataset(**keys), export_model(name, keys, models)
    texts, model = data.texts or [], load_model(path)
    sides: dict[str, Callable[[], object]] = {"featsieve": lambda: model.predict(texts)}
    for title, peer in train_fasttext(texts, data.labels, scratch).items():
        sides[title] = lambda peer=peer: peer.predict(list(map(spaced, texts)))  # type: ignore[misc]
    seconds = cpu_seconds(sides)
    length = sum(map(len, texts)) / len(texts)
    print(f"{name}: {len(texts):,} texts of {length:,.0f} characters, {len(model.features):,} features")
    for side, spent in seconds.items():
        print(f"  {side:20} {len(texts) / spent:9,.0f} texts a CPU second")
    ours = seconds.pop("featsieve")
    print(f"  {'ratio':20} {min(seconds.values()) / ours:9.1f} (target {TARGET})")
    one = wall_seconds(lambda: model.predict(texts[:1]), 200)
    print(f"  {'one text':20} {one * 1000:9.2f} ms (target 1)")
    # As after an install, the modules are compiled already: the first round does that, and is not the median.
    compiled = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "compiled")}
    for title, arguments in {"Python": ["-c", COLD_START], "command": ["-m", "featsieve", "predict"]}.items():
        start = partial(
            subprocess.run,
            [sys.executable, *arguments, path],
            input=texts[0][:20].encode(),
            env=compiled,
            check=True,
            capture_output=True,
        )
        print(f"  {f'cold start, {title}':20} {wall_seconds(start, ROUNDS):9.2f} s (target 0.4)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=list(CORPORA), help=", ".join(CORPORA))
    parser.add_argument("--models", type=Path, help="Where to keep the exported models for the next time.")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # of texts with none of the model's terms
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        models = (options.models or Path(scratch)).absolute()
        models.mkdir(parents=True, exist_ok=True)
        for name in options.corpora:
            compare(name, models, Path(scratch))


if __name__ == "__main__":
    main()
