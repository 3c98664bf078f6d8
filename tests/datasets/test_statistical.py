"""The files of statistics programs."""

from datetime import date

import pandas as pd
import pyreadstat
import pytest

from featsieve import InputError, load_dataset

TABLE = pd.DataFrame(
    {"age": [30.0, 99, None], "sex": [1.0, 2, 1], "seen": [date(1970, 1, 3)] * 3, "label": [0.0, 1, 1]}
)


@pytest.mark.parametrize(("name", "save"), [("t.sav", pyreadstat.write_sav), ("t.dta", pyreadstat.write_dta)])
def test_value_labels_name_categories_and_classes(tmp_path, name, save):
    labels = {"age": {99: "or more"}, "sex": {1: "男", 2: "女"}, "label": {0: "well", 1: "ill"}}
    save(TABLE, tmp_path / name, variable_value_labels=labels)
    data = load_dataset(tmp_path / name)
    assert (data.labels, data.table["sex"].tolist()) == (["well", "ill", "ill"], ["男", "女", "男"])
    assert (data.table["age"].fillna(-1).tolist(), data.table["seen"][0]) == ([30, 99, -1], 2)


def test_a_sas_transport_file_is_read(tmp_path):
    pyreadstat.write_xport(TABLE, tmp_path / "t.xpt")
    assert load_dataset(tmp_path / "t.xpt").labels == ["0", "1", "1"]


def test_hmeq_has_its_published_classes(real_data):
    data = load_dataset(real_data / "awkward/hmeq.sas7bdat", label="BAD")
    assert (data.table.shape, data.reading.classes) == ((5960, 12), {"0": 4771, "1": 1189})


@pytest.mark.parametrize("name", ["t.sav", "t.dta", "t.sas7bdat"])
def test_a_damaged_file_is_named(write, name):
    with pytest.raises(InputError, match=f"{name} cannot be read"):
        load_dataset(write(name, "x,label\n1,a\n"))


def test_an_arff_date_is_read_in_its_declared_format(write):
    header = "@relation r\n@attribute day date \"dd/MM/yyyy 'at' HH\"\n@attribute class {a,b}\n@data\n"
    data = load_dataset(write("t.arff", header + "'01/02/1970 at 12',a\n?,b\n"))
    assert data.table["day"].fillna(-1).tolist() == [31.5, -1]
    with pytest.raises(InputError, match="line 5: '1970' does not fit the date format"):
        load_dataset(write("t.arff", header + "1970,a\n"))


def test_hashed_libsvm_features_get_no_columns_of_zeros(write):
    data = load_dataset(write("t.libsvm", "0 1:1 3000000:2\n1 7:3\n"))
    assert data.table.to_dict("list") == {"feature_1": [1, 0], "feature_7": [0, 3], "feature_3000000": [2, 0]}
