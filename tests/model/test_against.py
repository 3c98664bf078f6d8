"""`featsieve evaluate` with an old model, and without labels."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from typer.testing import CliRunner

from featsieve import InputError, load_model
from featsieve.cli import app

pytestmark = pytest.mark.filterwarnings("ignore::featsieve.model.evidence.NoEvidenceWarning")
HERE = Path(__file__).parent


def evaluate(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False).stdout


def against(new, data, old, *more):
    return json.loads(evaluate(new, data, "--against", old, "--json", *more))["against"]


def test_the_changed_rows_are_listed_by_their_ids_and_the_test_is_near_mcnemars(table, tmp_path):
    new, old, rows = HERE / "format_2/table_nb", HERE / "format_2/table_pca_nb", table(400, 2, seed=1)
    rows.assign(id=[f"r{at}" for at in rows.index]).to_csv(data := tmp_path / "later.csv", index=False)
    found = against(new, data, old, "--out", tmp_path / "changed.csv")

    said = rows[["label"]].assign(old=load_model(old).predict(rows), new=load_model(new).predict(rows))
    changed = said[said["old"] != said["new"]].rename("r{}".format).rename_axis("id").reset_index()
    assert found["changed"] == changed.to_dict("records") != []
    assert pd.read_csv(tmp_path / "changed.csv").to_dict("records") == found["changed"]
    for key, column in (("score", "new"), ("old_score", "old")):
        assert found[key] == pytest.approx(metrics.f1_score(rows["label"], said[column], average="macro"))
    # With classes of one size, macro-F1 moves as accuracy does.
    fixed, broken = ((changed[each] == changed["label"]).sum() for each in ("new", "old"))
    assert np.log(found["p"]) == pytest.approx(
        np.log(binomtest(fixed, fixed + broken).pvalue), rel=0.4, abs=0.3
    )
    assert np.ptp(found["interval"]) / 2 == pytest.approx(1.96 * np.sqrt(fixed + broken) / 400, rel=0.2)


def test_a_class_that_the_old_model_lacks_counts_against_it(table_model, table, tmp_path):
    old, rows = HERE / "format_2/table_svm", table(300, seed=1)
    rows.to_csv(data := tmp_path / "later.csv", index=False)
    score = metrics.f1_score(rows["label"], load_model(old).predict(rows), average="macro")
    found, turned = against(table_model, data, old), against(old, data, table_model)
    assert (found["old_score"], found["verdict"]) == (pytest.approx(score), "better")
    assert (turned["score"], turned["verdict"]) == (pytest.approx(score), "worse")


def test_a_model_does_not_differ_from_itself(text_model, texts, tmp_path):
    texts(30, seed=1).to_csv(data := tmp_path / "later.csv", index=False)
    assert "p = 1). That may be chance.\n0 of 30 rows changed." in evaluate(
        text_model, data, "--against", text_model
    )


def test_numbers_are_listed_by_the_size_of_their_change(price_model, prices, tmp_path):
    prices(200, seed=1).to_csv(data := tmp_path / "later.csv", index=False)
    found = against(price_model, data, HERE / "format_4/prices_knn")
    sizes = [abs(row["new"] - row["old"]) for row in found["changed"]]
    assert (found["verdict"], len(sizes), sizes) == ("better", 200, sorted(sizes, reverse=True))


def test_several_labels_are_compared_on_those_that_both_models_have(study, tags, tmp_path):
    fewer = tags(90).assign(label=lambda rows: rows["label"].str.replace("tall", "high"))
    old, new, rows = study(fewer, k=[3]).model, HERE / "format_4/tags_blend", tags(100, seed=1)
    rows.to_csv(data := tmp_path / "later.csv", index=False)
    truth, said = (
        [[name in labels for name in ("class a", "heavy")] for labels in each]
        for each in (rows["label"], load_model(new).predict(rows))
    )
    average = load_model(new).about["metric"].removesuffix("_f1")
    assert against(new, data, old)["score"] == pytest.approx(metrics.f1_score(truth, said, average=average))


@pytest.mark.parametrize("labels", [{}, {"label": ""}])
def test_a_table_without_labels_has_its_drift_and_changes_reported(table_model, table, tmp_path, labels):
    rows = table(300, seed=1).drop(columns="label").assign(weight=lambda rows: 2 * rows["weight"], **labels)
    rows.to_csv(data := tmp_path / "later.csv", index=False)
    assert evaluate(table_model, data).startswith("What has drifted\n  - The mean of 'weight' is")
    found = json.loads(evaluate(table_model, data, "--json", "--against", HERE / "format_2/table_nb"))
    assert (found["n_unlabelled"], "verdict" in found, list(found["against"])) == (300, False, ["changed"])


def test_bare_texts_have_their_drift_reported(text_model, tmp_path):
    (tmp_path / "later.txt").write_text("从未见过的说法\n" * 50, "utf-8")
    assert "100.0% of the texts have no term" in evaluate(text_model, tmp_path / "later.txt")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--label", "gold"], "gold"),
        (["--out", "changed.csv"], "Add --against"),
        (["--against", HERE / "format_4/prices_knn"], "must predict the same thing"),
        (["--against", HERE / "format_2/table_nb", "--out", "later.csv"], "is the input"),
    ],
)
def test_a_mistake_gets_its_remedy(table_model, table, tmp_path, monkeypatch, more, message):
    monkeypatch.chdir(tmp_path)
    table(30).to_csv("later.csv", index=False)
    with pytest.raises(InputError, match=message):
        evaluate(table_model, "later.csv", *more)
