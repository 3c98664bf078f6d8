"""What is reported when the target is a number."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, spearmanr
from studies import run_here

from featsieve import load_results
from featsieve.audit.findings import Audit
from featsieve.datasets.dataset import Reading
from featsieve.datasets.spectra import band_columns
from featsieve.reporting.column_statistics import find_spectrum, strength_for_number
from featsieve.reporting.data_quality import how_it_was_read
from featsieve.reporting.words import Words, wording

WAVELENGTHS = np.arange(900, 980, 2)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The target is in the thousands, and follows the height of a peak at 940 nm. RMSE chooses."""
    folder, random = tmp_path_factory.mktemp("number"), np.random.default_rng(0)
    heights, slopes = random.normal(size=(2, 80, 1))
    x = heights * np.exp(-(((WAVELENGTHS - 940) / 8) ** 2)) + slopes * WAVELENGTHS / 9000
    table = pd.DataFrame(x + random.normal(0, 0.001, x.shape), columns=[f"{each} nm" for each in WAVELENGTHS])
    price = 500_000 + 100_000 * heights[:, 0] + random.normal(0, 40_000, 80)
    table.assign(price=price).to_csv(folder / "peak.csv", index=False)
    study = {
        "datasets": {"peak": {"path": "peak.csv", "label": "price"}},
        "selectors": ["correlation"],
        "regressors": ["ridge"],
        "k": [1, 3],
        "evaluation": {"metric": "rmse"},
        "export": {"selector": "correlation", "k": 3},
        "report": {"figures": ["png"], "tables": ["csv", "md"]},
        "output": "results",
    }
    run_here(folder, study, "results/report.html")
    return folder / "results"


def test_nothing_that_is_read_speaks_of_classes(results):
    page = re.sub(
        r"(?s)<(script|style|code)>.*?</\1>|<[^>]*>", " ", (results / "report.html").read_text("utf-8")
    )
    card = (results / "models/peak/model_card.md").read_text("utf-8")
    tables = (results / "tables/tables.md").read_text("utf-8")
    for text in page, re.sub("export: {.*}", "", card), tables, repr(load_results(results)):
        assert "RMSE" in text
        assert re.findall(r"\w*[Cc]lass\w*", text) == []
    assert not re.search("分类|错分", repr(load_results(results, language="zh")))


def test_no_table_of_classes_is_written(results):
    assert not {"woe.csv", "class_scores.csv"} & {each.name for each in results.rglob("*.csv")}


@pytest.mark.parametrize("section", ["number.", "labels.", "losses."])
def test_a_text_in_place_of_another_needs_no_new_field_but_the_metric(section):
    def fields(key):
        return set(re.findall(r"\{(\w+)", wording()[key][0]))

    for key in (each.removeprefix(section) for each in wording() if each.startswith(section)):
        assert key not in wording() or fields(section + key) <= fields(key) | {"metric"}, key


def test_the_lowest_error_is_first_and_bold(results):
    means = pd.read_csv(results / "tables/scores.csv").groupby(["selector", "k"], dropna=False).rmse.mean()
    assert means["correlation", 1] < means["random", 1]
    rows = [line for line in (results / "tables/tables.md").read_text("utf-8").splitlines() if "| " in line]
    at_one = {row.split("|")[1].strip(): row.split("|")[2].strip() for row in rows[:6]}
    assert at_one["correlation"].startswith(f"**{means['correlation', 1]:,.0f} ± ")
    assert not at_one["random"].startswith("**")
    ranked = [line.split()[0] for line in repr(load_results(results)).splitlines()[-3:]]
    assert ranked == means.groupby("selector").min().sort_values().index.tolist()


def test_a_spreadsheet_gets_an_error_in_the_thousands_as_numbers(results):
    errors = pd.read_csv(results / "tables/scores.csv").query("selector == 'correlation' and k == 1").rmse
    row = pd.read_csv(results / "tables/peak/scores-ridge.csv").iloc[0]
    assert errors.std() > 1000
    assert (row["k = 1"], row["k = 1 ±"]) == pytest.approx((errors.mean(), errors.std()), abs=0.5)


def test_the_other_metrics_stand_beside_guessing_the_mean(results):
    result = load_results(results)
    mae = result.scores.query("selector == 'correlation' and k == 3").mae.mean()
    own, guess = re.search(r"MAE ([\d,]+) \(([\d,]+)\)", repr(result)).groups()
    prices = pd.read_csv(results.parent / "peak.csv").price
    assert own == f"{mae:,.0f}"
    assert float(guess.replace(",", "")) == pytest.approx((prices - prices.mean()).abs().mean(), rel=0.02)


def test_the_figures_show_each_row_once_and_the_models_wavelengths(results):
    result, prices = load_results(results), pd.read_csv(results.parent / "peak.csv").price
    true, predicted = result.plot("predicted").axes[0].collections[0].get_offsets().T
    assert true.tolist() == pytest.approx(prices.tolist())
    residuals = result.plot("residuals").axes[0].collections[0].get_offsets()
    assert np.allclose(residuals, np.column_stack([predicted, true - predicted]))
    dots = result.plot("spectrum").axes[0].lines[1].get_xdata().tolist()
    assert [f"{each:.0f} nm" for each in dots] == sorted(result.features.feature)
    assert pd.read_csv(results / "figures/peak/spectrum.csv").query("kept == 1").position.tolist() == dots


def test_a_spectrum_is_many_numbered_columns_that_follow_each_other():
    noise, names = np.random.default_rng(0).normal(size=(42, 50)), ["age", *(f"x{n}" for n in range(41))]
    assert find_spectrum(noise, names) is None
    found = find_spectrum(noise[0] + 0.1 * noise, names)
    assert (found.names, found.wavelengths) == (names[1:], [])
    assert band_columns(names[:20]) == []


def test_a_columns_own_correlation_is_spearmans():
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    falling = rankdata(noise - x)
    assert strength_for_number(x, False, falling).spearman == pytest.approx(
        spearmanr(x, falling)[0], abs=1e-4
    )
    assert strength_for_number(np.full(2000, np.nan), False, falling).spearman == 0


@pytest.mark.parametrize(
    ("target", "classes", "advice"),
    [("classes", {"1": 9}, "target: number"), ("number", {}, "target: classes")],
)
def test_labels_that_could_be_either_say_how_to_get_the_other(target, classes, advice):
    def said(is_guess):
        reading = Reading(target=target, classes=classes, could_be=advice.split()[1] if is_guess else None)
        return how_it_was_read(
            Audit(kind="table", rows=9, kept=9, classes=classes, reading=reading), Words("en")
        )

    assert advice in said(True)[0]
    assert said(False) == []
