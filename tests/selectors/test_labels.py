"""Selecting for several labels a row."""

import numpy as np
import pandas as pd
import pytest
from plain_selectors import entropy, information
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from featsieve import make_selector, term_filter
from featsieve.errors import Refusal
from featsieve.selectors.registry import METHODS
from featsieve.selectors.registry.method import EACH_LABEL
from featsieve.selectors.spec import NotApplicable, resolve

RNG = np.random.default_rng(0)
Y = RNG.random((160, 3)) < [0.5, 0.3, 0.15]
COUNTS = RNG.poisson(0.4, (160, 12))
COUNTS[:, [2, 5, 9]] = RNG.poisson(0.05 + 3 * Y)  # one telling term for each label
BITS = (COUNTS > 0).astype(int)
CASES = [
    (name, kind)
    for name, each in METHODS.items()
    if "labels" in each.all_targets and name != "taught"
    for kind in each.kinds
]
FILTERS = [case for case in CASES if METHODS[case[0]].adapted.get("labels") == EACH_LABEL]
IGNORE_THE_LABELS = ("df", "wf", "total_mi", "all", "random", "pca")


def fit(method, kind, k=None, x=COUNTS, y=Y, **options):
    return make_selector(method, k, kind=kind, **options).fit(x, y)


@pytest.mark.parametrize(("name", "kind"), [case for case in CASES if case[0] not in IGNORE_THE_LABELS])
def test_one_list_serves_every_label(name, kind):
    options = {"stability": {"of": "sieve", "pairs": 2, "per_run": 3}, "tree_rfe": {"effort": 0.02}}.get(
        name, {}
    )
    options |= {"combine": "round_robin"} if (name, kind) in FILTERS else {}
    options |= {"then": "scls"} if name == "chain" else {}
    options |= {"max_trials": 2, "own_size": False} if name == "boruta" else {}
    assert set(fit(name, kind, 3, **options).order_) == {2, 5, 9}


@pytest.mark.parametrize(("name", "kind"), FILTERS)
def test_a_filter_merges_the_scores_that_each_label_gets_as_two_classes(name, kind):
    own = {"combine": "max"} if "combine" in METHODS[name].options else {}
    alone = np.array([fit(name, kind, y=has.astype(int), **own).scores_ for has in Y.T])
    for rule, merged in {
        "max": alone.max(axis=0),
        "sum": alone.sum(axis=0),
        "avg": Y.mean(0) @ alone,
    }.items():
        np.testing.assert_allclose(fit(name, kind, combine=rule).scores_, merged, atol=1e-12)


def test_chi_is_scipys_for_the_label_that_a_term_says_most_about():
    tables = [[pd.crosstab(term, has) for has in Y.T] for term in BITS.T]
    expected = [max(chi2_contingency(each, correction=False).statistic for each in row) for row in tables]
    np.testing.assert_allclose(fit("chi", "counts").scores_, expected)


def test_ig_sums_the_bits_over_the_labels_and_skips_one_that_no_row_has():
    y = [[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0]]
    x = [
        [1, 1],
        [1, 0],
        [0, 0],
        [0, 1],
    ]  # the first label; and the two labels' agreement, which tells neither
    np.testing.assert_allclose(fit("ig", "counts", x=x, y=y).scores_, [1, 0])


def test_a_users_formula_goes_label_by_label():
    formula = term_filter(lambda t: (t.a * t.d - t.b * t.c) / t.n**2)
    expected = fit("gss", "counts", combine="sum").scores_
    np.testing.assert_allclose(fit(formula, "counts", combine="sum").scores_, expected)


def plain_greedy(name, x):
    def relevance(f):
        return sum(information(x[:, f], has) for has in Y.T)

    def given(f, s, has):
        return sum(side.mean() * information(x[side, f], x[side, s]) for side in (has, ~has))

    def d2f(f):
        shared = (information(x[:, f], x[:, s]) - given(f, s, has) for s in chosen for has in Y.T)
        return relevance(f) - sum(shared)

    def scls(f):
        return relevance(f) * (1 - sum(information(x[:, f], x[:, s]) for s in chosen) / entropy(x[:, f]))

    chosen = []
    while len(chosen) < 7:
        chosen.append(max(sorted(set(range(x.shape[1])) - set(chosen)), key={"d2f": d2f, "scls": scls}[name]))
    return chosen


@pytest.mark.parametrize("name", ["d2f", "scls"])
@pytest.mark.parametrize("kind", ["counts", "table"])
def test_the_greedy_criteria_pick_as_their_plain_formulas_do(name, kind):
    x = COUNTS.clip(0, 3)
    x[:, 0] = np.where(np.arange(160) % 9, x[:, 2], 1)  # nearly a copy, which both must pass over
    assert fit(name, kind, 7, x).order_.tolist() == plain_greedy(name, x > 0 if kind == "counts" else x)


@pytest.mark.parametrize("kind", ["counts", "table"])
def test_relieff_counts_a_neighbour_as_a_miss_by_the_share_of_labels_that_differ(kind):
    x = BITS if kind == "counts" else np.random.default_rng(1).random((160, 5)) + Y[:, :1]
    gaps = np.abs(x[:, None] - x) / np.ptp(x, axis=0)
    near = np.argsort(gaps.sum(axis=2) + 1e9 * np.eye(160), axis=1, kind="stable")[:, :4]
    d, dy = gaps[np.arange(160)[:, None], near], (Y[:, None] != Y[near]).mean(axis=2)[:, :, None]
    a, b, c = dy.sum() / 4, d.sum(axis=(0, 1)) / 4, (d * dy).sum(axis=(0, 1)) / 4
    scores = fit("relieff", kind, x=x, n_neighbors=4).scores_
    np.testing.assert_allclose(scores, c / a - (b - c) / (160 - a), atol=1e-12)


def test_ppt_runs_a_selector_on_the_common_sets_of_labels():
    sets = Y @ [1, 2, 4]
    common = np.bincount(sets)[sets] >= 6
    assert not common.all()
    for inner in ("chi", "mrmr"):
        expected = fit(inner, "counts", 8, COUNTS[common], sets[common]).order_
        np.testing.assert_array_equal(fit("ppt", "counts", 8, of=inner).order_, expected)
    with pytest.raises(Refusal, match="Lower min_rows"):
        fit("ppt", "counts", min_rows=100)


def test_a_matrix_a_frame_and_lists_of_names_are_the_same_labels():
    lists = [np.array(["a", "b", "c"])[row].tolist() for row in Y]
    expected = fit("chi", "counts").scores_
    for y in (csr_array(Y), pd.DataFrame(Y.astype(int)), Y.tolist(), lists, pd.Series(map(set, lists))):
        selector = fit("chi", "counts", y=y)
        assert selector.target_ == "labels"
        np.testing.assert_array_equal(selector.scores_, expected)


def test_columns_of_numbers_are_not_taken_for_labels():
    with pytest.raises(Refusal, match="0 and 1"):
        fit("chi", "counts", y=COUNTS[:, :2] + 0.5)


def test_a_method_for_classes_says_what_to_use_instead():
    with pytest.raises(NotApplicable, match=r"not several labels.*ppt"):
        resolve("mrmr", "table", target="labels")
    with pytest.raises(NotApplicable, match="needs several labels"):
        resolve("scls", "table")


def test_trees_find_the_flag_of_a_label_with_few_rows():
    rng = np.random.default_rng(0)
    x = (rng.random((600, 40)) < 0.3).astype(float)
    x[:, 30:] = np.arange(600)[:, None] // 9 == np.arange(10)
    assert set(fit("tree_rfe", "table", 3, x, x[:, [3, 32, 37]], effort=0.02).order_) == {3, 32, 37}


def test_sieve_does_not_let_a_rare_label_outweigh_a_common_one():
    """Under balanced weights each label counts alike, so the term that fits the five rows would lead."""
    y = np.column_stack([np.arange(400) % 2 == 0, np.arange(400) < 5])
    common = y[:, 0] & (np.arange(400) % 20 > 4)
    assert fit("sieve", "counts", 1, np.column_stack([y[:, 1], common]).astype(int), y).order_.tolist() == [1]
