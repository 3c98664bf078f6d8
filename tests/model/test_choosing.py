import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.metrics import f1_score

from featsieve import load_model
from featsieve.config.study import ExportSettings
from featsieve.errors import InputError, Refusal
from featsieve.evaluation.candidates import Candidates
from featsieve.evaluation.choosing import choose
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.selectors.spec import resolve
from featsieve.target import bootstrap
from featsieve.target import metrics as ours
from featsieve.target.classes import Classes
from featsieve.target.number import Number

METRICS = ["macro_f1", "accuracy", "harmonic_macro_f1", "macro_precision", "macro_recall"]


def folds(n, count=5, repeats=1):
    rows = np.arange(n)
    tests = [rows[rows * count // n == fold] for fold in range(count)] * repeats
    return [Split(at, "validation", np.setdiff1d(rows, test), test) for at, test in enumerate(tests)]


def pick(
    y,
    cells,
    splits,
    rule="one_standard_error",
    cap=None,
    metric="accuracy",
    groups=None,
    target=None,
    **fields,
):
    """`cells` maps (selector, k) to a prediction for each row, or to None for a refusal."""

    def outcomes(selector, _):
        for split in splits:
            for (name, k), predicted in cells.items():
                if name == selector:
                    if predicted is None:
                        raise Refusal("no")
                    rows = split.test
                    yield Outcome(split.number, k, k, 0, rows, y[rows], predicted[rows], np.zeros(len(rows)))

    names = tuple(dict.fromkeys(name for name, _ in cells))
    candidates = Candidates(names, ("svm",), **{"k": None, "components": {}, "baseline": None, **fields})
    return choose(
        StoredOutcomes(
            outcomes, splits, groups, y, target or Classes.of(y.astype(str)), 1000, ours.METRICS[metric], 0
        ),
        candidates,
        rule,
        cap,
    )


Y = np.arange(500) % 2


def wrong_on(*runs):
    """Predictions that are wrong on those runs of each fold's 100 rows."""
    return np.where(np.isin(np.arange(500) % 100, [row for run in runs for row in run]), 1 - Y, Y)


def one_more_error(predicted, *rows):
    return np.where(np.isin(np.arange(500), rows), 1 - Y, predicted)


# The best scores 0.90. The two of size 20 err on other rows, so their gaps of 0.8 and 0.4 points are noise.
LADDER = {
    ("a", 10): wrong_on(range(13)),
    ("a", 20): one_more_error(wrong_on(range(5, 15)), 50, 150, 250, 350),
    ("b", 20): one_more_error(wrong_on(range(5, 15)), 50, 150),
    ("a", 50): wrong_on(range(10)),
}


def test_the_smallest_that_is_about_as_good_as_the_best_wins_and_then_the_higher():
    choice = pick(Y, LADDER, folds(500))
    assert (choice.cell.selector, choice.cell.k, choice.best.k) == ("b", 20, 50)
    assert choice.standard_error == pytest.approx(52**0.5 / 500, rel=0.15)  # they disagree on 52 rows
    assert choice.interval[0] < choice.score <= choice.validation_score == pytest.approx(0.896)
    assert [(each.within, each.n_features) for each in choice.alternatives] == [(1, 20), (2, 20), (5, 10)]


def test_a_small_gap_counts_if_the_smaller_model_is_never_the_better_on_a_row():
    worse = one_more_error(LADDER["a", 50], 50, 150, 250, 350)
    assert pick(Y, {("a", 20): worse, ("a", 50): LADDER["a", 50]}, folds(500)).cell.k == 50


def test_all_features_win_only_if_their_lead_is_more_than_noise():
    def winner(errors):
        cells = {("a", 5): wrong_on(range(30, 30 + errors)), ("all", 1000): wrong_on(range(20))}
        return pick(Y, cells, folds(500), baseline="all").cell.selector

    assert (winner(22), winner(26)) == ("a", "all")  # the standard error is about 3 points


def test_a_model_that_catches_no_rare_row_does_not_beat_guessing():
    y = (np.arange(500) % 33 == 0).astype(int)
    choice = pick(y, {("a", 5): 0 * y}, folds(500), metric="macro_f1")
    assert (choice.guessing_score, choice.beats_guessing) == (pytest.approx(0.5), False)
    assert pick(y, {("a", 5): y}, folds(500), metric="macro_f1").beats_guessing


def test_repeating_the_same_folds_does_not_narrow_the_margin():
    assert pick(Y, LADDER, folds(500, repeats=10)).cell.k == 20


@pytest.mark.parametrize(
    ("keys", "k", "rule"),
    [({"rule": "best"}, 50, "best"), ({"cap": 19}, 10, "max_features"), ({"cap": 50}, 50, "max_features")],
)
def test_a_cap_or_the_rule_best_takes_the_highest_mean(keys, k, rule):
    choice = pick(Y, LADDER, folds(500), **keys)
    assert (choice.cell.k, choice.rule) == (k, rule)


def test_no_cell_says_why():
    assert pick(Y, LADDER, folds(500), cap=5).rule == "none_small_enough"
    assert pick(Y, {("a", 1): None}, folds(500)).rule == "none_ran"


def test_components_count_as_every_column_that_they_read():
    cells = {**LADDER, ("pca", 2): LADDER["b", 20]}
    assert pick(Y, cells, folds(500)).cell.selector == "pca"
    assert pick(Y, cells, folds(500), components={"pca": None}).cell.selector == "b"
    assert pick(Y, cells, folds(500), components={"pca": None}, cap=10).cell.selector == "a"


def test_a_test_part_is_quoted_and_has_no_say():
    y, rows = np.arange(600) % 2, np.arange(600)
    splits = [*folds(500), Split(5, "test", rows[:500], rows[500:])]
    cells = {("a", 5): np.where(rows < 570, y, 1 - y), ("b", 5): np.where(rows < 100, 1 - y, y)}
    choice = pick(y, cells, splits)
    assert (choice.cell.selector, choice.estimate, choice.score) == ("a", "test_part", pytest.approx(0.7))
    assert choice.interval == pytest.approx((0.61, 0.79), abs=0.025)  # 1.96 binomial standard errors
    alone = pick(y, cells, splits[-1:])
    assert (alone.cell.selector, alone.estimate, alone.score) == ("b", "optimistic", 1)


@pytest.mark.parametrize("rule", ["one_standard_error", "best"])
@pytest.mark.parametrize("dependence", ["none", "repeats", "groups"])
def test_among_guesses_the_winner_is_quoted_at_chance(rule, dependence):
    """Rows that repeat, or that are copies within a group, would leak from the drawn to the left out."""
    copies, choices = 4 if dependence == "groups" else 1, []
    for seed in range(12):
        random = np.random.default_rng(seed)
        y, *guesses = np.repeat(random.integers(2, size=(31, 80)), copies, axis=1)
        cells = {(f"s{at}", 1 + at % 2): guess for at, guess in enumerate(guesses)}
        splits = folds(len(y), 4, repeats=2 if dependence == "repeats" else 1)
        choices.append(pick(y, cells, splits, rule, groups=np.arange(len(y)) // copies))
    assert np.mean([each.validation_score for each in choices]) > 0.58
    assert np.mean([each.score for each in choices]) == pytest.approx(0.5, abs=0.025)


@pytest.mark.slow
def test_a_study_of_shuffled_labels_is_quoted_at_chance(study):
    choices = []
    for seed in range(6):
        random = np.random.default_rng(seed)
        noise = pd.DataFrame(random.normal(size=(60, 60))).add_prefix("x").assign(code=0)
        noise["label"] = random.permutation(["a", "b"] * 30)
        keys = {"selectors": ["fisher", "relieff"], "classifiers": ["nb", "knn"], "k": [1, 3, 10, 30]}
        choices.append(study(noise, **keys, export=False).choice)
    assert np.mean([each.best_score for each in choices]) > 0.54
    assert 0.42 < np.mean([each.score for each in choices]) < 0.53


def test_tiny_classes_do_not_shift_the_score_when_there_is_nothing_to_choose():
    random = np.random.default_rng(0)
    y = np.tile([*[0] * 90, *range(1, 11)], 5)
    predicted = np.where(random.random(500) < 0.8, y, random.integers(11, size=500))
    splits = folds(500)
    expected = np.mean([f1_score(y[each.test], predicted[each.test], average="macro") for each in splits])
    assert pick(y, {("a", 5): predicted}, splits, metric="macro_f1").score == pytest.approx(expected)


def test_drawing_blocks_of_rows_keeps_the_width_of_the_interval():
    n = 50 * bootstrap.MAX_BLOCKS
    y = np.arange(n) % 2
    predicted = np.where(np.arange(n) < n // 5, 1 - y, y)  # sorted errors, which blocks must not follow
    low, high = pick(y, {("a", 1): predicted}, [Split(0, "test", y[:0], np.arange(n))]).interval
    assert high - low == pytest.approx(2 * 1.96 * (0.8 * 0.2 / n) ** 0.5, rel=0.2)


def test_random_is_never_chosen_and_all_is_if_selection_clearly_loses(study, table):
    keys = {"selectors": [{"name": "dice", "method": "random"}, "fisher"], "baselines": True, "k": [1]}
    choice = study(table(150), **keys).choice
    assert (choice.cell.selector, choice.n_candidates, choice.n_features) == ("all", 2, 5)
    capped = study(table(150), **keys, export={"max_features": 1}).choice
    assert capped.cell.selector == "fisher"
    assert capped.all_features_score > capped.validation_score


def test_the_quoted_score_is_that_of_the_model_with_its_threshold(study, table):
    test = table(400, 2, seed=1)
    result = study((table(400, 2), test), k=[3], export={"max_false_alarms": 0.02})
    exported = f1_score(test["label"], load_model(result.model).predict(test), average="macro")
    assert result.choice.score == pytest.approx(exported)
    assert exported < study((table(400, 2), test), k=[3]).choice.score - 0.03


@pytest.mark.parametrize("metric", ["roc_auc", "average_precision"])
def test_a_ranking_metric_is_quoted_as_scikit_learn_scores_the_model(study, table, metric):
    test, evaluation = table(200, 2, seed=1), {"folds": 2, "metric": metric}
    result = study((table(200, 2), test), k=[1, 3], classifiers=["boosting"], evaluation=evaluation)
    scores = load_model(result.model).decide(test).scores
    expected = getattr(metrics, f"{metric}_score")(test["label"] == "b", scores)
    assert result.choice.score == pytest.approx(expected)
    assert 0.03 < result.choice.interval[1] - result.choice.interval[0] < 0.2


def test_noise_exports_no_model_unless_asked_to(study, table):
    noise = table(120, 2).assign(label=np.random.default_rng(1).permutation(["a", "b"] * 60))
    with pytest.raises(InputError, match="no result is clearly better than guessing"):
        load_model(study(noise, k=[2]).model)
    assert len(load_model(study(noise, k=[2], export={"rule": "best"}).model).features) == 2


def test_permutations_give_a_p_value(study, table):
    choice = study(table(90), k=[2], evaluation={"folds": 2, "permutations": 19}).choice
    assert (choice.permutations, choice.permutation_p) == (19, 0.05)


def test_pins_narrow_the_choice(study, table):
    keys = {"selectors": ["ig", "fisher"], "classifiers": ["svm", "nb"], "k": [1, 3]}
    choice = study(table(90), **keys, export={"selector": "fisher", "classifier": "nb", "k": 1}).choice
    assert (*dict(choice.cell).values(), choice.n_candidates) == ("fisher", "nb", 1, 1)


@pytest.mark.parametrize(
    ("export", "message"),
    [
        ({"selector": "chii"}, "export.selector: 'chii'.*Did you mean 'chi'"),
        ({"selector": "random"}, "export.selector: 'random'"),
        ({"classifier": "nb"}, "export.classifier: 'nb'"),
        ({"k": 4}, "export.k: .* 4. Choose from: 1, 3"),
        ({"cost_ratio": 2, "max_false_alarms": 0.1}, "not both"),
    ],
)
def test_a_wrong_pin_is_refused_before_any_job(study, table, tmp_path, export, message):
    with pytest.raises(InputError, match=message):
        study(table(30), k=[1, 3], baselines=True, export=export)
    assert not (tmp_path / "results").exists()


def test_the_reports_confusions_are_those_of_the_model_with_its_threshold(study, table):
    test = table(200, 2, seed=1)
    result = study((table(200, 2), test), whole=True, k=[3], export={"max_false_alarms": 0.02})
    expected = metrics.confusion_matrix(test["label"], load_model(result.model).predict(test))
    assert json.loads(result.paths.summary.read_bytes())["confusion"] == expected.tolist()


def test_a_perfect_score_on_few_rows_is_not_called_certain():
    assert pick(Y[:60], {("a", 1): Y[:60]}, folds(60)).interval == pytest.approx((0.95, 1))


@pytest.mark.parametrize("repeats", [1, 3])
def test_ten_positive_rows_that_are_all_right_get_the_rule_of_three(repeats):
    y = (np.arange(1000) % 100 == 0).astype(int)
    choice = pick(y, {("a", 1): y}, folds(1000, repeats=repeats), metric="macro_f1")
    assert choice.interval == pytest.approx(
        (f1_score(y, y * (np.arange(1000) > 200), average="macro"), 1), abs=0.001
    )


def test_only_selectors_that_keep_the_named_columns_are_candidates():
    entries = {
        "all": {"method": "all"},
        "plain": {"method": "ig"},
        "keeps": {"method": "fisher", "keep": ["age"]},
    }
    selectors = {name: resolve(name, "table", entries) for name in entries}
    assert Candidates.of(selectors, {}, ExportSettings()).selectors == ("all", "keeps")
    assert Candidates.of(selectors, {}, ExportSettings(selector="plain")).selectors == ("plain",)


def test_a_rivals_one_wild_prediction_does_not_sink_the_quoted_score():
    rng = np.random.default_rng(0)
    y = rng.normal(size=150)
    steady, wild = y + rng.normal(0, 0.6, 150), y + rng.normal(0, 0.3, 150)
    wild[0] = 40
    choice = pick(y, {("a", 5): steady, ("b", 20): wild}, folds(150), metric="r2", target=Number())
    assert choice.cell.selector == "a" and choice.beats_guessing
    assert choice.score == pytest.approx(0.6, abs=0.15)
