"""The recipes of docs/architecture.md, followed to the letter in a copy of the project."""

import json
import re
import shutil
import sys

import pytest
from studies import CHECKOUT, call, write_study

from featsieve import load_dataset


@pytest.mark.slow
def test_a_selector_a_classifier_and_a_stage_can_be_added_as_the_page_says(tmp_path):
    for name in ("src", "rules", "scripts", "profiles", "config"):
        shutil.copytree(CHECKOUT / name, tmp_path / name)
    shutil.copy(CHECKOUT / "Snakefile", tmp_path)
    registries = {"Method(": "selectors/registry/filters.py", "ClassifierEntry(": "classifiers/registry.py"}
    for code in re.findall(
        r"```python\n(.*?)```", (CHECKOUT / "docs/architecture.md").read_text("utf-8"), re.S
    ):
        if code.startswith("# "):
            with (tmp_path / code.splitlines()[0][2:]).open("a", encoding="utf-8") as file:
                file.write(f"\n{code}")
        else:
            file = tmp_path / "src/featsieve" / registries[code[: code.index("(") + 1]]
            listed = re.sub(
                r"^(METHODS|ENTRIES).* = \[\n", rf"\g<0>{code},\n", file.read_text("utf-8"), flags=re.M
            )
            file.write_text(listed, "utf-8")

    study = {"selectors": ["variance"], "classifiers": ["centroid"], "k": [5], "export": True}
    write_study(tmp_path, datasets={"wine": {"catalog": "wine"}}, **study)
    load_dataset(catalog="wine").table.to_csv(tmp_path / "new.csv", index=False)
    command, source = [sys.executable, "-m", "featsieve"], {"PYTHONPATH": tmp_path / "src"}
    targets = ["results/data/wine/class_counts.json", "results/data/wine/export.json"]
    call([*command, "run", "study.yaml", "--", *targets], tmp_path, **source)
    assert sorted(json.loads((tmp_path / targets[0]).read_bytes()).values()) == [48, 59, 71]
    labelled = call([*command, "predict", "results/models/wine", "new.csv"], tmp_path, **source).stdout
    assert len(labelled.splitlines()) == 1 + 178
