import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from scipy.stats import spearmanr
from scipy.stats.contingency import association, crosstab
from sklearn.metrics import roc_auc_score
from studies import run_here

from featsieve.reporting.column_statistics import strengths
from featsieve.selectors.filters.association import associations
from featsieve.selectors.filters.evidence import psi
from featsieve.target.classes import Classes


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    """600 rows in order of time, of which the last 150 are the test part. Only they lack `noise`."""
    folder, random = tmp_path_factory.mktemp("loans"), np.random.default_rng(0)
    y, day = random.integers(2, size=600), np.arange(600)
    income = 2 * y + random.normal(size=600)
    frame = pd.DataFrame(
        {
            "id": [f"L{n:04}" for n in day],
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"),
            "=income": income,
            "salary": np.where(day % 10, income + random.normal(0, 0.6, 600), np.nan),
            "region": np.where(random.random(600) < 0.35 + 0.3 * y, "north", "south"),
            "noise": np.where(day < 450, random.normal(size=600), np.nan),
            "rate": day / 100 + random.normal(size=600),
            "fee": 1,
            "memo": "x",
            "bad": y,
        }
    )
    frame.to_csv(folder / "loans.csv", index=False)
    study = {
        "datasets": {"loans": {"path": "loans.csv", "label": "bad", "time": "day", "ignore": "memo"}},
        "selectors": "iv",
        "classifiers": "nb",
        "k": 1,
        "baselines": False,
        "evaluation": {"test_size": 0.25, "folds": 2},
        "report": {"tables": ["csv", "xlsx"]},
    }
    paths = run_here(folder, study, "results/tables/tables.xlsx")
    book = CalamineWorkbook.from_path(paths.tables / "tables.xlsx")
    header, *rows = book.get_sheet_by_index(1).to_python()
    return frame[:450], pd.DataFrame(rows, columns=header).set_index("Column"), paths


def test_every_column_of_the_file_has_a_row_and_a_reason(loans):
    frame, sheet, paths = loans
    assert sheet.loc[list(frame), "Why"].tolist() == [
        "left out by the audit: it identifies rows",
        "is the time",
        "in the model",
        "repeats =income",
        "informative, but not needed beside the kept columns",
        "no clear sign that it matters",
        "no clear sign that it matters",
        "has only one value",
        "not read as a feature",
        "is the label",
    ]
    assert sheet.query("Kept == 'yes'")[["Rank", "Chosen (%)"]].to_numpy().tolist() == [[1, 100]]
    assert "=income" in (paths.of("loans").model / "features.csv").read_text("utf-8-sig")


def test_the_statistics_are_numbers_of_the_training_rows(loans):
    frame, sheet, _ = loans
    assert sheet.loc["=income", "Own AUC"] == pytest.approx(roc_auc_score(frame["bad"], frame["=income"]))
    assert sheet.loc[["salary", "noise"], "Missing (%)"].tolist() == pytest.approx([10, 0])


def test_psi_sets_the_test_part_against_the_training_rows(loans):
    psi = loans[1]["PSI"]
    assert min(psi["rate"], psi["noise"]) > 1 > 0.25 > psi["=income"]


def test_woe_and_iv_match_a_cross_tabulation(loans):
    frame, sheet, paths = loans
    shares = pd.crosstab(frame["region"], frame["bad"], normalize="columns")
    woe = np.log(shares[0] / shares[1])
    bins = pd.read_csv(paths.tables / "loans/woe.csv").set_index(["Column", "Bin"])
    assert bins.loc["region", "WoE"].to_dict() == pytest.approx(woe.to_dict(), abs=6e-4)
    assert sheet.loc["region", "IV"] == pytest.approx(((shares[0] - shares[1]) * woe).sum())
    assert bins.loc[("salary", "(missing)"), "Rows"] == 45


@pytest.mark.parametrize("n_classes", [2, 4])
def test_own_auc_matches_scikit_learn_with_ties_and_missing_cells(n_classes):
    random = np.random.default_rng(0)
    y = random.integers(n_classes, size=300)
    values = np.where(random.random(300) < 0.2, np.nan, random.integers(5, size=300) - y)
    known = ~np.isnan(values)
    aucs = np.array([roc_auc_score(y[known] == each, values[known]) for each in range(n_classes)])
    [found] = strengths(
        values[None], [False], y, Classes([*"abcd"[:n_classes]], "b" if n_classes == 2 else None)
    )
    assert found.auc == pytest.approx(np.maximum(aucs, 1 - aucs).mean())


def test_a_column_of_missing_cells_says_nothing():
    [found] = strengths(np.full((1, 6), np.nan), [False], np.arange(6) % 2, Classes(["a", "b"], "b"))
    assert (found.auc, found.woe.iv) == (0.5, 0)


def test_psi_matches_a_hand_calculation():
    earlier, later = np.repeat([0.0, 1], [50, 50]), np.repeat([0.0, 1], [20, 80])
    assert psi(earlier, later, True) == pytest.approx(0.3 * np.log(0.5 / 0.2) + 0.3 * np.log(0.8 / 0.5))


def test_associations_match_scipy():
    random = np.random.default_rng(0)
    number, category = random.normal(size=4000).round(1), random.integers(3, size=4000)
    blurred = np.where(random.random(4000) < 0.8, 2 - category, random.integers(3, size=4000))
    x = np.column_stack([number, category, random.normal(size=4000) - number, blurred])
    x = np.column_stack([x, category + random.normal(size=4000)])
    found = np.array([*associations(x, np.array([False, True, False, True, False]), np.array([0, 1]))])
    assert found.argmax(axis=1).tolist() == [0, 1, 0, 1, 1]
    ranks = pd.Series(x[:, 4]).rank()
    expected = [-spearmanr(x[:, 0], x[:, 2]).statistic, association(crosstab(category, blurred).count)]
    expected.append(ranks.groupby(category).transform("mean").std() / ranks.std())
    assert found[2:].max(axis=1) == pytest.approx(expected, abs=1e-3)
