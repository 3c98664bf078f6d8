import pickle
import subprocess
import sys
from datetime import datetime

import numba
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array, csr_matrix
from search_cases import planted, topics
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from threadpoolctl import threadpool_info

from featsieve import InputError, make_selector

Y = [0, 0, 1, 1]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {"age": [1, 3, 2, 4], "城市": ["京", "津", "沪", "沪"], "size": pd.Categorical(list("smsm"))},
        index=[9, 8, 7, 6],
    )


def test_grid_search_reaches_k_and_options_that_were_not_given():
    pipeline = Pipeline([("select", make_selector("chi")), ("model", LogisticRegression())])
    grid = {"select__k": [1, 9], "select__combine": ["avg", "round_robin"]}
    best = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(*topics()).best_estimator_["select"]
    assert sorted(best.order_) == list(range(9))
    assert best.get_params()["combine"] in grid["select__combine"]


def test_options_survive_clone_and_pickle_and_are_not_shared():
    selector = make_selector("mifs", 3, beta=0.9)
    copy = clone(selector).set_params(beta=0.1)
    assert (selector.get_params()["beta"], copy.get_params()["beta"]) == (0.9, 0.1)
    assert "beta=0.9" in repr(pickle.loads(pickle.dumps(selector)))


def test_a_category_column_is_chosen_whole_and_by_its_name(frame):
    selector = make_selector("ig", 1).set_output(transform="pandas")
    assert selector.fit_transform(frame, Y).equals(frame[["城市"]])
    assert selector.get_feature_names_out().tolist() == ["城市"]
    assert selector.scores_.tolist() == [0, 1, 0]


def test_rows_pair_by_position_not_by_index(frame):
    labels = pd.Series(list("abab"), index=[6, 8, 7, 9])
    assert make_selector("chi").fit(frame, labels).scores_[2] == pytest.approx(4)


def test_keep_and_categorical_take_column_names(frame):
    selector = make_selector("ig", 2, keep=["size"], categorical=["age", "城市", "size"]).fit(frame, Y)
    assert selector.order_.tolist() == [2, 0]


def test_components_have_names_and_accept_an_unseen_category(frame):
    selector = make_selector("pca", 2).set_output(transform="pandas").fit(frame, Y)
    output = selector.transform(frame.assign(城市=["京", "津", "沪", "渝"]))
    assert output.columns.tolist() == ["component0", "component1"]
    assert output[:3].equals(selector.transform(frame)[:3])
    with pytest.raises(InputError, match="components, not input columns"):
        selector.get_support()


def test_a_pipeline_from_texts_names_its_terms():
    pipeline = make_pipeline(CountVectorizer(), make_selector("chi", 2))
    pipeline.fit(["zoo cat the", "cat big", "the dog", "dog zoo big"], Y)
    assert pipeline.get_feature_names_out().tolist() == ["cat", "dog"]


@pytest.mark.parametrize("method", ["df", "mrmr"])
@pytest.mark.parametrize("data", [[1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 0]])
def test_repeated_cells_and_stored_zeros_are_tidied_in_a_copy(method, data):
    indices = [0, 1, 0, 1, 2, 2]
    x = csr_matrix((data, indices, [0, 3, 4, 5, 6]))
    untidy, tidy = (make_selector(method).fit(each, Y) for each in (x, csr_array(x.toarray())))
    assert untidy.order_.tolist() == tidy.order_.tolist()
    assert np.array_equal(untidy.scores_, tidy.scores_)
    assert (x.data.tolist(), x.indices.tolist()) == (data, indices)


@pytest.mark.parametrize("method", ["ig", "wf", "rdc", "mrdc", "relieff_prob", "fisher"])
def test_small_integer_types_do_not_overflow(method):
    x, y = topics()
    narrow, wide = (make_selector(method).fit((x * 20).astype(dtype), y) for dtype in (np.uint8, float))
    assert narrow.order_.tolist() == wide.order_.tolist()


def test_twenty_integer_labels_are_twenty_classes():
    y = np.arange(60) % 20
    assert make_selector("ig", categorical=[0]).fit(y[:, None], y).scores_ == pytest.approx([np.log2(20)])


def test_selection_inside_the_folds_finds_nothing_in_noise():
    x, y = np.random.default_rng(0).normal(size=(60, 5000)), np.arange(60) % 2
    accuracy = cross_val_score(make_pipeline(make_selector("fisher", 20), LogisticRegression()), x, y)
    assert accuracy.mean() == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize(
    ("method", "parameters", "x", "y", "message"),
    [
        ("mrnr", {}, np.eye(4), Y, "Did you mean 'mrmr'"),
        ("mrmr", {"bin": 3}, np.eye(4), Y, "Did you mean 'bins'"),
        ("ig", {"k": 0}, np.eye(4), Y, "k must be a whole number"),
        ("ig", {"k": 0.5}, np.eye(4), Y, "k must be a whole number"),
        ("ig", {"kind": "count"}, np.eye(4), Y, "Did you mean 'counts'"),
        ("df", {}, np.eye(4), Y, "df is defined on term counts only.*kind='counts'"),
        ("ig", {}, csr_array(-np.eye(4)), Y, "ig: Negative values.*kind='table'"),
        ("mrmr", {}, csr_array(np.eye(4) * np.nan), Y, "mrmr: X holds NaN.*kind='table'"),
        ("ig", {}, csr_array(np.eye(4) + 0.5), Y, "every term is in every row.*kind='table'"),
        ("ig", {}, pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 1e308, 3, 4]}), Y, "column 'b' is 1e.308"),
        (
            "iv",
            {},
            np.eye(30),
            1000 + np.arange(30) ** 2,
            "iv needs classes or several labels as the target, not a number",
        ),
        ("vip", {"target": "classes"}, np.eye(4), Y, "vip needs a number as the target, not classes"),
        ("vip", {}, np.eye(4), ["1", "2", "few", "4"], "y is read as a number.*few"),
        ("ig", {"target": "number"}, np.eye(4), ["1", "2", "nan", "4"], "missing or infinite"),
        ("ig", {"target": "numbers"}, np.eye(4), Y, "unknown target.*number"),
        ("mrmr", {}, np.eye(4), [["a"], ["a", "b"], ["b"], ["a"]], "several labels"),
        ("mrmr", {}, np.eye(4), np.eye(4), "several labels"),
        ("mrmr", {}, np.eye(4), ["a", "a,b", "b", "a"], "several labels"),
        ("ig", {}, np.eye(4), [1, 1, 1, 1], "ig: every row is of one class"),
        ("ig", {}, np.eye(4), [0.1, 0.1, 0.1, 0.1], "ig: y is 0.1 in every row"),
        ("ig", {"categorical": [4]}, np.eye(4), Y, "indices from 0 to 3"),
        ("ig", {"categorical": [True]}, np.eye(4), Y, "mask of 1 values"),
        ("ig", {"keep": ["a"]}, np.eye(4), Y, "keep names 'a'"),
        ("ig", {"keep": [0, 1], "k": 1}, np.eye(4), Y, "more than the 1 asked for"),
    ],
)
def test_a_mistake_gets_its_cause_and_remedy(method, parameters, x, y, message):
    with pytest.raises(InputError, match=message):
        make_selector(method, **parameters).fit(x, y)


def test_n_jobs_bounds_blas_and_numba_during_the_fit_only():
    def threads():
        return {numba.get_num_threads(), *(pool["num_threads"] for pool in threadpool_info())}

    def spy(x, y):
        seen.update(threads())
        return np.ones(x.shape[1])

    before, seen = threads(), set()
    make_selector(spy, n_jobs=1).fit(*planted())
    assert (seen, threads()) == ({1}, before)


def test_term_filters_and_their_fusion_load_neither_numba_nor_scikit_learn():
    script = """
import sys, numpy, scipy.sparse
from featsieve.selectors.engine import Problem, select
from featsieve.selectors.spec import resolve
problem = Problem(scipy.sparse.csr_array(numpy.eye(4)), numpy.arange(4) // 2, numpy.zeros(4, bool))
select(resolve({"method": "fuse", "parts": ["sf_fsf", "rdc", "fisher", "igfss"]}, "counts"), problem, 2)
print(sorted({"numba", "sklearn", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def mixed_columns():
    """`day` and `city` give the class, and two columns have missing cells."""
    random, y = np.random.default_rng(0), np.arange(60) % 2
    columns = {
        "noise": random.normal(size=60).tolist(),
        "day": [datetime(2020 + 2 * int(label), 1 + i % 12, 1 + i % 28) for i, label in enumerate(y)],
        "city": [None if i < 4 else ["Rome", "Oslo"][label] for i, label in enumerate(y)],
        "gap": [None if i % 7 == 0 else float(i % 5) for i in range(60)],
    }
    return columns, y


@pytest.mark.parametrize("method", ["ig", "pca"])
def test_pandas_and_polars_frames_are_taken_as_they_are(method):
    columns, y = mixed_columns()
    frames = [
        pd.DataFrame(columns),
        pd.DataFrame(columns).convert_dtypes().astype({"city": "category"}),
        pd.DataFrame(columns, dtype=object),
        pl.DataFrame(columns),
        pl.DataFrame(columns).cast({"city": pl.Categorical, "day": pl.Date}),
    ]
    selectors = [make_selector(method, 2).fit(frame, y) for frame in frames]
    outputs = [selector.transform(frame) for selector, frame in zip(selectors, frames, strict=True)]
    assert {output.shape for output in outputs} == {(60, 2)}
    for selector, output in zip(selectors, outputs, strict=True):
        if method == "ig":
            assert selector.get_feature_names_out().tolist() == ["day", "city"]
            assert selector.scores_ == pytest.approx(selectors[0].scores_)
        else:
            np.testing.assert_allclose(output, outputs[0])


def test_a_polars_frame_keeps_its_types_through_transform():
    columns, y = mixed_columns()
    frame = pl.DataFrame(columns)
    output = make_selector("ig", 2).set_output(transform="polars").fit_transform(frame, y)
    assert output.equals(frame.select("day", "city"))


def test_numbers_of_object_type_score_as_floats_do():
    x, y = planted()
    expected = make_selector("ig").fit(x, y).scores_
    for given in (x.astype(object), pd.DataFrame(x.astype(object)), x.astype(str)):
        assert make_selector("ig").fit(given, y).scores_ == pytest.approx(expected)
