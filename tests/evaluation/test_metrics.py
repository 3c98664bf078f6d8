import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ks_2samp, spearmanr
from sklearn import metrics

from featsieve.target.base import Tested as Rows
from featsieve.target.classes import Classes, in_order, positive_class
from featsieve.target.metrics import METRICS, all_scores
from featsieve.target.number import Number


def scores_of(truth, predicted, n_classes, positive=None):
    return all_scores(Classes(list("abcde"[:n_classes]), positive), Rows(truth, predicted, predicted))


def of_confusion(table, positive=None):
    return scores_of(*np.divmod(np.repeat(np.arange(4), np.ravel(table)), 2), 2, positive)


def ranking_scores(is_positive, score):
    y = is_positive.astype(int)
    return all_scores(Classes(["a", "b"], "b"), Rows(y, y, score))


def guessing_score(metric, sizes):
    y = np.repeat([0, 1], sizes)
    return METRICS[metric].baseline(Classes(["a", "b"], "b"), y, y)


def test_the_papers_macro_f1_is_the_harmonic_mean_of_macro_precision_and_recall():
    scores = of_confusion([[3, 1], [2, 2]])
    precision, recall = (3 / 5 + 2 / 3) / 2, (3 / 4 + 2 / 4) / 2
    assert scores["harmonic_macro_f1"] == pytest.approx(2 * precision * recall / (precision + recall))
    assert scores["macro_f1"] == pytest.approx((6 / 9 + 4 / 7) / 2)


def test_spam_rates_follow_the_positive_class():
    for positive, rates in ("b", [0.9, 0.1, 0.75, 0.25]), ("a", [0.75, 0.25, 0.9, 0.1]):
        scores = of_confusion([[90, 10], [5, 15]], positive)
        assert [scores[name] for name in ("nmr", "far", "crr", "mr")] == pytest.approx(rates)
    assert np.isnan(of_confusion([[3, 1], [0, 0]], "b")["crr"])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_overall_scores_equal_scikit_learns(pairs):
    truth, predicted = np.array(pairs).T
    scores = scores_of(truth, predicted, 5)
    macro = metrics.precision_recall_fscore_support(truth, predicted, average="macro", zero_division=0)[:3]
    assert [scores[f"macro_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(macro)
    assert scores["micro_f1"] == pytest.approx(metrics.f1_score(truth, predicted, average="micro"))
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predicted))


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), max_size=30))
def test_auc_and_ks_equal_the_libraries_with_tied_scores(pairs):
    positive, score = (np.array(each) for each in zip(*pairs, (True, 0), (False, 1), strict=True))
    found = ranking_scores(positive, score.astype(float))
    assert found["roc_auc"] == pytest.approx(metrics.roc_auc_score(positive, score))
    assert found["ks"] == pytest.approx(ks_2samp(score[positive], score[~positive], method="asymp").statistic)
    assert found["average_precision"] == pytest.approx(metrics.average_precision_score(positive, score))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_the_metrics_for_rare_classes_equal_scikit_learns(pairs):
    truth, predicted = np.array(pairs).T
    scores = scores_of(truth, predicted, 4)
    assert scores["mcc"] == pytest.approx(metrics.matthews_corrcoef(truth, predicted), abs=1e-9)
    assert scores["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(truth, predicted))


@pytest.mark.parametrize(
    ("metric", "expected"), [("accuracy", 0.97), ("macro_f1", 0.5), ("balanced_accuracy", 0.5), ("mcc", 0)]
)
def test_guessing_with_three_percent_positives(metric, expected):
    assert guessing_score(metric, [97, 3]) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["roc_auc", "average_precision", "ks"])
def test_guessing_a_ranking_is_the_mean_of_random_ones(metric):
    random, positive = np.random.default_rng(0), np.arange(400) < 40
    mean = np.mean([ranking_scores(positive, random.random(400))[metric] for _ in range(500)])
    assert guessing_score(metric, [360, 40]) == pytest.approx(mean, abs=0.008)


@pytest.mark.parametrize(
    ("classes", "given", "expected"),
    [(["038.9", "250.0"], "038.9", "038.9"), (["FALSE", "TRUE"], "False", "FALSE"), (["0", "1"], "0.0", "0")],
)
def test_the_positive_class_is_found_however_yaml_spelt_it(classes, given, expected):
    assert Classes.of(list(classes)).with_positive(given).positive == expected


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ({"坏": 10, "好": 90}, "坏"),
        ({"bad": 30, "good": 70}, "bad"),
        ({"0": 10, "1": 90}, "1"),
        ({"+1": 90, "-1": 10}, "+1"),
        ({"No": 10, "Yes": 90}, "Yes"),
        ({"ham": 50, "spam": 50}, "spam"),
    ],
)
def test_by_default_the_positive_class_is_the_affirmative_or_else_the_rarer(sizes, expected):
    assert positive_class(sizes) == expected


def test_classes_are_in_numeric_order_only_if_all_are_numbers():
    assert in_order({"10", "2", "-1", "+1", "1.5"}) == ["-1", "+1", "1.5", "2", "10"]
    assert in_order({"10", "2", "nan"}) == ["10", "2", "nan"]


@pytest.mark.parametrize("seed", range(3))
def test_the_metrics_of_a_number_equal_the_libraries(seed):
    random = np.random.default_rng(seed)
    truth = random.integers(6, size=40).astype(float)
    predicted = (truth + random.normal(size=40)).round(1)
    rmse = metrics.root_mean_squared_error(truth, predicted)
    assert all_scores(Number(), Rows(truth, predicted, predicted)) == pytest.approx(
        {
            "r2": metrics.r2_score(truth, predicted),
            "rmse": rmse,
            "mae": metrics.mean_absolute_error(truth, predicted),
            "spearman": spearmanr(truth, predicted).statistic,
            "rpd": truth.std(ddof=1) / rmse,
        }
    )


def test_guessing_a_number_predicts_the_training_rows_mean():
    trained, truth = np.array([1.0, 3]), np.array([2.0, 6])
    scores = [METRICS[name].baseline(Number(), trained, truth) for name in ("r2", "mae", "spearman")]
    assert scores == [1 - 16 / 8, 2, 0]
