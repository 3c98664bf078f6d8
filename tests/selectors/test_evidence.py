import json
from math import log
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from search_cases import awkward_codes, problem_of, run

from featsieve.selectors.filters.evidence import Bin, woe_bins

OPTBINNING = json.loads((Path(__file__).parent / "reference" / "optbinning.json").read_text())


@pytest.mark.parametrize("column", sorted(OPTBINNING.keys() - {"about"}))
def test_woe_and_iv_are_optbinnings_on_the_same_bins(real_data, column):
    table = pd.read_csv(real_data / "tables/horse-colic.csv", header=None, na_values="?").to_numpy()
    values, is_event, expected = table[:, int(column)], table[:, 23] == 1, OPTBINNING[column]
    categorical = "categories" in expected
    found = woe_bins(values, is_event, categorical)
    if categorical:
        assert [list(each.categories) for each in found.bins[:-1]] == expected["categories"]
    else:
        assert [each.high for each in found.bins[:-2]] == expected["cuts"]
    assert found.woe == pytest.approx(expected["woe"], abs=1e-8)
    assert found.iv == pytest.approx(expected["iv"], abs=1e-8)
    problem = problem_of(
        np.nan_to_num(values)[:, None], is_event, categorical, missing=np.isnan(values)[:, None]
    )
    assert run("iv", problem).scores == pytest.approx([expected["iv"]], abs=1e-8)


def test_a_bin_with_one_outcome_gains_one_row():
    found = woe_bins(np.array([1, 1, 1, np.nan]), np.array([False, False, True, True]))
    assert found.bins == (Bin(-np.inf, np.inf), Bin(missing=True))
    assert found.woe == pytest.approx([log(2), log((0.5 / 2) / (1.5 / 2))])


def test_rare_categories_share_a_bin():
    found = woe_bins(np.repeat([7.0, 3, 5, 9], [150, 48, 1, 1]), np.arange(200) % 2 == 0, categorical=True)
    assert [each.categories for each in found.bins] == [(3,), (7,), (5, 9)]


def test_a_column_that_is_nearly_always_at_its_largest_value_is_still_cut():
    values = np.minimum(np.arange(400.0), 20)
    assert [each.high for each in woe_bins(values, values < 20).bins] == [19, np.inf]


@given(awkward_codes(max_rows=40))
def test_the_bins_are_not_empty_and_hold_every_row(case):
    x, y = case
    for column, categorical in zip(np.where(x == 1, np.nan, x).T, [True, False, False], strict=False):
        found = woe_bins(column, y == 0, categorical, bins=2)
        sizes = found.events + found.non_events
        assert (sizes.sum(), len(sizes)) == (len(y), len(found.bins))
        assert sizes.all()
        assert 0 <= found.iv < np.inf


@pytest.mark.parametrize(("rows", "n_bins"), [(100, 35), (99, 10)])
def test_each_large_category_has_a_bin_however_many_they_are(rows, n_bins):
    grades = np.repeat(np.arange(35.0), rows)
    assert len(woe_bins(grades, np.arange(len(grades)) % 35 < grades, categorical=True).bins) == n_bins
