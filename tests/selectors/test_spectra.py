import numpy as np
import pytest
from scipy.linalg import qr
from scipy.sparse import csr_array
from scipy.stats import zscore
from search_cases import number_problem, run
from sklearn.cross_decomposition import PLSRegression

from featsieve.learning.pls import fit_pls
from featsieve.selectors.narrowing import inner_folds

RNG = np.random.default_rng(0)
X = zscore(RNG.normal(size=(40, 16)).cumsum(axis=1))
Y = 90 + X[:, [3, 8, 12]] @ [2, -3, 2] + 0.2 * RNG.normal(size=40)
PROBLEM = number_problem(X, Y)


def plain_pls(x, y, n_components=3):
    return PLSRegression(min(n_components, x.shape[1]), scale=False).fit(x, y)


def random_rows(rng, count, size):
    return rng.permuted(np.tile(np.arange(40), (count, 1)), axis=1) < size


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_each_subsets_pls_is_scikit_learns(form):
    subsets = inner_folds(PROBLEM, 3)
    pls = fit_pls(form(X + 5), Y, subsets, 4)
    for at, rows in enumerate(subsets):
        for size in (1, 4):
            peer = plain_pls(X[rows], Y[rows], size)
            np.testing.assert_allclose(pls.coef[at, size - 1], peer.coef_[0], atol=1e-9)
            np.testing.assert_allclose(pls.errors[at, size - 1], Y - peer.predict(X), atol=1e-9)


def test_components_past_the_rank_change_nothing():
    pls = fit_pls(X[:, [0, 1, 0, 1]], Y, np.ones((1, 40), dtype=bool), 4)
    np.testing.assert_allclose(pls.coef[0, 3], pls.coef[0, 1])


def test_vip_is_its_formula_on_scikit_learns_pls():
    peer = plain_pls(X, Y)
    explained = peer.y_loadings_[0] ** 2 * (peer.x_scores_**2).sum(axis=0)
    expected = np.sqrt(16 * peer.x_weights_**2 @ explained / explained.sum())
    selection = run("vip", PROBLEM, max_components=3)
    np.testing.assert_allclose(selection.scores, expected)
    assert selection.natural_size == (expected > 1).sum()


def test_inner_folds_stop_adding_components_that_fit_noise():
    x = np.random.default_rng(1).normal(size=(40, 1)) + 0.1 * np.random.default_rng(2).normal(size=(40, 30))
    y = x.mean(axis=1) + np.random.default_rng(3).normal(size=40)
    assert run("vip", number_problem(x, y)).notes[0].startswith("PLS has 1 ")


def test_uve_is_the_mean_over_the_spread_of_plain_fits():
    coef = [plain_pls(X[rows], Y[rows]).coef_[0] for rows in random_rows(np.random.default_rng(0), 13, 32)]
    expected = np.abs(np.mean(coef, axis=0)) / np.std(coef, axis=0, ddof=1)
    np.testing.assert_allclose(run("uve", PROBLEM, max_components=3, fits=13).scores, expected)


def test_cars_is_its_plain_version():
    def error(x):
        folds = inner_folds(PROBLEM, 2)
        return min(
            sum(((plain_pls(x[rows], Y[rows], size).predict(x) - Y)[~rows] ** 2).sum() for rows in folds)
            for size in (1, 2, 3)
        )

    rng, living, subsets = np.random.default_rng(0), np.arange(16), []
    for number in range(8):
        subsets.append(living)
        rows = random_rows(rng, 1, 36)[0]
        size = np.abs(plain_pls(X[rows][:, living], Y[rows]).coef_[0])
        best = np.argsort(-size)[: int(16 * (2 / 16) ** (number / 7) + 1e-9)]
        living = np.sort(living[best][rng.multinomial(16, size[best] / size[best].sum()) > 0])
    expected = min(subsets, key=lambda columns: error(X[:, columns])).tolist()
    assert 1 < len(expected) < 16
    assert sorted(run("cars", PROBLEM, rounds=8, folds=2, max_components=3).order) == expected


def test_spa_takes_the_pivoted_qr_with_the_least_leave_one_out_error():
    def error(columns):
        design = np.column_stack([np.ones(40), X[:, columns]])
        hat = design @ np.linalg.pinv(design)
        return (((Y - hat @ Y) / (1 - np.diag(hat))) ** 2).sum()

    chains = [qr(X * (1 + np.eye(16)[start]), pivoting=True)[2][:6].tolist() for start in range(16)]
    assert set(run("spa", PROBLEM, 6, own_size=False).order) == set(min(chains, key=error))
    prefixes = [chain[:size] for chain in chains for size in range(1, 7)]
    assert set(run("spa", PROBLEM, 6).order) == set(min(prefixes, key=error))
