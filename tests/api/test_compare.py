import sys
from importlib import import_module
from threading import Lock

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csc_array, csr_array
from sklearn.datasets import load_iris
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from studies import make_texts, run_here, scores, small_study

from featsieve import InputError, compare, load_dataset, load_results, term_filter
from featsieve.api.stored_code import as_study_value
from featsieve.api.stored_data import store_data
from featsieve.user_code import load_object

QUICK = {"selectors": ["fisher"], "classifiers": ["nb"], "k": [2], "baselines": False}


@pytest.fixture
def iris():
    frame = load_iris(as_frame=True).frame
    return frame.set_axis([f"flower {row}" for row in frame.index])


def stored(folder, data, **keys):
    """The data as the workflow reads it."""
    return load_dataset(**store_data(data, keys, folder)[0])


def test_a_frame_scores_as_its_csv_does_and_the_result_outlives_later_calls(here, iris):
    iris.to_csv("iris.csv", index=False)
    run_here(here, small_study(datasets={"data": {"path": "iris.csv", "label": "target"}}, **QUICK))
    result = compare(iris, "target", **QUICK)
    answer, errors = repr(result), result.errors

    fits = {file: file.stat().st_mtime_ns for file in here.glob("featsieve_cache/*/runs/**/*.parquet")}
    mine = [lambda x, y: -x.var(axis=0), SelectKBest()]
    later = compare(iris.copy(), iris["target"], **QUICK | {"selectors": ["fisher", *mine]}, export=False)
    assert fits
    assert fits == {file: file.stat().st_mtime_ns for file in fits}
    assert not list(here.glob("featsieve_cache/*/report.html"))
    chosen = later.selections.query("share_of_splits == 1").groupby("selector")["feature"].agg(set)
    assert chosen["anonymous"] == {"sepal width (cm)", "petal width (cm)"}
    assert chosen["SelectKBest"] == {"petal length (cm)", "petal width (cm)"}
    with pytest.raises(InputError, match="no model: the study turns `export` off"):
        _ = later.model

    for each in result, load_results("results"):
        pd.testing.assert_frame_equal(each.scores, scores(here), check_dtype=False)
    assert repr(result) == answer
    assert "2 features" in answer.splitlines()[0]
    assert len(errors)
    assert errors["label"].tolist() == iris.loc[errors.index, "target"].tolist()
    assert (result.model.predict(iris) == iris["target"]).mean() > 0.9
    assert set(result.columns.query("kept").index) == set(result.features["feature"])
    assert result.plot("confusion")._repr_png_()[0].startswith(b"\x89PNG")


def test_texts_with_a_filter_of_ones_own_are_saved_beside_the_users_files(here):
    @term_filter
    def rate_gap(t):
        return t.tpr - t.fpr

    names = {"体育": "=1", "经济": "<b>$2$", "医药": "007"}
    labels, texts = zip(*((names[label], text) for label, text in make_texts()), strict=True)
    result = compare(
        texts,
        labels,
        **QUICK | {"selectors": [rate_gap], "k": 15},
        text={"tokens": "words"},
        report={"figures": []},
    )
    assert set(result.features["commonest_in"]) == set(names.values())
    assert result.errors["label"].tolist() == [labels[row] for row in result.errors.index]
    assert result.errors["text"].tolist() == [texts[row] for row in result.errors.index]
    assert "rate_gap" in result._repr_html_()

    (here / "kept").mkdir()
    (here / "kept" / "report.html").write_text("mine")
    assert "rate_gap" in result.save("kept").read_text("utf-8")
    assert (here / "kept" / "report.old.html").read_text() == "mine"
    assert repr(load_results("kept")) == repr(result)


def test_a_matrix_with_groups_gives_a_model_that_reads_the_same_matrix(here):
    x, y = load_iris(return_X_y=True)
    result = compare(datasets={"sparse": csr_array(x)}, label=y, group=np.arange(150) // 3, **QUICK)
    assert result["sparse"].model.features == ["x2", "x3"]
    assert (result.model.predict(csr_array(x)) == y).mean() > 0.9


def test_a_model_makes_dense_only_the_columns_that_it_reads(here, monkeypatch):
    x, y = load_iris(return_X_y=True)
    model, widths = compare(x, y, **QUICK).model, []
    for kind in csr_array, csc_array:
        dense = kind.toarray
        monkeypatch.setattr(kind, "toarray", lambda x, dense=dense: widths.append(x.shape[1]) or dense(x))
    assert model.predict(csr_array(x)).tolist() == model.predict(x).tolist()
    assert sum(widths) == len(model.features)


def test_errors_have_the_frames_index_even_if_it_has_a_column_of_ids(here, iris):
    iris["id"] = range(1000, 850, -1)
    errors = compare(iris, "target", **QUICK).errors
    assert len(errors)
    assert errors["label"].tolist() == iris.loc[errors.index, "target"].tolist()


def test_a_file_beside_a_test_file_is_the_training_part(here, iris):
    iris[::2].to_csv("a.csv", index=False)
    iris[1::2].to_csv("b.csv", index=False)
    given = compare("a.csv", "target", test="b.csv", **QUICK)
    assert given.scores["macro_f1"].equals(
        compare(label="target", train="a.csv", test="b.csv", **QUICK).scores["macro_f1"]
    )


def test_a_safeguards_question_names_keywords(here, iris):
    with pytest.raises(InputError) as asked:
        compare(iris.assign(**{"filed as": iris["target"].map("kind {}".format)}), "target", **QUICK)
    assert "  ignore=['filed as']" in str(asked.value)
    assert "  trust=['filed as']" in str(asked.value)
    assert not any(word in str(asked.value) for word in ("--", "flag", "study file", "featsieve_cache"))


@pytest.mark.parametrize(
    ("arguments", "keys", "message"),
    [
        ((), {"selector": "ig"}, "^unknown key 'selector'. Did you mean 'selectors'"),
        ((), {}, "^say where the data is"),
        ((3,), {}, "not a int"),
        (([], []), {}, "empty"),
        ((["a text", "another"],), {}, "each row's class"),
        ((["a text", "another"], [1]), {}, "1 values for 2 rows"),
        ((np.arange(4), [0, 1, 0, 1]), {}, "one dimension"),
        ((np.zeros((2, 2, 2)), [0, 1]), {}, "3 dimensions"),
        ((np.zeros((2, 2)), np.zeros((2, 2, 2))), {}, "one value for each row"),
        ((np.zeros((2, 2)), [0, 1]), {"categorical": [1]}, "name, such as 'x0', not a number"),
        ((csr_array((10**6, 10**6)), [0]), {}, "1 values for 1,000,000 rows"),
        ((pd.DataFrame({"a": [1, 2]}), pd.Series([0, 1], index=[1, 0])), {}, "index differs"),
        ((pd.DataFrame([[1, 2]], columns=["a", "a"]),), {}, "two columns called 'a'"),
        ((pd.DataFrame({"a": [1], "kind": [2]}), "knd"), {}, "^the data has no column 'knd'.*'kind'"),
        ((pd.DataFrame({"a": [1]}),), {"test": pd.DataFrame({"a": [2]})}, "Give data as a file"),
        (("catalog:iris",), {"cores": 0}, "^cores"),
        (("catalog:iris",), {"selectors": [{"method": SelectKBest, "score_func": len}]}, "^score_func: a"),
        (("catalog:iris",), {"selectors": [lambda x, y, lock=Lock(): x]}, "cannot be sent"),  # noqa: B008
    ],
)
def test_bad_input_gets_one_message(here, arguments, keys, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments, **keys)


def test_a_folder_without_a_study_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no finished study"):
        load_results(tmp_path)


def test_every_kind_of_table_is_read_alike(tmp_path):
    x, y = load_iris(return_X_y=True)
    columns = {f"x{at}": x[:, at] for at in range(4)}
    tables = [x.tolist(), csr_array(x), columns, pd.DataFrame(columns), pl.DataFrame(columns).lazy()]
    digests = {stored(tmp_path, each, label=y).reading.digest for each in [x, *tables]}
    assert len(digests) == 1
    assert stored(tmp_path, x, label=y).table.to_numpy().tolist() == x.tolist()


@pytest.mark.parametrize("series", [list, pd.Series, pd.Categorical, pl.Series])
@pytest.mark.parametrize("classes", [[0, 1], ["0", "1"], [0.0, 1.0], [False, True], ["true", "false"]])
def test_labels_keep_their_type(tmp_path, series, classes):
    read = stored(tmp_path, np.arange(8.0).reshape(4, 2), label=series(classes * 2)).typed_labels
    assert list(map(repr, read)) == list(map(repr, classes * 2))


def test_a_frames_types_and_its_named_index_are_understood(tmp_path):
    columns = {
        "code": pd.Categorical([1, 2, None, 1]),
        "count": pd.array([1, None, 3, 4], dtype="Int64"),
        "mixed": [1, "2", None, 4.5],
        "day": pd.date_range("2024-01-01", periods=4),
        "band": pd.cut([1, 2, 3, 4], 2),
        "pair": [{"a": 1}, {"a": 2}] * 2,
        "y": list("abab"),
    }
    frame = pd.DataFrame(columns, index=pd.Index(list("ppqq"), name="patient"))
    kinds = {"code": "categorical", "count": "numeric", "mixed": "numeric", "day": "date"}
    assert stored(tmp_path, frame, label="y").reading.columns == kinds | dict.fromkeys(
        ["band", "pair"], "categorical"
    )
    assert stored(tmp_path, frame, label="y", group="patient").groups == list("ppqq")


def test_an_edit_to_a_method_or_to_what_it_uses_is_noticed(here, monkeypatch):
    def reference(method):
        return as_study_value({"selectors": [method]}, here / "code")["selectors"][0]

    assert reference(LogisticRegression(C=1)) == reference(LogisticRegression(C=1).fit([[0], [1]], [0, 1]))
    assert reference(LogisticRegression(C=1)) != reference(LogisticRegression(C=2))

    (here / "my_scores.py").write_text("POWER = 1\ndef score(x, y):\n    return x**POWER\n")
    monkeypatch.syspath_prepend(here)
    module = import_module("my_scores")
    before = reference(module.score)
    module.POWER = 2
    after = reference(module.score)
    del sys.modules["my_scores"]
    assert [load_object(each)(3, None) for each in (before, after)] == [3, 9]
