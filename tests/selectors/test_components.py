from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from search_cases import awkward_codes, problem_of, run, topics
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale

from featsieve.errors import Refusal


def components(method, problem, **options):
    return run(method, problem, **options).projection.apply(problem.x)


def assert_equal_up_to_sign(ours, theirs, tolerance=1e-7):
    np.testing.assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=tolerance)


@pytest.mark.parametrize("shape", [(40, 6), (8, 30)])
@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("minor", [False, True])
def test_components_of_tall_and_wide_tables_equal_scikit_learns(shape, standardise, minor):
    x = np.random.default_rng(0).normal(5, np.arange(1, shape[1] + 1), shape)
    expected = PCA(min(shape[0] - 1, shape[1])).fit_transform(scale(x, with_std=standardise))
    problem = problem_of(x, np.arange(len(x)) % 2)
    ours = components("pca", problem, standardise=standardise, minor=minor, max_components=4)
    assert_equal_up_to_sign(ours, (expected[:, ::-1] if minor else expected)[:, :4])


@given(awkward_codes())
def test_constant_and_copied_columns_add_no_component(data):
    x, y = data
    singular = np.linalg.svd(x - x.mean(axis=0), compute_uv=False)
    ours = components("pca", problem_of(x + 0.1, y), standardise=False)
    np.testing.assert_allclose(np.linalg.norm(ours, axis=0), singular[singular > 1e-8])


def test_new_rows_are_projected_with_the_training_mean_and_scale():
    x, y = load_wine(return_X_y=True)
    train, test = x[::2], x[1::2]
    expected = PCA(3).fit(scale(train)).transform((test - train.mean(axis=0)) / train.std(axis=0))
    assert_equal_up_to_sign(run("pca", problem_of(train, y[::2])).projection.apply(test, 3), expected)


@pytest.mark.parametrize(("exact_side", "tolerance"), [(3000, 1e-7), (10, 0.02)])
def test_text_gives_the_truncated_svd_of_tf_idf(monkeypatch, exact_side, tolerance):
    monkeypatch.setattr("featsieve.selectors.components.MAX_EXACT_SIDE", exact_side)
    x, y = topics()
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(x)
    expected = TruncatedSVD(3, algorithm="arpack", random_state=0).fit_transform(weighted)
    assert_equal_up_to_sign(components("pca", problem_of(x, y), max_components=3), expected, tolerance)


def test_a_huge_k_on_text_is_bounded_and_the_bounds_are_noted():
    selection = run("pca", problem_of(*topics()), 5000, max_components=4, max_terms=9)
    assert selection.projection.axes.shape == (9, 4)
    assert selection.projection.columns.tolist() == list(range(9))
    assert "max_terms" in selection.notes[0]
    assert "max_components" in selection.notes[1]


@pytest.mark.parametrize("method", ["pca", "rgpca"])
def test_keep_is_refused_since_no_column_survives(method):
    with pytest.raises(Refusal, match="Remove keep"):
        run(method, problem_of(*load_wine(return_X_y=True)), keep=[0])


@pytest.mark.parametrize("method", ["pca", "rgpca"])
def test_a_constant_table_is_refused(method):
    with pytest.raises(Refusal, match="constant"):
        run(method, problem_of(np.full((6, 2), 0.1), [0, 1] * 3))


def plain_rgpca(scores, y, stop_at):
    bins = (scores[:, :, None] > np.quantile(scores, [1 / 3, 2 / 3], axis=0, method="lower").T).sum(axis=2)

    def positive(columns):
        return sum(len(set(y[(bins[:, columns] == row[columns]).all(axis=1)])) == 1 for row in bins)

    classes = [scores[y == label] for label in set(y)]
    between = sum((a.mean(axis=0) - b.mean(axis=0)) ** 2 for a, b in combinations(classes, 2))
    fai = between / sum(len(rows) * rows.var(axis=0) for rows in classes)
    kept = list(range(scores.shape[1]))
    whole = positive(kept)
    for component in np.argsort(fai):
        rest = [each for each in kept if each != component]
        if len(kept) > stop_at and positive(rest) == whole:
            kept = rest
    return kept


@given(awkward_codes(max_rows=30), st.integers(0, 7))
def test_rgpca_keeps_what_a_plain_reduction_stopped_at_k_keeps(data, k):
    x, y = data
    problem = problem_of(x + np.random.default_rng(0).normal(0, 0.1, x.shape), y)
    principal = run("pca", problem).projection
    expected = plain_rgpca(principal.apply(problem.x), y, k)
    ours = run("rgpca", problem).projection.axes[:, : len(expected)]
    assert sorted(np.abs(principal.axes.T @ ours).argmax(axis=0)) == expected


def test_rgpca_puts_first_the_minor_component_that_carries_the_class():
    y = np.arange(200) % 2
    x = np.random.default_rng(0).normal(0, [30, 20, 10, 0.05], (200, 4))
    x[:, 3] += y
    axes = run("rgpca", problem_of(x, y), standardise=False).projection.axes
    assert axes[3, 0] == pytest.approx(1, abs=1e-3)


def test_the_reduct_of_digits_is_about_a_dozen_components():
    selection = run("rgpca", problem_of(*load_digits(return_X_y=True)), standardise=False, own_size=True)
    assert len(selection.order) == 12
