import re
import zipfile

import pytest
import xlsxwriter

from featsieve import InputError, load_dataset
from featsieve.datasets.unlabelled import read_unlabelled


@pytest.fixture
def workbook(tmp_path):
    def workbook(fill, name="t.xlsx"):
        """Six rows of x, twice and label. `fill` then writes over them."""
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            for row, cells in enumerate(
                [["x", "twice", "label"], *([n, 2 * n, "ab"[n % 2]] for n in range(1, 7))]
            ):
                sheet.write_row(row, 0, cells)
            fill(sheet)
        return tmp_path / name

    return workbook


def formulas(sheet, calculated=False):
    for row in range(1, 7):
        sheet.write_formula(row, 1, f"=2*A{row + 1}", value=2 * row if calculated else 0)


@pytest.mark.parametrize("stored", ["<v>0</v>", "<v></v>", "<v />", ""])
def test_formulas_that_were_never_calculated_are_refused(workbook, write, stored):
    with zipfile.ZipFile(workbook(formulas)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    if "0" not in stored:
        members = {
            k: re.sub(' fullCalcOnLoad="1"', "", v).replace("</f><v>0</v>", f"</f>{stored}")
            for k, v in members.items()
        }
    path = write("new.xlsx", write("new.zip", members).read_bytes())
    with pytest.raises(InputError, match=r"'twice' holds formulas that were never calculated\. Open"):
        load_dataset(path)
    assert list(load_dataset(path, ignore="twice").table) == ["x"]
    trained = load_dataset(workbook(lambda sheet: formulas(sheet, calculated=True))).reading
    with pytest.raises(InputError, match="never calculated"):
        list(read_unlabelled(path, {}, trained))


def test_an_uncalculated_row_of_totals_is_harmless(workbook):
    path = workbook(lambda sheet: sheet.write_row(7, 0, ["=SUM(A2:A7)", "=SUM(B2:B7)"]))
    assert load_dataset(path).table["twice"].tolist() == [2, 4, 6, 8, 10, 12]


@pytest.mark.parametrize("place", ["Z1048576", "XFD3"])
def test_a_stray_cell_far_from_the_table_is_counted_and_not_read(workbook, place):
    data = load_dataset(workbook(lambda sheet: sheet.write(place, "x")))
    assert (data.table.shape, data.reading.skipped["note"].examples) == ((6, 2), [f"cell {place}"])
