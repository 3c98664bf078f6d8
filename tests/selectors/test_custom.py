import os

import numpy as np
import pytest
from search_cases import planted, problem_of, run, topics
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest, VarianceThreshold, chi2, f_classif
from sklearn.linear_model import LogisticRegression

from featsieve import InputError, make_selector
from featsieve.selectors.engine import sizing_of
from featsieve.selectors.spec import resolve


@pytest.fixture
def users_file(tmp_path):
    path = tmp_path / "我的 方法.py"

    def write(source):
        path.write_text(source, encoding="utf-8")
        os.utime(path, (0, 0))  # an edit that the file's date does not show
        return path

    return write


def test_an_edited_file_is_never_served_stale(users_file):
    problem = problem_of(*planted())
    for column in (3, 7):
        path = users_file(f"import numpy\ndef score(X, y): return numpy.arange(X.shape[1]) == {column}")
        assert run(f"{path}:score", problem, 1).order[0] == column


@pytest.mark.parametrize("data", [planted, topics])
def test_users_code_cannot_alter_the_shared_data(data):
    def vandal(x, y):
        x *= 0
        y[:] = 0
        return np.ones(x.shape[1])

    problem, (x, y) = problem_of(*data()), data()
    run(vandal, problem)
    assert (problem.x != x).sum() == 0
    assert problem.y.tolist() == y.tolist()


def test_a_function_gets_its_options_and_may_return_p_values():
    x, y = topics()
    assert make_selector("sklearn.feature_selection:chi2").fit(x, y).scores_ == pytest.approx(chi2(x, y)[0])
    selector = make_selector(lambda x, y, best: np.arange(40) == best, 1, best=17)
    assert selector.fit(x, y).order_.tolist() == [17]


def test_nan_ranks_last_and_infinity_first():
    selector = make_selector(lambda x, y: [np.nan, -5, np.inf, 9]).fit(np.eye(4), [0, 0, 1, 1])
    assert selector.order_.tolist() == [2, 3, 1, 0]
    assert np.isfinite(selector.scores_).all()


@pytest.mark.parametrize(
    "selector",
    [SelectKBest, SelectKBest(f_classif), RFE(LogisticRegression()), SelectFromModel(LogisticRegression())],
)
def test_k_reaches_a_scikit_learn_selector_and_its_best_come_first(selector):
    order = make_selector(selector, 7).fit(*planted()).order_
    assert len(order) == 7
    assert set(order[:2]) == {2, 5}
    assert not hasattr(selector, "n_features_in_")


def test_a_selector_without_a_size_picks_its_own():
    x, y = planted()
    x[:, [1, 4]] *= 10
    assert make_selector(VarianceThreshold, threshold=20).fit(x, y).order_.tolist() == [1, 4]


@pytest.mark.parametrize(
    ("name", "sizing"), [("chi2", "all"), ("SelectKBest", "per_k"), ("VarianceThreshold", "own")]
)
def test_sizing_follows_from_the_object(name, sizing):
    assert sizing_of(resolve(f"sklearn.feature_selection:{name}", "table")) == sizing


def test_an_unseeded_model_gets_the_seed():
    forest = SelectFromModel(RandomForestClassifier(3))
    first, again = (make_selector(forest, 12).fit(*planted()).order_.tolist() for _ in range(2))
    assert first == again


def test_a_function_can_be_a_part_of_a_fusion():
    assert set(make_selector("fuse", 2, parts=[f_classif, "relieff"]).fit(*planted()).order_) == {2, 5}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def scores(X, y): pass", "defines no 'score'. Did you mean 'scores'"),
        ("def score(X, y) pass", "cannot be loaded.*line 1"),
        ("import no_such_package", "cannot be loaded: No module named"),
        ("score = 3", "is no selector"),
        ("def score(X, y): return [1, 2]", "one number for each of the 12 columns"),
        ("def score(X, y): pass", "returned a NoneType"),
        ("from sklearn.svm import SVC as score", "SelectFromModel"),
    ],
)
def test_a_mistake_in_the_file_gets_a_message(users_file, source, message):
    with pytest.raises(InputError, match=message):
        make_selector(f"{users_file(source)}:score").fit(*planted())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.py"):
        make_selector(f"{tmp_path}/absent.py:score").fit(*planted())
