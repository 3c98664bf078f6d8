"""The settings that the default classifiers derive from their data, against values worked out by hand."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.naive_bayes import MultinomialNB

from featsieve.classifiers import boosting, nb, svm
from featsieve.classifiers.base import Training
from featsieve.learning.weighting import TermWeighting


def texts(length, n_terms=30):
    """`length` is the number of distinct terms that a typical text is said to have."""
    random, y = np.random.default_rng(0), np.arange(90) % 3
    counts = csr_array(random.poisson(random.gamma(1, 0.5, (3, 30))[y]))
    counts.resize(90, n_terms)
    weighting = TermWeighting.fit(counts)
    return Training(weighting.scale(counts), y, weighting, text_length=length)


@pytest.mark.parametrize(
    ("length", "n_terms", "c", "bayes"),
    [
        (20, 30, 0.35, 0.6),
        (60, 20_000, 0.35, 0.6),
        ((60 * 300) ** 0.5, 30, 0.675, 0.45),
        (300, 5000, 1, 0.3),
        (300, 12_500, 1, 0.15),
        (900, 20_000, 1, 0),
    ],
)
def test_shorter_texts_get_a_stronger_penalty_and_more_naive_bayes(length, n_terms, c, bayes):
    automatic = svm.fit(texts(length, n_terms), C="auto", bayes="auto")
    np.testing.assert_allclose(
        automatic.coef, svm.fit(texts(length, n_terms), C=c, bayes=bayes).coef, atol=1e-6
    )


def test_the_blend_adds_naive_bayes_with_the_asked_share_of_the_svms_spread():
    training = texts(20)
    plain, blended = (svm.fit(training, bayes=share).preferences(training.x) for share in (0, 0.5))
    bayes = training.x @ MultinomialNB(alpha=0.02).fit(training.x, training.y).feature_log_prob_.T
    bayes -= bayes.mean(axis=1, keepdims=True)
    scale = 0.5 * np.sqrt(plain.var(axis=1).mean() / bayes.var(axis=1).mean())
    np.testing.assert_allclose(blended - plain, scale * bayes, atol=1e-5)


def test_naive_bayes_smooths_tf_idf_by_a_hundredth():
    training = texts(20)
    expected = MultinomialNB(alpha=0.01).fit(training.x, training.y).feature_log_prob_
    np.testing.assert_allclose(nb.fit(training).coef, expected)


@pytest.fixture
def boosters(monkeypatch):
    """Gives LightGBM's settings for each set of trees on a table of some shape, with that set's share."""

    def grown(n_rows, n_columns, n_classes, blend=False):
        asked = []
        monkeypatch.setattr(boosting, "grow", lambda _, options, __: asked.append(options) or len(asked))
        monkeypatch.setattr(boosting, "weighted_sum", lambda shares: shares.values())
        monkeypatch.setattr(boosting, "_with_logistic", lambda trees, *_: trees)
        training = Training(np.broadcast_to(0.0, (n_rows, n_columns)), np.arange(n_rows) % n_classes)
        shares = boosting.fit(training, blend=blend)
        return [options | {"share": share} for options, share in zip(asked, shares, strict=True)]

    return grown


SETTINGS = ["n_estimators", "learning_rate", "num_leaves", "min_child_samples"]
SETTINGS += ["colsample_bytree", "feature_fraction_bynode", "subsample", "max_bin"]


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((100, 3, 2), (60, 0.1, 16, 2, 1, 1, 0.6, 63)),
        ((900, 16, 2), (60, 0.1, 30, 5, 1, 6 / 16, 0.6, 63)),
        ((1000, 10, 2), (100, 0.1, 33, 5, 1, 0.6, 1, 127)),
        # A round costs 10,000 x 0.22 + 63 x 43 = 4,909, so 400,000 pays for 81.
        ((10_000, 100, 2), (81, 10 / 81, 63, 16, 0.6, 0.5, 1, 127)),
        ((20_000, 900, 20), (20, 0.4, 63, 20, 0.1, 1, 0.6, 63)),
    ],
)
def test_few_rows_get_small_random_trees_and_costly_data_few_bold_rounds(boosters, shape, expected):
    [settings] = boosters(*shape)
    assert [settings[key] for key in SETTINGS] == pytest.approx(expected)
    assert (settings["reg_lambda"], settings["min_data_per_group"]) == (1, 20)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((300, 10, 2), [(100, 0.2, 0.375), (60, 0.1, 0.375)]),
        # 85 rounds are affordable for ten classes, and the random trees get three fifths of them.
        ((300, 10, 10), [(51, 20 / 51, 0.375), (34, 6 / 34, 0.375)]),
        ((300, 10, 30), [(28, 6 / 28, 0.75)]),
        ((3000, 10, 2), [(60, 1 / 3, 0.1875), (100, 0.1, 0.6875)]),
    ],
)
def test_a_blend_shares_its_rounds_with_random_trees_if_it_can_afford_them(boosters, shape, expected):
    found = boosters(*shape, blend=True)
    np.testing.assert_allclose([(s["n_estimators"], s["learning_rate"], s["share"]) for s in found], expected)
    assert [each.get("extra_trees", False) for each in found] == [True, False][-len(found) :]
