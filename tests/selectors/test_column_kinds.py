"""Columns with many categories, and columns with missing cells, under every selector of a table."""

import numpy as np
import plain_selectors as plain
import pytest
from search_cases import problem_of, run

from featsieve.selectors.registry import METHODS

QUICK = {"population": 30, "generations": 3, "folds": 3, "max_trials": 12, "pairs": 4}
IGNORE_THE_CLASS = {"all", "random", "pca", "total_mi", "fractal"}
SUPERVISED = [
    name
    for name, method in METHODS.items()
    if "table" in method.kinds and not method.components and name not in IGNORE_THE_CLASS
    if "classes" in method.targets
]
SEE_MISSING_CELLS = [
    "ig",
    "chi",
    "gain_ratio",
    "iv",
    "mrmr",
    "jmi",
    "cmim",
    "cfs",
    "fcbf",
    "tree_rfe",
    "boruta",
]
N_ROWS = 1200


def best_column(name, problem):
    options = {key: value for key, value in QUICK.items() if key in METHODS[name].options}
    return run(name, problem, 1, **options).order[0]


def weak_flag_after_noise(n_classes):
    """Noise with 1,125, 60 and 2 categories, continuous noise, and a flag that is right 62% of the time."""
    rng, y = np.random.default_rng(0), np.arange(N_ROWS) % n_classes
    noise = [*(rng.integers(size, size=N_ROWS) for size in (1125, 60, 2)), rng.normal(size=N_ROWS)]
    flag = (y == 0) ^ (rng.random(N_ROWS) < 0.38)
    # ReliefF needs more columns: among five, a row's neighbours all share its flags, which then weigh 0.
    x = np.column_stack([*noise, flag, rng.integers(2, size=(N_ROWS, 10))])
    return problem_of(x, y, np.arange(x.shape[1]) != 3)


@pytest.mark.parametrize("name", SUPERVISED)
def test_a_weak_flag_beats_noise_with_many_values(name):
    assert best_column(name, weak_flag_after_noise(2)) == 4


@pytest.mark.parametrize("name", ["ig", "chi", "fisher", "iv", "mrmr", "cfs", "tree_rfe"])
def test_it_does_so_with_three_classes_too(name):
    assert best_column(name, weak_flag_after_noise(3)) == 4


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", ["ig", "chi", "fisher", "iv", "mrmr", "cfs", "l1", "relieff", "tree_rfe"])
def test_many_categories_that_do_predict_the_class_win(name, n_classes):
    rng = np.random.default_rng(0)
    town = rng.integers(40, size=N_ROWS)
    y = (
        np.where(rng.random(N_ROWS) < 0.9, rng.permutation(40)[town], rng.integers(40, size=N_ROWS))
        % n_classes
    )
    flag = (y == 0) ^ (rng.random(N_ROWS) < 0.38)
    assert best_column(name, problem_of(np.column_stack([flag, town]), y, True)) == 1


def test_wekas_form_counts_every_category():
    problem = weak_flag_after_noise(2)
    weka = run("ig", problem, max_categories=None)
    assert weka.scores[0] == pytest.approx(plain.information(problem.x[:, 0], problem.y))
    assert weka.order[0] == 0
    assert not weka.notes
    assert "(2 here)" in run("ig", problem).notes[0]


@pytest.mark.parametrize("categorical", [False, True])
@pytest.mark.parametrize("name", SEE_MISSING_CELLS)
def test_that_a_cell_is_missing_is_a_signal(name, categorical):
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    x = np.column_stack([rng.integers(3, size=(300, 3)), np.ones(300)])
    missing = np.zeros(x.shape, dtype=bool)
    missing[:, 3] = rng.random(300) < np.where(y, 0.7, 0.2)
    assert best_column(name, problem_of(x, y, categorical, missing=missing)) == 3


def test_a_filled_in_value_takes_no_part_in_the_bins():
    y, missing = np.array([0] * 10 + [1] * 10 + [0, 1] * 5), np.arange(30) >= 20
    x = np.where(missing, 0, np.arange(30))
    scores = run("ig", problem_of(x[:, None], y, missing=missing[:, None])).scores
    assert scores == pytest.approx([2 / 3])  # the known two thirds are told apart, and the rest not at all


@pytest.mark.parametrize("name", SUPERVISED)
def test_a_column_that_is_all_missing_or_only_varies_in_its_gaps_does_no_harm(name):
    y = np.arange(60) % 2
    x = np.column_stack([np.zeros(60), np.ones(60), y + np.random.default_rng(0).normal(0, 0.2, 60)])
    missing = np.column_stack([np.ones(60), np.arange(60) < 6, np.zeros(60)]) == 1
    assert best_column(name, problem_of(x, y, missing=missing)) == 2
