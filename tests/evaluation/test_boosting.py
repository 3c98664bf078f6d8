import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from featsieve import InputError
from featsieve.classifiers import boosting
from featsieve.classifiers.base import Training
from featsieve.classifiers.boosted_trees import weighted_sum
from featsieve.classifiers.engine import fit_classifier
from featsieve.classifiers.logistic import tuned_c
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.learning.boosted_trees import binned, train_booster
from featsieve.learning.weighting import TermWeighting
from featsieve.target.classes import CLASSES

CATEGORICAL = np.array([False, False, True, True, False])


def grown(x, y, rounds, **options):
    return train_booster(
        binned(x, CATEGORICAL), y, np.ones(len(y)), CLASSES, rounds, num_threads=1, **options
    )


def table(n, n_classes, seed, n_categories=9):
    random = np.random.default_rng(seed)
    x = random.normal(size=(n, 5)).round(1)
    x[:, 2], x[:, 3] = random.integers(n_categories, size=n), random.integers(3, size=n)
    y = ((x[:, 0] > 0) + x[:, 2] % 3 + (x[:, 1] * x[:, 4] > 0) + (x[:, 3] == 1)).astype(int) % n_classes
    x[:, :3][random.random((n, 3)) < 0.1] = np.nan
    return x, y


@settings(max_examples=12)
@given(st.integers(0, 1000), st.sampled_from([2, 3]), st.sampled_from([2, 8, 64]), st.sampled_from([9, 70]))
def test_the_arrays_answer_as_lightgbm_does(seed, n_classes, leaves, n_categories):
    x, y = table(1000, n_classes, seed, n_categories)
    booster = grown(x, y, 6, num_leaves=leaves, min_child_samples=2, min_data_per_group=5)
    new = table(200, n_classes, seed + 1, n_categories + 3)[0]
    new[:20, 4], new[20:30, 2] = np.nan, -1  # missing where training had no gap, and an unseen category
    found = weighted_sum({booster: 1}).preferences(new)
    expected = booster.predict(new, raw_score=True)
    np.testing.assert_allclose(found[:, 1] if n_classes == 2 else found, expected, atol=1e-5)


def test_a_weighted_sum_of_boosters_has_the_sum_of_their_margins():
    x, y = table(300, 3, 0)
    small, large = (grown(x, y, n, num_leaves=n) for n in (3, 8))
    expected = 0.25 * small.predict(x, raw_score=True) + 0.5 * large.predict(x, raw_score=True)
    np.testing.assert_allclose(weighted_sum({small: 0.25, large: 0.5}).preferences(x), expected, atol=1e-5)


@pytest.mark.parametrize(("n_rows", "share"), [(300, 0.25), (3000, 0.125)])
def test_a_blend_adds_a_share_of_scikit_learns_logistic_model(n_rows, share):
    (x, y), new = table(n_rows, 3, 0), table(50, 3, 1, n_categories=12)[0]
    new[:, ~CATEGORICAL] = new[:, ~CATEGORICAL].clip(-1, 1)  # within the training range
    blend = boosting.fit(Training(x, y, None, CATEGORICAL), class_weight=None, blend=True, n_estimators=2)
    categories = make_pipeline(
        SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore")
    )
    flags = MissingIndicator(), list(range(5))
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    encoder = make_column_transformer(
        (categories, CATEGORICAL), (numbers, ~CATEGORICAL), flags, sparse_threshold=0
    )
    c = tuned_c(Training(encoder.fit_transform(x), y))
    margins = make_pipeline(encoder, LogisticRegression(C=c)).fit(x, y).decision_function(new)
    np.testing.assert_allclose(
        blend.preferences(new) - blend.trees.preferences(new), share * margins, atol=1e-3
    )


def test_on_many_rows_a_blend_is_plain_boosting():
    training = Training(*table(5000, 2, 0), None, CATEGORICAL)
    plain, blend = (boosting.fit(training, blend=each, n_estimators=3) for each in (False, True))
    assert (plain.preferences(training.x) == blend.preferences(training.x)).all()


def test_on_few_rows_a_blend_follows_a_slanting_boundary_better():
    x = np.random.default_rng(0).normal(size=(2100, 8))
    y = (x.sum(axis=1) > 0).astype(int)
    plain, blend = (
        np.mean(
            boosting.fit(Training(x[:100], y[:100]), blend=each).preferences(x[100:]).argmax(1) == y[100:]
        )
        for each in (False, True)
    )
    assert blend > plain + 0.02


def test_a_stray_cell_counts_in_a_blend_as_the_largest_training_value():
    x, y = table(200, 3, 0)
    blend = boosting.fit(Training(x, y, None, CATEGORICAL), blend=True, n_estimators=5)
    stray, largest = x.copy(), x.copy()
    stray[:, 4], largest[:, 4] = 999, np.nanmax(x[:, 4])
    np.testing.assert_allclose(blend.preferences(stray), blend.preferences(largest))


def test_a_blend_that_has_nearly_faded_is_nearly_plain_boosting():
    x = np.random.default_rng(0).normal(size=(4999, 40))
    training = Training(x, np.digitize(x[:, 0] * x[:, 1], [-0.3, 0.3]))
    plain, blend = (boosting.fit(training, blend=each).preferences(x[:200]) for each in (False, True))
    np.testing.assert_allclose(blend, plain, atol=0.2)


def test_a_blend_refuses_terms():
    counts = csr_array(np.eye(4))
    with pytest.raises(ValueError, match="blend is for tables"):
        boosting.fit(Training(counts, np.arange(4) % 2, TermWeighting.fit(counts)), blend=True)


def test_a_missing_cell_can_be_the_only_signal():
    x, y = np.random.default_rng(0).normal(size=(300, 2)), np.arange(300) % 2
    x[y == 1, 0] = np.nan
    fitted = boosting.fit(Training(x[:200], y[:200]))
    assert fitted.preferences(x[200:]).argmax(axis=1).tolist() == y[200:].tolist()


def test_constant_columns_give_the_largest_class():
    fitted = boosting.fit(Training(np.ones((30, 2)), np.repeat([0, 1, 2], [5, 20, 5])))
    assert fitted.preferences(np.ones((2, 2))).argmax(axis=1).tolist() == [1, 1]


def test_sparse_rows_are_scored_like_dense_ones():
    x = np.random.default_rng(0).poisson(0.5, (200, 6)).astype(float)
    fitted = boosting.fit(Training(csr_array(x), (x[:, 1] > 0).astype(int)))
    assert (fitted.preferences(csr_array(x)) == fitted.preferences(x)).all()
    assert (fitted.preferences(x).argmax(axis=1) == (x[:, 1] > 0)).all()


@pytest.mark.parametrize(
    "options", [{"num_leaves": 65}, {"learning_rate": -1}, {"class_weight": "heavy"}, {"blend": 0.5}]
)
def test_a_bad_option_is_named(options):
    spec = ClassifierSpec(method="boosting", options=options)
    with pytest.raises(InputError, match=next(iter(options))):
        fit_classifier(spec, Training(*table(50, 2, 0)))
