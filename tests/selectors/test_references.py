"""Results that Weka, praznik and the fcbf package gave on public data."""

import json
from pathlib import Path

import pandas as pd
import pytest
from scipy.io import loadmat
from scipy.sparse import csr_array

from featsieve import make_selector

FOLDER = Path(__file__).parent / "reference"
WEKA, PRAZNIK, FCBF = (
    json.loads((FOLDER / f"{name}.json").read_text()) for name in ("weka", "praznik", "fcbf")
)
TABLES = [("uci/sonar.all-data", 60), ("uci/ionosphere.data", 34), ("uci/wine.data", 0)]


@pytest.mark.parametrize(("name", "label"), TABLES)
def test_ig_gain_ratio_relieff_and_cfs_reproduce_weka(real_data, name, label):
    x = pd.read_csv(real_data / name, header=None)
    y, expected = x.pop(label), WEKA[name]
    ig, relieff, cfs = (make_selector(method).fit(x, y) for method in ("ig", "relieff", "cfs"))
    assert ig.scores_ == pytest.approx(expected["ig_mdl_bits"], abs=1e-8)
    assert make_selector("gain_ratio").fit(x, y).scores_ == pytest.approx(expected["gain_ratio"], abs=1e-8)
    # Ten rows of Ionosphere have a tie for the tenth neighbour, where Weka may keep the other row.
    tolerance = 3e-4 if "ionosphere" in name else 1e-8
    assert relieff.scores_ == pytest.approx(expected["relieff_10_neighbours"], abs=tolerance)
    assert sorted(cfs.order_) == expected["cfs_greedy_subset"]
    assert f"{expected['cfs_greedy_merit']:.6f}" in cfs.notes_[0]


@pytest.mark.parametrize(("name", "label"), TABLES)
def test_fcbf_reproduces_the_fcbf_package_on_wekas_bins(real_data, name, label):
    x = pd.read_csv(real_data / name, header=None)
    y, expected = x.pop(label), FCBF[name]
    selector = make_selector("fcbf").fit(x, y)
    assert selector.order_.tolist() == expected["order"]
    assert selector.scores_[selector.order_] == pytest.approx(expected["symmetrical_uncertainty"], abs=1e-8)


@pytest.mark.parametrize("method", ["mrmr", "jmi", "cmim"])
def test_pick_orders_reproduce_praznik(real_data, method):
    name = "skfeature/BASEHOCK.mat"
    data = loadmat(real_data / name)
    selector = make_selector(method, 100).fit(csr_array(data["X"]), data["Y"].ravel())
    assert selector.order_.tolist() == PRAZNIK[name][method]
