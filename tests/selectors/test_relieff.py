from itertools import pairwise

import numpy as np
import plain_selectors as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, hstack
from search_cases import awkward_codes, planted, problem_of, topics
from sklearn.datasets import load_iris

from featsieve import make_selector
from featsieve.selectors.relief.terms import PresenceSpace


def weights(x, y, n_neighbors=10, method="relieff", **options):
    return make_selector(method, n_neighbors=n_neighbors, **options).fit(x, y).scores_


@pytest.mark.parametrize("kind", ["counts", "table"])
def test_the_bit_that_decides_the_class_gains_and_the_other_loses(kind):
    assert weights([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1], 1, kind=kind) == pytest.approx([1, -1])


def test_iris_matches_weka():
    assert weights(*load_iris(return_X_y=True)) == pytest.approx([0.140, 0.123, 0.359, 0.375], abs=1e-3)


@given(awkward_codes(max_rows=30, max_columns=11), st.integers(1, 5), st.integers(0, 2**11))
def test_tables_equal_the_plain_version(case, n_neighbors, flags):
    x, y = case
    nominal = (flags >> np.arange(x.shape[1])) % 2 == 1
    expected = plain.table_relieff(x, y, n_neighbors, nominal)
    assert weights(x, y, n_neighbors, categorical=nominal) == pytest.approx(expected, abs=1e-12)


def test_distances_finer_than_the_coarse_copy_still_decide():
    x, y = planted(n_rows=60)
    x[0] = 30_000  # every other row now lies within a few coarse levels
    assert weights(x, y, 3) == pytest.approx(plain.table_relieff(x, y, 3), abs=1e-13)


def test_a_table_longer_than_a_tile_equals_the_result_from_all_distances():
    x, y = planted(n_rows=1100, n_columns=9)
    gaps = np.abs(x[:, None] - x) / np.ptp(x, axis=0)
    distances = gaps.sum(axis=2) + np.diag(np.full(1100, np.inf))
    hits, misses = (np.where((y[:, None] == y) == same, distances, np.inf).argmin(axis=1) for same in (1, 0))
    rows = np.arange(1100)
    assert weights(x, y, 1) == pytest.approx((gaps[rows, misses] - gaps[rows, hits]).mean(axis=0))


@given(awkward_codes(max_rows=30), st.integers(1, 5))
def test_text_equals_the_plain_version_on_presence_bits(case, n_neighbors):
    x, y = case
    expected = plain.table_relieff((x > 0).astype(int), y, n_neighbors)
    assert weights(csr_array(x), y, n_neighbors) == pytest.approx(expected, abs=1e-12)


def test_long_documents_with_common_and_rare_terms_equal_the_plain_version():
    rng, y = np.random.default_rng(0), np.arange(70) % 3
    x = (rng.random((70, 1400)) < np.repeat([0.85, 0.02], 700)).astype(int)
    assert weights(csr_array(x), y, 2) == pytest.approx(plain.table_relieff(x, y, 2), abs=1e-12)


@pytest.mark.parametrize(("n_rows", "longest"), [(300, 1), (2500, 1), (70_000, 20_000)])
def test_the_nearest_documents_are_those_of_a_stable_sort_of_all_distances(n_rows, longest):
    """Short documents tie often. With a long one among very many, a key needs 64 bits."""
    rng, bounds = np.random.default_rng(0), np.array([0, n_rows // 4, n_rows])
    short = csr_array(rng.random((n_rows, 60)) < np.geomspace(0.002, 0.4, 60))
    long = csr_array((np.ones(longest), (np.zeros(longest, int), np.arange(longest))), (n_rows, longest))
    x, rows = hstack([short, long], "csr").astype(int), np.linspace(0, n_rows - 1, 20).astype(int)
    problem = problem_of(x, np.repeat([0, 1], np.diff(bounds)))
    neighbours = PresenceSpace(problem, 40).nearest(rows)
    distances = x.sum(axis=1) - 2.0 * (x[rows] @ x.T).toarray()
    distances[np.arange(20), rows] = np.inf
    for label, (start, stop) in enumerate(pairwise(bounds)):
        expected = start + np.argsort(distances[:, start:stop], kind="stable")[:, :40]
        assert (neighbours[:, label] == expected).all()


@given(awkward_codes(max_rows=30), st.integers(1, 5))
def test_probability_differences_equal_the_plain_version(case, n_neighbors):
    x, y = case
    p = x / np.maximum(x.sum(axis=1, keepdims=True), 1)
    g = p * np.array([(x[y == label] > 0).sum(axis=0) for label in y]) / np.maximum((x > 0).sum(axis=0), 1)
    expected = plain.relieff(
        lambda a, b: np.abs(g[a] - g[b]), lambda a, b: ((p[a] - p[b]) ** 2).sum(), y, n_neighbors
    )
    assert weights(csr_array(x), y, n_neighbors, "relieff_prob") == pytest.approx(expected, abs=1e-12)


def test_a_sample_of_rows_estimates_the_weights_and_is_noted():
    x, y = planted(n_rows=600)
    sampled = make_selector("relieff", 2, n_samples=200).fit(x, y)
    assert sampled.scores_ == pytest.approx(weights(x, y), abs=0.015)
    assert "200 draws among 600 rows" in sampled.notes_[0]


def test_relieff_prob_takes_three_samples_of_a_large_corpus():
    selector = make_selector("relieff_prob", 9).fit(*topics(n_rows=2100))
    assert sorted(selector.order_) == list(range(9))
    assert "3,000 draws" in selector.notes_[0]
