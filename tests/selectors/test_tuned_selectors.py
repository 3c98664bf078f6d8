"""The tuned rules of the default selectors, against values worked out by hand."""

from itertools import groupby

import numpy as np
import pytest
from scipy.sparse import csr_array

from featsieve.learning.table_encoding import category_means
from featsieve.selectors import trees
from featsieve.selectors.categories import PRIOR_ROWS
from featsieve.selectors.model_based import sieve
from featsieve.selectors.problem import Problem


def table(n_rows, n_columns):
    x = np.random.default_rng(0).normal(size=(n_rows, n_columns))
    return Problem(x, np.arange(n_rows) % 2, np.zeros(n_columns, dtype=bool))


def eliminate(monkeypatch, problem, gain=np.zeros):
    """The order, and each stage's columns, rounds, share of columns and repeats. No tree is grown."""
    fits = []

    def held_out_gain(stage, held, rounds, seed, feature_fraction_bynode):
        fits.append((stage.x.shape[1], rounds, feature_fraction_bynode))
        return gain(stage.x.shape[1])

    monkeypatch.setattr(trees, "held_out_gain", held_out_gain)
    order = trees.tree_rfe(problem, None, effort=1, max_rows=None).order
    return order.tolist(), [(*fit, len(list(repeats))) for fit, repeats in groupby(fits)]


def test_elimination_drops_half_of_many_columns_then_a_quarter_and_ranks_the_last_few(monkeypatch):
    stages = eliminate(monkeypatch, table(20, 160))[1]
    assert [width for width, *_ in stages] == [160, 80, 40, 30, 22, 16, 12, 9, 6, 4]


# A round reads (rows + 600) x (columns + 10) cells, and a stage may read 15 million.
@pytest.mark.parametrize(
    ("shape", "rounds", "repeats"),
    [((400, 5), 40, 6), ((400, 140), 40, 2), ((900, 290), 33, 1), ((20, 8000), 4, 1)],
)
def test_a_stage_spends_its_budget_on_rounds_and_then_on_repeats(monkeypatch, shape, rounds, repeats):
    assert eliminate(monkeypatch, table(*shape))[1][0] == (shape[1], rounds, 0.5, repeats)


@pytest.mark.parametrize(("later_lead", "winner"), [(4, 0), (6, 1)])
def test_the_stage_before_counts_half(monkeypatch, later_lead, winner):
    gains = {6: [11, 1, 1, 1, 0, 0], 4: [0, later_lead, 0, 0]}
    assert eliminate(monkeypatch, table(20, 6), lambda width: np.array(gains[width]))[0][0] == winner


@pytest.mark.parametrize(
    ("n_rows", "rounds", "expected"),
    [(48, 4, (0.3, 4, 2, 2)), (300, 40, (0.1, 10, 12, 10)), (900, 20, (0.2, 24, 20, 10))],
)
def test_the_trees_that_measure_importance_grow_with_the_rows(monkeypatch, n_rows, rounds, expected):
    asked, train = {}, trees.train_booster
    monkeypatch.setattr(trees, "train_booster", lambda *a, **keys: asked.update(keys) or train(*a, **keys))
    problem, random = table(n_rows, 2), np.random.default_rng(0)
    held = next(trees.held_out_rows(problem.y, random))
    trees.held_out_gain(trees.sample_of(problem, None, random), held, rounds)
    assert (
        tuple(map(asked.get, ("learning_rate", "num_leaves", "min_data_in_leaf", "cat_smooth"))) == expected
    )
    assert (held.sum(), asked["max_bin"], asked["lambda_l2"]) == (n_rows // 3, 15, 1)


def svm_fits(monkeypatch, problem):
    """The columns, the tolerance and the most passes of each SVM that `sieve` fits on its way to 16."""
    fits, descend = [], sieve.descend
    monkeypatch.setattr(sieve, "descend", lambda x, *a: fits.append((x.shape[1], *a[3:5])) or descend(x, *a))
    sieve.sieve(problem, 16, c=0.1, max_columns=None)
    return fits


def test_on_a_table_sieve_refits_roughly_after_growing_by_three_tenths(monkeypatch):
    sizes = [0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 14]
    assert svm_fits(monkeypatch, table(100, 20)) == [(size, 0.1, 10_000) for size in sizes]


def test_on_text_sieve_fits_a_guide_and_refits_after_doubling(monkeypatch):
    counts = csr_array(np.random.default_rng(0).integers(1, 4, (100, 20), dtype=np.int32))
    problem = Problem(counts, np.arange(100) % 2, np.zeros(20, dtype=bool))
    guide, *fits = svm_fits(monkeypatch, problem)
    assert (guide, [size for size, *_ in fits]) == ((20, 0.1, 15_000), [0, 1, 2, 4, 8])

    monkeypatch.setattr(sieve, "MAX_ROW_VISITS", 0)  # as on a corpus far beyond the budgets
    monkeypatch.setattr(sieve, "MAX_ENTRY_VISITS", 0)
    assert [passes for *_, passes in svm_fits(monkeypatch, problem)[:2]] == [2, 3]


def test_to_sieve_two_even_categories_weigh_as_the_same_flag_as_a_number():
    flag = np.arange(40) % 2
    _, owner, guide = sieve._table_pool(
        Problem(np.column_stack([flag, flag]) * 1.0, flag, np.array([True, False]))
    )
    assert np.bincount(owner, np.square(guide[:, 0])) == pytest.approx([1, 1])


def test_a_categorys_share_is_pulled_towards_that_of_all_rows_as_if_by_five_rows():
    y = np.arange(10) // 5  # in the other folds, each category has four rows, all of its class
    found = category_means(y, y[:, None] * 1.0, np.arange(10) % 5, PRIOR_ROWS)
    assert found[-1] == pytest.approx((4 + 5 * 0.5) / (4 + 5))
