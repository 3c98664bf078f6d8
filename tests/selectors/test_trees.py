from itertools import cycle

import numpy as np
import pytest
from scipy.io import loadmat
from search_cases import problem_of, run

from featsieve.selectors import trees
from featsieve.selectors.problem import Problem
from featsieve.selectors.selection import NothingChosen
from featsieve.selectors.trees import held_out_gain, sample_of


def interaction(n_rows=600, n_columns=20):
    """The class depends on the product of columns 3 and 8, and on the size of column 11."""
    x = np.random.default_rng(0).normal(size=(n_rows, n_columns))
    return x, x[:, 3] * x[:, 8] + x[:, 11] ** 2 / 2 > 0.4


def test_elimination_finds_an_interaction_and_a_non_monotone_effect():
    order = run("tree_rfe", problem_of(*interaction())).order
    assert set(order[:3]) == {3, 8, 11}
    assert sorted(order) == list(range(20))


def test_elimination_finds_what_marks_a_class_of_one_row_in_a_hundred():
    x = np.random.default_rng(0).normal(size=(20_000, 8))
    y = np.where((x[:, 5] > 1.3) & (x[:, 6] > 1.3), 2, x[:, 1] > 0)
    assert set(run("tree_rfe", problem_of(x, y), max_rows=900).order[:3]) == {1, 5, 6}


def test_the_first_columns_of_madelon_are_among_its_twenty_relevant_ones(real_data):
    data = loadmat(real_data / "skfeature/madelon.mat")
    # They are mixtures of five variables, so each has a close correlate, which no noise column has.
    correlation = np.abs(np.corrcoef(data["X"].T) - np.eye(500))
    relevant = np.flatnonzero(correlation.max(axis=0) > 0.5)
    assert len(relevant) == 20
    assert set(run("tree_rfe", problem_of(data["X"], data["Y"].ravel())).order[:12]) <= set(relevant)


def test_a_sample_keeps_rare_classes_whole():
    y = np.repeat([0, 1, 2], [900, 90, 10])
    sample = sample_of(problem_of(np.arange(1000)[:, None], y), 300, np.random.default_rng(0))
    assert np.bincount(sample.y).tolist() == [200, 90, 10]


def test_the_gain_of_one_split_is_its_covariance_with_the_residuals():
    y = np.arange(160) % 2
    sample = Problem(y[:, None].astype(float), y, np.zeros(1, dtype=bool))
    # Each leaf has 40 rows, each of gradient 1/2 and curvature 1/4. The L2 penalty is 1, and the step 0.3.
    leaf = 0.3 * 20 / (10 + 1)
    assert held_out_gain(sample, np.arange(160) >= 80, 1) == pytest.approx([leaf / 2])


def test_noise_gains_nothing_on_average_however_many_values_it_has():
    gains = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        x = np.column_stack([rng.normal(size=300), rng.integers(30, size=300)])
        sample = Problem(x, rng.integers(2, size=300), np.array([False, True]))
        gains.append(held_out_gain(sample, np.arange(300) < 100, 10, seed=seed))
    assert (np.mean(gains, axis=0) < 2 * np.std(gains, axis=0) / np.sqrt(40)).all()


def test_boruta_keeps_every_relevant_column_even_a_near_copy():
    x, y = interaction()
    x[:, 15] = x[:, 11] + np.random.default_rng(1).normal(0, 0.1, len(x))
    selection = run("boruta", problem_of(x, y))
    assert set(selection.order[:4]) == {3, 8, 11, 15}
    assert len(selection.order) <= 5  # noise that fits these very rows by chance can pass
    assert f"{len(selection.order)} confirmed" in selection.notes[0]


def test_boruta_confirms_nothing_in_noise_and_can_still_rank_it():
    problem = problem_of(interaction(200)[0], np.arange(200) % 2)
    with pytest.raises(NothingChosen, match="own_size"):
        run("boruta", problem)
    assert len(run("boruta", problem, own_size=False, max_trials=1).order) == 20


def test_boruta_stops_once_no_open_column_could_be_confirmed(monkeypatch):
    turns = cycle([1, 0])  # the second column scores a hit in every other trial
    monkeypatch.setattr(trees, "_gain_beside_shadows", lambda *_: (np.array([1, next(turns), 0]), None))
    problem = problem_of(interaction()[0][:, :2], interaction()[1])
    full, short = (run("boruta", problem, own_size=each) for each in (False, True))
    assert full.notes[0] == "After 40 trials: 1 confirmed, 1 undecided, 0 rejected."
    # 13 misses in 40 trials can pass the test at 0.05 / 2, and 14 cannot.
    assert short.notes[0] == "After 28 trials: 1 confirmed, 1 undecided, 0 rejected."


def test_boruta_finds_the_relevant_columns_of_a_wide_table_whose_trees_get_some_columns_each():
    x = np.random.default_rng(0).normal(size=(500, 220))
    assert set(run("boruta", problem_of(x, x[:, 5] + x[:, 200] ** 2 > 1)).order) == {5, 200}
