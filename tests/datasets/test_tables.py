import csv
import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from featsieve import InputError, load_dataset
from featsieve.datasets import streams
from featsieve.datasets.tables import delimited

CLEAN = "size,price,city,label\n1,1200.5,北京,1\n2,,上海,NA\n3,7.25,NA,1\n4,0.5,北京,NA\n5,3,,1\n"
LABELS = ["1", "NA", "1", "NA", "1"]
TABLE = pd.DataFrame(
    {
        "size": [1.0, 2, 3, 4, 5],
        "price": [1200.5, np.nan, 7.25, 0.5, 3],
        "city": pd.Categorical(["北京", "上海", "NA", "北京", None]),
    }
)
AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    "gbk": CLEAN.encode("gbk"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1200.5", '"¥1,200.50"'),
    "european thousands": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "excel's hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "titles": "Survey of 2024\nExported,Monday,,\n\n" + CLEAN,
    "units": CLEAN.replace("label\n", "label\ncm,yuan,-,-\n"),
    "empty rows": CLEAN.replace("\n3", "\n\n,,,\n3") + ",,,\n",
    "a footer": CLEAN + "Source: our survey\n",
    "totals": CLEAN + "Total,1211.25,,\n",
    "a repeated header": CLEAN.replace("\n3", "\nsize,price,city,label\n3"),
    "spaces": CLEAN.replace(",", " , "),
    "labels as floats": CLEAN.replace("NA,1\n", "NA,1.0\n"),
    "closing delimiters": CLEAN.replace("\n", ",\n"),
    "question marks": CLEAN.replace(",,", ",?,"),
    "a spreadsheet error": CLEAN.replace("2,,", "2,#N/A,"),
    "pandas' index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "r's row names": "".join(f"{f'r{i},' * bool(i)}{line}\n" for i, line in enumerate(CLEAN.splitlines())),
}


def assert_clean(data):
    pd.testing.assert_frame_equal(data.table, TABLE)
    assert (data.labels, data.ids) == (LABELS, ["1", "2", "3", "4", "5"])


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_IT)
def test_a_table_as_people_save_it_equals_the_clean_one(write, monkeypatch, form, large):
    if large:
        monkeypatch.setattr(delimited, "_ARROW_BYTES", 0)
    assert_clean(load_dataset(write("t.csv", AS_PEOPLE_SAVE_IT[form])))


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.jsonl", "t.json", "t.csv.gz", "t.arff"])
def test_every_format_gives_the_same_table_and_digest(write, tmp_path, name):
    frame, path = TABLE.assign(label=LABELS), tmp_path / name
    head = "@relation t\n@attribute size real\n@attribute price real\n@attribute city {上海,北京,NA}\n"
    rows = CLEAN.replace(",,", ",?,").partition("\n")[2]
    writers = {
        "t.xlsx": lambda: frame.to_excel(path, index=False, startrow=2, startcol=1),
        "t.parquet": lambda: frame.set_axis([9, 8, 3, 2, 1]).to_parquet(path),
        "t.jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "t.json": lambda: frame.to_json(path, orient="records", indent=2),
        "t.csv.gz": lambda: path.write_bytes(gzip.compress(CLEAN.encode())),
        "t.arff": lambda: write(name, f"{head}@attribute label {{1,NA}}\n@data\n{rows}"),
    }
    writers[name]()
    data = load_dataset(path)
    assert_clean(data)
    assert data.reading.digest == load_dataset(write("clean.csv", CLEAN)).reading.digest


def test_sparse_arff_fills_in_zeros_and_first_values(write):
    head = "@relation t\n@attribute a numeric\n@attribute b {x,y}\n@attribute c {p,q}\n@data\n"
    data = load_dataset(write("t.arff", head + "{0 2.5}\n{1 y, 2 q}\n{0 ?}\n"))
    np.testing.assert_array_equal(data.table["a"], [2.5, 0, np.nan])
    assert (data.table["b"].tolist(), data.labels) == (["x", "y", "x"], ["p", "q", "p"])


def test_mat_gives_floats_and_whole_labels(tmp_path):
    savemat(tmp_path / "t.mat", {"X": np.array([[200, 1], [255, 2]], np.uint8), "Y": [[1.0], [-1.0]]})
    data = load_dataset(tmp_path / "t.mat", categorical=2)
    assert ((data.table["column_1"] * 2).tolist(), data.labels) == ([400, 510], ["1", "-1"])
    assert data.table["column_2"].tolist() == ["1", "2"]


@pytest.mark.parametrize("large", [False, True])
def test_aligned_columns_without_a_header(write, monkeypatch, large):
    monkeypatch.setattr(delimited, "_ARROW_BYTES", 0 if large else 10**6)
    data = load_dataset(write("t.data", "   1  .5   ?  a \n  12\t2.5   3  b \n 3 1.5 4 a\n\n"))
    np.testing.assert_array_equal(data.table, [[1, 0.5, np.nan], [12, 2.5, 3], [3, 1.5, 4]])
    assert (data.labels, data.reading.header) == (["a", "b", "a"], False)


def test_columns_take_their_roles_by_name_or_number(write):
    path = write("t.csv", "ID, Zip  Code ,Patient,Dose,Sick\n1,10,p,1,y\n2,20.0,q,-999,n\n3,10,p,2,\n")
    data = load_dataset(
        path, label="SICK", ignore=1, categorical="zip_code", group="3", missing=-999, positive="y"
    )
    assert data.reading.columns == {"Zip Code": "categorical", "Dose": "numeric"}
    assert data.table["Zip Code"].tolist() == ["10", "20"]
    assert data.table["Dose"].isna().tolist() == [False, True]
    assert (data.groups, data.reading.skipped["no_label"].examples) == (["p", "q"], ["3"])


def test_given_parts_are_matched_by_name_and_typed_together(write):
    train, test = write("a.csv", "x,code,label\n1,1,a\n2,2,b\n"), write("b.csv", "LABEL,code,x\nb,other,3\n")
    data = load_dataset(train=train, test=test)
    assert data.table.to_dict("list") == {"x": [1, 2, 3], "code": ["1", "2", "other"]}
    assert data.ids == ["train:1", "train:2", "test:1"]


def test_a_header_of_numbers_is_a_header(write):
    rows = "".join(f"{i}.5,{i}.25,{'ab'[i % 2]}\n" for i in range(8))
    assert list(load_dataset(write("t.csv", "400,402,species\n" + rows)).table) == ["400", "402"]
    assert len(load_dataset(write("t.csv", "0,1,2\n" + rows))) == 8
    assert load_dataset(write("t.csv", "Our report,,\n" + rows)).table["column_1"][0] == 0.5


def test_a_value_that_looks_like_a_name_makes_no_header(write):
    data = load_dataset(write("t.csv", "y,n,a\nn,y,b\ny,y,a\nn,n,b\n"), label=3)
    assert (len(data), data.reading.header) == (4, False)


NUMBERS = "".join(f"{i}.5,{i % 2},{'ab'[i % 3 > 0]}\n" for i in range(12))


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        (
            "a,b,c\n" + NUMBERS.replace("a", "3").replace("b", "4"),
            {},
            "which column is the label.*b, c.*--label",
        ),
        ("a,b,label\n" + NUMBERS, {"label": "lable"}, "Did you mean 'label'"),
        (NUMBERS, {"label": 4}, "count from 1 to 3"),
        (NUMBERS, {"label": 0}, "count from 1 to 3"),
        (NUMBERS, {"label": "class"}, "no header"),
        (NUMBERS, {"label": 3, "ignore": 3}, "both name"),
        (NUMBERS, {"label": 3, "positive": "c"}, "not a class"),
        (NUMBERS.replace("b", "a"), {"label": 3}, "only one class"),
        (NUMBERS.replace("7.5", "7.5kg"), {"label": 3}, "row 8 has '7.5kg'"),
        (NUMBERS.replace("7.5", "inf"), {"label": 3}, "infinite in row 8"),
        (NUMBERS.replace("7.5", "7,5"), {"label": 3}, "line 8: 4 cells"),
        (NUMBERS.replace("7.5", '"7.5'), {"label": 3}, "line 8: a quote"),
        ("x;label\n1,234;a\n2,345;b\n", {}, "`decimal"),
        ("x,label\n", {}, "no rows"),
        ("\n", {}, "is empty"),
        (NUMBERS, {"lable": 3}, "Did you mean 'label'"),
        (NUMBERS, {"encoding": "hex"}, "not an encoding"),
        (NUMBERS, {"url": "http://localhost/t.csv"}, "not both"),
    ],
)
def test_a_mistake_or_a_doubt_names_its_cause(write, content, keys, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write("t.csv", content), **keys)


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.mat", "t.arff", "t.jsonl", "t.csv.gz"])
def test_a_damaged_file_is_named(write, name):
    with pytest.raises(InputError, match=name):
        load_dataset(write(name, "not what its name says\n" * 20))


def test_a_workbook_with_two_tables_asks_which(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for name in ("old", "new"):
            TABLE.assign(label=LABELS).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(InputError, match="old, new"):
        load_dataset(tmp_path / "t.xlsx")
    assert_clean(load_dataset(tmp_path / "t.xlsx", sheet="new"))


def test_a_class_merged_down_a_column_labels_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("C3", ["x", 1, 2, 3])
        sheet.write_column("B3", ["label", "", "", "b"])
        sheet.merge_range("B4:B5", "a")
    assert load_dataset(tmp_path / "t.xlsx").labels == ["a", "a", "b"]


def test_a_first_row_that_is_empty_or_says_text_is_data(write):
    rows = "".join(f"{i % 2}\tsee you at {i}\n" for i in range(8))
    assert load_dataset(write("t.tsv", "1\t\n0\thi\n1\ttext\n" + rows), text=2).texts[:3] == [
        "",
        "hi",
        "text",
    ]


def test_a_compressed_table_and_a_long_line_have_limits(write):
    path = write("t.csv.gz", gzip.compress(b"text,label\n" + b"x" * 2_000_000 + b",a\ny,b\n"))
    for limit in ({"max_unpacked_gb": 0.001}, {"max_document_mb": 1}):
        with pytest.raises(InputError, match=next(iter(limit))):
            load_dataset(path, **limit)
    assert len(load_dataset(path).texts[0]) == 2_000_000


def test_text_and_label_are_found_without_a_header(write):
    data = load_dataset(
        write("t.tsv", "".join(f"to category\t第{i}种飞行器的设计方法\t{i % 2}\n" for i in range(9)))
    )
    assert (data.reading.text_columns, data.labels[:2]) == (["column_2"], ["0", "1"])


def test_a_sorted_label_is_not_passed_over_for_another_column(write):
    rows = "".join(f"第{i}种飞行器的设计方法,{'uv'[i % 2]},{i // 1200}\n" for i in range(1300))
    with pytest.raises(InputError, match="which column is the label"):
        load_dataset(write("t.csv", "title,site,topic\n" + rows))


def test_text_among_many_numbers_asks_which_to_study(write):
    path = write("t.csv", "a,b,c,d,e,f,comment,label\n1,2,3,4,5,6,fine,p\n6,5,4,3,2,1,sensor broke,q\n")
    with pytest.raises(InputError, match=r"`text: comment`.*`ignore: \[comment\]`"):
        load_dataset(path)
    assert list(load_dataset(path, ignore="comment").table) == list("abcdef")


def test_a_column_of_names_does_not_make_a_table_text(write):
    rows = "".join(f'"Smith, Mr. John {chr(65 + i)}x",{i},{i}.5,{i}.25,{i % 2}\n' for i in range(9))
    assert load_dataset(write("t.csv", "name,age,fare,tax,label\n" + rows)).reading.kind == "table"


def test_several_text_columns_must_be_named_and_are_joined(write):
    path = write(
        "t.csv",
        "title,body,label\n今天足球比赛,比赛非常精彩好看,a\n股票市场上涨,银行利率没有变化,b\n,只有正文,b\n",
    )
    with pytest.raises(InputError, match=r"text: \[title, body\]"):
        load_dataset(path)
    assert load_dataset(path, text=["title", "body"]).texts[::2] == [
        "今天足球比赛\n\n比赛非常精彩好看",
        "\n\n只有正文",  # the first line is the title, so it stays empty
    ]


@pytest.mark.parametrize("before", [0, 1500])
def test_stray_quotes_in_a_tsv_swallow_no_row(write, before):
    texts = ["see you"] * before + ['"Hello there', 'she said "no"', '"yes" he said', "fine"]
    path = write("t.tsv", "".join(f"{'ab'[i % 2]}\t{text}\n" for i, text in enumerate(texts)))
    assert load_dataset(path, text=2).texts == texts


def test_half_an_emoji_in_json_is_dropped(write):
    texts = ["cut \ud83d", "whole 😀 \\ud83d"]
    path = write("t.jsonl", "\n".join(json.dumps({"text": t, "label": i}) for i, t in enumerate(texts)))
    assert load_dataset(path).texts == ["cut", texts[1]]


def test_the_cap_applies_to_rows_of_text_and_of_numbers_alike(write):
    path = write("t.csv", "x,label\n" + "".join(f"{i},{i % 2}\n" for i in range(40)))
    table, texts = load_dataset(path, max_per_class=3), load_dataset(path, text="x", max_per_class=3)
    assert table.table["x"].tolist() == list(map(float, texts.texts))
    assert table.reading.classes == {"0": 3, "1": 3}


@given(
    st.lists(st.text('ab 中文,;"\n', max_size=12).map(str.strip), min_size=2).filter(any),
    st.sampled_from(",;\t"),
)
def test_any_texts_that_csv_writes_are_read_back(tmp_path, texts, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows(
        [("text", "label"), *((t, i % 2) for i, t in enumerate(texts))]
    )
    (tmp_path / "t.csv").write_bytes(content.getvalue().encode())
    assert load_dataset(tmp_path / "t.csv", text="text", label="label").texts == texts


@pytest.mark.parametrize("churn", [("0", "1"), ("no", "yes")])
def test_a_name_that_features_have_too_is_the_label_only_without_a_rival(write, churn):
    rows = "".join(f"{20 + i},{'abc'[i % 3]},{i}.5,{churn[i % 2]}\n" for i in range(40))
    path = write("t.csv", "age,category,spend,churn\n" + rows)
    with pytest.raises(InputError, match=r"category, churn.*--label"):
        load_dataset(path)
    assert load_dataset(path, ignore="churn").reading.label_column == "category"


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("block", [1, 7, 1000])
def test_a_json_list_is_the_same_wherever_its_blocks_end(write, monkeypatch, indent, block):
    monkeypatch.setattr(streams, "_BLOCK", block)
    texts = ['a "}], {', "好😀", "\\"]
    content = json.dumps([{"text": text, "label": i} for i, text in enumerate(texts)], indent=indent)
    assert load_dataset(write("t.json", f"\n {content}\n")).texts == texts


@pytest.mark.parametrize("end", ["", ",]", "] x", ' {"text": "c"}]', ', {"text": }]'])
def test_a_fault_in_a_json_list_is_named_by_its_line(write, end):
    content = '[\n{"text": "a", "label": 1},\n{"text": "b", "label": 2}' + end
    with pytest.raises(InputError, match="line 3: not JSON"):
        load_dataset(write("t.json", content))


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(
    ("last", "n_rows"), [("Total,435,4350", 30), ("合计：,435,4350", 30), ("Total,7,70", 31)]
)
def test_a_row_of_sums_is_no_sample_of_a_number(write, monkeypatch, large, last, n_rows):
    monkeypatch.setattr(delimited, "_ARROW_BYTES", 0 if large else 10**6)
    rows = "".join(f"firm{i},{i},{10 * i}\n" for i in range(30))
    data = load_dataset(write("t.csv", f"name,size,target\n{rows}{last}\n"))
    assert (len(data), max(data.typed_labels)) == (n_rows, 290)


def test_a_sparse_table_has_its_numbers_read_as_a_dense_one(write):
    data = load_dataset(write("t.csv", "a;b;label;\n0;1.200;x;\n2,5;0;y;\n"), sparse=True)
    assert data.table.values.toarray().tolist() == [[0, 1200], [2.5, 0]]
    with pytest.raises(InputError, match="row 2 of column 'b'"):
        load_dataset(write("u.csv", "a,b,label\n0,1,x\n2,many,y\n1,0,y\n"), sparse=True)
