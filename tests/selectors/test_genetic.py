import logging
import threading
from itertools import combinations

import numpy as np
import pytest
from search_cases import planted, problem_of, run, topics
from sklearn.datasets import load_iris, load_wine
from threadpoolctl import threadpool_info

from featsieve.selectors.genetic.methods import guidance, mutation_rate, scaled, temperature
from featsieve.selectors.genetic.search import Search, crossed, flip_genes
from featsieve.selectors.wrapper import Validation

GENETIC = ["cfs_ga", "ga", "ga_sensitivity", "varclus_ga"]


def search_of(score, n_genes, k=None):
    return Search(problem_of(*planted()), k, np.arange(n_genes), score)


@pytest.mark.parametrize("method", GENETIC)
def test_a_search_finds_the_two_columns_that_decide_the_class(method):
    selection = run(method, problem_of(*planted(200)), generations=25, max_features=2)
    assert sorted(selection.order) == [2, 5]


@pytest.mark.parametrize("method", GENETIC)
def test_a_search_on_text_prefers_the_topic_terms(method):
    order = run(method, problem_of(*topics()), 4, generations=15, pool_size=20).order
    assert (order < 9).sum() >= 3


@pytest.mark.parametrize("method", GENETIC)
@pytest.mark.parametrize("keep", [[], [7, 900]])
def test_every_individual_of_a_thousand_columns_obeys_the_cap_and_holds_keep(monkeypatch, method, keep):
    individuals, evaluate = [], Search.evaluate

    def recording(search, population):
        fitness = evaluate(search, population)
        individuals.extend(set(search.columns(each)) for each in population)
        return fitness

    monkeypatch.setattr(Search, "evaluate", recording)
    width = 210 if method == "varclus_ga" else None  # to cluster all 1,000 takes seconds
    run(method, problem_of(*planted(24, 1000)), 5, generations=4, keep=keep, max_columns=width)
    assert len(individuals) > 30
    assert all(1 <= len(each) <= 5 and each >= set(keep) for each in individuals)


@pytest.mark.parametrize("method", GENETIC)
def test_the_result_depends_on_the_seed_and_not_on_the_threads(method):
    def outcome(**settings):
        selection = run(method, problem_of(*planted(60, 40), **settings), generations=4)
        return selection.order.tolist(), selection.history

    assert outcome(threads=1) == outcome(threads=3) != outcome(seed=1)


@pytest.mark.parametrize("threads", [1, 2])
def test_fitness_runs_on_no_more_threads_than_the_job_has(monkeypatch, threads):
    running, blas, svm = set(), set(), Validation.svm

    def recording(validation, *arguments, **options):
        running.add(threading.active_count())
        if not blas:
            blas.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return svm(validation, *arguments, **options)

    monkeypatch.setattr(Validation, "svm", recording)
    before = threading.active_count()
    run("ga", problem_of(*planted(), threads=threads), generations=3)
    assert max(running) - before <= (threads if threads > 1 else 0)
    assert blas == {1}


@pytest.mark.parametrize("method", GENETIC)
def test_history_and_log_follow_the_generations(caplog, method):
    with caplog.at_level(logging.INFO):
        history = run(method, problem_of(*planted(100, 30)), generations=6).history
    assert len(history) == 7
    assert list(history) == sorted(history)
    assert f"generation 6 of 6: best fitness {history[-1]:.4f}" in caplog.messages[-1]


@pytest.mark.parametrize("method", GENETIC)
def test_a_constant_column_is_never_chosen_and_one_column_needs_no_search(method):
    x = np.column_stack([np.ones(8), np.arange(8), np.zeros(8)])
    assert run(method, problem_of(x, np.arange(8) // 4)).order.tolist() == [1]


@pytest.mark.parametrize("method", GENETIC)
def test_keep_may_fill_the_cap_or_the_whole_table(method):
    x, y = planted()
    assert run(method, problem_of(x, y), 2, keep=[9, 1], generations=2).order.tolist() == [9, 1]
    assert run(method, problem_of(x[:, :2], y), keep=[1, 0]).order.tolist() == [1, 0]


def test_a_subset_is_scored_once_and_the_smaller_wins_a_tie():
    scored = []
    search = search_of(lambda columns: scored.append(tuple(columns)) or 0.5, 3)
    for _ in range(2):
        search.evaluate(np.array([[1, 1, 1], [0, 1, 0], [1, 1, 1], [1, 1, 0]], dtype=bool))
    assert scored == [(0, 1, 2), (1,), (0, 1)]
    assert search.result(()).order.tolist() == [1]


def test_enumeration_tries_exactly_the_subsets_within_the_cap():
    scored = []
    search_of(lambda columns: scored.append(tuple(columns)) or 0.0, 4, k=2).try_every_subset()
    assert sorted(scored) == sorted([*combinations(range(4), 1), *combinations(range(4), 2)])


def test_crossover_swaps_the_genes_after_the_cut_and_leaves_an_odd_parent():
    parents = np.array([[1] * 4, [0] * 4, [1] * 4], dtype=bool)
    children = crossed(np.random.default_rng(0), parents, 1.0, np.array([0, 1.0, 0]))
    assert children.tolist() == [[1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 1]]


def test_weighted_mutation_flips_only_genes_with_weight():
    blank, flips = np.zeros((3, 3), dtype=bool), np.array([0, 1, 2])
    mutants = flip_genes(np.random.default_rng(0), blank, flips, np.array([0, 0, 2.0]))
    assert mutants.tolist() == [[0, 0, 0], [0, 0, 1], [0, 0, 0]]


def test_linear_scaling_doubles_the_best_unless_the_worst_would_turn_negative():
    np.testing.assert_allclose(scaled(np.array([4.0, 4, 7])), [2.5, 2.5, 10])
    np.testing.assert_allclose(scaled(np.array([3.0, 6, 6])), [0, 7.5, 7.5])


def test_cfs_ga_reaches_the_merit_that_weka_reports():
    iris = run("cfs_ga", problem_of(*load_iris(return_X_y=True)))
    assert (iris.order.tolist(), iris.history[-1]) == ([3, 2], pytest.approx(0.88738, abs=1e-5))
    wine = problem_of(*load_wine(return_X_y=True))
    best = run("cfs_ga", wine, generations=100)
    assert sorted(best.order + 1) == [1, 5, 6, 7, 10, 11, 12, 13]
    assert best.history[-1] == pytest.approx(0.80935, abs=1e-5)
    assert sorted(run("cfs_ga", wine, generations=100, locally_predictive=True).order[8:] + 1) == [2, 3, 4]


def test_the_mutation_rate_and_the_temperature_match_hand_calculations():
    assert [mutation_rate(0.1, gain) for gain in (0.01, 0, -0.01)] == pytest.approx([0.09, 0.1, 0.11])
    assert [temperature(1), temperature(4)] == pytest.approx([0.18, 0.162])


def test_guidance_comes_from_dropping_each_gene():
    worth = np.array([0.1, 0.0, 0.4])
    search = search_of(lambda columns: worth[columns].sum(), 3)
    np.testing.assert_allclose(guidance(search), [[0.1, 0, 0.4], [0.4, 0.5, 0.7]], atol=1e-9)


@pytest.mark.parametrize(("parents_fitness", "expected"), [(0.4, 1), (0.5, 3), (0.500001, 3), (50.0, None)])
def test_a_gain_is_taken_at_once_and_only_a_small_loss_after_a_stall(monkeypatch, parents_fitness, expected):
    accepted = []

    def generations(search, parents, count):
        search.score, first = lambda columns: 0.5, parents.copy()
        for number in range(1, count + 1):
            yield np.full(len(parents), parents_fitness)
            accepted.extend([number] * bool((parents != first).any()))

    monkeypatch.setattr(Search, "generations", generations)
    run("ga_sensitivity", problem_of(*planted()), generations=5, population=6, stall_limit=2)
    assert min(accepted, default=None) == expected


@pytest.mark.parametrize(("n_columns", "reward"), [(10, 0.00077), (100, 0.0005)])
def test_each_dropped_feature_earns_the_size_reward(n_columns, reward):
    y = np.arange(20) % 2
    selection = run("ga_sensitivity", problem_of(np.tile(y[:, None], n_columns), y), generations=2)
    assert selection.history[-1] == pytest.approx(1 + reward * (n_columns - len(selection.order)))
