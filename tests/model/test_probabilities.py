import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import softmax

from featsieve import InputError, load_model
from featsieve.cli.labelling import label_input
from featsieve.model.calibration import Calibration
from featsieve.model.heads import Extras

FORMAT_1 = Path(__file__).parent / "format_1/text_svm"


def drawn(probabilities, random):
    return (random.random((len(probabilities), 1)) > probabilities.cumsum(axis=1)).sum(axis=1)


def test_a_probability_by_hand():
    # The gaps are 2 and 0, or 1 and 0 in units of the scale. The logits are 0.5 - 1 - ln 2, and 0.
    odds = np.exp(-0.5) / 2
    found = Calibration(2, 1, 1, [0.5, 0]).probabilities(np.array([[3.0, 5.0]]))
    assert found[0] == pytest.approx([odds / (1 + odds), 1 / (1 + odds)])


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("unit", [1e-3, 1, 1e4])
def test_calibration_finds_the_true_probabilities_in_any_unit(n_classes, unit):
    random = np.random.default_rng(0)
    preferences = random.normal(size=(20_000, n_classes))
    true = softmax(2 * preferences + np.arange(n_classes) / 2, axis=1)
    found = Calibration.fit(unit * preferences, drawn(true, random)).probabilities(unit * preferences)
    assert np.abs(found - true).mean() < 0.01


def test_a_few_rows_without_an_error_promise_no_certainty():
    y = np.arange(20) % 2
    preferences = np.eye(2)[y]
    assert Calibration.fit(preferences, y).probabilities(preferences).max() == pytest.approx(
        11 / 12, abs=0.01
    )


@given(arrays(float, (6, 3), elements=st.sampled_from([0, 0, 1e-9, 0.5, 1, -1e6, -1.7e308])))
def test_any_preferences_give_probabilities(preferences):
    found = Calibration.fit(preferences, np.arange(6) % 3).probabilities(preferences)
    assert (found >= 0).all()
    assert found.sum(axis=1) == pytest.approx(np.ones(6))


@pytest.mark.parametrize(("n_classes", "keys"), [(3, {}), (2, {"positive": "a"})])
def test_probabilities_and_the_promised_coverage_hold_on_new_rows(study, table, n_classes, keys):
    model = load_model(study(table(1500, n_classes), k=[3], selectors=["ig"], reading=keys).model)
    new = table(6000, n_classes, seed=1)
    probabilities, is_class = model.predict_proba(new), new[["label"]].to_numpy() == model.classes_
    for low in (0, 0.25, 0.5, 0.75):
        band = (low <= probabilities) & (probabilities < low + 0.25)
        assert is_class[band].mean() == pytest.approx(probabilities[band].mean(), abs=0.05)
    [promised] = [each for each in model.about["coverage"] if each["confidence"] == 0.8]
    labels = pd.Series(model.predict(new, min_confidence=0.8)).dropna()
    assert len(labels) / len(new) == pytest.approx(promised["coverage"], abs=0.05)
    assert (labels == new["label"][labels.index]).mean() == pytest.approx(promised["accuracy"], abs=0.03)


def test_the_command_gives_the_librarys_probabilities_and_leaves_doubtful_rows(text_model, tmp_path, capsys):
    texts = ["足球，比赛，冠军", "足球，银行"]
    (tmp_path / "new.txt").write_text("\n".join(texts), "utf-8")
    label_input(text_model, str(tmp_path / "new.txt"), None, Extras(proba=True, min_confidence=0.9), [])
    printed = capsys.readouterr()
    found = pd.read_csv(io.StringIO(printed.out), keep_default_na=False)
    assert found["label"].tolist() == ["体育", ""]
    expected = load_model(text_model).predict_proba(texts)
    assert found[["p_=艺术", "p_体育", "p_经济"]].to_numpy() == pytest.approx(expected, rel=1e-5)
    assert found["confidence"][0] == found["p_体育"][0]
    assert "1 of 2 rows got no label" in printed.err


def test_no_rows_get_no_probabilities(text_model):
    assert load_model(text_model).predict_proba([]).shape == (0, 3)


@pytest.mark.parametrize("least", [90, -1, float("nan")])
def test_a_confidence_must_be_a_probability(text_model, least):
    with pytest.raises(InputError, match="from 0 to 1"):
        load_model(text_model).predict("足球", min_confidence=least)


def test_format_1_says_to_export_again():
    for ask in (
        lambda: load_model(FORMAT_1).predict_proba("足球"),
        lambda: load_model(FORMAT_1).predict("足球", min_confidence=0.5),
        lambda: label_input(FORMAT_1, "-", None, Extras(proba=True), []),
    ):
        with pytest.raises(InputError, match="Export it again"):
            ask()
