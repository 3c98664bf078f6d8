import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from statsmodels.stats.outliers_influence import variance_inflation_factor
from studies import run_here

from featsieve import load_results
from featsieve.evaluation.folds import Matrix
from featsieve.model.curves import curves_of
from featsieve.reporting import column_tables
from featsieve.reporting.column_sheet import Column, ColumnSheet
from featsieve.reporting.effects import effects_of
from featsieve.reporting.regression import regress
from featsieve.reporting.words import Words
from featsieve.target.classes import Classes
from featsieve.target.number import Number

WARDS = ["a", "b", "c"]
TWO = Classes(["no", "yes"], "yes")


def patients(n=600, seed=0):
    """`income` is in large units, and `weight` has missing cells."""
    random = np.random.default_rng(seed)
    age, ward = random.normal(60, 10, n), random.choice(3, n, p=[0.2, 0.5, 0.3])
    weight, income = age + random.normal(15, 10, n), random.normal(5e4, 2e4, n)
    risk = (age - 60) / 8 - (income - 5e4) / 3e4 + (ward == 2) + random.logistic(size=n)
    weight[random.random(n) < 0.1] = np.nan
    return pd.DataFrame({"age": age, "income": income, "weight": weight, "ward": ward}), risk


def found(frame, y, target=TWO):
    categories = {list(frame).index("ward"): WARDS} if "ward" in frame else {}
    matrix = Matrix(frame.to_numpy(float), np.array(list(frame)), y, target, categories)
    return effects_of(matrix, np.arange(len(y)), range(frame.shape[1]))


def table(frame, y, target=TWO, language="en"):
    columns = [Column(name=name, reason="kept") for name in frame]
    sheet = ColumnSheet(
        n_rows=0, positive=None, is_exported=True, columns=columns, effects=found(frame, y, target)
    )
    return column_tables.effects(sheet, Words(language, target=target.kind))


def peer(design, y):
    """statsmodels' estimate, interval and p-value of each term."""
    design = sm.add_constant(np.asarray(design, dtype=float))
    fit = sm.Logit(y * 1.0, design).fit(disp=False) if y.dtype == bool else sm.OLS(y, design).fit()
    ends = np.column_stack([fit.params, fit.conf_int()])
    return np.column_stack([np.exp(ends) if y.dtype == bool else ends, fit.pvalues])[1:]


@pytest.mark.parametrize("kind", ["two", "first is positive", "three", "number"])
def test_the_effects_are_those_of_statsmodels(kind):
    frame, risk = patients()
    thirds = np.digitize(risk, [-1, 1])
    y, target, outcome, is_event = {
        "two": ((risk > 0) * 1, TWO, "yes", risk > 0),
        "first is positive": ((risk > 0) * 1, Classes(["bad", "good"], "bad"), "bad", risk <= 0),
        "three": (thirds, Classes(["low", "mid", "top"]), "top", thirds == 2),
        "number": (risk, Number(), "", risk),
    }[kind]
    rows = pd.DataFrame(map(dict, found(frame, y, target).rows))
    rows = rows[rows["outcome"] == outcome]
    assert (rows["feature"] + rows["category"] + rows["reference"]).tolist() == [
        *("age", "income", "weight", "weight(missing)", "wardab", "wardcb")
    ]
    weight, ward = frame["weight"], frame["ward"]
    design = np.column_stack(
        [frame[["age", "income"]], weight.fillna(weight.median()), weight.isna(), ward == 0, ward == 2]
    )
    figures = ["estimate", "low", "high", "p"]
    assert rows[figures].to_numpy() == pytest.approx(peer(design, is_event), rel=1e-4)
    alone = np.vstack([peer(design[:, each], is_event) for each in ([0], [1], [2, 3], [4, 5])])
    assert rows[[f"alone_{each}" for each in figures]].to_numpy() == pytest.approx(alone, rel=1e-4)
    vifs = [variance_inflation_factor(sm.add_constant(design), at) for at in range(1, 7)]
    assert rows["vif"].tolist() == pytest.approx(vifs)
    known = weight.notna().to_numpy()  # alone, a column's effect is that of the rows that have it
    assert alone[2, 0] == pytest.approx(peer(weight[known], is_event[known])[0, 0])


def test_far_out_values_do_not_throw_the_fit():
    """Newton's full steps overshoot here."""
    random = np.random.default_rng(6)
    x = random.standard_cauchy((100, 4))
    y = x.sum(axis=1) + random.logistic(size=100) > 3
    weights = LogisticRegression(C=np.inf, tol=1e-9, max_iter=10_000).fit(x, y).coef_[0]
    assert regress(x, y[:, None], True)[0, :, 0] == pytest.approx(np.exp(weights), rel=1e-3)


def test_a_term_that_separates_has_no_estimate_and_the_others_keep_theirs():
    frame, risk = patients()
    flag = (risk > 0) & (np.arange(600) < 20)
    frame = frame[["age"]].assign(flag=flag)
    age, flagged = found(frame, (risk > 0) * 1).rows
    assert age.estimate == pytest.approx(peer(frame["age"][~flag], risk[~flag] > 0)[0, 0], rel=1e-4)
    assert np.isnan([flagged.estimate, flagged.alone_estimate]).all()
    assert "no finite adjusted estimate for flag." in table(frame, (risk > 0) * 1).note(Words("en"))


def test_under_complete_separation_only_the_effects_alone_are_given():
    frame = patients()[0][["age", "income"]]
    rows = found(frame, (frame["age"] + frame["income"] / 2000 > 85).to_numpy() * 1).rows
    assert [(np.isnan(each.estimate), each.direction) for each in rows] == [(True, "higher")] * 2


def test_a_copy_or_a_constant_is_left_out_and_named():
    frame, risk = patients()
    frame = frame[["age"]].assign(months=12 * frame["age"], one=1, empty=np.nan, ward=1)
    age = found(frame, risk, Number()).rows[0]
    assert age.estimate == pytest.approx(age.alone_estimate)
    assert "unstable or absent: months, one, empty." in table(frame, risk, Number()).note(Words("en"))


@pytest.mark.parametrize(("events", "warns"), [(19, True), (20, False)])
def test_fewer_than_ten_events_a_term_are_warned_of(events, warns):
    note = table(patients()[0][["age", "income"]], (np.arange(600) < events) * 1).note(Words("en"))
    assert ("Too few events" in note) == warns and "do not allow for that" in note


def test_of_hundreds_of_columns_each_has_its_own_effect_and_the_leading_ones_are_adjusted():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 300))).add_prefix("x")
    shown = table(frame, np.arange(80) % 2)
    assert [row[2].value is not None for row in shown.rows] == [True] * 300
    assert [row[-1].value is not None for row in shown.rows] == [True] * 20 + [False] * 280
    assert "holds the first 20." in shown.note(Words("en"))


@pytest.mark.parametrize(("n_missing", "n_listed"), [(9, 1), (10, 2)])
def test_a_few_missing_cells_get_no_row(n_missing, n_listed):
    frame, risk = patients()
    frame.loc[: n_missing - 1, "age"] = np.nan
    assert len(found(frame[["age"]], risk, Number()).rows) == n_listed


def test_of_many_classes_the_commonest_are_listed():
    y = np.repeat(np.arange(24), np.arange(24) * 2 + 2)
    effects = found(patients()[0][["age"]], y, Classes([f"c{n}" for n in range(24)]))
    assert [each.outcome for each in effects.rows] == [f"c{n}" for n in range(14, 24)]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_odds_ratio_near_one_shows_its_digits(language):
    frame, risk = patients()
    estimate, interval = table(frame, (risk > 0) * 1, language=language).rows[1][4:6]
    low, high = map(float, interval.text.strip("[]").split(","))
    assert 0.9999 < low < float(estimate.text) < high < 1


def test_the_curves_match_scikit_learn_and_delong():
    random = np.random.default_rng(0)
    y = random.integers(2, size=400)
    score = y + random.normal(size=400)
    risks = 1 / (1 + np.exp(-score))
    curves = curves_of(TWO, TWO.tested(y, y, np.column_stack([0 * score, score])), risks)
    assert curves.roc == pytest.approx(np.column_stack(roc_curve(y, score, drop_intermediate=False)[:2]))
    observed, predicted = calibration_curve(y, risks, n_bins=10, strategy="quantile")
    assert curves.calibration == pytest.approx(np.column_stack([predicted, observed, [40] * 10]))
    wins = score[y == 1, None] > score[y == 0]
    error = np.sqrt(sum(wins.mean(axis=side).var(ddof=1) / wins.shape[1 - side] for side in (0, 1)))
    assert curves.interval == pytest.approx(
        roc_auc_score(y, score) + np.array([-1.96, 1.96]) * error, abs=0.008
    )


def test_net_benefit_matches_a_hand_calculation():
    y, risks = np.array([1, 1, 0, 0, 0]), np.array([0.9, 0.1, 0.5, 0.3, 0.1])
    curves = curves_of(TWO, TWO.tested(y, y, np.column_stack([0 * risks, risks])), risks)
    assert curves.decision[19] == pytest.approx([0.2, (1 - 2 / 4) / 5, (2 - 3 / 4) / 5, 1 / 2, 1 / 3])


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """The positive class sorts first, and in the test part the ward matters the other way."""
    folder = tmp_path_factory.mktemp("clinic")
    for name, seed in (("train", 0), ("test", 1)):
        frame, risk = patients(seed=seed)
        died = np.where(risk - 3 * seed * (frame["ward"] == 2) > 1, "died", "lived")
        frame.assign(ward=np.array(WARDS)[frame["ward"]], end=died).to_csv(
            folder / f"{name}.csv", index=False
        )
    study = {
        "datasets": {"d": {"train": "train.csv", "test": "test.csv", "label": "end"}},
        "selectors": "iv",
        "classifiers": "logistic",
        "k": 3,
        "export": {"selector": "iv"},
        "report": {"figures": ["png"]},
    }
    paths = run_here(folder, study, "results/report.html")
    return folder, paths, load_results(paths.root)


def test_a_study_gives_the_effects_in_python_on_the_page_and_for_print(clinic):
    _, paths, result = clinic
    effects = result.effects.set_index("feature")
    assert set(effects.index) == set(result.model.features)
    assert effects.loc[["age", "income"], "direction"].tolist() == ["higher", "lower"]
    for file in (paths.report, paths.tables / "tables.md", paths.tables / "d/effects.tex"):
        assert f"{effects.loc['age', 'estimate']:.3f}" in file.read_text("utf-8")


def test_the_drawn_effect_is_the_models_mean_probability(clinic):
    folder, paths, result = clinic
    drawn = pd.read_csv(paths.figures / "d/effects.csv").query("column == 'age'")
    rows = pd.read_csv(folder / "train.csv")
    means = [result.model.predict_proba(rows.assign(age=float(age)))[:, 0].mean() for age in drawn["value"]]
    assert drawn["mean_prediction"].tolist() == pytest.approx(means, abs=0.04) and np.ptp(means) > 0.5
    assert [axes.get_xlabel() for axes in result.plot("effects").axes] == result.features["feature"].tolist()


def test_the_test_parts_curves_are_those_of_the_exported_model(clinic):
    folder, paths, result = clinic
    rows = pd.read_csv(folder / "test.csv")
    evaluation, drawn = result.model.score(rows), pd.read_csv(paths.figures / "d/validation.csv")
    auc = roc_auc_score(rows["end"] == "died", result.model.predict_proba(rows)[:, 0])
    assert f"AUC {auc:.3f} (95% interval" in repr(evaluation) and '"decision": [[0.01' in evaluation.to_json()
    for kind in ("roc", "calibration", "decision"):
        points = drawn.query("curve == @kind and rows == 'test'")[["x", "y"]].to_numpy()
        assert points == pytest.approx(np.array(getattr(evaluation.curves, kind))[:, :2], abs=0.003)
        folds, test, *_ = (each.get_text() for each in result.plot(kind).legends[0].get_texts())
        assert test.startswith(f"Test part: AUC {auc:.3f}") and f"{auc:.3f}" not in folds


def test_without_a_recommended_model_the_best_trys_columns_have_their_effects(tmp_path):
    frame = patients()[0].assign(end=np.arange(600) < 30, household=np.arange(600) // 2)
    frame.to_csv(tmp_path / "d.csv", index=False)
    study = {
        "datasets": {"d": {"path": "d.csv", "label": "end", "group": "household"}},
        "selectors": "iv",
        "classifiers": "nb",
        "k": 1,
        "report": {"tables": "md"},
    }
    text = (run_here(tmp_path, study, "results/tables/tables.md").tables / "tables.md").read_text("utf-8")
    assert "the columns of the best try" in text and "rows of one group as independent" in text
