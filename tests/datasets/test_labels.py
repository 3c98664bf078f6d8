"""What counts as a class."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array
from sklearn.datasets import load_diabetes

from featsieve import InputError, load_dataset
from featsieve.config.source import Source
from featsieve.datasets.survey import survey


@pytest.fixture(params=["features", "texts"])
def load(write, request):
    def load(labels, **keys):
        content = pd.DataFrame({"x": np.arange(len(labels)) + 0.5, "label": labels}).to_csv(index=False)
        return load_dataset(write("t.csv", content), text="x" if request.param == "texts" else None, **keys)

    return load


def test_two_spellings_are_one_class_and_are_counted(load):
    data = load(["Yes", "no", "yes", "yes"])
    assert data.labels == ["yes", "no", "yes", "yes"]
    assert data.reading.respelled["yes"].model_dump() == {"count": 1, "examples": ["Yes"]}
    assert load(["Yes", "no", "yes", "yes"], positive="Yes").reading.classes == {"Yes": 3, "no": 1}


def test_codes_stay_apart_and_plain_numbers_do_not(load):
    codes = ["250", "250.0", "250.00", "038.9"]
    assert load(codes).labels == codes
    assert load(["1", "1.0", "0.0"]).labels == ["1", "1", "0"]


@pytest.mark.parametrize(
    ("labels", "typed"),
    [
        (["+1", "-1"], [1, -1]),
        (["TRUE", "FALSE"], [True, False]),
        (["0.5", "1"], [0.5, 1.0]),
        (["007", "8"], ["007", "8"]),
        (["+1", "1"], ["+1", "1"]),
    ],
)
def test_labels_have_the_type_that_keeps_them_apart(load, labels, typed):
    assert list(map(repr, load(labels).typed_labels)) == list(map(repr, typed))


@pytest.mark.parametrize(
    "labels",
    [
        ["I/O", "CPU", "memory"],
        ["sport/tennis", "sport/golf", "sport", "art/jazz"],
        ["A/A", "A/G", "G/G"],
        ["(0, 10]", "(10, 20]"],
        ["C++", "C", "R&D"],
        [str(i // 3) for i in range(300)],
        [str(1000 + 17 * (i // 3)) for i in range(300)],
    ],
)
def test_real_classes_are_not_refused(load, labels):
    assert load(labels).labels == labels


PRICES = [f"{100 + 7.5 * i}" for i in range(40)]
STARS = ["1", "2", "3", "4", "5"] * 8
COUNTS = [str(each) for each in np.random.default_rng(0).geometric(0.1, 300)]


@pytest.mark.parametrize(
    ("labels", "keys", "target", "is_guess"),
    [
        (PRICES, {}, "number", False),
        (PRICES, {"target": "classes"}, "classes", False),
        (PRICES, {"categorical": "label"}, "classes", False),
        (load_diabetes().target.astype(int), {}, "number", True),
        (COUNTS, {}, "number", True),
        ([*range(1, 40), *range(1, 20)], {}, "number", True),
        (STARS, {}, "classes", True),
        (STARS, {"target": "number"}, "number", False),
        (["0", "1"] * 5, {}, "classes", False),
        (["0"] * 3000 + PRICES, {}, "number", False),
        (list(np.random.default_rng(0).permutation(np.arange(1500) // 3)), {}, "classes", True),
    ],
)
def test_planning_and_reading_agree_on_the_target(load, tmp_path, labels, keys, target, is_guess):
    reading = load(labels, **keys).reading
    assert (reading.target, bool(reading.could_be)) == (target, is_guess)
    assert survey(Source.parse({"path": tmp_path / "t.csv", **keys}), tmp_path).target == target


def test_a_number_is_read_as_a_spreadsheet_shows_it(load):
    data = load(["$1,200.50", "NA", "-", "-999", "(3)", *PRICES], missing=[-999])
    assert data.typed_labels[:3] == [1200.5, -3, 100]
    assert data.reading.skipped["no_label"].count == 3
    words = {"poor": 1, "good": 5}
    assert load(["good", "poor", "3"], target="number", class_names=words).typed_labels == [5, 1, 3]


@pytest.mark.parametrize(
    ("labels", "keys", "message"),
    [
        ([*PRICES, "on request"], {}, "'label' holds numbers, but row 41 has 'on request'"),
        (["a", "b"], {"target": "number"}, "'label' holds numbers, but row 1 has 'a'"),
        ([*PRICES, "inf"], {}, "'label' is infinite in row 41"),
        (["2.5", "2.50"], {"target": "number"}, "every row has the number 2.5"),
        (STARS, {"target": "number", "positive": "5"}, "`positive` has no effect"),
    ],
)
def test_a_number_that_cannot_be_predicted_is_refused(load, labels, keys, message):
    with pytest.raises(InputError, match=message):
        load(labels, **keys)


def test_one_of_a_matlab_files_several_numbers_is_named(tmp_path):
    y = np.random.default_rng(0).random((30, 3))
    savemat(path := tmp_path / "t.mat", {"X": np.ones((30, 4)), "Y": y})
    with pytest.raises(InputError, match="from Y1 to Y3"):
        load_dataset(path)
    data = load_dataset(path, label="Y2")
    assert (data.typed_labels, data.table.shape) == (y[:, 1].tolist(), (30, 4))


def test_names_are_no_classes_unless_their_own_column_is_vouched_for(write):
    path = write("t.csv", "age,ward,label\n" + "".join(f"{20 + i},{i % 3},person {i}\n" for i in range(30)))
    for keys in ({}, {"categorical": "ward"}):
        with pytest.raises(InputError, match=r"30 different labels in 30 rows.*`categorical: \[label\]`"):
            load_dataset(path, **keys)
    assert len(load_dataset(path, categorical="label").reading.classes) == 30


def jsonl(write, labels, key="label"):
    return write("t.jsonl", "\n".join(json.dumps({"text": "a text", key: each}) for each in labels))


@pytest.mark.parametrize("y", [[[1.0], [2.0]], [[1.0, 0], [0, 1.0]]])
def test_a_sparse_y_in_a_mat_file_is_read(tmp_path, y):
    savemat(tmp_path / "t.mat", {"X": np.eye(2), "Y": csc_array(y)})
    assert load_dataset(tmp_path / "t.mat").labels == ["1", "2"]


@pytest.mark.parametrize(("key", "keys"), [("label", {}), ("meta", {"label": "meta"}), ("meta", {})])
def test_a_label_that_is_an_object_asks_for_its_key(write, key, keys):
    path = jsonl(write, [{"accusation": "ab"[i % 2], "fine": i} for i in range(12)], key)
    with pytest.raises(InputError, match=f"`label: {key}.accusation`"):
        load_dataset(path, **keys)
    assert load_dataset(path, label=f"{key}.accusation").labels == ["a", "b"] * 6


def test_a_data_set_of_a_number_is_not_printed_as_classes(load):
    assert repr(load(["1.5", "2", "3"], target="number")).endswith("3 rows, a number to predict>")
