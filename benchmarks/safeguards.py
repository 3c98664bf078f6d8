"""How many clean data sets each safeguard touches, and how many planted leaks it catches.

    python -m benchmarks.safeguards [tables] [corpora] [lookalikes] [planted]

The real data sets are read from the folder that FEATSIEVE_DATA names. Everything goes through `inspect`.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks.corpora import data_folder
from benchmarks.leak_cases import (
    lookalike_tables,
    lookalike_texts,
    lookalikes_made_up,
    planted_in_table,
    planted_in_texts,
)
from featsieve import load_dataset
from featsieve.audit.findings import Finding
from featsieve.audit.inspection import inspect
from featsieve.config.source import Source
from featsieve.config.text import TextSettings

TABLES: dict[str, dict[str, Any]] = {
    "uci/iris.data": {"label": 5},
    "uci/wine.data": {"label": 1},
    "uci/ionosphere.data": {"label": 35},
    "uci/sonar.all-data": {"label": 61},
    "uci/german.data": {"label": 21},
    "uci/german.data-numeric": {"label": 25},
    "arff/breast-cancer.arff": {},
    "arff/credit-g.arff": {},
    "arff/vote.arff": {},
    "arff/weather.nominal.arff": {},
    "arff/sparse_australian_sample.arff": {"label": 1},
    "awkward/supermarket.arff.xz": {},
    "tables/adult-test.csv.xz": {"label": 15},
    "tables/bank-additional.csv": {"label": "y"},
    "tables/horse-colic.csv": {"label": 24},
    "tables/mammography.csv": {"label": 7},
    "tables/oil-spill.csv": {"label": 50},
    "tables/phoneme.csv": {"label": 6},
    "tables/segment-challenge.arff": {},
    "tables/unbalanced.arff": {},
    **{
        f"skfeature/{name}.mat": {}
        for name in ("colon", "leukemia", "madelon", "BASEHOCK", "ORL", "warpPIE10P")
    },
    "awkward/golub_train.csv.xz": {"transpose": True, "labels": "awkward/golub_labels.csv"},
    "faces/orl_faces.tar.xz": {},
}
CORPORA: dict[str, dict[str, Any]] = {
    "short_zh/ChnSentiCorp_htl_all.csv": {},
    "short_zh/waimai_10k.csv": {},
    "short_zh/thucnews_titles/dev.txt": {"test": "short_zh/thucnews_titles/test.txt", "format": "tsv"},
    "csl/train.tsv": {"test": "csl/test.tsv", "text": 2, "label": 3},
    "english/sms.tsv": {},
    "english/20news-bydate.tar.xz": {},
    "arff/ReutersCorn-train.arff": {"test": "arff/ReutersCorn-test.arff"},
    "sogou/sogouc_mini_9x10_utf8.tar.xz": {},
    "sogou/sogouc_10x300.tar.xz": {},
}
SAFEGUARDS = {
    "leaking_column": "question",
    "possible_subject": "question",
    "id_column": "identifier",
    "subject_column": "group",
    "copied_rows": "copied rows",
    "copied_test_rows": "test rows",
    "near_duplicates": "near-duplicates",
    "leaking_line": "header",
    "leaking_field": "header",
}


def keys_of(name: str) -> dict[str, Any]:
    keys = (TABLES | CORPORA)[name]
    files = {"train" if "test" in keys else "path": name}
    files |= {key: keys[key] for key in ("test", "labels") if key in keys}
    return keys | {key: data_folder() / file for key, file in files.items()}


def findings_of(keys: dict[str, Any]) -> list[Finding]:
    """Those that act or ask. No safeguard depends on `tokens`, so the quickest is used."""
    audit = inspect(Source.parse(keys), TextSettings(tokens="chars", ngrams=(1, 1)), Path("data"))
    return [each for each in audit.findings if each.kind in SAFEGUARDS]


def findings_in(frame: pd.DataFrame) -> list[Finding]:
    """A column `part` makes it a given split."""
    with TemporaryDirectory() as folder:
        parts = frame.groupby("part") if "part" in frame else [("path", frame)]
        keys: dict[str, Any] = {"label": "label"} | ({"text": "text"} if "text" in frame else {})
        for part, rows in parts:
            keys[part] = Path(folder) / f"{part}.csv"
            rows.drop(columns="part", errors="ignore").to_csv(keys[part], index=False)
        return findings_of(keys)


def frame_of(name: str, rows: int) -> pd.DataFrame:
    data = load_dataset(**keys_of(name))
    frame = pd.DataFrame({"text": data.texts}) if data.table is None else data.table.add_prefix("x_")
    frame = frame.assign(label=data.labels)
    return frame.sample(min(rows, len(frame)), random_state=0).reset_index(drop=True)


def acted(findings: list[Finding]) -> set[str]:
    return {SAFEGUARDS[each.kind] for each in findings}


def clean(sets: dict[str, Any]) -> None:
    touched: Counter[str] = Counter()
    for name in sets:
        findings = findings_of(keys_of(name))
        touched.update(acted(findings))
        for finding in findings:
            print(f"  {name}: {finding}", flush=True)
    print(f"Of {len(sets)} real data sets: {dict(touched)}")


def lookalikes() -> None:
    cases = list(lookalikes_made_up())
    for name in ("uci/german.data", "tables/phoneme.csv", "uci/sonar.all-data"):
        cases += [(f"{name}, {case}", frame) for case, frame in lookalike_tables(frame_of(name, 1000))]
    cases += lookalike_texts(frame_of("short_zh/waimai_10k.csv", 1000))
    alarms = 0
    for name, frame in cases:  # real reviews have near-duplicates of their own
        if findings := [each for each in findings_in(frame) if each.kind != "near_duplicates"]:
            alarms += 1
            print(f"  {name}: {findings[0]}", flush=True)
    print(f"False alarms: {alarms} of {len(cases)} lookalikes")


def planted() -> None:
    """Near-copies count as caught if 90% of the 200 are."""
    tables = ["uci/german.data", "uci/sonar.all-data", "tables/bank-additional.csv", "tables/mammography.csv"]
    tables += ["arff/breast-cancer.arff", "tables/segment-challenge.arff"]
    corpora = ["short_zh/ChnSentiCorp_htl_all.csv", "csl/train.tsv", "english/sms.tsv"]
    caught, tried = Counter[str](), Counter[str]()
    for name in [*tables, *corpora]:
        plant, rows = (planted_in_table, 3000) if name in tables else (planted_in_texts, 600)
        for safeguard, leak, frame in plant(frame_of(name, rows)):
            found = [each for each in findings_in(frame) if SAFEGUARDS[each.kind] == safeguard]
            counts = [each.figures["rows"] for each in found if name in corpora and safeguard != "header"]
            # A copy that the edit left equal is dropped as an exact repeat.
            equal = frame.text.duplicated().sum() if counts and safeguard == "near-duplicates" else 0
            is_caught = bool(found) and (not counts or sum(counts) + equal >= 180)
            tried[safeguard] += 1
            caught[safeguard] += is_caught
            if not is_caught:
                print(f"  missed in {name}: {safeguard}, {leak} {counts or ''}", flush=True)
    print("Caught:", ", ".join(f"{each} {caught[each]} of {tried[each]}" for each in tried))


if __name__ == "__main__":
    parts = {
        "tables": partial(clean, TABLES),
        "corpora": partial(clean, CORPORA),
        "lookalikes": lookalikes,
        "planted": planted,
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
