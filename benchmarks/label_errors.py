"""With 5% of the labels flipped, how many of the first rows of errors.csv are the flipped ones.

    uv pip install cleanlab
    python -m benchmarks.label_errors [waimai] [titles]

FEATSIEVE_DATA names the folder of the corpora. A default study runs on the spoilt labels. cleanlab gets the
same out-of-fold probabilities, and ranks rows by its label quality score.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores

from benchmarks.commands import INTERFACES, measure, write_study
from benchmarks.corpora import located
from featsieve import load_dataset, load_model
from featsieve.config.paths import Paths
from featsieve.evaluation.choice import Choice
from featsieve.evaluation.outcomes import Outcome
from featsieve.storage.predictions import read_outcomes
from featsieve.target.classes import coded

FLIPPED = 0.05
CORPORA: dict[str, dict[str, Any]] = {
    "waimai": {"path": "short_zh/waimai_10k.csv"},
    "titles": {"path": "short_zh/thucnews_titles/dev.txt", "text": 1, "label": 2},
}


def run_spoilt(name: str, folder: Path) -> tuple[Paths, np.ndarray]:
    """The results of a study on spoilt labels, and which rows were spoilt."""
    data = load_dataset(**located(CORPORA[name]))
    (classes, y), random = coded(data.labels), np.random.default_rng(0)
    is_flipped = random.permutation(len(y)) < FLIPPED * len(y)
    y = (y + is_flipped * random.integers(1, len(classes), len(y))) % len(classes)
    pd.DataFrame({"text": data.texts, "label": np.array(classes)[y]}).to_csv(folder / "d.csv", index=False)
    write_study(folder, datasets={"d": "d.csv"})
    measure([*INTERFACES["featsieve"], "--", "results/data/d/export.json"], folder)
    return Paths(folder / "results", "d"), is_flipped


def out_of_fold(paths: Paths) -> tuple[Outcome, np.ndarray]:
    """The rows that errors.csv was made from, and their probabilities."""
    model, cell = load_model(paths.model), Choice.model_validate_json(paths.choice.read_bytes()).cell
    assert cell
    stored = read_outcomes(paths.predictions(cell.selector, cell.classifier), with_outputs=True)
    held_out = Outcome.joined([each for each in stored if each.k == cell.k])
    return held_out, model.head.probabilities(held_out.decisions)


def compare(name: str, folder: Path) -> None:
    paths, is_flipped = run_spoilt(name, folder)
    held_out, probabilities = out_of_fold(paths)
    ours = pd.read_csv(paths.model / "errors.csv")["id"].to_numpy() - 1
    theirs = held_out.rows[np.argsort(get_label_quality_scores(held_out.truth, probabilities), kind="stable")]
    flagged = held_out.rows[find_label_issues(held_out.truth, probabilities, n_jobs=1)]
    n_flipped = int(is_flipped[held_out.rows].sum())
    print(f"{name}: {n_flipped:,} of {len(held_out.rows):,} labels flipped. Flipped rows among the first")
    print(f"{'':12}{'errors.csv':>12}{'cleanlab':>12}")
    for top in (100, n_flipped, len(flagged)):
        print(f"{top:12,}{is_flipped[ours[:top]].sum():12,}{is_flipped[theirs[:top]].sum():12,}")
    print(f"  find_label_issues flags {len(flagged):,} rows, of which {is_flipped[flagged].sum():,} are.")
    print(f"  errors.csv has {len(ours):,} rows, of which {is_flipped[ours].sum():,} are.")


def main() -> None:
    for name in sys.argv[1:] or CORPORA:
        with tempfile.TemporaryDirectory() as folder:
            compare(name, Path(folder))


if __name__ == "__main__":
    main()
