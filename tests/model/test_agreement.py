"""A model reads new rows as training read them, from a file or from memory."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from studies import run_here

from featsieve import InputError, load_model
from featsieve.cli.labelling import label_input
from featsieve.datasets.tables import sheet
from featsieve.model.evidence import NoEvidenceWarning
from featsieve.model.heads import Extras


def make_csv(rows, seed):
    """The class is the sum of three columns that pandas types differently than they are spelt."""
    random = np.random.default_rng(seed)
    lines = ["id,vip,area,day,label"]
    for row, (vip, area, late) in enumerate(random.integers(2, size=(rows, 3))):
        day = f"{random.integers(1, 29):02}/{1 + 10 * late:02}/2024"
        lines.append(
            f"{7 * (rows - row)},{['FALSE', 'TRUE'][vip]},{['010', '021'][area]},{day},{vip + area + late}"
        )
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("agreement")
    (place / "t.csv").write_text(make_csv(120, 0))
    keys = {"path": "t.csv", "categorical": "area", "ignore": "id", "safeguards": False}
    study = {
        "datasets": {"d": keys},
        "k": [3],
        "selectors": ["ig"],
        "classifiers": ["forest"],
        "baselines": False,
    }
    return run_here(place, study | {"evaluation": {"folds": 3}}, "results/data/d/export.json").of("d").model


def predicted(folder, path, capsys, **keys):
    label_input(folder, str(path), None, Extras(), [], **keys)
    printed = capsys.readouterr()
    return pd.read_csv(io.StringIO(printed.out)), printed.err


def test_every_form_of_a_table_gets_its_true_labels(folder):
    model, frame = load_model(folder), pd.read_csv(io.StringIO(make_csv(20, 1)))
    dated = frame.assign(day=pd.to_datetime(frame["day"], dayfirst=True))
    forms = [
        frame,
        dated,
        dated.to_dict("records"),
        frame.to_dict("list"),
        pa.table(dated),
        pl.from_pandas(dated),
    ]
    forms += [frame.astype(str).map(str.lower), frame.to_numpy()]
    for form in forms:
        assert (model.predict(form) == frame["label"]).all()
    assert model.predict(frame.iloc[0]).tolist() == [frame["label"][0]]


@pytest.mark.parametrize("block", [1, 10**6])
def test_a_file_keeps_its_ids(folder, tmp_path, capsys, monkeypatch, block):
    monkeypatch.setattr(sheet, "BLOCK_CELLS", block)
    (new := tmp_path / "new.csv").write_text(make_csv(250, 1))
    found, notes = predicted(folder, new, capsys)
    assert found[["id", "label"]].equals(pd.read_csv(new)[["id", "label"]])
    assert notes == ""
    assert predicted(folder, new, capsys, id_column="area")[0]["id"].equals(pd.read_csv(new)["area"])


def test_rows_without_evidence_are_counted(folder, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text("id,vip,area,day\n7,TRUE,010,01/01/2024\n3,TRUE,999,\n1000,,,\n")
    found, notes = predicted(folder, new, capsys)
    assert found["id"].tolist() == [7, 3, 1000]
    assert "1 of 3 rows has a category in 'area' that training did not: 3\n" in notes
    assert "1 of 3 rows has no cell that the model knows, so its label is a guess: 1000\n" in notes


def test_a_row_of_units_is_skipped_and_counted(folder, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text(
        make_csv(9, 1).replace("label\n", "label\nno.,flag,code,date,sum\n")
    )
    found, notes = predicted(folder, new, capsys)
    assert (len(found), notes[:9]) == (9, "Skipped 1")


def test_a_column_of_only_unseen_categories_is_an_error_but_one_row_is_not(folder):
    model, frame = load_model(folder), pd.read_csv(io.StringIO(make_csv(5, 1))).assign(area="north")
    with pytest.raises(InputError, match="column 'area' has no category that training had"):
        model.predict(frame)
    with pytest.warns(NoEvidenceWarning, match="'area'"):
        assert len(model.predict(frame[:1])) == 1


def test_dates_in_another_order_are_refused_until_it_is_given(folder, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text("vip,area,day\nFALSE,010,11/25/2024\n")
    with pytest.raises(InputError, match="dates in the order dmy, but row 1 has '11/25/2024'"):
        predicted(folder, new, capsys)
    assert predicted(folder, new, capsys, date_order="mdy")[0]["label"].tolist() == [1]


def test_texts_without_evidence_are_counted_and_a_lone_cr_ends_no_line(text_model, tmp_path, capsys):
    (new := tmp_path / "new.txt").write_bytes("足球\r比赛\n\nzzz\n".encode())
    found, notes = predicted(text_model, new, capsys)
    assert len(found) == 3
    assert notes.splitlines() == [
        "1 of 3 texts is empty, so its label is a guess: 2",
        "1 of 3 texts has none of the model's terms, so its label is a guess: 3",
    ]


def test_a_table_is_predicted_without_pandas_and_only_a_file_is_guarded(table_model, tmp_path):
    (tmp_path / "new.csv").write_text("id,noise,colour,height,code,weight\n+ve,0,red,1,1,50\n")
    script = f"""
import sys
from pathlib import Path
from featsieve.cli.labelling import label_input
from featsieve.model.heads import Extras
label_input(Path({str(table_model)!r}), "new.csv", None, Extras(), [])
assert not {{"pandas", "pyarrow", "sklearn"}} & set(sys.modules)
"""
    command = [sys.executable, "-c", script]
    assert "\n+ve," in subprocess.check_output(command, cwd=tmp_path, text=True)
    with (tmp_path / "out.csv").open("w") as out:
        subprocess.run(command, cwd=tmp_path, stdout=out, check=True)
    assert "\n'+ve," in (tmp_path / "out.csv").read_text()
