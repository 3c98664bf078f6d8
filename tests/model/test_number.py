"""A model of a number: its intervals, its score on new rows, and its files."""

import csv

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from featsieve import InputError, load_dataset, load_model
from featsieve.cli.labelling import label_input
from featsieve.config.study import SplitSettings
from featsieve.evaluation.candidates import Candidates
from featsieve.evaluation.choosing import choose
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split, make_splits
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.model.heads import Extras
from featsieve.model.intervals import Intervals
from featsieve.model.pipeline import Decisions
from featsieve.target.metrics import METRICS
from featsieve.target.number import Number
from featsieve.workflow.planning import make_plan


def decided(values):
    return Decisions(values, values[:, None])


def noisy(n, random):
    predicted = random.uniform(1, 10, n)
    return predicted, predicted * (1 + 0.1 * random.standard_t(4, n))


def share_inside(intervals, truth):
    return np.mean((intervals[:, 0] <= truth) & (truth <= intervals[:, 1]))


@pytest.mark.parametrize("n", [19, 60, 250, 3000])
def test_intervals_hold_their_share_of_new_rows_however_few_errors_are_known(n):
    random, shares = np.random.default_rng(0), []
    for _ in range(200):
        (predicted, truth), (new, new_truth) = noisy(n, random), noisy(200, random)
        head = Intervals().fitted(decided(predicted), truth, truth, "r2")[0]
        shares.append(share_inside(head.intervals(decided(new), 0.9), new_truth))
    assert np.mean(shares) == pytest.approx(0.9, abs=0.012)


def test_intervals_widen_where_the_errors_do():
    predicted, truth = noisy(20_000, np.random.default_rng(0))
    intervals = (
        Intervals().fitted(decided(predicted), truth, truth, "r2")[0].intervals(decided(predicted), 0.9)
    )
    for part in predicted < 3, predicted > 8:
        assert share_inside(intervals[part], truth[part]) == pytest.approx(0.9, abs=0.02)


def test_the_kth_smallest_of_n_errors_covers_k_in_n_plus_one():
    truth = np.arange(1.0, 10)
    head = Intervals().fitted(decided(np.zeros(9)), truth, truth, "r2")[0]
    assert head.intervals(decided(np.array([20.0, 3])), 0.8) == pytest.approx(np.array([[12, 28], [0, 11]]))
    with pytest.raises(InputError, match=r"knows 9 errors.*at most 0\.9"):
        head.intervals(decided(truth), 0.95)
    with pytest.raises(InputError, match="between 0 and 1"):
        head.intervals(decided(truth), 90)


def test_the_quoted_score_and_the_intervals_hold_on_new_rows(price_model, prices):
    model, new = load_model(price_model), prices(3000, seed=1)
    predicted, evaluation = model.predict(new), model.score(new)
    assert evaluation.score == pytest.approx(metrics.r2_score(new["label"], predicted))
    assert evaluation.metrics["mae"] == pytest.approx(metrics.mean_absolute_error(new["label"], predicted))
    assert (evaluation.verdict, evaluation.drift) == ("as_promised", [])
    covered = share_inside(model.predict_interval(new), new["label"])
    assert 0.87 < covered < 0.93
    assert (0.9, covered) in [each[:2] for each in evaluation.intervals]


def test_evaluating_skips_missing_numbers_and_names_words_and_a_shift(price_model, prices, tmp_path):
    model, new = load_model(price_model), prices(200, seed=1)
    dearer = model.score(new, (2 * new["label"]).mask(new.index < 5))
    assert (dearer.verdict, dearer.n_unlabelled, dearer.drift[0].kind) == ("worse", 5, "target")
    new.to_csv(tmp_path / "new.csv", sep=";", decimal=",", index=False)
    assert model.score(tmp_path / "new.csv").score == pytest.approx(model.score(new).score)
    with pytest.raises(InputError, match="row 3 has 'sold'"):
        model.score(new, new["label"].astype(object).mask(new.index == 2, "sold"))


def test_predict_writes_the_number_with_its_interval(price_model, prices, tmp_path):
    model, new, out = load_model(price_model), prices(20, seed=1), tmp_path / "out.csv"
    new.to_csv(tmp_path / "new.csv", index=False)
    label_input(price_model, str(tmp_path / "new.csv"), out, Extras(explain=True, coverage=0.5), [])
    written = pd.read_csv(out)
    assert list(written) == ["id", "label", "low", "high", "reasons"]
    assert written["label"].to_numpy() == pytest.approx(model.predict(new))
    assert written[["low", "high"]].to_numpy() == pytest.approx(model.predict_interval(new, 0.5))
    lightest, heaviest = model.explain(new.iloc[[new["weight"].argmin(), new["weight"].argmax()]], top=1)
    assert (lightest[0].feature, heaviest[0].feature) == ("weight", "weight")
    assert lightest[0].effect < 0 < heaviest[0].effect


def test_each_head_refuses_what_only_the_other_has(price_model, table_model, table):
    with pytest.raises(InputError, match="predicts a number, so it has no probabilities"):
        load_model(price_model).predict_proba(table(3))
    with pytest.raises(InputError, match="only a model of a number has intervals"):
        load_model(table_model).predict_interval(table(3))


def test_the_exported_tables_and_errors_hold_the_numbers(price_model, prices):
    truth = prices(1500)["label"]
    for form in "csv", "arff", "libsvm", "parquet":
        assert load_dataset(price_model / f"selected.{form}").typed_labels == truth.tolist()
    with (price_model / "errors.csv").open(encoding="utf-8-sig") as file:
        errors = pd.DataFrame(csv.DictReader(file)).astype({"id": int, "label": float, "error": float})
    assert len(errors) == pytest.approx(150, abs=3)
    assert errors["label"].tolist() == truth[errors["id"] - 1].tolist()
    assert errors["error"].abs().is_monotonic_decreasing


def test_a_metric_that_is_better_when_low_chooses_the_low(study, prices):
    keys = {"regressors": ["ridge"], "selectors": ["correlation", "random"], "k": [1, 3]}
    result = study(prices(300), **keys, evaluation={"metric": "rmse", "folds": 3})
    choice, new = result.choice, prices(3000, seed=1)
    rmse = metrics.root_mean_squared_error(new["label"], load_model(result.model).predict(new))
    assert (choice.cell.k, choice.beats_guessing) == (3, True)
    assert choice.interval[0] < rmse < choice.interval[1] < choice.guessing_score


def weak_signal(metric, seed):
    """The choice of one model that explains about a tenth of a skewed count."""
    random, rows = np.random.default_rng(seed), np.arange(1000)
    expected = np.exp(0.35 * random.normal(size=1000))
    y = expected * random.exponential(size=1000)
    splits = [Split(n, "validation", rows[rows % 5 != n], rows[n::5]) for n in range(5)]
    outcomes = [Outcome(s.number, 1, 1, 0, s.test, y[s.test], *[expected[s.test]] * 2) for s in splits]
    stored = StoredOutcomes(lambda *_: outcomes, splits, None, y, Number(), 2, METRICS[metric], 0)
    return choose(stored, Candidates(("a",), ("b",), None, {}, None), "best", None)


def test_the_interval_of_r2_follows_its_real_spread_on_a_skewed_number():
    choices = [weak_signal("r2", seed) for seed in range(30)]
    spread = np.std([each.score for each in choices])
    half_width = np.mean([np.ptp(each.interval) / 2 for each in choices])
    assert 1.5 * spread < half_width < 4 * spread


@pytest.mark.parametrize("metric", ["r2", "rmse", "rpd"])
def test_a_weak_model_is_compared_with_guessing_on_the_same_rows(metric):
    assert all(weak_signal(metric, seed).beats_guessing for seed in range(3))


def split(y, **settings):
    rows = np.arange(len(y))
    return make_splits(rows, y.astype(str), rows < 0, None, SplitSettings(**settings), False, kind="number")


def test_each_fold_gets_its_share_of_every_range():
    y = np.random.default_rng(0).permutation(100) ** 3.0
    for each in split(y):
        assert np.bincount(np.argsort(np.argsort(y))[each.test] // 10).tolist() == [2] * 10


@pytest.mark.parametrize(
    ("n", "settings", "message"),
    [(9, {}, "9 usable row.* needs 10"), (50, {"train_per_class": 5}, "no classes")],
)
def test_a_number_that_cannot_be_split_is_refused(n, settings, message):
    with pytest.raises(InputError, match=message):
        split(np.arange(n) / 2, **settings)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"classifiers": ["svm"]}, "`classifiers` has no effect, since the target is a number"),
        ({"regressors": ["logistic"]}, "logistic needs classes .* not a number"),
        ({"evaluation": {"metric": "accuracy"}}, "accuracy does not apply to a number"),
    ],
)
def test_settings_for_classes_are_refused(prices, tmp_path, keys, message):
    prices(50).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(InputError, match=message):
        make_plan({"datasets": {"d": "t.csv"}, **keys}, tmp_path)
