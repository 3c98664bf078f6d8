"""Sweeps, ablations and the focus: from the study file to their tables."""

import re

import numpy as np
import pytest
from scipy import stats

from featsieve.errors import InputError
from featsieve.evaluation.choice import Cell
from featsieve.evaluation.outcomes import Outcome
from featsieve.evaluation.splits import Split
from featsieve.evaluation.stored_outcomes import StoredOutcomes
from featsieve.reporting import table_cells
from featsieve.reporting.experiments import best_value
from featsieve.reporting.scoring import most_confused
from featsieve.reporting.summary import CellResult, read_summary
from featsieve.target.classes import Classes
from featsieve.target.metrics import METRICS
from featsieve.workflow.planning import make_plan


def plan(tmp_path, *selectors, **study):
    study = {"datasets": {"d": {"catalog": "wine"}}, "selectors": list(selectors), "baselines": False} | study
    return make_plan(study, tmp_path).datasets["d"]


def test_each_value_of_a_sweep_is_a_selector_with_a_name_and_a_title(tmp_path):
    found = plan(tmp_path, {"name": "w", "title": "IV(β)", "method": "iv", "sweep": {"bins": [4, 8]}})
    assert {name: spec.options["bins"] for name, spec in found.selectors.items()} == {
        "w_bins_4": 4,
        "w_bins_8": 8,
    }
    assert list(found.titles.selectors.values()) == ["IV(β=4)", "IV(β=8)"]


def test_several_swept_options_are_crossed(tmp_path):
    found = plan(tmp_path, "iv", classifiers=[{"name": "svm", "sweep": {"C": [0.1, 1], "tol": [0.1, 0.2]}}])
    assert [tuple(spec.options.values()) for spec in found.classifiers.values()] == [
        (0.1, 0.1),
        (0.1, 0.2),
        (1, 0.1),
        (1, 0.2),
    ]


def test_a_title_changes_nothing_that_is_fitted(tmp_path):
    titled = plan(
        tmp_path, {"name": "iv", "title": "信息价值"}, classifiers=[{"name": "nb", "title": "{NB}"}]
    )
    plain = plan(tmp_path, "iv", classifiers="nb")
    assert (titled.selectors, titled.classifiers) == (plain.selectors, plain.classifiers)


@pytest.mark.parametrize(
    ("entry", "report", "message"),
    [
        ({"sweep": [1, 2]}, {}, "list of values"),
        ({"sweep": {"bins": []}}, {}, "list of values"),
        ({"sweep": {"bins": [4, 4]}}, {}, "twice"),
        ({"sweep": {"bin": [4, 5]}}, {}, "no option 'bin'"),
        ({"sweep": {"bins": list(range(2, 200))}}, {}, "limit is 100"),
        ({"sweep": {"bins": [4, 5]}, "ablation": {"a": {"combine": "sum"}}}, {}, "as in bins: 5"),
        ({"bins": 4, "ablation": {"same": {"bins": 4}}}, {}, "changes nothing"),
        ({"ablation": ["bins"]}, {}, "a label"),
        ({"title": ["a"]}, {}, "in quotes"),
        ({}, {"focus": "vi"}, "report.focus"),
        ({}, {"selectors": ["nb"]}, "report.selectors"),
    ],
)
def test_a_mistake_in_the_study_is_named(tmp_path, entry, report, message):
    with pytest.raises(InputError, match=message):
        plan(tmp_path, {"name": "iv", **entry}, report=report)


def test_a_selector_and_a_classifier_cannot_share_the_name_of_a_table(tmp_path):
    with pytest.raises(InputError, match="two are called 'iv'"):
        plan(
            tmp_path,
            {"name": "iv", "sweep": {"bins": [4]}},
            classifiers={"name": "iv", "method": "svm", "sweep": {"C": [1]}},
        )


def pick_among(accuracies, seed, inner_folds=False):
    """The best value among runs that each get rows right at random, and the highest of their means."""
    random, y = np.random.default_rng(seed), np.arange(400) % 2
    rows = np.split(np.arange(400), 5)
    splits = [Split(n, "test" if inner_folds and not n else "validation", rows[0], rows[n]) for n in range(5)]
    reported = splits[:1] if inner_folds else splits
    right = {str(run): random.random(400) < accuracy for run, accuracy in enumerate(accuracies)}

    def outcomes(run, _):
        return [Outcome(n, 1, 1, 0, at, y[at], y[at] ^ ~right[run][at], y[at]) for n, at in enumerate(rows)]

    tested = np.concatenate([split.test for split in reported])
    curves = {
        run: [
            CellResult(cell=Cell(selector=run, classifier="c", k=1), n_features=1, score=hits[tested].mean())
        ]
        for run, hits in right.items()
    }
    evidence = StoredOutcomes(outcomes, splits, None, y, Classes(["a", "b"]), 1, METRICS["accuracy"], 0)
    return best_value(curves, evidence, reported), max(curve[0].score for curve in curves.values())


@pytest.mark.parametrize("inner_folds", [False, True])
def test_the_best_of_equally_good_values_is_quoted_at_their_true_score(inner_folds):
    found = [pick_among([0.7] * 10, seed, inner_folds) for seed in range(20)]
    assert np.mean([highest for _, highest in found]) > 0.73
    assert np.mean([best.score for best, _ in found]) == pytest.approx(0.7, abs=0.02 if inner_folds else 0.01)


def test_a_clearly_best_value_keeps_its_score():
    best, highest = pick_among([0.6, 0.9, 0.6], 0)
    assert (best.run, best.score) == ("1", pytest.approx(highest))


def by_split(paper, classifier="nb_weighting_tfidf"):
    scores = paper.csv("scores").query("classifier == @classifier")
    return scores.pivot(index="split", columns=["selector", "k"], values="macro_f1")


def test_gains_allow_for_the_picked_value_and_are_corrected_over_their_own_table(paper):
    gains = read_summary(paper.results / "data/news/summary.json").focus.gains[0]
    scores, sizes = by_split(paper), [each.k for each in gains.rivals["chi"]]
    gaps = np.array(
        [scores[gains.best.run, k] - scores[rival, k] for rival in ("chi", "reversed") for k in sizes]
    )
    gaps -= gains.best.optimism
    error = np.sqrt((1 / 5 + 1 / 4) * gaps.var(axis=1, ddof=1))
    with np.errstate(all="ignore"):
        p = 2 * stats.t.sf(abs(gaps.mean(axis=1)) / error, 4)
    tested = [each for rival in gains.rivals.values() for each in rival]
    assert min(each.adjusted_p for each in tested if each.p > 0) == pytest.approx(4 * p[error > 1e-9].min())
    table = paper.csv("news/focus-nb_weighting_tfidf").set_index("Rival")
    shown = table.loc[["CHI+词频", "reversed"], ["k = 2", "k = 10 (25%)"]].to_numpy().ravel()
    assert shown == pytest.approx(100 * gaps.mean(axis=1), abs=0.006)
    assert table.loc["All rivals", ["Wins", "Ties", "Losses"]].sum() == 4
    assert table.loc["reversed", "Wins"] == sum(each.significant for each in gains.rivals["reversed"]) > 0


def test_the_scores_star_what_the_gains_star_and_one_value_is_the_best(paper):
    scores, gains = (paper.csv(f"news/{each}-nb_weighting_tfidf").iloc[:, :9] for each in ("scores", "focus"))
    starred = [
        {(row.iloc[0], name) for _, row in table.iterrows() for name in table if "*" in str(row[name])}
        for table in (scores, gains)
    ]
    assert starred[0] == starred[1] != set()
    assert len(set(re.findall(r"α=(\d)\) has the best", paper.page().text()))) == 1


def test_an_ablation_has_its_own_table_and_is_in_no_other(paper):
    table = paper.csv("news/ablation-mine").set_index("Variant")
    expected = 100 * by_split(paper)["mine_only_noise"].mean()
    assert table.loc["only noise", ["k = 2", "k = 10 (25%)"]].tolist() == pytest.approx(
        expected.tolist(), abs=0.006
    )
    for name in (
        "scores-nb_weighting_tfidf",
        "best",
        "comparison",
        "class_f1",
        "times",
        "stability",
        "weights",
    ):
        assert "only noise" not in paper.csv(f"news/{name}").to_csv()


def test_classes_stand_side_by_side_at_the_size_asked_for(paper):
    rows = paper.csv("class_scores").query(
        "selector == 'reversed' and k == 2 and classifier == 'nb_weighting_tfidf'"
    )
    table = paper.csv("news/class_recall").set_index("Class")
    assert table["reversed"].to_dict() == pytest.approx(
        (100 * rows.groupby("class")["recall"].mean()).to_dict(), abs=0.006
    )
    assert list(table)[:3] == ["M&M(α=0)", "M&M(α=1)", "CHI+词频"]


def test_term_weights_stand_side_by_side(paper):
    table = paper.csv("news/weights").set_index("Selector")
    assert table.loc["reversed", "TF-RF"] == pytest.approx(
        100 * by_split(paper, "nb_weighting_tf_rf")["reversed", 2].mean(), abs=0.006
    )


def test_another_metric_gets_a_table_and_the_last_column_of_scores(paper):
    scores = paper.csv("scores")
    assert list(scores)[-2:] == ["empty_rows", "mcc"]
    own = scores.query("selector == 'chi' and k == 2 and classifier == 'nb_weighting_tfidf'")["mcc"]
    table = paper.csv("news/mcc-nb_weighting_tfidf").set_index("Selector")["k = 2"]
    assert (table["CHI+词频"], table["Guessing"]) == (pytest.approx(100 * own.mean(), abs=0.006), 0)


def test_each_stage_is_timed(paper):
    shown = paper.csv("news/times")[["Selection", "Training", "Prediction"]].to_numpy()
    timed = [
        (each.compared_seconds, each.compared.fit_seconds, each.compared.predict_seconds)
        for each in read_summary(paper.results / "data/news/summary.json").shown_selectors.values()
    ]
    assert shown.tolist() == [[float(f"{seconds:.2g}") for seconds in row] for row in timed]


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [(0.0000234, "0.000023"), (0.0996, "0.10"), (2, "2.0"), (34.5001, "35"), (678, "680")],
)
def test_times_have_two_significant_digits(seconds, shown):
    assert table_cells.seconds(seconds).text == shown


def test_the_methods_paragraph_names_the_sweep_once_and_each_classifiers_weights(paper):
    text = paper.page().css_first(".methods").text()
    assert "For M&M, α took the values 0 and 1." in text
    assert "TF-IDF for NB(TF-IDF); TF-RF for NB(TF-RF)" in text


def test_captions_are_in_both_languages(paper):
    text = (paper.results / "tables/tables.md").read_text("utf-8")
    assert text.count("**Table ") == text.count("**表 ") > 10
    assert "新闻" in text.split("**表 1**")[1].splitlines()[0]


def test_of_many_classes_the_confusion_table_keeps_those_that_are_confused():
    confusion = 9 * np.eye(1000, dtype=int)
    confusion[700, 900] = 5
    assert {700, 900} < set(most_confused(confusion))
    assert len(most_confused(confusion)) == 30
