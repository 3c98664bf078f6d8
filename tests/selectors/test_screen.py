import numpy as np
import pandas as pd
import pytest
from search_cases import problem_of, run
from statsmodels.stats.outliers_influence import variance_inflation_factor
from studies import run_here

from featsieve.errors import Refusal
from featsieve.selectors.spec import resolve

RANDOM, ROWS = np.random.default_rng(0), 4000
A, B, C, D, E, NOISE = RANDOM.normal(size=(6, ROWS))
Y = (2 * A + B + C + D + E + RANDOM.logistic(size=ROWS) > 0).astype(int)
TIME = RANDOM.permutation(ROWS)
TABLE = pd.DataFrame(
    {
        "a": A,
        "copy": A + 0.5 * RANDOM.normal(size=ROWS),
        "b": B,
        "c": C,
        "d": D,
        "total": B + C + D + 0.3 * RANDOM.normal(size=ROWS),
        "drifting": E + 1.0 * (TIME >= ROWS / 2),
        "noise": NOISE,
    }
)


def screened(time=TIME, **options):
    found = run("screen", problem_of(TABLE.to_numpy(), Y, time=time), **options)
    return list(TABLE.columns[found.order]), {TABLE.columns[at]: why for at, why in found.excluded.items()}


def test_each_limit_excludes_its_column_and_gives_the_value():
    kept, failed = screened()
    assert (kept[0], sorted(kept)) == ("a", ["a", "b", "c", "d"])
    assert failed["copy"] == f"|r| {TABLE.corr('spearman').loc['a', 'copy']:.3g} > 0.7"
    design = np.column_stack([TABLE[["total", *kept]], np.ones(ROWS)])
    assert failed["total"] == f"VIF {variance_inflation_factor(design, 0):.3g} > 5"
    assert failed["drifting"].startswith("PSI 0.9") and failed["noise"].endswith("< 0.02")


def test_without_limits_or_without_a_time_nothing_fails_them():
    assert screened(min_iv=0, max_psi=None, max_correlation=1, max_vif=None)[1] == {}
    assert "drifting" in screened(time=None)[0]
    assert "not applied" in run("screen", problem_of(TABLE.to_numpy(), Y)).notes[0]


def test_a_column_in_keep_stays_and_its_rival_goes():
    kept, failed = screened(keep=[1, 5, 7])
    assert kept[:3] == ["copy", "total", "noise"] and not failed.keys() & set(kept)
    assert failed["a"].startswith("|r|") and len(failed.keys() & {"b", "c", "d"}) == 1


def test_an_exact_sum_loses_one_column():
    x = np.column_stack([B, C, D, B + C + D])
    assert len(run("screen", problem_of(x, Y)).order) == 3


def test_the_column_sheet_names_the_limit_and_the_answer_the_drift(tmp_path):
    frame = TABLE.assign(day=TIME, y=Y).sort_values("day")
    frame[:3000].to_csv(tmp_path / "early.csv", index=False)
    frame[3000:].assign(b=frame["b"] + 1).to_csv(tmp_path / "late.csv", index=False)
    study = {
        "datasets": {"d": {"train": "early.csv", "test": "late.csv", "label": "y", "time": "day"}},
        "selectors": "screen",
        "classifiers": "nb",
        "baselines": False,
        "report": {"tables": ["csv"], "figures": []},
    }
    paths = run_here(tmp_path, study, "results/report.html")
    sheet = pd.read_csv(paths.tables / "d/columns.csv", index_col="Column")
    limits = sheet.query("Why == 'fails a limit of screen'")["Failed limit"].str.split().str[0]
    assert limits.to_dict() == {"copy": "|r|", "total": "VIF", "drifting": "PSI", "noise": "IV"}
    assert f"the test part: b (PSI {sheet.loc['b', 'PSI']:.2f})." in paths.report.read_text("utf-8")


def test_a_limit_is_no_reason_where_the_model_has_a_column_that_fails_one(tmp_path):
    TABLE.assign(y=Y).to_csv(tmp_path / "t.csv", index=False)
    study = {
        "datasets": {"d": {"path": "t.csv", "label": "y"}},
        "selectors": ["screen", "fisher"],
        "classifiers": "nb",
        "baselines": False,
        "export": {"selector": "fisher", "k": 3},
        "report": {"tables": ["csv"], "figures": []},
    }
    paths = run_here(tmp_path, study, "results/report.html")
    sheet = pd.read_csv(paths.tables / "d/columns.csv", index_col="Column")
    assert sheet.loc["copy", "Kept"] == "yes" and sheet.loc["noise", "Failed limit"].startswith("IV")
    assert "fails a limit of screen" not in set(sheet["Why"])


def test_an_intersection_has_what_every_part_chose():
    problem = problem_of(TABLE.to_numpy(), Y)
    parts = [{"method": "screen", "max_vif": None}, {"method": "screen", "max_correlation": 1, "min_iv": 0}]
    first, second = (set(run(problem=problem, **each).order) for each in parts)
    both = run("fuse", problem, parts=parts, rule="intersection").order
    assert set(both) == first & second and len(both) < min(len(first), len(second))
    assert resolve({"method": "fuse", "parts": parts, "rule": "intersection"}, "table").sizing == "own"


def test_an_intersection_of_rankings_is_of_their_top_k():
    problem, options = problem_of(TABLE.to_numpy(), Y), {"rule": "intersection"}
    parts = ["iv", {"method": "iv", "keep": [7]}]
    assert run("fuse", problem, 2, parts=parts, **options).order.tolist() == [0]
    with pytest.raises(Refusal, match="no feature in common"):
        run("fuse", problem, 1, parts=parts, **options)
