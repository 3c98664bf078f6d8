import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from search_cases import awkward_codes, planted, problem_of, run
from sklearn.datasets import load_wine

from featsieve.selectors.genetic.clustered import cluster_variables


def explained(correlation, clusters):
    return sum(np.linalg.eigvalsh(correlation[np.ix_(each, each)])[-1] for each in clusters)


def test_wine_falls_into_the_four_known_clusters():
    correlation = np.corrcoef(load_wine().data.T)
    clusters = cluster_variables(correlation, 4)
    assert sorted((each + 1).tolist() for each in clusters) == [
        [1, 10, 13],
        [2, 4, 11],
        [3, 5],
        [6, 7, 8, 9, 12],
    ]
    assert explained(correlation, clusters) == pytest.approx(8.5095, abs=1e-4)


def test_without_a_number_it_finds_one_cluster_for_each_factor():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 3))[:, np.arange(12) % 3] * np.tile([1, -1], 6) + rng.normal(0, 0.4, (300, 12))
    clusters = cluster_variables(np.corrcoef(x.T), None)
    assert sorted(each.tolist() for each in clusters) == [list(range(first, 12, 3)) for first in range(3)]


@given(awkward_codes(max_rows=30, max_columns=12), st.integers(1, 6))
def test_no_single_move_explains_more(data, n_clusters):
    x = data[0][:, np.ptp(data[0], axis=0) > 0]
    correlation = np.atleast_2d(np.corrcoef(x.T))
    clusters = [set(each) for each in cluster_variables(correlation, n_clusters)]
    assert len(clusters) == min(n_clusters, x.shape[1])
    assert sorted(variable for each in clusters for variable in each) == list(range(x.shape[1]))
    reached = explained(correlation, map(list, clusters))
    for variable in (variable for each in clusters if len(each) > 1 for variable in each):
        for target in clusters:
            moved = [each | {variable} if each is target else each - {variable} for each in clusters]
            assert explained(correlation, map(list, moved)) <= reached + 1e-8


def test_renumbering_the_categories_changes_nothing():
    x, y = planted()
    x[:, :4] = np.digitize(x[:, 4:8], [-1, 0, 0.5])
    renumbered = x.copy()
    renumbered[:, :4] = np.array([2, 0, 3, 1])[x[:, :4].astype(int)]
    first, second = (run("varclus_ga", problem_of(each, y, np.arange(12) < 4)) for each in (x, renumbered))
    assert (first.order.tolist(), first.notes) == (second.order.tolist(), second.notes)
    assert "logistic regression" in first.notes[0]
