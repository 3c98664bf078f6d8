"""The table and line layouts in which data sets are published."""

import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from featsieve import InputError, load_dataset
from featsieve.datasets.unlabelled import read_unlabelled

WORDS = ["主队", "赢了", "股市", "上涨", "银行", "比赛", "冠军", "利率", "教练", "市场", "球迷"]
TEXTS = [" ".join(WORDS[(i + 3 * j) % 11] + "甲乙"[i // 11] for j in range(2 + i % 4)) for i in range(20)]
TOPICS, NUMBERS = ["体育"] * 10 + ["财经"] * 10, ["0"] * 10 + ["1"] * 10


def lines(template, labels=TOPICS, texts=TEXTS):
    return "".join(template.format(label=a, text=b) + "\n" for a, b in zip(labels, texts, strict=True))


LINE_LAYOUTS = [
    ("{label}---{text}", TOPICS),
    ("{text}|||{label}", TOPICS),
    ("__label__{label} {text}", TOPICS),
    ("{text}\t__label__{label}", TOPICS),
    ("__label__{label} , {text}", NUMBERS),
    ("{label} {text}", NUMBERS),
    ("{label} {text}", TOPICS),
    ("{text} {label}", NUMBERS),
]


@pytest.mark.parametrize(("template", "labels"), LINE_LAYOUTS)
def test_labelled_lines_need_no_setting_and_new_ones_lose_their_label(write, template, labels):
    path = write("train.txt", lines(template, labels))
    data = load_dataset(path)
    assert (data.texts, data.labels) == (TEXTS, labels)
    for new in (path, write("new.txt", "\n".join(TEXTS))):
        (batch,) = read_unlabelled(new, {}, data.reading)
        assert batch.texts == TEXTS


def test_a_text_may_hold_the_long_delimiter_commas_and_quotes(write):
    texts = [f'"{text},好' for text in TEXTS[:-1]] + ["比赛---完"]
    assert load_dataset(write("t.txt", lines("{label}---{text}", texts=texts))).texts == texts


def test_toutiaos_layout_needs_no_setting(write):
    rows = [
        f"65{i}_!_10{i // 10}_!_{TOPICS[i]}_!_{TEXTS[i]}_!_{','.join(WORDS[: i % 4])}\n" for i in range(20)
    ]
    path = write("toutiao.txt", "".join(rows))
    data = load_dataset(path)
    assert (data.texts, data.labels) == (TEXTS, TOPICS)
    assert load_dataset(path, text=[4, 5], label=2).texts[1] == f"{TEXTS[1]}\n\n主队"


def test_a_first_word_that_recurs_loses_to_a_numbered_label(write):
    texts = [f"{['快讯', '综述'][i % 2]} {text}" for i, text in enumerate(TEXTS)]
    assert load_dataset(write("t.txt", lines("{text} {label}", NUMBERS, texts))).texts == texts


def test_a_label_at_either_end_is_asked_about(write):
    path = write(
        "t.txt", lines("{label} {text}", texts=[f"{t} {'好坏'[i % 2]}" for i, t in enumerate(TEXTS)])
    )
    with pytest.raises(InputError, match=r"`format: label_first`.* or `format: label_last`"):
        load_dataset(path)
    assert load_dataset(path, format="label_first").labels == TOPICS
    assert load_dataset(path, format="label_last").labels[:2] == ["好", "坏"]


def test_one_column_gets_advice_that_works(write):
    path = write("t.txt", lines("{label}：{text}", texts=[text.replace(" ", "") for text in TEXTS]))
    with pytest.raises(InputError, match=r"`delimiter`.*`labels`"):
        load_dataset(path)
    assert load_dataset(path, delimiter="：").labels == TOPICS
    assert load_dataset(path, labels=write("y.txt", "\n".join(NUMBERS))).labels == NUMBERS


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_is_read_as_scikit_learn_wrote_it(write, zero_based):
    x, content = np.array([[0.7, 0, -0.2], [0, 0, 0], [0, 1e-5, 3]]), io.BytesIO()
    dump_svmlight_file(x, [1, -1, 1], content, zero_based=zero_based, comment="a comment")
    data = load_dataset(write("a1a", content.getvalue()))
    assert (data.table.to_numpy().tolist(), data.labels) == (x.tolist(), ["1", "-1", "1"])


def test_a_libsvm_file_may_lack_the_last_features_and_the_label(write):
    data = load_dataset(train=write("a.txt", "+1 1:0.7 3:-0.2\n-1 2:1\n"), test=write("b.txt", "+1 1:5\n"))
    assert data.table.iloc[2].to_dict() == {"feature_1": 5, "feature_2": 0, "feature_3": 0}
    (batch,) = read_unlabelled(write("new.txt", "2:4\n"), {}, data.reading)
    assert [batch.inputs.get(at).tolist() for at in range(3)] == [[0], [4], [0]]


def test_keel_names_its_label_and_its_missing_values(write):
    head = "@relation k\n@attribute kind{x,y}\n@attribute a real [0.0, 30.0]\n@attribute b integer[1,9]\n"
    data = load_dataset(
        write("k.dat", head + "@inputs a, b\n@outputs kind\n@data\nx, 2.5, 1\ny, <null>, 9\n")
    )
    np.testing.assert_array_equal(data.table, [[2.5, 1], [np.nan, 9]])
    assert data.labels == ["x", "y"]


def test_arff_is_read_as_weka_reads_it(write):
    content = r"""% a comment
@RELATION 'a b'
@attribute	'don\'t'	integer % whole, it says
@attribute "50\%" { 'a,b', 'it\'s'}
@attribute day date "yyyy-MM-dd"
@attribute class{x,y}
@data
1.5	'a,b'	1970-01-03	x % tabs
2,'it\'s',?,y
"""
    data = load_dataset(write("t.arff", content))
    assert data.table.fillna({"day": -1}).to_dict("list") == {
        "don't": [1.5, 2],
        "50%": ["a,b", "it's"],
        "day": [2, -1],
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,z", "line 5: 'z' is not a declared"),
        ("1", "1 values for 2"),
        ("1,x,{2}", "weight"),
        ("{2 x}", "below 2"),
    ],
)
def test_a_faulty_arff_row_is_named(write, row, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write("t.arff", f"@relation t\n@attribute a real\n@attribute c {{x,y}}\n@data\n{row}\n"))


GENES = "g1,1.5,2.5,3.5,4.5\ng2,5,6,7,8.5\n"


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        ("gene,s1,s2,s3,s4\n" + GENES, "sample,kind\ns4,b\ns9,c\ns2,a\ns1,a\ns3,b\n"),
        ("s1,s2,s3,s4\n" + GENES, "kind\na\na\nb\nb\n"),
        (GENES, "a\na\nb\nb\n"),
        ("gene,s1,s2,s3,s4\nclass,a,a,b,b\n" + GENES, None),
        ("class,a,a,b,b\n" + GENES, None),
    ],
)
def test_features_in_rows_with_their_labels_anywhere(write, table, labels):
    path = write("t.csv", table)
    data = load_dataset(path, transpose=True, labels=labels and write("labels.csv", labels))
    assert data.table.to_dict("list") == {"g1": [1.5, 2.5, 3.5, 4.5], "g2": [5, 6, 7, 8.5]}
    assert data.labels == ["a", "a", "b", "b"]
    for new in (path, write("new.csv", "g2,g1\n5,1.5\n")):
        (batch,) = read_unlabelled(new, {}, data.reading)
        assert batch.inputs.get(0)[0] == "1.5"


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("s1,s2\n1.5,2\n3,4\n", ["column_2", "column_3"]),
        ("s1,s2,gene\n1.5,2,g1\n3,4,g2\n", ["g1", "g2"]),
        ("entrez,s1,s2\n7157,1.5,2\n672,3,4\n", ["7157", "672"]),
    ],
)
def test_no_sample_is_taken_for_the_features_names(write, table, names):
    data = load_dataset(write("t.csv", table), transpose=True, labels=write("y.csv", "a\nb\n"))
    assert (list(data.table), data.table.to_numpy().tolist()) == (names, [[1.5, 3], [2, 4]])


def test_a_title_above_labelled_texts_is_no_class(write):
    assert load_dataset(write("t.tsv", "Our report\t\n" + lines("{label}\t{text}"))).labels == TOPICS


def test_a_file_of_labels_gives_its_group_but_no_feature(write):
    table = write("t.csv", "x,sample\n1.5,s1\n2.5,s2\n3.5,s3\n")
    labels = write("labels.csv", "sample,site,stage,kind\ns2,u,2,b\ns1,v,1,a\n")
    data = load_dataset(table, labels=labels, label="kind", group="site")
    assert (list(data.table), data.labels, data.groups) == (["x"], ["a", "b"], ["v", "u"])
    assert data.reading.skipped["no_label"].examples == ["3"]


@pytest.mark.parametrize("labels", ["a\nb\na\nb\n", "sample,kind\ns1,a\ns2,b\ns3,a\ns4,b\n"])
def test_labels_that_fit_no_rows_suggest_transposing(write, labels):
    keys = {"path": write("t.csv", "gene,s1,s2,s3,s4\n" + GENES), "labels": write("labels.csv", labels)}
    with pytest.raises(InputError, match="`transpose: true`"):
        load_dataset(**keys)
    assert load_dataset(**keys, transpose=True).labels == list("abab")


def test_golubs_files_load_by_following_the_advice(real_data):
    path, labels = real_data / "awkward/golub_train.csv.xz", real_data / "awkward/golub_labels.csv"
    with pytest.raises(InputError, match=r"`transpose: true`.*`labels`"):
        load_dataset(path)
    data = load_dataset(path, transpose=True, labels=labels)
    assert (data.table.shape, data.reading.classes) == ((38, 7129), {"ALL": 27, "AML": 11})
    assert data.table["AFFX-BioB-5_at"][:2].tolist() == [-214, -139]


def test_wekas_supermarket_loads(real_data):
    data = load_dataset(real_data / "awkward/supermarket.arff.xz")
    assert (data.table.shape, data.reading.classes) == ((4627, 216), {"high": 1679, "low": 2948})
