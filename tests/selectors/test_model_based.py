import re

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from search_cases import topics
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import RFE
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC

from featsieve import make_selector


def weighted(x):
    return scale(x) if isinstance(x, np.ndarray) else TfidfTransformer(sublinear_tf=True).fit_transform(x)


def noisy_topics():
    """On separable classes many sets of weights are optimal within liblinear's tolerance."""
    x, y = topics(n_rows=300, n_terms=120)
    y[:60] = np.roll(y[:60], 1)
    return x, y


CASES = {"wine": load_wine(return_X_y=True), "text": noisy_topics()}


@pytest.mark.parametrize(("case", "k"), [("wine", 4), ("wine", 10), ("text", 5), ("text", 40)])
def test_l1_has_the_weights_of_liblinear_on_all_columns_at_the_first_c_that_gives_k(case, k):
    x, y = CASES[case]
    selector = make_selector("l1", k).fit(x, y)
    c = float(re.search(r"C = ([\d.]+\d)", selector.notes_[0])[1])

    def weights(c):
        model = LinearSVC(penalty="l1", C=c, tol=1e-7, max_iter=100_000, random_state=0).fit(weighted(x), y)
        return np.abs(model.coef_).max(axis=0)

    expected = weights(c)
    np.testing.assert_allclose(np.maximum(selector.scores_, 0), expected, atol=0.03 * expected.max())
    assert np.count_nonzero(weights(c / 2.01)) < k <= np.count_nonzero(expected)


def test_l1_fills_k_where_the_path_ends_with_fewer_weights():
    x = np.random.default_rng(0).normal(size=(10, 50))
    selector = make_selector("l1", 40).fit(x, np.arange(10) % 2)
    assert len(set(selector.order_)) == 40
    assert "path ends" in selector.notes_[0]


@pytest.mark.parametrize("x_y", [CASES["wine"], topics(n_terms=15)])
@pytest.mark.parametrize("balanced", [False, True])
def test_rfe_one_at_a_time_gives_scikit_learns_order(x_y, balanced):
    x, y = x_y
    svm = LinearSVC(tol=1e-10, class_weight="balanced" if balanced else None)
    expected = np.argsort(RFE(svm, n_features_to_select=1).fit(weighted(x), y).ranking_)
    assert make_selector("rfe", step=0, balanced=balanced).fit(x, y).order_.tolist() == expected.tolist()


def test_rfe_with_a_step_of_a_half_first_drops_the_half_with_the_smallest_weights():
    x, y = load_breast_cancer(return_X_y=True)
    weights = np.abs(LinearSVC(C=0.1, tol=1e-10).fit(scale(x), y).coef_[0])
    order = make_selector("rfe", step=0.5, c=0.1).fit(x, y).order_
    assert set(order[15:]) == set(np.argsort(weights)[:15])


@pytest.mark.parametrize("name", ["l1", "rfe", "sieve"])
def test_a_category_counts_as_one_feature_and_a_constant_comes_last(name):
    random = np.random.default_rng(0)
    colour = random.choice(["red", "green", "blue"], 200)
    table = pd.DataFrame({"one": 1.0, "noise": random.normal(size=200), "colour": colour})
    assert make_selector(name, 3).fit(table, colour == "green").order_.tolist() == [2, 1, 0]


@pytest.mark.parametrize("name", ["l1", "rfe", "sieve"])
def test_the_terms_that_mark_a_class_come_first(name):
    x, y = topics(n_rows=300)
    assert set(make_selector(name, 9).fit(x, y).order_) == set(range(9))


@pytest.mark.parametrize("name", ["l1", "rfe", "sieve"])
def test_empty_documents_and_unused_terms_are_harmless(name):
    x = csr_array([[0, 2, 0], [0, 1, 1], [0, 0, 0], [0, 0, 1], [0, 0, 0]])
    assert make_selector(name, 3).fit(x, [0, 0, 1, 1, 1]).order_.tolist() == [1, 2, 0]
