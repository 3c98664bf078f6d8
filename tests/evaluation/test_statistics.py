import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from featsieve.evaluation.choice import Cell
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.stability import jaccard, nogueira
from featsieve.evaluation.statistics import (
    bootstrap_test,
    holm,
    mcnemar,
    mcnemar_test,
    mean_ranks,
    rank_test,
    resampled_difference,
)
from featsieve.target.bootstrap import Bootstrap
from featsieve.target.classes import Classes
from featsieve.target.metrics import METRICS

TEN_FOLDS = np.array([2, 1, 3, 0, 2, 1, 4, -1, 2, 1]) / 100


def cell(selector, k=1, classifier="svm"):
    return Cell(selector=selector, classifier=classifier, k=k)


def test_corrected_t_test_matches_a_hand_calculation():
    margin = 2.26216 * 0.015 / 2.27704  # t is 2.27704, and the quantile for 9 degrees of freedom 2.26216
    assert resampled_difference(TEN_FOLDS, 1 / 9) == pytest.approx((0.015, margin, 0.04880), abs=1e-5)


def test_without_the_correction_it_is_the_paired_t_test():
    plain, found = stats.ttest_1samp(TEN_FOLDS, 0), resampled_difference(TEN_FOLDS, 0)
    assert found.p == pytest.approx(plain.pvalue)
    interval = (found.estimate - found.margin, found.estimate + found.margin)
    assert interval == pytest.approx(tuple(plain.confidence_interval()))


def test_a_difference_that_never_varies_is_untestable_unless_it_is_zero():
    assert resampled_difference(np.zeros(5), 0.25).p == 1
    assert np.isnan(resampled_difference(np.full(5, 0.1), 0.25)[1:]).all()


def test_holm_matches_a_hand_calculation_and_counts_undefined_tests():
    assert holm(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])
    assert holm(np.array([np.nan, 0.02])) == pytest.approx([np.nan, 0.04], nan_ok=True)


@given(st.integers(0, 300), st.integers(1, 300))
def test_mcnemar_is_the_two_sided_sign_test(b, c):
    assert mcnemar(b, c, 1000).p == pytest.approx(stats.binomtest(b, b + c).pvalue)


def test_mcnemar_counts_the_rows_that_just_one_model_gets_right():
    truth, rows = np.zeros(101, dtype=int), np.arange(101)
    wrong = {cell("a"): rows < 20, cell("b"): (rows >= 12) & (rows < 23)}
    outcomes = [(c, Outcome(0, 1, 1, 0, rows, truth, w.astype(int), rows)) for c, w in wrong.items()]
    test = mcnemar_test(outcomes, 101)
    found = test.run(cell("a"), cell("b"), 0)
    assert (found.estimate, found.p) == pytest.approx((-9 / 101, 0.035156), abs=1e-6)
    assert test.run(cell("a"), cell("a"), 0).p == 1


def test_the_bootstrap_of_accuracy_has_the_standard_error_of_a_paired_mean():
    random, rows = np.random.default_rng(0), np.arange(5000)
    truth, luck = random.integers(2, size=5000), random.random(5000)
    right = {cell("a"): luck < 0.8, cell("b"): (luck > 0.03) & (luck < 0.82)}
    outcomes = [(c, Outcome(0, 1, 1, 0, rows, truth, truth ^ ~ok, luck)) for c, ok in right.items()]
    resampling = Bootstrap(Classes(["a", "b"]), METRICS["accuracy"], {0: rows})
    test = bootstrap_test(outcomes, {c: np.array([ok.mean()]) for c, ok in right.items()}, resampling)
    paired = right[cell("a")].astype(float) - right[cell("b")]
    found = test.run(cell("a"), cell("b"), 0)
    assert found[:2] == pytest.approx((paired.mean(), 1.96 * stats.sem(paired)), rel=0.12)
    assert test.run(cell("a"), cell("a"), 0).p == 1


def test_stability_matches_a_hand_calculation():
    value, margin = nogueira([np.array(each) for each in ([0, 1], [0, 1, 2], [0, 2], [0, 1])], 5)
    assert (value, value - margin, value + margin) == pytest.approx((0.528620, 0.351124, 0.706115), abs=1e-6)


def test_stability_is_one_for_equal_subsets_and_near_zero_for_random_ones():
    random = np.random.default_rng(0)
    assert nogueira([np.arange(3)] * 4, 10) == pytest.approx((1, 0))
    assert abs(nogueira([random.choice(1000, 100, replace=False) for _ in range(20)], 1000).value) < 0.01


@pytest.mark.parametrize("subsets", [[np.arange(2)], [np.arange(5)] * 3, [np.arange(0)] * 3])
def test_stability_is_missing_for_one_subset_or_for_all_or_no_features(subsets):
    assert nogueira(subsets, 5) is None


def test_overlap_is_counted_within_each_split():
    first, second = [np.array([0, 1]), np.array([2, 3])], [np.array([1, 2]), np.array([2, 3])]
    assert jaccard([first, second], 6) == pytest.approx(np.array([[1, 3 / 5], [3 / 5, 1]]))


@given(arrays(float, (7, 4), elements=st.sampled_from([0.1, 0.2, 0.3, 0.4])))
def test_friedman_with_ties_matches_scipy(scores):
    assert mean_ranks(scores) == pytest.approx(stats.rankdata(-scores, axis=1).mean(axis=0))
    found = rank_test(scores)
    if not np.ptp(scores, axis=1).any():
        assert found.p == 1
    elif (chi2 := stats.friedmanchisquare(*scores.T).statistic) < 21 - 1e-6:
        assert found.p == pytest.approx(stats.f.sf(6 * chi2 / (21 - chi2), 3, 18))


@pytest.mark.parametrize(("methods", "q"), [(3, 2.344), (5, 2.728), (10, 3.164)])
def test_the_critical_difference_uses_the_tabulated_quantile(methods, q):
    found = rank_test(np.tile(np.arange(methods, dtype=float), (6, 1)))
    assert (found.name, found.statistic) == ("friedman", pytest.approx(6 * (methods - 1)))
    assert found.critical_difference == pytest.approx(q * np.sqrt(methods * (methods + 1) / 36), rel=1e-3)


def test_there_is_no_critical_difference_unless_the_overall_test_rejects():
    assert rank_test(np.array([[1.0, 2, 3], [3, 1, 2], [2, 3, 1]] * 2)).critical_difference is None


def test_two_methods_get_the_signed_rank_test():
    found = rank_test(np.column_stack([np.arange(1.0, 7), np.zeros(6)]))
    assert (found.name, found.p) == ("wilcoxon", pytest.approx(2 / 2**6))


@pytest.mark.parametrize("differences", [[1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 0, 0]])
def test_the_signed_rank_test_is_not_made_where_it_could_not_reject(differences):
    assert rank_test(np.column_stack([differences, np.zeros(len(differences))])) is None
