"""What a user who sets nothing gets from a table with junk in it, and `keep` and `k="auto"`."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_wine

from featsieve import compare, make_selector
from featsieve.errors import InputError
from featsieve.workflow.planning import make_plan


@pytest.fixture(scope="module")
def wine():
    frame, rng = load_wine(as_frame=True).frame, np.random.default_rng(0)
    junk = {f"junk{n}": rng.permutation(frame.iloc[:, n]) for n in range(13)}
    return frame.assign(**junk, rare=(np.arange(len(frame)) < 2) * 1)


@pytest.fixture(scope="module")
def result(wine, tmp_path_factory):
    return compare(wine, label="target", keep="junk3", output=tmp_path_factory.mktemp("wine"))


def test_the_default_model_has_no_junk_but_what_it_is_told_to_keep(result):
    assert [name for name in result.model.features if name.startswith(("junk", "rare"))] == ["junk3"]


def test_every_real_column_is_confirmed_though_few_are_needed_and_a_forced_one_is_not(result, wine):
    assert set(wine.columns[:13]) <= set(result.confirmed) and len(result.confirmed) <= 14
    assert result.columns.loc[["junk3", "rare"], "evidence"].tolist() == ["none", "none"]
    assert f"{len(result.confirmed)} of 27 columns" in str(result)


def test_auto_keeps_about_as_many_columns_as_matter():
    x = np.random.default_rng(0).normal(size=(400, 31))
    selector = make_selector("correlation", k="auto").fit(x[:, :30], x[:, :5].sum(axis=1) + x[:, 30])
    assert selector.get_support(indices=True).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("several", [False, True])
def test_auto_on_term_counts(several):
    counts = np.random.default_rng(0).poisson(0.3, (300, 200))
    y = counts[:, :2] > 0
    selector = make_selector("chi", k="auto").fit(csr_array(counts), y if several else y.any(axis=1))
    assert {0, 1} <= set(selector.order_) and len(selector.order_) <= 20


def test_keep_takes_a_word_and_a_column_beside_the_text(tmp_path):
    rng = np.random.default_rng(0)
    words = np.array([f"w{n}" for n in range(30)])
    texts = [" ".join([*rng.choice(words, 6), "good" if n % 2 else "poor"]) for n in range(120)]
    frame = pd.DataFrame(
        {"text": texts, "channel": rng.choice(["web", "shop"], 120), "y": np.arange(120) % 2}
    )
    keys = {"selectors": "chi", "k": 4, "safeguards": False, "output": tmp_path}
    model = compare(frame, label="y", text="text", keep=["channel", "w7"], **keys).model
    assert {"w7", "channel = web", "channel = shop"} <= set(model.features)


def test_only_the_list_of_related_columns_is_capped_and_not_the_pool_of_the_others(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,label\n1,2,x\n3,4,y\n")
    selectors = make_plan({"datasets": {"t": "t.csv"}}, tmp_path).datasets["t"].selectors
    assert (selectors["related"].max_features, selectors["sieve"].parts[0].spec.max_features) == (100, None)


@pytest.mark.parametrize(
    ("name", "message"), [("alcohl", "Did you mean 'alcohol'"), ("id", "leaves out 'id'.*trust")]
)
def test_a_keep_that_cannot_be_met_stops_the_study_before_any_selector_runs(wine, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        compare(wine.assign(id=range(len(wine))), label="target", keep=name, output=tmp_path)
    assert not list(tmp_path.glob("logs/score/*"))


def test_several_labels_of_texts_get_an_unweighted_svm_and_no_third_of_the_terms(tmp_path):
    rows = [f"some words about the matter number {n},{['a', 'b', 'a|b'][n % 3]}\n" for n in range(30)]
    (tmp_path / "t.csv").write_text("text,label\n" + "".join(rows))
    plan = make_plan({"datasets": {"t": {"path": "t.csv", "text": "text"}}}, tmp_path).datasets["t"]
    assert plan.target == "labels" and not plan.classifiers["svm"].options.get("class_weight")
    assert max(plan.sizes.within(6000, 1000)) == 1000
