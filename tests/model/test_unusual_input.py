"""Missing cells, new categories, ids and labels that a model must not get wrong in silence."""

import io

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import roc_auc_score

from featsieve import InputError, load_model
from featsieve.classifiers.base import Training
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.cli.labelling import label_input
from featsieve.model.fitting import fit_pipelines
from featsieve.model.heads import Extras
from featsieve.target.base import score_of

pytestmark = pytest.mark.filterwarnings("ignore::featsieve.model.evidence.NoEvidenceWarning")


def fitted(method, x, y, categorical):
    training = Training(x, y.astype(int), categorical=np.array(categorical))
    [(pipeline, _)] = fit_pipelines(
        training, np.arange(x.shape[1]), [x.shape[1]], ClassifierSpec(method=method)
    )
    return pipeline


@pytest.mark.parametrize("method", ["logistic", "svm"])
@pytest.mark.parametrize("categorical", [False, True])
def test_a_blank_that_predicts_the_class_is_a_signal_to_a_linear_model(method, categorical):
    x, y = np.arange(200.0)[:, None] % 5, np.arange(200) % 4 == 0
    x[y] = np.nan
    assert fitted(method, x, y, [categorical]).decide(x).predicted.tolist() == y.tolist()


@pytest.mark.parametrize("new", [-1, 1, 7])
def test_to_trees_a_new_category_scores_as_the_training_cells_do_on_average(new):
    cells = np.repeat([0, 2, np.nan], [200, 150, 50])[:, None]  # 8, 6 and 2 sixteenths
    pipeline = fitted("boosting", cells, np.isnan(cells[:, 0]), [True])
    *known, unseen = score_of(pipeline.decide(np.array([[0], [2], [np.nan], [new]])).preferences)
    assert known[2] > 0 > unseen == pytest.approx(np.average(known, weights=[8, 6, 2]))


def test_a_column_that_is_empty_in_every_row_stops_prediction(table_model, table):
    model, new = load_model(table_model), table(20, seed=1)
    with pytest.raises(InputError, match="'weight' is empty in all 20 rows"):
        model.predict(new.assign(weight=np.nan))
    assert len(model.predict(new[:1].assign(weight=np.nan))) == 1
    assert len(model.predict(new[:2].assign(height=np.nan))) == 2  # a tenth were empty in training


def test_numbered_classes_are_in_numeric_order(study):
    y = np.arange(120) % 12 + 1
    rows = pd.DataFrame({"x": y + np.random.default_rng(0).normal(0, 0.4, 120), "code": 0, "label": y})
    model = load_model(study(rows, selectors=["all"], classifiers=["nb"], reading={"trust": "x"}).model)
    assert model.classes_.tolist() == list(range(1, 13))
    assert roc_auc_score(y, model.predict_proba(rows), multi_class="ovr") > 0.95


@pytest.mark.parametrize("export", [True, {"max_false_alarms": 0.05}])
def test_the_card_names_the_rarer_class_and_the_probability_at_which_it_is_given(study, table, export):
    rows = table(600, 2).query("label == 'b' or index < 150")
    folder = study(
        rows, k=[3], classifiers=[{"name": "svm", "class_weight": "balanced"}], export=export
    ).model
    model, card, new = (
        load_model(folder),
        (folder / "model_card.md").read_text("utf-8"),
        table(3000, 2, seed=1),
    )
    assert "The positive class is a" in card
    cut = float(card.partition("its probability is above ")[2].split()[0].rstrip("."))
    assert model.predict_proba(new)[model.predict(new) == "a", 0].min() == pytest.approx(cut, abs=0.01)
    assert f" of {len(rows)})" in card  # the rows behind each accuracy


def test_predictions_carry_the_ids_that_the_audit_found(study, table, tmp_path, capsys):
    rows = table(90).assign(EmployeeId=np.random.default_rng(0).permutation(90) + 1001)
    folder = study(rows, k=[3]).model
    rows[:5].to_csv(tmp_path / "new.csv", index=False)
    capsys.readouterr()
    label_input(folder, str(tmp_path / "new.csv"), None, Extras(), [])
    assert pd.read_csv(io.StringIO(capsys.readouterr().out))["id"].tolist() == rows["EmployeeId"][:5].tolist()


def test_following_the_cards_advice_exports_the_smaller_model(study, table):
    rows, keys = table(300, 2), {"k": [1, 2, 3], "export": {"rule": "best", "cost_ratio": 1}}
    card = (study(rows, **keys).model / "model_card.md").read_text("utf-8")
    assert "among the keys of the data set d in the study file" in card
    line = yaml.safe_load("export:" + card.split("| export:")[1].partition("|")[0].replace("\\", ""))
    smaller = load_model(study(rows, **keys, reading=line).model)
    assert len(smaller.features) == line["export"]["k"] < 3
    assert smaller.threshold is not None
