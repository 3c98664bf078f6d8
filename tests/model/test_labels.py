"""Several labels a row: the metrics, the splits, the classifiers and the head."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn import metrics
from sklearn.svm import LinearSVC

from featsieve import load_dataset, load_model
from featsieve.classifiers import blend
from featsieve.classifiers.base import Training
from featsieve.classifiers.engine import fit_classifier
from featsieve.classifiers.registry import LEARNERS
from featsieve.classifiers.spec import ClassifierSpec
from featsieve.cli.labelling import label_input
from featsieve.config.study import SplitSettings
from featsieve.errors import InputError
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split, make_splits
from featsieve.evaluation.threshold import with_label_cuts
from featsieve.learning.linear_svm import fit_linear_svm
from featsieve.model.heads import Extras
from featsieve.model.label_head import LabelHead
from featsieve.model.pipeline import Decisions
from featsieve.storage.predictions import read_outcomes, write_outcomes
from featsieve.target import base
from featsieve.target.label_cuts import LabelCuts
from featsieve.target.labels import Labels
from featsieve.target.metrics import METRICS, all_scores

ABCD = Labels(list("abcd"))


def cells(y):
    return np.array([json.dumps([f"t{at:02}" for at in np.flatnonzero(row)]) for row in y], dtype=object)


def margins_and_truth(n, shares, seed=0, lead=2.0):
    random = np.random.default_rng(seed)
    truth = random.random((n, len(shares))) < shares
    return lead * truth + random.normal(size=truth.shape), truth


def f1(truth, predicted):
    return metrics.f1_score(truth, predicted, average="macro", zero_division=0)


@pytest.mark.parametrize("seed", range(3))
def test_the_metrics_equal_scikit_learns_with_ties_and_rows_without_a_label(seed):
    margins, truth = margins_and_truth(60, [0.5, 0.3, 0.2, 0.6], seed, lead=1)
    margins, truth[0], truth[1] = margins.round(), False, True
    said, labelled = margins > 0, truth.any(axis=1)
    precision, recall, macro, _ = metrics.precision_recall_fscore_support(truth, said, average="macro")
    assert all_scores(ABCD, base.Tested(truth, said, margins)) == pytest.approx(
        {
            "macro_f1": macro,
            "macro_precision": precision,
            "macro_recall": recall,
            "micro_f1": metrics.f1_score(truth, said, average="micro"),
            "example_f1": metrics.f1_score(truth, said, average="samples", zero_division=1),
            "hamming_loss": metrics.hamming_loss(truth, said),
            "subset_accuracy": metrics.accuracy_score(truth, said),
            "ranking_loss": metrics.label_ranking_loss(truth, margins),
            "coverage": metrics.coverage_error(truth, margins),
            "average_precision": metrics.label_ranking_average_precision_score(truth, margins),
            "one_error": np.mean(
                [not t[m.argmax()] for t, m in zip(truth[labelled], margins[labelled], strict=True)]
            ),
        }
    )


def test_guessing_gives_every_label_for_f1_and_none_for_hamming_loss():
    y = np.eye(4, dtype=bool)
    scores = [METRICS[name].baseline(ABCD, y, y) for name in ("macro_f1", "hamming_loss", "subset_accuracy")]
    assert scores == pytest.approx([2 / 5, 1 / 4, 1 / 4])


def test_a_label_on_too_few_rows_is_counted_and_set_aside():
    target = Labels.of(['["a", "all"]'] * 5 + ['["b", "all"]'] * 5 + ['["all", "rare"]'] * 4)
    assert (target.names, target.set_aside) == (["a", "all", "b"], {"rare": 4})
    assert target.noting(['["a", "new", "rare"]']).set_aside == {"rare": 4, "new": 0}
    target = Labels(["a", "b"])
    y = target.parse(['["b", "rare"]', "[]", '["a", "b"]'])
    assert target.cells(y) == ["b", "", "a|b"]
    assert Labels(["a|b", "c"]).cells(y) == ['["c"]', "[]", '["a|b", "c"]']
    for each in target, Labels(["a|b", "c"]):
        assert [each.names_in(cell) for cell in each.cells(y)] == [each.names[1:], [], each.names]


def split(y, groups=None, **settings):
    rows = np.arange(len(y))
    return make_splits(rows, cells(y), rows < 0, groups, SplitSettings(**settings), False, kind="labels")


def test_each_fold_gets_its_share_of_every_label_and_of_the_rows():
    y = margins_and_truth(1000, np.geomspace(0.01, 0.3, 20))[1]
    tests = [each.test for each in split(y)]
    assert sorted(np.concatenate(tests)) == list(range(1000))
    assert np.ptp([y[rows].sum(axis=0) for rows in tests], axis=0)[:15].max() <= 3
    assert np.ptp(list(map(len, tests))) <= 2
    [held_out] = split(y, test_size=0.25)
    assert y[held_out.test].sum(axis=0) == pytest.approx(y.sum(axis=0) / 4, abs=2.5)


def test_groups_stay_whole_and_too_few_labels_are_refused():
    y, groups = margins_and_truth(300, [0.1, 0.2, 0.4])[1], np.arange(300) // 7
    for each in split(y, groups):
        assert not set(groups[each.train]) & set(groups[each.test])
        assert len(each.test) == pytest.approx(60, abs=15)
    with pytest.raises(InputError, match=r"1 label.* on 5 or more rows"):
        split(np.column_stack([y[:, 0], np.arange(300) < 2]))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_the_svm_of_all_labels_at_once_is_scikit_learns_of_each(class_weight):
    x, y = margins_and_truth(200, np.linspace(0.05, 0.5, 11))
    svm = fit_linear_svm(csr_array(x / 4), y, class_weight=class_weight)
    ours = x / 4 @ svm.coef.T + svm.intercept
    for own, has in zip(ours.T, y.T, strict=True):
        theirs = LinearSVC(class_weight=class_weight, tol=1e-8).fit(x / 4, has).decision_function(x / 4)
        assert own == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize("method", [*LEARNERS["labels"], "sklearn.linear_model:RidgeClassifier"])
def test_each_classifier_learns_each_label_and_never_gives_one_that_it_has_not_seen(method):
    x, y = margins_and_truth(200, [0.3, 0, 0.5], lead=5)
    options = {"n_estimators": 20} if method in ("forest", "boosting") else {}
    spec = ClassifierSpec.resolve({"method": method, **options}, target="labels")
    margins = fit_classifier(spec, Training(x[:120], y[:120], target=Labels())).preferences(x[120:])
    assert ((margins > 0) == y[120:]).mean(axis=0).min() > 0.9
    assert margins[:, 1].max() < 0


def test_a_common_label_gets_its_own_threshold_and_rare_ones_share_theirs():
    shares, shift = [0.3, 0.3, *[0.004] * 40], np.array([-2, 2, *[0] * 40])
    (margins, truth), (new, new_truth) = (margins_and_truth(n, shares, n, lead=3) for n in (2000, 20_000))
    cuts = LabelCuts.fit(margins + shift, truth, "macro_f1")
    assert cuts.thresholds[:2] - shift[:2] == pytest.approx([1.8, 1.8], abs=0.7)
    assert cuts.thresholds[2:].std() < 0.2
    assert f1(new_truth, cuts.apply(new + shift)) > 0.95 * f1(new_truth, new > [1.8, 1.8, *[3] * 40])


def test_a_row_always_gets_a_label_only_where_that_helps():
    random = np.random.default_rng(0)
    one_each = np.eye(6, dtype=bool)[random.integers(6, size=1000)]
    assert LabelCuts.fit(3 * one_each + random.normal(size=one_each.shape), one_each, "macro_f1").at_least_one
    assert not LabelCuts.fit(*margins_and_truth(1000, [0.05] * 6, lead=3), "macro_f1").at_least_one


def test_for_hamming_loss_a_label_is_called_once_it_is_likelier_than_not():
    shares = np.array([0.05, 0.1, 0.3, 0.6])
    margins, truth = margins_and_truth(50_000, shares)
    bayes = 1 + np.log((1 - shares) / shares) / 2
    assert LabelCuts.fit(margins, truth, "hamming_loss").thresholds == pytest.approx(bayes, abs=0.2)


def test_each_metric_does_best_with_its_own_thresholds():
    (margins, truth), (new, new_truth) = (margins_and_truth(20_000, [0.02, 0.02, 0.5], n, 1) for n in (0, 1))
    names = ["macro_f1", "micro_f1", "hamming_loss"]
    said = {
        name: base.Tested(new_truth, LabelCuts.fit(margins, truth, name).apply(new), new) for name in names
    }
    for metric in map(METRICS.get, names):
        merits = {name: metric.sign * metric.score(Labels(), tested) for name, tested in said.items()}
        assert merits.pop(metric.name) > max(merits.values())


def test_a_study_by_hamming_loss_exports_a_model_that_makes_fewer_errors(study):
    x, y = margins_and_truth(3000, [0.05, 0.05, 0.1])
    table, losses = pd.DataFrame(x).add_prefix("x").assign(code=1, label=cells(y)), []
    for metric in "macro_f1", "hamming_loss":
        keys = {"selectors": ["all"], "classifiers": ["logistic"], "evaluation": {"metric": metric}}
        evaluation = load_model(study(table[:1500], **keys).model).score(table[1500:])
        assert evaluation.verdict == "as_promised"
        losses.append(evaluation.metrics["hamming_loss"])
    assert losses[1] < 0.95 * losses[0]


def blend_margins(x, y, new):
    return blend.fit_labels(Training(x, y, target=Labels())).preferences(new)


@pytest.mark.parametrize("n_rows", [600, blend.VECTORS + 300])
def test_the_blend_estimates_the_chances_of_a_ring_and_of_a_step_among_noise(n_rows):
    x = np.random.default_rng(0).normal(size=(n_rows + 500, 12))
    y = np.column_stack([x[:, 0] ** 2 + x[:, 1] ** 2 < 1, x[:, 2] > 1])
    chances = 0.5 + blend_margins(x[500:], y[500:], x[:500])
    assert ((chances > 0.5) == y[:500]).mean(axis=0).min() > 0.92
    assert chances.mean(axis=0) == pytest.approx(y[:500].mean(axis=0), abs=0.03)


def test_a_rare_flag_counts_for_less_in_the_blends_distances_than_a_standardised_column():
    x = np.random.default_rng(0).normal(size=(600, 3))
    x[:, 2] = np.arange(600) < 6
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    stretch = blend.fit_labels(Training(x, x[:, :1] > [0, 1], target=Labels())).stretch
    assert stretch[2] < 0.85 * stretch[1]


def test_the_blend_takes_equal_rows_and_constant_columns():
    x = np.tile([[0.0, 5], [1, 5]], (blend.VECTORS, 1))
    y = np.column_stack([x[:, 0] == 1, x[:, 0] == 2])
    assert blend_margins(x, y, x[:2]) == pytest.approx(np.array([[-0.5, -0.5], [0.5, -0.5]]), abs=0.01)


def outcomes_of(margins, truth):
    rows = np.arange(len(truth))
    splits = [Split(n, "validation", rows[rows % 4 != n], rows[n::4]) for n in range(4)]
    outcomes = [
        Outcome(each.number, 1, 1, 0, at, truth[at], margins[at] > 0, margins[at], outputs=margins[at])
        for each in splits
        for at in [each.test]
    ]
    return list(with_label_cuts(outcomes, splits, "macro_f1"))


def test_a_splits_thresholds_owe_nothing_to_its_own_labels():
    margins, truth = margins_and_truth(400, [0.1, 0.2, 0.3, 0.4])
    spoilt = truth ^ (np.arange(400) % 4 == 0)[:, None]
    honest, other = outcomes_of(margins, truth), outcomes_of(margins, spoilt)
    assert (honest[0].predicted == other[0].predicted).all()
    assert (honest[1].predicted != other[1].predicted).any()
    assert f1(honest[0].truth, honest[0].predicted) > f1(honest[0].truth, honest[0].score > 0) + 0.05


def test_outcomes_are_stored_whole(tmp_path):
    outcomes = outcomes_of(*margins_and_truth(40, [0.1, 0.2, 0.3, 0.4]))
    write_outcomes(tmp_path / "p.parquet", outcomes, ABCD)
    for stored, given in zip(read_outcomes(tmp_path / "p.parquet"), outcomes, strict=True):
        np.testing.assert_equal(stored.tested[:3], given.tested[:3])


def test_each_labels_probability_is_that_of_bayes_rule():
    shares = np.array([0.02, 0.1, 0.3, 0.6])
    margins, truth = margins_and_truth(20_000, shares)
    decisions = Decisions(margins.argmax(axis=1), 50 * margins)
    head = LabelHead.of(ABCD).fitted(decisions, truth, truth, "macro_f1")[0]
    exact = 1 / (1 + (1 - shares) / shares * np.exp(2 - 2 * margins))
    assert head.probabilities(decisions) == pytest.approx(exact, abs=0.04)


@pytest.mark.parametrize("classifier", ["logistic", {"name": "boosting", "n_estimators": 20}])
def test_a_study_of_labels_keeps_its_promise_and_its_answers_read_back(study, tags, tmp_path, classifier):
    export = {"tables": ["csv", "arff", "libsvm", "parquet"]}
    folder = study(tags(600), selectors=["all"], classifiers=[classifier], export=export).model
    model, new = load_model(folder), tags(1500, seed=1)
    assert (model.classes, model.about["set_aside"]) == (["class a", "heavy", "tall"], {"rare": 2})
    truth = new["label"].str.get_dummies()[model.classes].to_numpy()
    predicted = np.array([[name in row for name in model.classes] for row in model.predict(new)])
    evaluation = model.score(new)
    assert evaluation.score == pytest.approx(f1(truth, predicted))
    assert (evaluation.verdict, evaluation.drift, evaluation.n_rows) == ("as_promised", [], 1500)
    assert model.predict_proba(new).mean(axis=0) == pytest.approx(truth.mean(axis=0), abs=0.04)

    new.to_csv(tmp_path / "new.csv", index=False)
    label_input(folder, str(tmp_path / "new.csv"), tmp_path / "out.csv", Extras(explain=True, proba=True), [])
    assert list(pd.read_csv(tmp_path / "out.csv")) == [
        "id",
        "label",
        "p_class a",
        "p_heavy",
        "p_tall",
        "reasons",
    ]
    assert load_dataset(tmp_path / "out.csv", ignore="reasons").typed_labels == model.predict(new).tolist()
    for form in export["tables"]:
        read = load_dataset(folder / f"selected.{form}")
        assert sum(read.reading.label_sizes.values()) == sum(model.about["class_sizes"].values())


def test_the_card_lists_only_the_commonest_of_many_labels(study):
    x = np.random.default_rng(0).normal(size=200)
    table = pd.DataFrame({"x": x, "code": 1, "label": cells(x[:, None] > np.linspace(1.5, -1.5, 45))})
    card = (study(table, selectors=["all"], reading={"safeguards": False}).model / "model_card.md").read_text(
        "utf-8"
    )
    assert "These are the 40 commonest of 45." in card
    assert ("| t44 |" in card, "| t00 |" in card) == (True, False)


def test_among_many_flags_the_reason_for_a_label_is_the_flag_that_is_set(study):
    flags = np.random.default_rng(0).random((300, 70)) < 0.1
    table = (
        pd.DataFrame(np.where(flags, "on", "off")).add_prefix("x").assign(code=1, label=cells(flags[:, -2:]))
    )
    model = load_model(
        study(table, selectors=["all"], classifiers=["blend"], reading={"safeguards": False}).model
    )
    [reasons] = model.explain(table[table["label"] == '["t01"]'][:1])
    assert reasons[0].feature == "x69"


@pytest.mark.parametrize("classifier", ["blend", "svm"])
def test_a_label_on_every_row_is_given_to_every_new_row(study, tags, classifier):
    table = tags(150).assign(label=lambda rows: rows["label"] + "|always")
    model = load_model(study(table, selectors=["ig", "sieve"], classifiers=[classifier]).model)
    assert all("always" in row for row in model.predict(tags(200, seed=1)))
