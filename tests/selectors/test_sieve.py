import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency
from scipy.stats.contingency import crosstab
from search_cases import topics
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from featsieve import make_selector
from featsieve.selectors.model_based import sieve


def order(x, y, k=None, **options):
    return make_selector("sieve", k, **options).fit(x, y).order_.tolist()


def liblinear(x, y):
    return LinearSVC(C=0.2, class_weight="balanced", tol=1e-10).fit(normalize(x), y)


def unscaled_tfidf(counts):
    return TfidfTransformer(sublinear_tf=True, norm=None).fit_transform(counts).toarray()


def credibility(counts, y):
    """Terms x classes, from SciPy's G-test."""
    tables = [[crosstab(term > 0, y == c).count for c in np.unique(y)] for term in counts.T]
    g2 = [[chi2_contingency(each, False, "log-likelihood")[0] for each in row] for row in tables]
    return 1 / (1 + len(set(y)) * np.sqrt(len(y)) * np.exp(-np.array(g2) / 2))


def plain_next_term(counts, y, trust, chosen):
    """The documented merit, from full fits by liblinear."""
    u = unscaled_tfidf(counts)
    score = liblinear(u[:, chosen], y).decision_function(normalize(u[:, chosen]))
    member = y[:, None] == np.unique(y)
    side, cost = 2 * member - 1, np.where(member, len(y) / member.sum(axis=0) / member.shape[1], 1)
    residual = cost * side * np.maximum(1 - side * score, 0)
    a = u / np.sqrt(np.square(u[:, chosen]).sum(axis=1, keepdims=True) + u**2 + np.mean(u[u > 0] ** 2))
    merit = (a.T @ residual * liblinear(u, y).coef_.T * trust).sum(axis=1)
    merit[chosen] = -np.inf
    return merit.argmax()


@pytest.mark.parametrize("seed", range(3))
def test_with_a_full_fit_before_each_step_the_picks_are_those_of_the_plain_formula(monkeypatch, seed):
    monkeypatch.setitem(sieve.GROWTH, "counts", 0)
    monkeypatch.setattr(sieve, "TOLERANCE", 1e-5)
    random = np.random.default_rng(seed)
    y = random.choice(4, 200, p=[0.5, 0.3, 0.1, 0.1])
    counts = random.poisson(random.gamma(1, 0.3, (4, 40))[y])
    expected, trust = [0], credibility(counts, y)
    while len(expected) < 15:
        expected.append(plain_next_term(counts, y, trust, expected))
    assert order(csr_array(counts), y, 15, keep=[0]) == expected


def test_a_weaker_term_for_the_uncovered_documents_beats_a_copy_of_the_first():
    row = np.arange(400)
    first, other = row < 110, (row >= 110) & (row < 200)
    x = csr_array(np.column_stack([first, first, other]).astype(int))
    assert set(order(x, row < 200, 2)) == {0, 2}
    assert make_selector("ig").fit(x, row < 200).order_.tolist() == [0, 1, 2]


def test_with_noisy_labels_rare_telling_terms_beat_common_words_that_say_nothing():
    random = np.random.default_rng(0)
    topic = random.integers(15, size=1000)
    telling = (topic[:, None] == np.arange(150) % 15) & (random.random((1000, 150)) < 0.1)
    y = np.where(random.random(1000) < 0.4, random.permutation(topic), topic)
    x = csr_array(np.hstack([telling, random.random((1000, 300)) < 0.03]).astype(int))
    assert sum(term >= 150 for term in order(x, y, 100)) <= 10


def test_on_a_table_a_second_cause_beats_a_copy_of_the_first():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    assert order(np.column_stack([a, a, noise, b]), 2 * a + b > 0, 2) == [0, 3]


def test_a_column_of_identifiers_does_not_pass_for_a_predictor():
    signal, noise = np.random.default_rng(0).normal(size=(2, 200))
    table = pd.DataFrame({"id": [f"row{i}" for i in range(200)], "signal": signal})
    assert order(table, signal + noise > 0, 1) == [1]


def test_beyond_the_pool_terms_follow_by_their_weights_in_an_svm_on_all_terms(monkeypatch):
    monkeypatch.setattr(sieve, "TOLERANCE", 1e-5)
    x, y = topics()
    u = unscaled_tfidf(x)
    use = np.square(liblinear(u, y).coef_).sum(axis=0) * np.linalg.norm(normalize(u), axis=0)
    expected = np.argsort(-use)[:30].tolist()
    ours = order(x, y, 30, max_columns=12)
    assert set(ours[:12]) == set(expected[:12])
    assert ours[12:] == expected[12:]


def test_beyond_the_pool_a_tables_columns_follow_by_round_robin_information_gain():
    x, y = load_wine(return_X_y=True)
    filtered = make_selector("ig", combine="round_robin").fit(x, y).order_.tolist()
    ours = order(x, y, max_columns=5)
    assert set(ours[:5]) == set(filtered[:5])
    assert ours[5:] == filtered[5:]


@given(st.integers(1, 60), st.sampled_from([None, 20]), st.integers(0, 99))
def test_any_shorter_run_is_the_start_of_the_whole_order(k, max_columns, seed):
    x, y = topics(n_terms=60, seed=seed)
    whole = order(x, y, max_columns=max_columns)
    assert sorted(whole) == list(range(60))
    assert order(x, y, k, max_columns=max_columns) == whole[:k]


def test_the_seed_plays_no_part():
    x, y = topics()
    assert order(x, y, random_state=1) == order(x, y, random_state=2)
