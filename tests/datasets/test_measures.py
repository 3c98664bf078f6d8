import numpy as np
import pandas as pd
import pytest

from featsieve import InputError, load_dataset, make_selector
from featsieve.datasets.dataset import Reading
from featsieve.datasets.tables.frames import as_frame
from featsieve.model.inputs import Columns


@pytest.fixture
def load(write):
    def load(cells):
        rows = "".join(f"{cell},{'ab'[n % 2]}\n" for n, cell in enumerate(cells))
        return load_dataset(write("t.csv", f"w,label\n{rows}"))

    return load


def spelt(spelling, count=8):
    return [spelling.format(n) for n in range(1, count + 1)]


@pytest.mark.parametrize(
    ("spelling", "first", "unit"),
    [
        ("{}.5kg", 1.5, "kg"),
        ("{} mg/dl", 1, "mg/dl"),
        ("{}.25万", 12_500, None),
        ("{}万元", 10_000, None),
        ("{}.5万公里", 15_000, "公里"),
        ("{}千克", 1, "千克"),
        ("{}㎡", 1, "m2"),
        ("-{}℃", -1, "°C"),
        ("{}:30:36", 1.51, "h:m:s"),
        ("{}:15 PM", 13.25, "h:m"),
    ],
)
def test_numbers_with_a_unit_are_numbers(load, spelling, first, unit):
    data = load(spelt(spelling))
    assert (data.table["w"][0], data.reading.units.get("w")) == (pytest.approx(first), unit)


def test_units_of_one_quantity_are_converted(load):
    assert load(["500g", "3", *spelt("{}kg")]).table["w"][:3].tolist() == [0.5, 3, 1]
    assert load(["9000", "1.2亿", *spelt("{}万")]).table["w"][:3].tolist() == [9000, 1.2e8, 1e4]


def test_a_limit_is_read_as_a_number_and_recorded(load):
    data = load(["<0.5", "<0.5", "> 100", *spelt("{}")])
    assert data.table["w"][:4].tolist() == [0.25, 0.25, 100, 1]
    assert dict(data.reading.censored["w"]) == {"count": 3, "examples": ["<0.5", "> 100"]}


@pytest.mark.parametrize(
    "cells",
    [
        spelt("{}G", 7),
        ["1st", "2nd", "3rd", *spelt("{}th", 20)[3:]],
        spelt("{}A") + spelt("{}B"),
        ["<18", ">65"],
    ],
)
def test_codes_and_ranges_stay_categories(load, cells):
    assert load(cells).reading.columns == {"w": "categorical"}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([*spelt("{}"), "12x"], "holds numbers, but row 9 has '12x'"),
        ([*spelt("{}kg", 30), "heavy"], "numbers in kg, but row 31 has 'heavy'"),
        ([*spelt("5{}:10"), "1:02:03"], "with and without seconds"),
    ],
)
def test_a_slip_among_measures_is_named(load, cells, message):
    with pytest.raises(InputError, match=message):
        load(cells)


def test_new_rows_are_read_in_the_unit_of_training(load):
    layout = Reading(**load(spelt("{}kg")).reading.for_prediction(["w"]))
    typed = Columns(["w"], {}, []).typed(as_frame({"w": ["2 KG", "300g", "4", "<1kg", ""]}), layout)
    np.testing.assert_array_equal(typed[:, 0], [2, 0.3, 4, 0.5, np.nan])
    with pytest.raises(InputError, match="numbers in kg, but row 1 has '2cm'"):
        Columns(["w"], {}, []).typed(as_frame({"w": ["2cm"]}), layout)


def test_a_unit_that_does_not_convert_is_missing_in_training_and_in_new_rows(load):
    data = load([*spelt("{} kmpl", 30), "17 km/kg", "17 km/kg", "26 KM/KG", " kmpl"])
    np.testing.assert_array_equal(data.table["w"][29:], [30, *[np.nan] * 4])
    assert data.reading.other_units == {"w": {"km/kg": 3}}
    layout = Reading(**data.reading.for_prediction(["w"]))
    typed = Columns(["w"], {}, []).typed(as_frame({"w": ["2 kmpl", "9 km/kg", "kmpl"]}), layout)
    np.testing.assert_array_equal(typed[:, 0], [2, np.nan, np.nan])


def test_a_selector_transforms_the_cells_in_another_unit_that_it_was_fitted_to():
    frame = pd.DataFrame({"w": [f"{n} kmpl" for n in range(40)] + ["9 km/kg"], "v": range(41)})
    assert make_selector("pca", k=1).fit_transform(frame, [0, 1] * 20 + [0]).shape == (41, 1)
