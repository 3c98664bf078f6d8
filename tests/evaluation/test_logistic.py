import numpy as np
import pytest
from sklearn.linear_model import Ridge as TheirRidge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from featsieve.classifiers import logistic
from featsieve.classifiers.base import Training
from featsieve.learning.ridge import Ridge


@pytest.mark.parametrize("n_columns", [5, 60])
def test_ridge_gives_scikit_learns_weights_and_left_out_errors(n_columns):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, n_columns))
    y = x[:, :2] + rng.normal(size=(30, 2))
    ridge = Ridge(x)
    penalty, errors = ridge.tuned(y)
    theirs = TheirRidge(penalty)
    assert np.allclose(ridge.solve(y, penalty).T @ ridge.x, theirs.fit(x, y).coef_)
    assert np.allclose(errors, y - cross_val_predict(theirs, x, y, cv=LeaveOneOut()))


def test_an_automatic_c_reads_a_faint_band_under_a_strong_baseline():
    rng = np.random.default_rng(0)
    amount, bands = rng.normal(size=(600, 1)), np.linspace(-1, 1, 50)
    x = rng.normal(size=(600, 1)) + 0.01 * amount * np.exp(-20 * bands**2) + rng.normal(0, 1e-4, (600, 50))
    y = np.digitize(amount[:, 0], [-0.5, 0.5])

    def accuracy(c):
        return (
            logistic.fit(Training(x[:150], y[:150]), C=c).preferences(x[150:]).argmax(axis=1) == y[150:]
        ).mean()

    assert accuracy(0.3) < 0.7 < 0.95 < accuracy("auto")


def test_on_noise_c_stops_at_its_floor():
    x = np.random.default_rng(0).normal(size=(200, 20))
    assert logistic.tuned_c(Training(x, np.arange(200) % 2)) == 0.1
