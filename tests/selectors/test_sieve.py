import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from search_cases import topics
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from featsieve import make_selector
from featsieve.selectors.model_based import sieve


def order(x, y, k=None, **options):
    return make_selector("sieve", k, **options).fit(x, y).order_.tolist()


def plain_next_term(counts, y, chosen):
    """The documented merit, from a full fit by liblinear."""
    u = TfidfTransformer(sublinear_tf=True, norm=None).fit_transform(counts).toarray()
    x = normalize(u[:, chosen])
    score = LinearSVC(C=0.06, class_weight="balanced", tol=1e-10).fit(x, y).decision_function(x)
    member = y[:, None] == np.unique(y)
    side, cost = 2 * member - 1, np.where(member, len(y) / member.sum(axis=0) / member.shape[1], 1)
    residual = cost * side * np.maximum(1 - side * score, 0)
    a = u / np.sqrt(np.square(u[:, chosen]).sum(axis=1, keepdims=True) + u**2 + np.mean(u[u > 0] ** 2))
    means = a.T @ (member / member.sum(axis=0))
    usual = means.mean(axis=1)
    damping = 1.15 - 0.07 * np.log(np.count_nonzero(u, axis=1).mean())
    merit = (a.T @ residual * (means - usual[:, None])).sum(axis=1) / usual**damping
    merit[chosen] = -np.inf
    return merit.argmax()


@pytest.mark.parametrize("seed", range(3))
def test_with_a_full_fit_before_each_step_the_picks_are_those_of_the_plain_formula(monkeypatch, seed):
    monkeypatch.setattr(sieve, "GROWTH", 0)
    monkeypatch.setattr(sieve, "TOLERANCE", 1e-5)
    random = np.random.default_rng(seed)
    y = random.choice(4, 200, p=[0.5, 0.3, 0.1, 0.1])
    counts = random.poisson(random.gamma(1, 0.3, (4, 40))[y])
    expected = [0]
    while len(expected) < 15:
        expected.append(plain_next_term(counts, y, expected))
    assert order(csr_array(counts), y, 15, keep=[0]) == expected


def test_a_weaker_term_for_the_uncovered_documents_beats_a_copy_of_the_first():
    row = np.arange(400)
    first, other = row < 110, (row >= 110) & (row < 200)
    x = csr_array(np.column_stack([first, first, other]).astype(int))
    assert order(x, row < 200) == [0, 2, 1]
    assert make_selector("ig").fit(x, row < 200).order_.tolist() == [0, 1, 2]


def test_on_a_table_a_second_cause_beats_a_copy_of_the_first():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    assert order(np.column_stack([a, a, noise, b]), 2 * a + b > 0, 2) == [0, 3]


def test_a_column_of_identifiers_does_not_pass_for_a_predictor():
    signal, noise = np.random.default_rng(0).normal(size=(2, 200))
    table = pd.DataFrame({"id": [f"row{i}" for i in range(200)], "signal": signal})
    assert order(table, signal + noise > 0, 1) == [1]


def test_beyond_the_pool_the_order_is_that_of_round_robin_information_gain():
    x, y = topics()
    filtered = make_selector("ig", 30, combine="round_robin").fit(x, y).order_.tolist()
    ours = order(x, y, 30, max_columns=12)
    assert set(ours[:12]) == set(filtered[:12])
    assert ours[12:] == filtered[12:]


@given(st.integers(1, 60), st.sampled_from([None, 20]), st.integers(0, 99))
def test_any_shorter_run_is_the_start_of_the_whole_order(k, max_columns, seed):
    x, y = topics(n_terms=60, seed=seed)
    whole = order(x, y, max_columns=max_columns)
    assert sorted(whole) == list(range(60))
    assert order(x, y, k, max_columns=max_columns) == whole[:k]


def test_the_seed_plays_no_part():
    x, y = topics()
    assert order(x, y, random_state=1) == order(x, y, random_state=2)
