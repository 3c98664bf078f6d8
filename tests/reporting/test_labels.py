"""What is reported when a row has several labels."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score
from studies import run_here

from featsieve import load_results
from featsieve.evaluation.folds import Matrix
from featsieve.reporting.column_statistics import aucs_of_column, members_of
from featsieve.reporting.label_features import label_features
from featsieve.target.labels import Labels

NAMES = ["tall", "<b>old</b>", "light", "rare"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Each of three labels follows one column, and a fourth has two rows. Hamming loss chooses."""
    folder, random = tmp_path_factory.mktemp("labels"), np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(150, 6)), columns=["a", "b", "c", "height", "age", "weight"])
    noisy = table[["height", "age", "weight"]].to_numpy() * [1, 1, -1] + random.normal(0, 0.5, (150, 3))
    table[NAMES] = np.column_stack([noisy > [0.6, 0.1, -0.5], np.arange(150) < 2]).astype(int)
    table.to_csv(folder / "people.csv", index=False)
    study = {
        "datasets": {"people": {"path": "people.csv", "label": NAMES}},
        "selectors": ["fisher"],
        "classifiers": ["logistic"],
        "k": [1, 3],
        "evaluation": {"metric": "hamming_loss", "folds": 3},
        "export": {"selector": "fisher", "k": 3},
        "report": {"figures": [], "tables": ["csv", "md"]},
        "output": "results",
    }
    run_here(folder, study, "results/report.html")
    return folder / "results"


def test_every_answer_counts_the_label_set_aside_and_none_speaks_of_classes(results):
    html = (results / "report.html").read_text("utf-8")
    assert "<b>old</b>" not in html
    page = re.sub(r"(?s)<(script|style|code)>.*?</\1>|<[^>]*>", " ", html)
    card = (results / "models/people/model_card.md").read_text("utf-8")
    for text in page, card, repr(load_results(results)):
        assert "1 label was set aside, and is neither scored nor predicted: rare." in text
        assert re.findall(r"\bclass(?:es)?\b|confusion", text, re.IGNORECASE) == []
    chinese = repr(load_results(results, language="zh"))
    assert "有 1 个标签被搁置" in chinese
    assert "类别" not in chinese


def test_each_label_has_its_scores_and_its_own_column_first(results):
    table = pd.read_csv(results / "tables/people/labels.csv", index_col="Label")
    sizes = pd.read_csv(results.parent / "people.csv")[NAMES[:3]].sum().sort_values(ascending=False)
    assert list(table["Test rows"].items()) == list(sizes.items())
    first = table["Leading features"].str.split(",").str[0]
    assert first.to_dict() == {"light": "weight", "<b>old</b>": "age", "tall": "height"}
    by_split = load_results(results).class_scores.query("selector == 'fisher' and k == 3")
    right = (by_split.recall * by_split.support).groupby(by_split["class"]).sum()
    assert table.Recall.to_dict() == pytest.approx((100 * right / sizes).to_dict(), abs=0.01)


def test_the_lowest_loss_is_bold_and_is_no_percentage(results):
    losses = load_results(results).scores.groupby(["selector", "k"]).hamming_loss.mean()
    assert losses["fisher", 3] < losses["random", 3]
    lines = (results / "tables/tables.md").read_text("utf-8").splitlines()
    fisher, random = (
        next(each for each in lines if each.startswith(f"| {n} |")) for n in ("fisher", "random")
    )
    assert f"**{losses['fisher', 3]:.4f} ± " in fisher
    assert "**" not in random.split("|")[3]


def test_the_column_sheet_has_the_files_columns_and_no_weights_of_evidence(results):
    reasons = load_results(results).columns.reason
    assert sorted(reasons.index) == sorted(pd.read_csv(results.parent / "people.csv"))
    assert set(reasons[NAMES]) == {"label"}
    assert not (results / "tables/people/woe.csv").exists()


def test_a_labels_terms_leave_out_fragments_and_weak_or_contrary_terms():
    y = np.column_stack([np.arange(100) < 20, np.arange(100) >= 50, np.zeros(100, bool)])
    rows = {
        "地震": range(20),
        "震": range(22),
        "灾": range(10),
        "的": [*range(20), *range(30, 100)],
        "赛": range(50, 99),
    }
    counts = csr_array(np.array([np.isin(np.arange(100), each) for each in rows.values()]).T.astype(int))
    matrix = Matrix(counts, np.array([*rows], dtype=object), y, Labels())
    assert label_features(matrix, np.arange(100), np.arange(5)) == [["地震", "灾"], ["赛", "的"], []]


def test_a_columns_auc_for_each_label_is_scikit_learns():
    random = np.random.default_rng(0)
    y = random.random((2000, 40)) < 0.1
    noise = random.integers(5, size=2000).astype(float)
    values, members = noise - 3 * y[:, 7], members_of(y)
    aucs = np.array([roc_auc_score(each, values) for each in y.T])
    assert aucs_of_column(values, False, members) == pytest.approx(np.maximum(aucs, 1 - aucs))
