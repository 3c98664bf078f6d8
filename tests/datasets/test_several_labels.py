"""Every layout of several labels a row, and the classes that only look like one."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from featsieve import InputError, load_dataset
from featsieve.api.stored_data import store_data
from featsieve.config.source import Source
from featsieve.datasets.survey import survey
from featsieve.datasets.targets import known_lists

SETS = [["a"], ["a", "b"], [], ["b", "c"], ["c"], ["a", "c"]]
NUMBERED = [[0], [0, 1], [], [1, 2], [2], [0, 2]]
BITS = [[int(name in each) for name in "abc"] for each in SETS]
TEXTS = [f"the text of row {word}" for word in ("one", "two", "three", "four", "five", "six")]
X = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]


def read(path, **keys):
    """The data set, once planning has been seen to expect the same target."""
    data = load_dataset(path, **keys)
    assert survey(Source.parse({"path": path, **keys}), path.parent).target == data.reading.target
    return data


@pytest.fixture(params=["features", "texts"])
def column(write, request):
    def load(cells, **keys):
        content = pd.DataFrame({"x": np.arange(len(cells)) + 0.5, "label": cells}).to_csv(index=False)
        return read(write("t.csv", content), text="x" if request.param == "texts" else None, **keys)

    return load


@pytest.mark.parametrize(
    "spell",
    [
        *(mark.join for mark in ("|", ", ", "；", "、", "/", "+")),
        lambda names: "/".join(names) or "/",
        lambda names: "".join(f"{name};" for name in names),
        lambda names: f"[{', '.join(names)}]",
        json.dumps,
        repr,
        lambda names: repr(tuple(names)),
        lambda names: str(np.array(names)),
    ],
)
def test_names_in_one_cell(column, spell):
    data = column(list(map(spell, SETS)))
    assert (data.typed_labels, data.reading.label_sizes) == (SETS, {"a": 3, "b": 2, "c": 3})


@pytest.mark.parametrize("spell", [str, lambda bits: str(np.array(bits, float)), lambda b: str(b)[1:-1]])
def test_a_vector_in_a_cell(column, spell):
    assert column(list(map(spell, BITS))).typed_labels == NUMBERED


def test_one_row_of_zeros_makes_vectors_labels(column):
    assert column(["[1, 0]", "[0, 1]"]).reading.target == "classes"
    assert column(["[1, 0]", "[0, 1]", "[0, 0]"]).typed_labels == [[0], [1], []]


def test_a_late_row_with_two_labels_is_enough_and_is_said_to_be_a_guess(column):
    cells = ["声音", "制热效果"] * 600 + ["制热效果/声音"]
    reading = column(cells).reading
    assert (reading.label_sizes, reading.could_be) == ({"制热效果": 601, "声音": 601}, "classes")
    for keys in ({"target": "classes"}, {"categorical": "label"}):
        assert column(cells, **keys).labels == cells
    assert column(cells, target="labels").reading.could_be is None


def test_a_mark_inside_names_is_not_the_one_between_them(column):
    cells = [
        "财经/交易-涨价",
        "灾害/意外-车祸|人生-死亡",
        "人生-死亡",
        "灾害/意外-车祸",
        "人生-死亡|财经/交易-涨价",
    ]
    assert column(cells).typed_labels == [sorted(cell.split("|")) for cell in cells]


def test_a_mark_in_every_row_is_not_taken_for_the_delimiter(column):
    data = column(["a|b", "b|c", "a|c"] * 10)
    assert data.reading.file_columns == ["x", "label"]


def test_numbered_labels_are_no_decimals(column):
    assert column(["1,4", "4", "2,4", "1", "1,2", "2"]).typed_labels[0] == [1, 4]
    assert column(["4,1", "4", "2,4", "1", "1,2", "2"]).reading.could_be == "labels"


def test_labels_between_spaces_need_more_combinations_than_words(column):
    cells = [f"{a} {b}" for a in "abcdef" for b in "abcdef" if a < b]
    assert column(cells).typed_labels == [cell.split() for cell in cells]


@pytest.mark.parametrize(
    "cells",
    [
        ["Sci/Tech", "World", "Tech"],
        ["rec.sport.hockey", "rec.autos", "<=50K", "R&D"],
        ["very good", "good", "very bad", "bad"],
        ["[1, 5]", "[6, 10]"],
        ["Korea, Rep.", "Congo, Rep.", "Korea, Dem.", "Congo, Dem.", "Macao, China", "China"],
        ["3+4", "4+3", "3+3"],
        ["1", "1,5", "2", "2,5", "4,5", "5"],
        ["250", "500", "750", "1,250", "1,500", "2,250", "2,750"],
        ["a/x", "a/y", "b/z", "b/w", "c/v", "c/u", "a/other", "b/other", "other"],
    ],
)
def test_classes_with_a_mark_stay_classes(column, cells):
    assert column(cells).labels == cells


def test_crossed_factors_are_classes_until_told_otherwise(column):
    cells = ["male/young", "female/young", "male/old", "female/old"]
    assert column(cells).reading.could_be == "labels"
    assert column(cells, target="labels").typed_labels[0] == ["male", "young"]


def test_an_empty_cell_is_unknown_where_none_is_spelt_out(column):
    assert column(["a|b", "a", "b", "|", ""]).reading.skipped["no_label"].examples == ["5"]


def test_each_label_is_respelt_renamed_and_chosen_as_a_class_is(column):
    data = column(
        ["art|bio", "Art", "art", "bio", "bio|cat", "cat"], classes=["A", "bio"], class_names={"art": "A"}
    )
    assert data.typed_labels == [["A", "bio"], ["A"], ["A"], ["bio"], ["bio"], []]


def test_a_row_with_no_label_keeps_its_columns_beside_the_text(write):
    table = pd.DataFrame({"text": TEXTS, "price": X, "tags": list(map("|".join, SETS))})
    data = read(write("t.csv", table.to_csv(index=False)))
    assert (data.typed_labels, data.beside["price"].tolist()) == (SETS, X)


@pytest.mark.parametrize("content", [{"text": TEXTS}, {"x": X}])
@pytest.mark.parametrize("name", ["label", "topics"])
@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_typed_lists_keep_names_with_spaces(tmp_path, content, name, ending):
    sets = [[f"{name} b" for name in each] for each in SETS] * 8
    table, path = (
        pd.DataFrame({**{k: v * 8 for k, v in content.items()}, name: sets}),
        tmp_path / f"t.{ending}",
    )
    table.to_parquet(path) if ending == "parquet" else table.to_json(path, orient="records", lines=True)
    assert read(path).typed_labels == sets


def test_a_list_of_rows_on_each_line_of_json(write):
    rows = [{"labels": each, "sentence": text} for each, text in zip(SETS, TEXTS, strict=True)]
    data = read(write("t.json", f"{json.dumps(rows[:4])}\n{json.dumps(rows[4:])}\n"))
    assert (data.typed_labels, data.texts) == (SETS, TEXTS)


def test_fasttext_libsvm_and_matlab(write, tmp_path):
    lines = ("".join(f"__label__{name} " for name in each) + "a text\n" for each in SETS)
    assert read(write("fast.txt", "".join(lines))).typed_labels == SETS
    lines = (f"{','.join(map(str, each))} 1:{x}\n" for each, x in zip(NUMBERED, X, strict=True))
    data = read(write("svm.txt", "".join(lines)))
    assert (data.typed_labels, data.table["feature_1"].tolist()) == (NUMBERED, X)
    savemat(tmp_path / "t.mat", {"X": np.ones((6, 2)), "Y": csc_array(BITS)})
    assert read(tmp_path / "t.mat").typed_labels == [[at + 1 for at in each] for each in NUMBERED]


def flags(**others):
    return pd.DataFrame(BITS, columns=list("abc")).assign(**others)


def test_a_column_for_each_label(write):
    path = write("t.csv", flags(id=range(6), text=TEXTS, empty="").to_csv(index=False))
    assert read(path).typed_labels == SETS
    path = write("x.csv", flags(x=X).to_csv(index=False))
    with pytest.raises(InputError, match=r"`label: \[a, b, c\]`"):
        load_dataset(path)
    data = read(path, label=["a", "b", "c"])
    assert (data.typed_labels, list(data.table), data.reading.skipped) == (SETS, ["x"], {})
    with pytest.raises(InputError, match=r"column 'x' holds '0\.5'"):
        load_dataset(path, label=["a", "x"])


def test_label_columns_may_be_in_another_file(write):
    labels = write("y.csv", flags(id=range(6))[::-1].to_csv(index=False))
    path = write("x.csv", pd.DataFrame({"id": range(6), "x": X}).to_csv(index=False))
    assert read(path, labels=labels, label=["a", "b", "c"]).typed_labels == SETS


def test_an_empty_flag_is_no_unless_no_is_spelt_out(write):
    ticks = read(write("t.csv", "x,a,b\n0.5,√,\n1.5,√,√\n2.5,,\n"), label=["a", "b"])
    assert ticks.typed_labels == [["a"], ["a", "b"], []]
    assert read(write("u.csv", "x,a,b\n0.5,1,\n1.5,1,1\n2.5,0,0\n"), label=["a", "b"]).ids == ["2", "3"]
    assert read(write("v.csv", "x,a,b\n0.5,1,\n1.5,1,1\n2.5,0,1\n"), label=["a", "b"]).ids == ["2", "3"]


def test_label_columns_without_rows_are_refused(write):
    with pytest.raises(InputError, match="no rows of data"):
        load_dataset(write("t.csv", "x,a,b\n"), label=["a", "b"])


def arff(relation, table):
    kinds = "".join(f"@attribute {name} {'numeric' if name == 'x' else '{0,1}'}\n" for name in table)
    return f"@relation '{relation}'\n{kinds}@data\n{table.to_csv(index=False, header=False)}"


def test_mekas_option_counts_the_first_or_the_last_columns(write):
    assert read(write("t.arff", arff("t: -C 3", flags(x=X)))).typed_labels == SETS
    assert read(write("u.arff", arff("t: -C -3", flags(x=X)[list("xabc")]))).typed_labels == SETS


def test_mulans_xml_outranks_an_option_that_a_filter_left_behind(write):
    path = write("t-train.arff", arff("t: -C 3-weka.filters.Reorder", flags(p=0, q=1, r=0)[list("pqrabc")]))
    with pytest.raises(InputError, match="the first columns or the last"):
        load_dataset(path)
    write("t.xml", '<labels><label name="a"/><label name="b"></label><label name="c"/></labels>')
    assert read(path).typed_labels == SETS


@pytest.mark.parametrize(
    "label", [SETS, pd.Series(map(set, SETS)), flags(), ["a", "b", "c"], np.array(BITS), csc_array(BITS)]
)
def test_labels_in_memory(tmp_path, label):
    table = flags(x=X) if isinstance(label, list) and label[0] == "a" else pd.DataFrame({"x": X})
    data = load_dataset(**store_data(table, {"label": label}, tmp_path)[0])
    assert (data.typed_labels, list(data.table)) in ((SETS, ["x"]), (NUMBERED, ["x"]))


@pytest.mark.parametrize("layout", ["table", "folders"])
def test_a_row_for_each_text_and_label_is_asked_about_and_merged(write, layout):
    sets = {
        f"text number {i}": each for i, each in enumerate([["Sci/Tech"], ["a", "b"], ["Sci/Tech", "b"]] * 3)
    }
    rows = [(text, name) for text, each in sets.items() for name in each]
    if layout == "table":
        path = write("t.csv", pd.DataFrame(rows, columns=["text", "label"]).to_csv(index=False))
    else:
        path = write("set", {f"{name.replace('/', '+')}/{text}.txt": text for text, name in rows})
        sets = {text: [name.replace("/", "+") for name in each] for text, each in sets.items()}
    with pytest.raises(InputError, match=r"6 of 9 texts.*`target: labels`.*`target: classes`"):
        load_dataset(path)
    data = read(path, target="labels")
    assert dict(zip(data.texts, data.typed_labels, strict=True)) == sets
    assert (len(data), data.reading.skipped["merged"].count) == (9, 6)
    assert len(read(path, target="classes")) == 15


@pytest.mark.parametrize(("single", "twice", "copies"), [(0, 4, 1), (200, 8, 1), (0, 8, 2)])
def test_few_conflicts_or_repeated_votes_are_not_asked_about(write, single, twice, copies):
    rows = [f"text number {i},{name}\n" for i in range(twice) for name in ("a", "bc"[i % 2])] * copies
    rows += [f"another text {i},a\n" for i in range(single)]
    assert load_dataset(write("t.csv", "text,label\n" + "".join(rows))).reading.target == "classes"


def test_new_rows_are_cut_by_the_names_that_a_model_knows():
    known = ["Sci/Tech", "a", "b, c"]
    cells = {
        "Sci/Tech": known[:1],
        "Sci/Tech|b, c": known[::2],
        "a/new": ["a", "new"],
        "|": [],
        '["a"]': ["a"],
    }
    assert known_lists(cells, known) == cells
    assert known_lists(["[0, 1, 1]"], known, known) == {"[0, 1, 1]": known[1:]}


@pytest.mark.parametrize(
    ("name", "rows", "labels"),
    [
        ("several_labels/duee_test.csv", 1498, 65),
        ("several_labels/cail2019_divorce.json", 11685, 20),
        ("several_labels/goemotions_test.tsv", 5427, 28),
        ("several_labels/reuters_test.jsonl.xz", 3019, 90),
        ("several_labels/cooking.stackexchange.txt.xz", 15404, 736),
        ("several_labels/yeast_test.txt", 917, 14),
        ("several_labels/medical.arff", 978, 45),
        ("several_labels/meka_Music.arff", 592, 6),
        ("cases/multi_hot_zero.csv", 100, 3),
    ],
)
def test_real_files_need_no_setting(real_data, name, rows, labels):
    data = read(real_data / name)
    assert (len(data), len(data.reading.label_sizes)) == (rows, labels)


@pytest.mark.parametrize("kind", [str, int])
def test_numbered_labels_keep_the_type_that_parquet_gives_them(tmp_path, kind):
    lists = [[kind(1), kind(20)], [kind(20)], [kind(3)]] * 5
    pd.DataFrame({"x": range(15), "label": lists}).to_parquet(tmp_path / "t.parquet")
    assert load_dataset(tmp_path / "t.parquet").typed_labels == lists
