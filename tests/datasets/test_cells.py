"""How cells are typed, in a file and in memory."""

from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from featsieve import InputError, load_dataset
from featsieve.datasets.cells import matcher
from featsieve.datasets.tables.dates import as_days, is_date


def table(write, cells, **keys):
    """A table whose one feature, x, has these cells."""
    rows = "".join(f'"{cell}",{"ab"[i % 2]}\n' for i, cell in enumerate(cells))
    return load_dataset(write("t.csv", "x,label\n" + rows), **keys)


FORMATS = {
    "%Y-%m-%d %H:%M:%S": "ymd",
    "%Y/%m/%dT%H:%M:%SZ": "dmy",
    "%d.%m.%Y %H:%M:%S": "dmy",
    "%m/%d/%y %I:%M:%S %p": "mdy",
    "%a, %d %b %Y %H:%M:%S +0000": "mdy",
    "%B %d, %Y %H:%M:%S": "dmy",
}


@given(st.datetimes(datetime(1969, 1, 1), datetime(2068, 1, 1)), st.sampled_from(list(FORMATS)))
def test_a_date_is_the_day_that_strftime_wrote(moment, form):
    moment = moment.replace(microsecond=0, tzinfo=UTC)
    assert as_days(moment.strftime(form), FORMATS[form]) == pytest.approx(
        moment.timestamp() / 86400, abs=1e-7
    )


@pytest.mark.parametrize(
    ("cell", "days"),
    [("1970年2月1日", 31), ("1970年1月2日 下午6:00", 1.75), ("1970-02", 31), ("1970-01-02T08:00+08:00", 1)],
)
def test_chinese_dates_months_and_time_zones(cell, days):
    assert as_days(cell, "ymd") == days


@pytest.mark.parametrize("cell", ["may", "10-14", "1.2.10", "2024", "2024-13-45", "10.0.0.1", "12:30"])
def test_months_ranges_and_versions_are_no_dates(cell):
    assert not is_date(cell)


def test_a_column_of_dates_is_a_number(write):
    data = table(write, ["13/01/1970", "01/02/1970", "", "1970-01-01"])
    np.testing.assert_array_equal(data.table["x"], [12, 31, np.nan, 0])
    assert (data.reading.columns, data.reading.date_orders) == ({"x": "date"}, {"x": "dmy"})


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_typed_dates_are_the_same_number(tmp_path, name):
    frame = pd.DataFrame({"x": [date(1970, 1, 13), None], "label": ["a", "b"]})
    (frame.to_excel if name == "t.xlsx" else frame.to_parquet)(tmp_path / name, index=False)
    np.testing.assert_array_equal(load_dataset(tmp_path / name).table["x"], [12, np.nan])


def test_an_unclear_order_of_day_and_month_is_asked(write):
    cells = ["01/02/1970", "02/01/1970"]
    with pytest.raises(InputError, match=r"'x'.*`date_order: dmy`.* or `date_order: mdy`"):
        table(write, cells)
    assert table(write, cells, date_order="dmy").table["x"].tolist() == [31, 1]
    assert table(write, cells, date_order="mdy").table["x"].tolist() == [1, 31]


def test_a_slip_among_dates_is_named(write):
    with pytest.raises(InputError, match="holds dates, but row 10 has 'soon'"):
        table(write, [f"2024-01-0{day}" for day in range(1, 10)] + ["soon"])


@pytest.mark.parametrize("keys", [{}, {"text": "x"}])
def test_time_gives_each_rows_time_and_is_no_feature(write, keys):
    path = write("t.csv", "x,when,label\n1,02/01/1970,a\n2,never,\n3,31/01/1970,b\n")
    data = load_dataset(path, time="when", **keys)
    assert (data.times, data.reading.time_column) == ([1, 30], "when")
    assert "when" not in data.reading.columns


@pytest.mark.parametrize(("cell", "message"), [("", "empty in row 2"), ("spring", "must hold dates")])
def test_a_row_without_a_time_is_refused(write, cell, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write("t.csv", f"x,when,label\n1,2020,a\n2,{cell},b\n"), time="when")


def test_one_category_has_one_spelling_but_genotypes_keep_their_case(write):
    assert table(write, ["Paris", "paris", "Paris ", "Rome"]).table["x"].tolist() == ["Paris"] * 3 + ["Rome"]
    assert table(write, ["AA", "Aa", "aa"]).table["x"].nunique() == 3


def test_a_cell_that_two_categories_could_mean_matches_neither():
    match = matcher(["010", "0010", "021"])
    assert [match(cell) for cell in ("10", "010", "21.0")] == [None, "010", "021"]


@pytest.mark.parametrize("cell", ["1e308", "-1e39"])
def test_a_cell_too_large_for_the_classifiers_names_its_column(write, cell):
    with pytest.raises(InputError, match=r"column 'x' is .* in row 2"):
        table(write, ["1", cell])


def test_a_point_in_a_semicolon_table_needs_evidence(write):
    path = write("t.csv", "x;label\n1.865;a\n850;b\n")
    with pytest.raises(InputError, match="`decimal"):
        load_dataset(path)
    assert load_dataset(path, decimal=",").table["x"].tolist() == [1865, 850]
    assert load_dataset(write("t.csv", "x;label\n1.865;a\n0.85;b\n")).table["x"][0] == 1.865


def test_a_workbooks_own_numbers_need_no_decimal_mark(tmp_path):
    pd.DataFrame({"x": [1.234, "2,5"], "label": ["a", "b"]}).to_excel(tmp_path / "t.xlsx", index=False)
    assert load_dataset(tmp_path / "t.xlsx", decimal=",").table["x"].tolist() == [1.234, 2.5]


def test_two_stray_quotes_swallow_no_rows(write):
    texts = [f"review number {i}" for i in range(60)]
    texts[10], texts[30] = '"so good', 'a screen of 15"'
    path = write("t.csv", "text,label\n" + "".join(f"{t},{'ab'[i % 2]}\n" for i, t in enumerate(texts)))
    with pytest.raises(InputError, match=r"21 lines.*`quotes: false`.*`quotes: true`"):
        load_dataset(path)
    assert load_dataset(path, quotes=False).texts == texts
    assert len(load_dataset(path, quotes=True)) == 40


@pytest.mark.parametrize("text", ["第{}场比赛非常精彩", "see you at {} tonight", "{}.5"])
def test_a_first_row_of_a_rare_class_is_no_header(write, text):
    rows = "".join(f"{'ab'[i % 2] if i else 'rare'}\t{text.format(i)}\n" for i in range(40))
    assert len(load_dataset(write("t.tsv", rows), label=1)) == 40
    assert len(load_dataset(write("t.tsv", "topic\theadline\n" + rows), label=1)) == 40


def test_an_empty_column_of_text_is_an_error(write):
    path = write("t.csv", "x,text,label\n1,,a\n2,,b\n")
    with pytest.raises(InputError, match=r"'text', is empty in every row.*`ignore: \[text\]`"):
        load_dataset(path)
    assert list(load_dataset(path, ignore="text").table) == ["x"]
