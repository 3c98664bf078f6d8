import re
import shutil

import arff
import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_svmlight_file
from studies import jobs_in, last_log, snakemake, write_study

from featsieve import InputError, Segmenter, load_dataset, load_model
from featsieve.evaluation.threshold import capped, cheapest
from featsieve.export import exporting, selected_table

FORMATS = ["parquet", "csv", "arff", "libsvm"]


def card(result):
    return (result.model / "model_card.md").read_text("utf-8")


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_without_a_test_part_every_row_is_trained_on(study, table):
    assert load_model(study(table(90), k=[2]).model).about["class_sizes"] == {"a": 30, "b": 30, "c": 30}


def test_nothing_in_the_test_part_reaches_the_model(study, table):
    def fitted(test):
        result = study((table(90, 2), test), k=[1, 3, 5], classifiers=["svm", "nb"], export={"cost_ratio": 3})
        model = load_model(result.model)
        return result.choice.cell, model.threshold, model.decide(table(30, seed=5)).scores.tolist()

    test = table(40, 2, seed=1)
    assert fitted(test) == fitted(test.assign(label=test["label"].to_numpy()[::-1], height=1e6))


def test_the_model_works_alone_with_its_word_lists_and_names_no_path(study, texts, tmp_path):
    (tmp_path / "words.txt").write_text("足球冠军\n", "utf-8")
    (tmp_path / "stop.txt").write_text("今天\n", "utf-8")
    (tmp_path / "mine.py").write_text("def score(x, y):\n    return x.sum(axis=0)\n")
    data = texts(60)
    data.loc[data["label"] == "体育", "text"] += "足球冠军，" * 3
    text = {"tokens": "words", "user_dict": "words.txt", "stop_words": "stop.txt", "drop_lines": "^From"}
    chain = {"name": "narrow", "method": "chain", "pool": "mine.py:score", "pool_size": 20, "then": "chi"}
    result = study(data, text=text, selectors=[chain], k=[10])
    assert not any(str(tmp_path).encode() in content for content in files(result.model).values())
    moved = shutil.move(result.model, tmp_path / "elsewhere")
    for name in ("words.txt", "stop.txt", "mine.py", "path.csv"):
        (tmp_path / name).unlink()
    reasons = load_model(moved).explain(["是足球冠军", "From 足球冠军"])
    assert [[name for name, _ in each] for each in reasons] == [["足球冠军"], []]


def test_a_new_export_removes_its_own_old_files_and_no_others(study, table):
    folder = study(table(60), k=[2], export={"tables": "arff"}).model
    (folder / "notes.txt").write_text("mine")
    (folder / "selected.csv").write_text("also mine")
    study(table(60), k=[3], export={"tables": "csv"})
    found = files(folder)
    assert (found["notes.txt"], found["selected.old.csv"]) == (b"mine", b"also mine")
    assert "selected.arff" not in found
    assert len(list(folder.glob("*.npz"))) == 1
    assert len(load_model(folder).features) == 3


def test_an_export_that_crashes_leaves_the_earlier_model_whole(study, table, monkeypatch):
    before = files(folder := study(table(60), k=[2]).model)
    monkeypatch.setattr(exporting, "model_card", lambda *_: 1 / 0)
    with pytest.raises(InputError, match="ZeroDivisionError"):
        study(table(60), k=[3])
    assert files(folder) == before


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"export": {"max_features": 1}}, "no result reads at most 1 features"),
        ({"selectors": ["picky.py:score"]}, "on all training rows: .*too many rows"),
    ],
)
def test_a_failed_export_says_why_and_withdraws_the_earlier_model(study, table, tmp_path, keys, message):
    (tmp_path / "picky.py").write_text(
        "from featsieve.errors import Refusal\n"
        "def score(x, y):\n"
        "    if len(y) > 50:\n"
        "        raise Refusal('too many rows')\n"
        "    return x.std(axis=0)\n"
    )
    folder = study(table(60), k=[2]).model
    with pytest.raises(InputError, match=f"(?s)could not be made.*d: .*{message}"):
        study(table(60), k=[2], **keys, whole=True, report={"figures": [], "tables": "csv"})
    assert (tmp_path / "results/report.html").exists()
    with pytest.raises(InputError, match=f"No model was exported: .*{message}"):
        load_model(folder)


def test_a_threshold_needs_two_classes(study, table):
    with pytest.raises(InputError, match="two classes, and there are 3"):
        study(table(60), k=[2], export={"cost_ratio": 2})


def test_a_users_classifier_is_compared_only(study, table):
    own = "sklearn.discriminant_analysis:LinearDiscriminantAnalysis"
    assert study(table(60), k=[2], classifiers=[own, "knn"]).choice.cell.classifier == "knn"
    with pytest.raises(InputError, match="compared only"):
        load_model(study(table(60), k=[2], classifiers=[own]).model)


def test_a_selector_that_grows_on_the_refit_is_held_to_the_cap(study, table, tmp_path):
    (tmp_path / "growing.py").write_text(
        "import numpy as np\n"
        "from sklearn.base import BaseEstimator\n"
        "class Growing(BaseEstimator):\n"
        "    def fit(self, x, y):\n"
        "        self.mask = np.arange(x.shape[1]) < (2 if len(y) < 50 else 4)\n"
        "        return self\n"
        "    def get_support(self):\n"
        "        return self.mask\n"
    )
    result = study(table(60), selectors=["growing.py:Growing"], k=[3], export={"max_features": 3})
    assert len(load_model(result.model).features) == 3


@pytest.mark.slow
def test_the_next_run_remakes_a_model_that_was_cut_short(tmp_path, table):
    table(60).to_csv(tmp_path / "d.csv", index=False)
    write_study(tmp_path, datasets={"d": {"path": "d.csv", "label": "label"}}, k=[2], export=True)
    target, folder = ("--", "results/data/d/export.json"), tmp_path / "results/models/d"
    snakemake(tmp_path, *target)
    (folder / "notes.txt").write_text("mine")
    before = files(folder)
    next(folder.glob("*.npz")).write_bytes(b"PK")
    snakemake(tmp_path, *target)
    assert jobs_in(last_log(tmp_path)) == {"export/d"}
    next(folder.glob("*.old.npz")).unlink()  # a changed file is kept, since it may be the user's work
    assert files(folder) == before


@pytest.mark.parametrize(("name", "holds"), [("knn", True), ("svm_rbf", True), ("nb", False)])
def test_the_card_says_whether_the_model_holds_training_rows(study, table, name, holds):
    result = study(table(60), k=[2], classifiers=[name])
    assert ("**This model holds" in card(result)) == holds
    assert f"about {100 * result.choice.score:.1f}%" in card(result)


def test_names_stay_text_in_the_feature_list_and_the_card(study, table):
    result = study(table(90).rename(columns={"weight": "=重量|<b>"}), k=[3], selectors=["ig"])
    listed = (result.model / "features.csv").read_bytes()
    assert listed.startswith(b"\xef\xbb\xbfrank,feature,")
    assert set(pd.read_csv(result.model / "features.csv")["feature"]) == {"'=重量|<b>", "colour", "height"}
    assert r"=重量\|\<b\>" in card(result)


def test_selected_terms_read_back_the_same_in_every_format(study, texts):
    train, test = texts(60), texts(21, seed=1)
    folder = study((train, test), k=[30], export={"tables": FORMATS}).model
    listed = pd.read_csv(folder / "features.csv")
    terms = listed["feature"].tolist()
    assert {"label", "don't"} <= set(terms)
    for stem, part in (("selected", train), ("selected_test", test)):
        counts = np.array([[words.count(term) for term in terms] for words in map(Segmenter(), part["text"])])
        expected = pd.DataFrame(counts, columns=terms).assign(label_=part["label"])
        pd.testing.assert_frame_equal(
            pd.read_parquet(folder / f"{stem}.parquet"), expected, check_dtype=False
        )
        assert pd.read_csv(folder / f"{stem}.csv").equals(expected.replace("=艺术", "'=艺术"))
        assert (
            arff.loads((folder / f"{stem}.arff").read_text("utf-8"))["data"] == expected.to_numpy().tolist()
        )
        x, y = load_svmlight_file(folder / f"{stem}.libsvm", zero_based=False, n_features=len(terms))
        assert x.toarray().tolist() == counts.tolist()
        assert np.array(sorted(set(part["label"])))[y.astype(int)].tolist() == part["label"].tolist()
        assert len(pd.read_csv(folder / f"{stem}_ids.csv")) == len(part)
    assert listed.set_index("feature").loc["足球", "commonest_in"] == "体育"


def test_a_selected_table_keeps_its_categories_and_missing_cells(study, table):
    data = table(90)
    folder = study(data, k=[3], selectors=["ig"], export={"tables": FORMATS}).model
    expected = data[[*pd.read_csv(folder / "features.csv")["feature"], "label"]]
    pd.testing.assert_frame_equal(pd.read_parquet(folder / "selected.parquet"), expected)
    pd.testing.assert_frame_equal(pd.read_csv(folder / "selected.csv"), expected.replace("=blue", "'=blue"))
    rows = arff.loads((folder / "selected.arff").read_text("utf-8"))["data"]
    pd.testing.assert_frame_equal(pd.DataFrame(rows, columns=expected.columns), expected)
    key = pd.read_csv(folder / "selected_libsvm_key.csv").query("kind == 'feature'")
    dummies = pd.get_dummies(expected, prefix_sep="=")[key["name"]].fillna(0).to_numpy(float)
    assert load_svmlight_file(folder / "selected.libsvm", zero_based=False)[0].toarray() == pytest.approx(
        dummies
    )


def test_too_large_a_dense_table_is_refused(study, texts, monkeypatch):
    monkeypatch.setattr(selected_table, "MAX_DENSE_CELLS", 100)
    with pytest.raises(InputError, match="Ask for arff or libsvm"):
        load_model(study(texts(30), k=[10], export={"tables": "csv"}).model)


SCORED = st.lists(st.tuples(st.integers(-4, 4), st.booleans())).map(
    lambda pairs: tuple(map(np.array, zip((0.0, True), (1.0, False), *pairs, strict=True)))
)


@given(SCORED, st.sampled_from([0.1, 1, 2.5, 99]))
def test_no_cut_is_cheaper_than_the_threshold(scored, ratio):
    scores, positive = scored

    def cost(cut):
        return ratio * (scores[~positive] > cut).sum() + (scores[positive] <= cut).sum()

    assert cost(cheapest(scores, positive, ratio).value) == min(map(cost, range(-5, 5)))


def test_a_cap_on_false_alarms_allows_for_the_next_row():
    scores, positive = np.array([*range(1, 20), 17.5, 30]), np.arange(21) >= 19
    assert capped(scores, positive, 0.1) == (18, 1 / 19, 0.5)  # (1 + 1)/(19 + 1) = 0.1
    assert capped(scores, positive, 0) == (19, 0, 0.5)


@pytest.mark.parametrize("positive", ["a", "b"])
def test_the_cap_holds_on_new_rows_for_either_positive_class(study, table, positive):
    keys = {"k": [3], "selectors": ["ig"], "reading": {"positive": positive}}
    result = study(table(2000, 2), **keys, export={"max_false_alarms": 0.05})
    new = table(6000, 2, seed=1)
    called = load_model(result.model).predict(new) == positive
    assert called[new["label"] != positive].mean() == pytest.approx(0.05, abs=0.02)
    assert called[new["label"] == positive].mean() > 0.3
    assert load_model(result.model).threshold > 0


@pytest.mark.parametrize("exports", [True, False])
def test_a_users_own_model_json_is_kept(study, table, tmp_path, exports):
    (folder := tmp_path / "results/models/d").mkdir(parents=True)
    (folder / "model.json").write_text("mine")
    for _ in range(2):
        study(table(60), k=[2], classifiers=["nb" if exports else "sklearn.naive_bayes:GaussianNB"])
    assert {file.name: file.read_text() for file in folder.glob("*.old*")} == {"model.old.json": "mine"}
    assert (folder / "model.json").exists() == exports


def test_the_model_leaves_out_the_header_lines_that_training_did(study, texts):
    data = texts(90)
    data["text"] = "Topic: " + data["label"] + "\n" + data["text"]
    model = load_model(study(data, k=[18]).model)
    body = "银行，市场，足球\n今天"
    assert len(set(model.decide([body, f"Topic: 足球\n{body}"]).scores)) == 1


def test_the_line_that_exports_a_smaller_model_keeps_the_threshold_and_the_tables(study, table):
    asked = {"rule": "best", "cost_ratio": 1.5, "tables": ["csv"]}
    data = table(300, 2)
    offered = re.search(r"export: \{.*\}", card(study(data, k=[1, 2, 3, 4], selectors=["ig"], export=asked)))
    pasted = yaml.safe_load(offered[0].replace("\\", ""))["export"]
    assert pasted == {"selector": "ig", "classifier": "svm", "k": pasted["k"], **asked}


def test_dates_are_exported_as_dates(study, table):
    data = table(60)
    data["born"] = pd.Timestamp("2001-02-03") + pd.to_timedelta([None, *range(59)], "D")
    data["seen"] = pd.Timestamp("2024-01-31 08:00:01") + pd.to_timedelta(np.arange(60) // 20 * 7, "h")
    folder = study(data, selectors=["all"], export={"tables": FORMATS, "rule": "best"}).model
    listed = pd.read_csv(folder / "features.csv", index_col="feature")
    assert listed.loc[["born", "seen"], ["type", "filled_with"]].to_numpy().tolist() == [
        ["date", "2001-03-04"],
        ["date", "2024-01-31 15:00:01"],
    ]
    assert pd.read_csv(folder / "selected.csv")["born"][1] == "2001-02-03"
    for read in pd.read_csv(folder / "selected.csv"), pd.read_parquet(folder / "selected.parquet"):
        for name in "born", "seen":
            assert pd.to_datetime(read[name]).tolist() == data[name].tolist()
    again = load_dataset(folder / "selected.arff")
    assert again.reading.columns["born"] == "date"
    assert again.table["seen"][0] == pytest.approx(19753 + 28801 / 86400, abs=1e-9)
    assert "@attribute 'seen' date" in (folder / "selected.arff").read_text("utf-8")


def test_the_cards_commands_hold_wherever_the_model_is(study, table):
    assert "results/" not in card(study(table(60), k=[2]))
