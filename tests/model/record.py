"""Record a small model with its answers, which every later version must give too.

python tests/model/record.py table boosting
python tests/model/record.py text "{name: svm, compact: true}"
python tests/model/record.py prices ridge
python tests/model/record.py tags nb
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from featsieve import load_model
from featsieve.model.file_format import FORMAT

HERE = Path(__file__).parent


def record(kind: str, classifier: str) -> None:
    sys.path.append(str(HERE.parent))
    from conftest import make_prices, make_table, make_tags, make_texts, run_study

    make, entry = (
        {"table": make_table, "text": make_texts, "prices": make_prices, "tags": make_tags}[kind],
        yaml.safe_load(classifier),
    )
    folder = HERE / f"format_{FORMAT}" / f"{kind}_{entry if isinstance(entry, str) else entry['name']}"
    with TemporaryDirectory() as scratch:
        keys = {"selectors": ["all"], "export": {"rule": "best"}}
        keys["regressors" if kind == "prices" else "classifiers"] = [entry]
        made = run_study(Path(scratch), make(90), **keys).model
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(made, folder, ignore=shutil.ignore_patterns("*.csv", "*.md", ".*"))

    new = make(8, seed=1).drop(columns="label").replace({"colour": {"red": "unseen"}})
    data = new["text"].tolist() if kind == "text" else json.loads(new.to_json(orient="records"))
    model, file = load_model(folder), folder.with_name("predictions.json")
    labels, scores, _ = model.decide(data)
    recorded = (json.loads(file.read_bytes()) if file.exists() else {"models": {}}) | {kind: data}
    recorded["models"][folder.name] = {
        "labels": labels.tolist(),
        "scores": scores.tolist(),
    } | (
        {"probabilities": model.predict_proba(data).tolist()}
        if model.classes
        else {"intervals": model.predict_interval(data).tolist()}
    )
    file.write_text(json.dumps(recorded, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(*sys.argv[1:])
