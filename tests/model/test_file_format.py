import json
import pickle
import shutil
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

from featsieve import InputError, load_model
from featsieve.classifiers.registry import ENTRIES
from featsieve.model import file_format

RECORDED = sorted(file.parent for file in Path(__file__).parent.glob("format_*/*/model.json"))
"""Models as each format wrote them, with what they answered then. A released format's are never remade."""


@pytest.fixture
def folder(text_model, tmp_path):
    return shutil.copytree(text_model, tmp_path / "copy")


def edit(folder, seal=False, **changes):
    manifest = json.loads((folder / "model.json").read_bytes()) | changes
    if seal:
        manifest["sha256"] = file_format.checksum(manifest)
    (folder / "model.json").write_text(json.dumps(manifest))
    return manifest


@pytest.mark.filterwarnings("ignore::featsieve.model.evidence.NoEvidenceWarning")
@pytest.mark.parametrize("path", RECORDED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_format_still_opens_with_the_same_predictions(path):
    recorded = json.loads((path.parent / "predictions.json").read_bytes())
    model, data, said = load_model(path), recorded[path.name.partition("_")[0]], recorded["models"][path.name]
    labels, scores, _ = model.decide(data)
    assert labels.tolist() == (said["labels"] if model.classes else pytest.approx(said["labels"]))
    assert scores == pytest.approx(np.array(said["scores"]))
    if "intervals" in said:
        np.testing.assert_allclose(model.predict_interval(data), said["intervals"], rtol=1e-6)
    elif path.parent.name != "format_1":
        np.testing.assert_allclose(model.predict_proba(data), said["probabilities"], atol=1e-6)


def test_the_recorded_models_cover_every_kind_of_part():
    manifests = "".join(
        (path / "model.json").read_text("utf-8") for path in RECORDED if path.parent.name != "format_1"
    )
    names = [
        "json",
        "sparse",
        "each_label",
        *file_format._PARTS,
        *(name for entry in ENTRIES for name in entry.stored_types.split()),
    ]
    assert [name for name in names if f'"type": "{name}"' not in manifests] == []


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit(folder, format=99)
    with pytest.raises(InputError, match=r"format 99.*Upgrade featsieve"):
        load_model(folder)


@pytest.mark.parametrize("pattern", ["model.json", "*.npz"])
@pytest.mark.parametrize("damage", ["cut", "emptied", "changed", "deleted"])
def test_damage_is_named(folder, pattern, damage):
    file = next(folder.glob(pattern))
    content = file.read_bytes()
    changed = content.replace("足球".encode(), "篮球".encode()).replace(b"coef", b"cOef")
    file.write_bytes({"cut": content[:-20], "emptied": b""}.get(damage, changed))
    if damage == "deleted":
        file.unlink()
    with pytest.raises(InputError, match=f"{file.name}.*Copy the model"):
        load_model(folder)


def test_windows_line_ends_are_no_damage(folder, text_model):
    file = folder / "model.json"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert load_model(file).features == load_model(text_model).features


def test_a_pickle_among_the_arrays_is_not_opened(folder, monkeypatch):
    packed = BytesIO()
    with np.load(next(folder.glob("*.npz"))) as arrays:
        np.savez(packed, **{key: value.astype(object) for key, value in arrays.items()})
    manifest = edit(folder, seal=True, arrays_sha256=sha256(packed.getvalue()).hexdigest())
    (folder / file_format.arrays_name(manifest)).write_bytes(packed.getvalue())
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(InputError, match="damaged"):
        load_model(folder)


@pytest.mark.parametrize(
    ("known", "newer"), [('"linear"', '"builtins:dict"'), ('"scheme": ', '"novelty": 1, "scheme": ')]
)
def test_an_unknown_type_or_field_asks_for_an_upgrade(folder, known, newer):
    model = json.dumps(edit(folder)["model"])
    edit(folder, seal=True, model=json.loads(model.replace(known, newer)))
    with pytest.raises(InputError, match=r"is intact.*Upgrade featsieve"):
        load_model(folder)


def test_the_results_folder_points_to_its_model(text_model):
    with pytest.raises(InputError, match=r"Did you mean .*models/d\?"):
        load_model(text_model.parents[1])
