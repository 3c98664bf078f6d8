import numpy as np
import plain_selectors as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from search_cases import awkward_codes, problem_of
from sklearn.datasets import load_iris

from featsieve.selectors.counting.discretise import discrete_codes, equal_frequency, equal_width
from featsieve.selectors.counting.mdl import mdl
from featsieve.selectors.counting.pair_counts import PairCounts


def test_mdl_finds_wekas_cuts_on_iris():
    x, y = load_iris(return_X_y=True)
    cuts = [[5.55, 6.15, 7.05], [2.95, 3.35], [2.45, 4.75, 5.15], [0.8, 1.75]]
    assert mdl(x, y).T.tolist() == [np.searchsorted(*each).tolist() for each in zip(cuts, x.T, strict=True)]


@given(awkward_codes(max_rows=60), st.integers(0, 3))
def test_mdl_equals_the_plain_recursion(case, signal):
    x, y = case
    x = (x + signal * y[:, None]).astype(float)
    assert mdl(x, y).tolist() == plain.mdl_codes(x, y).tolist()


def test_mdl_copes_with_a_thousand_classes():
    y = np.repeat(np.arange(1000), 8)
    assert mdl(y[:, None].astype(float), y).ravel().tolist() == y.tolist()


def test_equal_width_closes_the_last_bin_and_leaves_a_constant_in_one():
    table = np.array([[0, 1, 2, 3.9, 4], [7, 7, 7, 7, 7]]).T
    assert equal_width(table, 2).T.tolist() == [[0, 0, 1, 1, 1], [0, 0, 0, 0, 0]]


def test_equal_frequency_puts_a_value_equal_to_a_cut_below_it():
    table = np.array([[1, 2, 3, 4, 5, 60], [1, 1, 1, 1, 2, 3]], dtype=float).T
    assert equal_frequency(table, 3).T.tolist() == [[0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 2, 2]]


def test_categories_are_kept_apart_however_many_there_are():
    x = np.column_stack([np.arange(300) * 5, np.arange(300)])
    codes = discrete_codes(problem_of(x, np.arange(300) % 2, [True, False]), "equal_width", 3)
    assert codes.levels.tolist() == [300, 3]


def assert_plain_information(problem, codes, features):
    pairs, y = PairCounts(problem), problem.y
    assert pairs.entropy == pytest.approx([plain.entropy(f) for f in codes.T], abs=1e-12)
    assert pairs.relevance == pytest.approx([plain.information(f, y) for f in codes.T], abs=1e-12)
    for feature in features:
        s = codes[:, feature]
        assert pairs.information(feature) == pytest.approx(
            [plain.information(f, s) for f in codes.T], abs=1e-12
        )
        joint = [plain.joint_information(f, s, y) for f in codes.T]
        assert pairs.joint_relevance(feature) == pytest.approx(joint, abs=1e-12)


@given(awkward_codes(max_rows=40))
def test_pair_counts_equal_plain_entropies_on_text_and_tables(case):
    x, y = case
    assert_plain_information(problem_of(csr_array(x), y), x > 0, range(x.shape[1]))
    assert_plain_information(problem_of(x, y, categorical=True), x, range(x.shape[1]))


def test_pair_counts_span_blocks_of_columns_and_take_an_identifier():
    x = np.random.default_rng(0).integers(4, size=(270, 530))
    x[:, 520] = np.arange(270)
    assert_plain_information(problem_of(x, x[:, 0] % 3, categorical=True), x, [3, 520])
