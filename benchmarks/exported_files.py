"""Exports default models of real data to each language, and measures the files.

    uv pip install fasttext-community
    python -m benchmarks.exported_files [agreement] [speed] [size] [start] [--models FOLDER] [--sets NAME ...]

FEATSIEVE_DATA names the folder of the data. It needs Node.js, a JDK and PostgreSQL's programs.
fastText is set up as in `predict_vs_fasttext`. All times are CPU time.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import yaml

from benchmarks.corpora import located
from featsieve import load_model
from featsieve.datasets.tables.frames import as_frame
from featsieve.datasets.tables.typer import as_coded
from featsieve.datasets.unlabelled import read_unlabelled
from featsieve.model.predictor import Model

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import scorers  # which the tests run the files with too

TITLES = {"path": "short_zh/thucnews_titles/dev.txt", "text": 1, "label": 2}
SETS: dict[str, dict[str, Any]] = {
    "titles": TITLES,
    "titles_1000": TITLES | {"export": {"max_features": 1000}},
    "fudan10": {"path": "fudan10/fudan10_gbk.tar.xz"},
    "fudan20": {
        "path": "fudan20/fudan20_answer.tar.xz",
        "classes": ["C3-Art", "C7-History", "C11-Space", "C4-Literature"],
    },
    "ccert": {"path": "ccert/ccert2005.tar.xz", "classes": ["normal", "spam"]},
    "news": {"path": "english/20news-bydate.tar.xz", "classes": ["sci.med", "sci.space", "rec.autos"]},
    "sms": {"path": "english/sms.tsv"},
    "douban": {"path": "numbers/douban_queen_comments.csv", "label": "ratings", "target": "number"},
    "duee": {"path": "several_labels/duee_test.csv"},
    "clear": {
        "path": "numbers/CLEAR_corpus_final.xlsx",
        "sheet": "Data",
        "text": "Excerpt",
        "label": "BT_easiness",
        "ignore": ["ID", "URL", "Title", "Author", "s.e."],
    },
    "german": {"path": "uci/german.data", "label": 21},
    "adult": {"path": "tables/adult-test.csv.xz", "label": 15},
    "colic": {"path": "tables/horse-colic.csv", "label": 24, "ignore": [3, 25, 26, 27]},
    "segment": {"path": "tables/segment-challenge.arff"},
    "insurance": {"path": "numbers/insurance.csv", "label": "charges"},
    "cars": {"path": "numbers/used_cars.csv", "label": "selling_price", "trust": ["name"]},
    "bike": {
        "path": "numbers/bike_train.csv",
        "label": "count",
        "ignore": ["casual", "registered"],
        "trust": ["datetime"],
    },
    "waimai": {"path": "short_zh/waimai_10k.csv"},
    "hotels": {"path": "short_zh/ChnSentiCorp_htl_all.csv"},
    "sogou": {"path": "sogou/sogouc_mini_9x10_utf8.tar.xz"},
    "csl": {"path": "csl/dev.tsv", "text": 2, "label": 3, "ignore": [1]},
    "goemotions": {"path": "several_labels/goemotions_test.tsv"},
    "iris": {"path": "uci/iris.data"},
    "sonar": {"path": "uci/sonar.all-data"},
    "vote": {"path": "arff/vote.arff"},
    "bank": {"path": "tables/bank-additional.csv", "label": "y"},
    "gasoline": {"path": "numbers/gasoline.csv", "label": "octane"},
    "yield": {"path": "numbers/chem_proc_yield.csv", "label": "yield"},
    "emotions": {"path": "several_labels/emotions.arff"},
}
REAL_ROWS, AWKWARD_ROWS, ROUNDS = 2000, 500, 9


def model_folder(name: str, models: Path) -> Path:
    """The default run's model, unless the folder holds it already."""
    if not (folder := models / "models" / name).exists():
        study = models / "study.yaml"
        study.write_text(yaml.safe_dump({"datasets": {name: located(SETS[name])}, "output": "."}))
        command = [
            sys.executable,
            "-m",
            "featsieve",
            "run",
            study,
            "-c",
            "1",
            "--",
            f"data/{name}/export.json",
        ]
        scorers.call(command, models)
    return folder


def raw_inputs(name: str, model: Model) -> list[Any]:
    """The texts, or the rows with their cells as the file spells them."""
    inputs: list[Any] = []
    keys = model.reader_keys | {"sheet": SETS[name].get("sheet")}
    for batch in read_unlabelled(located(SETS[name])["path"], keys, model.layout, None):
        if not model.inputs.column_names:
            inputs += batch.inputs
            continue
        frame = as_frame(batch.inputs)
        coded = (as_coded(frame.column(at)) for at in range(len(frame.names)))
        columns = ([each.values[code] for code in each.codes] for each in coded)
        inputs += (dict(zip(frame.names, row, strict=True)) for row in zip(*columns, strict=True))
    return inputs


def agreement(names: list[str], models: Path, scratch: Path) -> None:
    with scorers.postgresql() as psql:
        everywhere = {
            "Python": scorers.in_python,
            "JavaScript": scorers.in_javascript,
            "Java": scorers.in_java,
        }
        databases = {"SQLite": scorers.in_sqlite, "PostgreSQL": partial(scorers.in_postgresql, psql)}
        for name in names:
            model = load_model(model_folder(name, models))
            real = raw_inputs(name, model)
            real = [real[at] for at in np.random.default_rng(0).permutation(len(real))[:REAL_ROWS]]
            print(f"{name}: {model}, {type(model.pipeline.classifier).__name__}, {len(real):,} real rows")
            for language, run in (everywhere | (databases if model.layout.kind == "table" else {})).items():
                if model.inputs.column_names:
                    inputs = real + scorers.awkward_rows(model, real, AWKWARD_ROWS, language in everywhere)
                else:
                    inputs = real + scorers.awkward_texts(real, AWKWARD_ROWS)
                wrong, error = scorers.disagreement(model, inputs, run(model, inputs, scratch))
                print(
                    f"  {language:12}{len(wrong):5} other labels, largest error {error:.0e}",
                    *wrong[:1],
                    flush=True,
                )


def speed(names: list[str], models: Path, scratch: Path) -> None:
    from benchmarks.predict_vs_fasttext import cpu_seconds, spaced, train_fasttext
    from featsieve import load_dataset

    def label_with(peer: Any, texts: list[str]) -> None:
        peer.predict(list(map(spaced, texts)))

    for name in ("titles", "fudan10"):
        data, model = load_dataset(**located(SETS[name])), load_model(model_folder(name, models))
        texts, peers = data.texts or [], train_fasttext(data.texts or [], data.labels, scratch)
        sides = {title: partial(label_with, peer, texts) for title, peer in peers.items()}
        fasttext = min(cpu_seconds(sides).values())
        print(f"{name}, {len(model.features):,} terms: fastText {len(texts) / fasttext:,.0f} texts a second")
        for language, command in (("Java", scorers.java_command), ("JavaScript", scorers.javascript_command)):
            ours = median(
                map(float, scorers.call([*command(model, texts, scratch), ROUNDS], scratch).split())
            )
            print(f"  {language:12}{len(texts) / ours:9,.0f}, {fasttext / ours:.1f} times as many")


def size(names: list[str], models: Path, scratch: Path) -> None:
    model = load_model(model_folder("titles_1000", models))
    for language in ("python", "javascript", "java"):
        print(
            f"{model}, {language}: {scorers.export(model, language, scratch)[0].stat().st_size / 1000:.0f} kB"
        )


def start(names: list[str], models: Path, scratch: Path) -> None:
    """As after an install, the modules are compiled: the first round does that, and is not the median."""
    compiled = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "compiled")}

    def seconds(code: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-c", code], cwd=scratch, env=compiled, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    for name in ("titles_1000", "titles"):
        scorers.export(load_model(folder := model_folder(name, models)), "python", scratch)
        sides = ["pass", "import exported; exported.predict('足球')"]
        sides.append(f"import featsieve; featsieve.load_model({str(folder)!r}).predict('足球')")
        rounds = [list(map(seconds, sides)) for _ in range(ROUNDS)]
        bare, ours, whole = 1000 * np.median(rounds, axis=0)
        print(
            f"{name}: the file {ours:.0f} ms, load_model {whole:.0f} ms, {ours / whole:.3f} of it.", end=" "
        )
        print(f"Python alone {bare:.0f} ms; the file before it is compiled {1000 * rounds[0][1]:.0f} ms")


def main() -> None:
    measures = {each.__name__: each for each in (agreement, speed, size, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--sets", nargs="+", default=list(SETS), help="Those to measure the agreement on.")
    parser.add_argument("--models", type=Path, help="Where to keep the models for the next time.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (models := (options.models or Path(scratch, "studies")).absolute()).mkdir(parents=True, exist_ok=True)
        for measure in options.measures:
            measures[measure](options.sets, models, Path(scratch))


if __name__ == "__main__":
    main()
