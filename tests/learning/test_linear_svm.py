import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from featsieve.learning import linear_svm
from featsieve.learning.linear_svm import fit_linear_svm


def documents(n_classes, n_rows=400, n_terms=60, seed=0):
    """Counts with classes of unequal size, and one empty row."""
    random = np.random.default_rng(seed)
    shares = 1 / np.arange(1, n_classes + 1)
    y = np.append(np.arange(n_classes), random.choice(n_classes, n_rows - n_classes, p=shares / shares.sum()))
    counts = random.poisson(random.gamma(0.5, 0.6, (n_classes, n_terms))[y])
    counts[-1] = 0
    return csr_array(counts.astype(float)), y


def tfidf(counts):
    return csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))


def assert_optimal(svm, x, y, c=1.0, balanced=False, atol=3e-4):
    weights = "balanced" if balanced else None
    exact = LinearSVC(C=c, class_weight=weights, dual=False, tol=1e-12, max_iter=10_000).fit(x, y)
    np.testing.assert_allclose(svm.coef, exact.coef_, atol=atol)
    np.testing.assert_allclose(svm.intercept, exact.intercept_, atol=atol)


@pytest.mark.parametrize("n_classes", [2, 3, 8, 9, 20])
@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("c", [0.1, 1.0])
def test_weights_on_tfidf_equal_liblinears_at_a_tight_tolerance(n_classes, balanced, c):
    counts, y = documents(n_classes)
    x = tfidf(counts)
    assert_optimal(
        fit_linear_svm(x, y, c=c, class_weight="balanced" if balanced else None), x, y, c, balanced
    )


@pytest.mark.parametrize("view", [lambda x: x, lambda x: x.sign(), lambda x: x.toarray() - 1])
@pytest.mark.parametrize("balanced", [False, True])
def test_counts_presence_bits_and_dense_tables_reach_the_optimum(view, balanced):
    counts, y = documents(3, n_terms=30)
    x = view(counts)
    assert_optimal(
        fit_linear_svm(x, y, class_weight="balanced" if balanced else None),
        x,
        y,
        balanced=balanced,
        atol=1e-2,
    )


def test_one_enormous_count_does_not_spoil_the_fit():
    counts, y = documents(3, n_terms=30)
    counts.data[0] = 100_000
    exact = LinearSVC(dual=False, tol=1e-14, max_iter=10_000).fit(counts, y)
    svm = fit_linear_svm(counts, y)
    assert np.mean((counts @ svm.coef.T + svm.intercept).argmax(axis=1) == exact.predict(counts)) > 0.99


def test_two_mirrored_points_give_the_weight_found_by_hand():
    # w²/2 + 2(1 - w)² is least at w = 4/5.
    svm = fit_linear_svm(csr_array([[-1.0], [1.0]]), np.array([0, 1]))
    np.testing.assert_allclose([*svm.coef[0], *svm.intercept], [0.8, 0.0], atol=1e-4)
    np.testing.assert_allclose(svm.duals, [[-0.4, 0.4]], atol=1e-4)


def test_a_start_from_fewer_columns_reaches_the_same_optimum_and_is_left_intact():
    counts, y = documents(10)
    start = fit_linear_svm(tfidf(counts[:, :20]), y)
    before = start.duals.copy()
    assert_optimal(fit_linear_svm(tfidf(counts), y, start=start), tfidf(counts), y)
    np.testing.assert_array_equal(start.duals, before)


def test_newtons_method_finishes_what_descent_leaves(monkeypatch):
    counts, y = documents(3)
    monkeypatch.setattr(linear_svm, "MAX_PASSES", 1)
    assert_optimal(fit_linear_svm(tfidf(counts), y), tfidf(counts), y, atol=5e-3)


def test_a_repeated_fit_is_identical():
    counts, y = documents(10)
    first, second = (fit_linear_svm(tfidf(counts), y).coef for _ in range(2))
    np.testing.assert_array_equal(first, second)


def test_a_matrix_of_zeros_gives_the_intercept_found_by_hand():
    # b²/2 + 3(1 - b)² + (1 + b)² is least at b = 4/9.
    svm = fit_linear_svm(csr_array((4, 2)), np.array([0, 1, 1, 1]))
    np.testing.assert_allclose(svm.intercept, [4 / 9], atol=1e-4)


@pytest.mark.parametrize("y", [[0, 0, 0], [0, 2, 2], [0, 1]])
def test_bad_class_codes_are_refused(y):
    with pytest.raises(ValueError, match="classes"):
        fit_linear_svm(csr_array(np.eye(3)), np.array(y))


@given(st.integers(2, 11), st.integers(12, 80), st.integers(1, 40), st.booleans(), st.integers(0, 999))
def test_any_small_corpus_reaches_the_optimum(n_classes, n_rows, n_terms, balanced, seed):
    counts, y = documents(n_classes, n_rows, n_terms, seed)
    x = tfidf(counts)
    assert_optimal(
        fit_linear_svm(x, y, class_weight="balanced" if balanced else None),
        x,
        y,
        balanced=balanced,
        atol=1e-3,
    )


def test_fitting_does_not_import_scikit_learn():
    program = (
        "import sys, numpy, scipy.sparse\n"
        "from featsieve.learning.linear_svm import fit_linear_svm\n"
        "fit_linear_svm(scipy.sparse.csr_array(numpy.eye(2)), numpy.arange(2))\n"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_long_rows_of_a_large_vocabulary_get_the_same_weights_as_in_a_small_one():
    random, y = np.random.default_rng(0), np.arange(30) % 3
    x = tfidf(csr_array(random.poisson(1, (30, 400))))
    spread = csr_array((x.data, 500 * x.indices, x.indptr), shape=(30, 200_000))
    np.testing.assert_array_equal(fit_linear_svm(spread, y).coef[:, ::500], fit_linear_svm(x, y).coef)
