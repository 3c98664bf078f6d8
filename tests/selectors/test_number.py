"""The selectors with a number as the target."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import f_oneway, pearsonr, spearmanr, zscore
from search_cases import number_problem, run
from sklearn.feature_selection import RFE, SelectKBest, f_regression
from sklearn.linear_model import Ridge, RidgeCV

from featsieve import make_selector
from featsieve.selectors.model_based.ridge_sieve import ALPHAS
from featsieve.selectors.problem import model_input
from featsieve.selectors.registry import METHODS
from featsieve.selectors.spec import NotApplicable

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(0.7, (150, 8))
Y = COUNTS[:, [2, 5]] @ [1, -0.8] + 0.3 * RNG.normal(size=150)
WIDE = zscore(RNG.normal(size=(30, 40)) + RNG.normal(size=(30, 1)))
WIDE_Y = WIDE[:, :4].sum(axis=1) + 2 * RNG.normal(size=30)

QUICK = {"population": 6, "generations": 3, "folds": 2, "pairs": 2, "rounds": 5, "fits": 10}
QUICK |= {"effort": 0.02, "max_trials": 2, "own_size": False}
IGNORE_THE_TARGET = {"df", "wf", "total_mi", "all", "random", "fractal", "pca"}
CASES = [
    (name, kind) for name, each in METHODS.items() for kind in each.kinds if "number" in each.all_targets
]


def quick(name, problem, k):
    return run(name, problem, k, **{key: QUICK[key] for key in QUICK.keys() & METHODS[name].options})


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_the_planted_columns_are_found_in_any_unit(name, kind):
    x = csr_array(COUNTS) if kind == "counts" else COUNTS
    k = None if METHODS[name].sizing == "own" else 2
    plain, large, small = (quick(name, number_problem(x, y), k).order[:k] for y in (Y, 1e9 + Y, 1e-9 * Y))
    assert plain.tolist() == large.tolist() == small.tolist()
    assert name in IGNORE_THE_TARGET | {"spa"} or {2, 5} <= set(plain)


@pytest.mark.parametrize("name", [name for name, kind in CASES if kind == "table" and name != "pca"])
def test_categories_copies_and_a_constant_column_are_chosen_once_at_most(name):
    x = np.column_stack([COUNTS, COUNTS[:, 2], np.ones(150), np.arange(150) % 40])
    problem = number_problem(x, Y, np.isin(np.arange(11), [5, 10]), keep=np.array([1]))
    selection = quick(name, problem, 11)
    assert selection.order[0] == 1
    assert len(set(selection.order)) == len(selection.order)
    assert selection.scores is None or np.isfinite(selection.scores).all()


@pytest.mark.parametrize("x", [COUNTS, csr_array(COUNTS)], ids=["table", "text"])
@pytest.mark.parametrize(("coefficient", "peer"), [("pearson", pearsonr), ("spearman", spearmanr)])
def test_correlation_is_scipys(x, coefficient, peer):
    problem = number_problem(x, Y.round())
    columns = csr_array(model_input(problem)[0]).toarray().T.round(13)  # or rounding would break ties
    expected = [abs(peer(column, problem.y).statistic) for column in columns]
    np.testing.assert_allclose(
        run("correlation", problem, coefficient=coefficient).scores, expected, atol=1e-6
    )


def test_the_correlation_of_categories_is_the_ratio_eta():
    groups = [Y[COUNTS[:, 2] == code] for code in np.unique(COUNTS[:, 2])]
    between = f_oneway(*groups).statistic * (len(groups) - 1)
    score = run("correlation", number_problem(COUNTS, Y, True)).scores[2]
    assert score**2 == pytest.approx(between / (between + 150 - len(groups)))


def test_many_categories_are_judged_on_other_rows():
    rng = np.random.default_rng(0)
    ids, towns = np.arange(300) // 2, rng.integers(20, size=300)
    y = 0.6 * rng.normal(size=20)[towns] + rng.normal(size=300)
    scores = run("correlation", number_problem(np.column_stack([ids, towns]), y, True)).scores
    assert scores[0] < 0.2 < scores[1]


def test_rrelieff_by_hand():
    """The nearest rows are 1, 0 and 1, and y differs from them by 1/4, 1/4 and 3/4 of its range."""
    problem = number_problem([[0], [1], [4]], [0, 1, 4])
    miss, hit = (1 / 16 + 1 / 16 + 9 / 16) / (5 / 4), (3 / 16 + 3 / 16 + 3 / 16) / (7 / 4)
    np.testing.assert_allclose(run("relieff", problem, n_neighbors=1).scores, miss - hit)


@pytest.mark.parametrize("kind", ["table", "counts"])
def test_rrelieff_is_its_plain_version(kind):
    x = (WIDE > 0.5).astype(int) if kind == "counts" else WIDE
    gaps = np.abs(x[:, None] - x) / np.ptp(x, axis=0)
    near = np.argsort(gaps.sum(axis=2) + np.diag([np.inf] * 30), axis=1, kind="stable")[:, :4]
    dx, dy = gaps[np.arange(30)[:, None], near], np.abs(WIDE_Y[:, None] - WIDE_Y[near]) / np.ptp(WIDE_Y)
    a, b, c = dy.sum() / 4, dx.sum(axis=(0, 1)) / 4, (dy[..., None] * dx).sum(axis=(0, 1)) / 4
    problem = number_problem(csr_array(x) if kind == "counts" else x, WIDE_Y)
    np.testing.assert_allclose(run("relieff", problem, n_neighbors=4).scores, c / a - (b - c) / (30 - a))


def test_rfe_is_scikit_learns_with_the_penalty_of_the_first_fit():
    x = WIDE[:, :20]
    peer = RFE(Ridge(RidgeCV(ALPHAS).fit(x, WIDE_Y).alpha_), n_features_to_select=1).fit(x, WIDE_Y)
    assert run("rfe", number_problem(x, WIDE_Y), step=0).order.tolist() == np.argsort(peer.ranking_).tolist()


@pytest.mark.parametrize("x", [WIDE, WIDE[:, :12]], ids=["wide", "tall"])
def test_sieve_on_a_table_is_guided_forward_selection_by_ridge(x):
    guide, order, residual = RidgeCV(ALPHAS).fit(x, WIDE_Y), [], WIDE_Y
    for _ in range(10):
        order.append(next(j for j in np.argsort(-(residual @ x) * guide.coef_) if j not in order))
        residual = WIDE_Y - Ridge(guide.alpha_).fit(x[:, order], WIDE_Y).predict(x[:, order])
    assert run("sieve", number_problem(x, WIDE_Y), 10).order.tolist() == order


def test_sieve_on_text_passes_over_a_copy_of_a_chosen_term():
    problem = number_problem(csr_array(np.column_stack([COUNTS, COUNTS[:, 2]])), Y)
    short, long = run("sieve", problem, 2, c=5).order, run("sieve", problem).order
    assert sorted(short) == [2, 5]
    assert sorted(long) == list(range(9))


def test_a_method_that_counts_classes_says_that_the_number_was_cut():
    assert "cut into 5 ranges" in make_selector("mrmr", 2).fit(COUNTS, Y).notes_[0]


def test_a_method_for_classes_says_why_it_does_not_apply():
    with pytest.raises(NotApplicable, match=r"not a number\. Its formula sets classes.*correlation"):
        make_selector("fisher").fit(COUNTS, Y)


@pytest.mark.parametrize(
    ("method", "y", "target", "read_as"),
    [
        ("ig", Y, "auto", "number"),
        ("ig", (1000 * Y).astype(int), "auto", "number"),
        ("ig", COUNTS[:, 2], "auto", "classes"),
        ("ig", COUNTS[:, 2], "number", "number"),
        ("ig", Y.round(1), "classes", "classes"),
        ("vip", COUNTS[:, 2], "auto", "number"),
    ],
)
def test_how_make_selector_reads_y(method, y, target, read_as):
    assert make_selector(method, target=target).fit(COUNTS, y).target_ == read_as


@pytest.mark.parametrize("own", [f_regression, SelectKBest(f_regression)])
def test_a_users_selector_gets_the_number_as_it_is(own):
    np.testing.assert_allclose(make_selector(own, 2).fit(COUNTS, Y).scores_, f_regression(COUNTS, Y)[0])
