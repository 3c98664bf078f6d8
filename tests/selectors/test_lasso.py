import numpy as np
import pytest
from scipy.sparse import csr_array
from search_cases import number_problem, problem_of, run
from sklearn.linear_model import Lasso, LassoCV, LogisticRegression

from featsieve import make_selector
from featsieve.selectors.narrowing import inner_folds
from featsieve.selectors.problem import model_input

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 12)) + 0.5 * RNG.normal(size=(90, 1))
Y = 50 + X[:, [2, 5, 7]] @ [3, -2, 1] + 1.5 * RNG.normal(size=90)
COUNTS = csr_array((2 * X).clip(min=0).round().astype(int))


@pytest.mark.parametrize("x", [X, COUNTS], ids=["table", "text"])
def test_the_path_of_a_number_is_scikit_learns(x):
    problem = number_problem(x, Y)
    path = run("lasso", problem, folds=3).path
    for step in (3, path.chosen):
        peer = Lasso(path.penalties[step], tol=1e-10).fit(model_input(problem)[0], Y).coef_
        np.testing.assert_allclose(path.weights[step - 1].toarray()[0], peer, atol=0.02 * np.abs(peer).max())


@pytest.mark.parametrize("x", [X, COUNTS], ids=["table", "text"])
@pytest.mark.parametrize("cuts", [[52], [48, 52]], ids=["two classes", "three classes"])
def test_the_path_of_classes_is_l1_logistic_regression_with_a_free_intercept(x, cuts):
    problem = problem_of(x, np.digitize(Y, cuts))
    path = run("lasso", problem, folds=2, rule="min").path
    model = LogisticRegression(
        C=1 / (90 * path.penalties[10]), l1_ratio=1, solver="saga", tol=1e-7, max_iter=9999
    )
    peer = model.fit(model_input(problem)[0].copy(), problem.y == len(cuts)).coef_[0]
    assert peer.any()
    np.testing.assert_allclose(path.weights[9].toarray()[-1], peer, atol=0.03 * np.abs(peer).max())


def test_the_curve_is_lassocvs_and_the_rules_read_it():
    problem = number_problem(X, Y)
    sparing, least = (run("lasso", problem, folds=5, rule=rule) for rule in ("1se", "min"))
    folds = [(np.flatnonzero(trains), np.flatnonzero(~trains)) for trains in inner_folds(problem, 5)]
    peer = LassoCV(alphas=sparing.path.penalties, cv=folds, tol=1e-8).fit(model_input(problem)[0], Y)
    losses, errors = peer.mse_path_.mean(axis=1), peer.mse_path_.std(axis=1, ddof=1) / np.sqrt(5)
    np.testing.assert_allclose(sparing.path.losses[1:], losses[1:], rtol=0.005)
    assert least.path.penalties[least.path.chosen] == peer.alpha_
    assert sparing.path.chosen == np.flatnonzero(losses <= losses.min() + errors[losses.argmin()])[0]
    assert sparing.order[:3].tolist() == [2, 5, 7]
    assert set(sparing.order) < set(least.order)
    assert sorted(least.order) == np.flatnonzero(peer.coef_).tolist()


def test_noise_keeps_the_first_column_to_enter_and_can_still_be_ranked():
    noise = np.random.default_rng(1).normal(size=90)
    first = np.abs(np.corrcoef(noise, X.T)[0, 1:]).argmax()
    assert make_selector("lasso", folds=3).fit(X, noise).order_.tolist() == [first]
    assert len(make_selector("lasso", 4, own_size=False).fit(X, noise).order_) == 4


def test_a_weak_signal_keeps_its_column_though_the_empty_model_is_within_a_standard_error():
    weak = 0.35 * X[:, 4] + np.random.default_rng(2).normal(size=90)
    chosen = run("lasso", number_problem(X, weak), folds=5)
    path, best = chosen.path, chosen.path.losses.argmin()
    assert path.losses[0] <= path.losses[best] + path.standard_errors[best]
    assert chosen.order.tolist() == [4]


def test_classes_that_one_column_separates_end_with_that_column():
    selector = make_selector("lasso", folds=3).fit(np.column_stack([X[:, :3], Y > 50]), Y > 50)
    assert selector.order_.tolist() == [3]
    assert np.isfinite(selector.path_.losses).all()
