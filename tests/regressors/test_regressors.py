import json
from io import BytesIO

import numpy as np
import pytest
from lightgbm import LGBMRegressor
from scipy.linalg import null_space
from scipy.sparse import csr_array
from scipy.stats import multivariate_normal
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import ElasticNet, Ridge, RidgeCV
from sklearn.metrics import r2_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from featsieve import InputError
from featsieve.classifiers.base import Training
from featsieve.classifiers.registry import LEARNERS
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.model import file_format
from featsieve.model.fitting import fit_pipelines
from featsieve.regressors import blend
from featsieve.regressors.linear import PENALTIES
from featsieve.regressors.tuning import held_out_rows
from featsieve.target.number import Number

EVERY = [(name, kind) for name, entry in LEARNERS["number"].items() for kind in entry.kinds]


def fitted(method, x, y, categorical=None, **options):
    width = x.shape[1]
    if categorical is None and isinstance(x, np.ndarray):
        categorical = np.zeros(width, dtype=bool)
    spec = ClassifierSpec.resolve({"method": method, **options}, target="number")
    training = Training(x, y, categorical=categorical, target=Number())
    return next(fit_pipelines(training, np.arange(width), [width], spec))[0]


def score(method, x, y, n_train, **options):
    return r2_score(
        y[n_train:], fitted(method, x[:n_train], y[:n_train], **options).decide(x[n_train:]).predicted
    )


def data(kind="table", n=120, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, 5)) if kind == "table" else rng.poisson(0.7, (n, 12))
    y = 2 * x[:, 0] - x[:, 1] + rng.normal(0, 0.3, n)
    return x if kind == "table" else csr_array(x.astype(np.int32)), (y - y.mean()) / y.std()


TREES = {"n_estimators": 7, "learning_rate": 0.3, "num_leaves": 5, "min_child_samples": 4, "reg_lambda": 1}
TREES |= {"subsample": 1, "feature_fraction_bynode": 1, "max_bin": 63}
FOREST = {"n_estimators": 5, "min_samples_leaf": 2, "max_features": 2}


@pytest.mark.parametrize("kind", ["table", "counts"])
@pytest.mark.parametrize(
    ("method", "options", "library"),
    [
        ("ridge", {"alpha": 3}, Ridge),
        ("lasso", {"alpha": 0.02, "l1_ratio": 0.7}, ElasticNet),
        ("pls", {"n_components": 2}, lambda **options: PLSRegression(scale=False, **options)),
        ("svr", {"C": 2, "gamma": 0.1, "tol": 1e-6}, SVR),
        ("knn", {"n_neighbors": 4, "metric": "cosine", "weights": "distance"}, KNeighborsRegressor),
        ("forest", FOREST, lambda **options: RandomForestRegressor(random_state=0, **options)),
        ("boosting", TREES, lambda **options: LGBMRegressor(verbosity=-1, n_jobs=1, **options)),
    ],
)
def test_it_predicts_what_its_library_does(method, options, library, kind):
    (x, y), new = data(kind), data(kind, 20, seed=1)[0]
    ours = fitted(method, x, y, **options).decide(new).predicted
    if kind == "counts" or method != "boosting":
        encoder = (StandardScaler() if kind == "table" else TfidfTransformer(sublinear_tf=True)).fit(x)
        x, new = encoder.transform(x), encoder.transform(new)
    if method == "pls" and kind == "counts":
        x, new = x.toarray(), new.toarray()
    y = (y - y.mean()) / y.std()  # ours does so too, and rounding can break a tie between two splits
    np.testing.assert_allclose(ours, library(**options).fit(x, y).predict(new), atol=2e-3)


@pytest.mark.parametrize(("method", "kind"), EVERY)
def test_its_defaults_learn_in_any_units_and_survive_a_model_file(method, kind):
    x, y = data(kind, 300)
    y = 1e-3 * y + 1e6
    pipeline, arrays, packed = fitted(method, x[:150], y[:150]), {}, BytesIO()
    predicted = pipeline.decide(x[150:]).predicted
    assert r2_score(y[150:], predicted) > 0.4
    described = json.loads(json.dumps(file_format._describe(pipeline, "model", arrays)))
    np.savez(packed, allow_pickle=False, **arrays)
    reopened = file_format._rebuild(described, dict(np.load(BytesIO(packed.getvalue()))))
    np.testing.assert_array_equal(reopened.decide(x[150:]).predicted, predicted)


@pytest.mark.parametrize(("method", "kind"), EVERY)
def test_a_fold_with_nothing_to_learn_gives_about_the_mean(method, kind):
    x, y = data(kind, 3)
    options = {"n_estimators": 20} if method == "forest" else {}
    assert fitted(method, x, np.full(3, 7.0), **options).decide(x).predicted == pytest.approx(7)
    constant = x * 0 if kind == "table" else csr_array(x.shape, dtype=np.int32)
    assert np.abs(fitted(method, constant, y, **options).decide(x).predicted).max() <= np.abs(y).max() + 0.1


@pytest.mark.parametrize(
    ("method", "weak"),
    [
        ("ridge", {"alpha": 1}),
        ("lasso", {"alpha": 0.003}),
        ("pls", {"n_components": 10}),
        ("svr", {"C": 30}),
        ("knn", {"n_neighbors": 3}),
        ("boosting", {"n_estimators": 60}),
    ],
)
def test_on_noise_it_sets_a_stronger_penalty(method, weak):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(400, 12)), rng.normal(size=400)
    assert score(method, x, y, 60) > score(method, x, y, 60, **weak) + 0.03


def test_on_noise_a_forest_grows_larger_leaves():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(400, 2)), rng.normal(size=400)
    tuned, deep = (
        score("forest", x, y, 100, n_estimators=10, **each) for each in ({}, {"min_samples_leaf": 1})
    )
    assert tuned > deep + 0.03


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("ridge", {"alpha": -1}),
        ("ridge", {"alpha": "big"}),
        ("ridge", {"adaptive": "no"}),
        ("lasso", {"l1_ratio": 2}),
        ("pls", {"n_components": 0}),
        ("svr", {"C": 0}),
        ("knn", {"n_neighbors": 2.5}),
        ("knn", {"metric": "near"}),
        ("forest", {"max_depth": 0}),
        ("forest", {"n_estimators": "many"}),
        ("boosting", {"num_leaves": 500}),
        ("boosting", {"class_weight": "balanced"}),
        ("blend", {"kernel": "no"}),
    ],
)
def test_a_bad_option_is_named(method, options):
    with pytest.raises(InputError, match=f"{method}.*{next(iter(options))}"):
        fitted(method, *data(n=20), **options)


def test_a_users_regressor_keeps_its_fractions_and_a_classifier_is_refused():
    x, y = data()
    ours = fitted("sklearn.linear_model:LinearRegression", x, y).decide(x).predicted
    design = np.column_stack([x, np.ones(len(x))])
    np.testing.assert_allclose(ours, design @ np.linalg.lstsq(design, y)[0])
    with pytest.raises(InputError, match="predicts classes"):
        fitted("sklearn.linear_model:LogisticRegression", x, y.round())


def test_adaptive_ridge_finds_a_few_strong_terms_and_stays_within_the_scale():
    rng = np.random.default_rng(0)
    counts = (rng.random((900, 300)) < 0.08).astype(np.int32)
    x, y = csr_array(counts), (3 + counts[:, :5].sum(axis=1) - counts[:, 5:10].sum(axis=1)).clip(2, 4) * 1.0
    assert score("ridge", x, y, 300, adaptive=True, alpha=2) > score("ridge", x, y, 300, alpha=2) + 0.08
    praise = csr_array((np.arange(300) < 5)[None].astype(np.int32))
    assert fitted("ridge", x, y, adaptive=True).decide(praise).predicted == [4]


@pytest.mark.parametrize(
    ("n_rows", "n_folds", "n_held"), [(2, 2, 2), (100, 3, 100), (1500, 2, 1000), (60_000, 1, 600)]
)
def test_inner_folds_stop_at_enough_rows(n_rows, n_folds, n_held):
    folds = held_out_rows(Training(None, np.arange(n_rows, dtype=float)))
    assert (len(folds), len(np.unique(np.concatenate(folds)))) == (n_folds, n_held)


class TestBlend:
    @pytest.mark.parametrize("shape", [(40, 6), (15, 30)])
    def test_its_ridge_is_scikit_learns_with_the_penalty_of_least_loss(self, shape):
        rng = np.random.default_rng(0)
        x = rng.normal(size=shape)
        y = x[:, :3].sum(axis=1) + rng.normal(size=len(x))
        contrasts = null_space(np.ones((1, len(y)))).T  # which leave out the intercept

        def loss(alpha):
            covariance = contrasts @ (x @ x.T / alpha + np.eye(len(y))) @ contrasts.T
            noise = contrasts @ y @ np.linalg.solve(covariance, contrasts @ y) / len(contrasts)
            likelihood = multivariate_normal(cov=noise * covariance).logpdf(contrasts @ y)
            return len(contrasts) * np.log(-RidgeCV([alpha]).fit(x, y).best_score_) - 2 * likelihood

        alpha = min(PENALTIES * x.var(axis=0).sum(), key=loss)
        [ours], theirs = blend._ridge(x, [y]), Ridge(alpha).fit(x, y)
        np.testing.assert_allclose(
            [*ours.coef, ours.intercept], [*theirs.coef_, theirs.intercept_], atol=1e-6
        )
        assert ours.left_out[0] == pytest.approx(Ridge(alpha).fit(x[1:], y[1:]).predict(x[:1])[0], abs=1e-5)

    def test_weights_are_shrunk_by_the_rows_but_not_towards_a_far_worse_part(self):
        def weight(n_rows, ratio):
            good = np.resize([1.0, -1.0], n_rows)
            return blend.shrunk_weights({"good": good, "bad": ratio * good})["bad"]

        # n(1 + w(r - 1))² + 25(w² + (1 - w)²) is least at w = (25 - n(r - 1)) / (50 + n(r - 1)²).
        assert weight(20, 1.25) == pytest.approx(20 / 51.25)
        assert weight(2000, 1.25) == weight(20, 5) == 0

    def test_spectra_are_fitted_from_a_few_rows(self):
        rng = np.random.default_rng(0)
        bands = np.exp(-np.square(np.linspace(0, 6, 60) - np.arange(6)[:, None]))
        amounts = rng.random((140, 6)) * [1, 0.02, 1, 1, 1, 1]
        assert score("blend", amounts @ bands + rng.normal(0, 1e-4, (140, 60)), amounts[:, 1], 40) > 0.99

    def test_a_multiplied_target_is_fitted_by_its_logarithm(self):
        x = np.random.default_rng(0).normal(size=(300, 8))
        y = np.exp(0.4 * x.sum(axis=1))
        x[100:], y[100:] = 0.7 * x[100:], y[100:] ** 0.7
        assert score("blend", x, y, 100) > 0.95

    def test_a_smooth_curve_needs_the_kernel_which_holds_rows(self):
        x = np.random.default_rng(0).normal(size=(300, 4))
        y = x[:, 0] * x[:, 1] + x[:, 2] * x[:, 3]
        assert score("blend", x, y, 100) > 0.9 > 0.5 > score("blend", x, y, 100, kernel=False)
        assert [fitted("blend", x, y, kernel=each).classifier.rows_held for each in (True, False)] == [200, 0]

    def test_steps_among_categories_and_blanks_need_the_trees(self):
        rng = np.random.default_rng(0)
        x = np.column_stack([rng.integers(4, size=900), rng.random(900)])
        y = np.floor(8 * x[:, 1]) % 2 + (x[:, 0] == 2)
        x[::30, 1], y[::30] = np.nan, 3
        assert score("blend", x, y, 700, categorical=np.array([True, False])) > 0.85

    def test_a_noisy_trend_goes_on_past_the_training_rows(self):
        rng = np.random.default_rng(0)
        x = rng.uniform(-1, 1, (60, 2))
        model = fitted("blend", x, x.sum(axis=1) + rng.normal(0, 0.5, 60))
        assert model.decide(np.array([[2.8, 2.8]])).predicted == pytest.approx(5.6, abs=0.7)

    def test_a_count_is_never_negative_and_a_stray_cell_does_bounded_harm(self):
        rng = np.random.default_rng(0)
        x = rng.normal(size=(200, 2))
        y = rng.poisson(np.maximum(2 + 2 * x[:, 0], 0)).astype(float)
        low, high = fitted("blend", x, y).decide(np.array([[-1e9, 0], [1e9, 0]])).predicted
        assert low == 0 and y.mean() < high < 4 * y.max()
