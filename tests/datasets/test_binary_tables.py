"""Parquet and .mat files as pandas, Spark, Hugging Face and MATLAB's users save them."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from featsieve import InputError, load_dataset

TABLE = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "label": list("abab")})
X, Y = np.array([[0.5, 1, 0], [1.5, 1, 2.5], [2.5, 0, 3.5], [3.5, 0, 0]]), np.array([1, 2, 1, 2])


@pytest.fixture
def parquet(tmp_path):
    def load(table, name="t.parquet", **keys):
        table.to_parquet(tmp_path / name)
        return load_dataset(tmp_path / name, **keys)

    return load


@pytest.fixture
def mat(tmp_path):
    def load(variables, **keys):
        savemat(tmp_path / "t.mat", variables, do_compression=True)
        return load_dataset(tmp_path / "t.mat", **keys)

    return load


@pytest.mark.parametrize(
    ("cells", "kind", "first"),
    [
        (pd.Categorical([10, 20, 10, None]), "categorical", "10"),
        ([Decimal("1.250"), None, Decimal(0), Decimal(2)], "numeric", 1.25),
        (pd.date_range("1970-01-03 20:00", periods=4, tz="Asia/Shanghai"), "date", 2.5),
        ([date(1970, 1, 3)] * 4, "date", 2),
        (["红".encode(), b"blue", None, b"blue"], "categorical", "红"),
    ],
)
def test_a_typed_column_of_parquet(parquet, cells, kind, first):
    data = parquet(TABLE.assign(c=cells), label="label")
    assert (data.reading.columns["c"], data.table["c"][0]) == (kind, first)


def test_labels_that_are_categories_of_numbers_stay_numbers(parquet):
    assert parquet(TABLE.assign(label=pd.Categorical([0, 1, 0, 1]))).typed_labels == [0, 1, 0, 1]


def test_texts_that_are_stored_as_bytes_are_decoded(parquet):
    texts = ["房间很干净", "隔音太差了", "早餐丰富", "再也不来"]
    table = TABLE[["label"]].assign(text=[each.encode("gbk") for each in texts])
    with pytest.raises(InputError, match=r"'text' holds bytes.*`encoding`"):
        parquet(table)
    assert parquet(table, encoding="gbk").texts == texts


def test_the_members_of_a_struct_are_columns(parquet):
    cells = [{"size": 1.5, "of": {"kind": "u"}}, None, {"size": 2.5, "of": {"kind": "v"}}, None]
    table = parquet(TABLE.assign(meta=cells)).table
    assert table.iloc[2].to_dict() == {"x": 2.5, "meta.size": 2.5, "meta.of.kind": "v"}


@pytest.mark.parametrize(
    ("cells", "name"), [(list(X), "c"), ([{"bytes": b"\x89PNG"}] * 4, "c.bytes")], ids=["vectors", "images"]
)
def test_a_column_that_is_no_feature_must_be_ignored(parquet, cells, name):
    with pytest.raises(InputError, match=rf"'{name}' holds .*`ignore: \[{name}\]`"):
        parquet(TABLE.assign(c=cells))
    assert list(parquet(TABLE.assign(c=cells), ignore=name).table) == ["x"]


@pytest.mark.parametrize("name", ["t.parquet.gzip", "t.parq"])
def test_other_names_of_parquet(parquet, name):
    assert parquet(TABLE, name).labels == list("abab")


@pytest.mark.parametrize(
    "names",
    [
        ["part-00000-a1.snappy.parquet", "part-00001-a1.snappy.parquet"],
        ["year=2023/a1-0.parquet", "year=2024/a1-0.parquet"],
        ["train-00000-of-00002.parquet", "train-00001-of-00002.parquet", "test-00000-of-00001.parquet"],
    ],
)
def test_of_a_table_in_pieces_no_single_piece_is_advised(write, names):
    with pytest.raises(InputError, match=r"a table in 2 pieces.*Join"):
        load_dataset(write("set", dict.fromkeys(names, TABLE.to_parquet()) | {"_SUCCESS": ""}))


@pytest.mark.parametrize(
    "variables",
    [
        {"fea": csc_array(X), "gnd": Y[:, None]},
        {"Data": X, "Label": Y},
        {"meas": X, "species": Y.astype(str).astype(object)},
        {"X": X, "gt": Y, "k": 2},
        {"X": X.T, "Y": Y},
        {"x": X.T, "y": np.eye(2)[Y - 1].T},
        {"wine": np.c_[X[:, 0], X[:, 1] / 2, X[:, 2], Y]},
        {"X": X, "Y": Y, "graph": csc_array((10**5, 10**5))},
    ],
    ids=lambda variables: "-".join(variables),
)
def test_the_features_and_classes_of_a_mat_file_are_found(mat, variables):
    data = mat(variables)
    assert data.labels == ["1", "2", "1", "2"]
    assert (data.table.shape, data.table["column_3"].tolist()) == (X.shape, X[:, 2].tolist())


def test_an_empty_cell_of_a_cell_array_is_a_missing_label(mat):
    assert mat({"X": X, "Y": np.array(["cat", "", "狗", "cat"], object)}).labels == ["cat", "狗", "cat"]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"X_train": X, "X_test": X}, "holds X_train, X_test"),
        ({"X": X, "first": Y, "second": Y}, "holds X, first, second"),
        ({"data": {"X": X, "Y": Y}}, "data is not a plain matrix"),
        ({"X": X + 1j, "Y": Y}, "X is not a plain matrix"),
        ({"X": X, "Y": {"class": Y}}, "Y is a struct"),
    ],
)
def test_other_mat_files_are_told_how_to_be_saved(mat, variables, cause):
    with pytest.raises(InputError, match=f"{cause}.*'-v7'"):
        mat(variables)


def test_version_7_3_is_named(write):
    with pytest.raises(InputError, match=r"version 7\.3.*'-v7'"):
        load_dataset(write("t.mat", b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM"))
