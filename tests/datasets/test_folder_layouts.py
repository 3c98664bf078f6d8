"""Folders as the field publishes them. Where one is refused, the message's advice is followed."""

import io
import re

import pytest
import xlsxwriter
import yaml

from featsieve import InputError, load_dataset
from featsieve.config.source import Source
from featsieve.datasets.survey import survey

PACKINGS = ["set", "set.zip", "set.tar.gz"]
GOOD = ["房间很干净，服务也好", "位置方便,下次还来", "早餐丰富"]
BAD = ["隔音太差了", "前台态度不好", "再也不来"]
TITLES = ["主队在加时赛中赢了", "股市今天大幅上涨", "客队输掉了比赛", "银行宣布降低利率"]
MAIL = "From: a@example.com\nSubject: {}\n\nbody"


def lines(texts):
    return "\n".join(texts) + "\n"


def titles(labels):
    return lines(f"{title}\t{label}" for title, label in zip(TITLES, labels, strict=False))


def workbook(*columns):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        book.add_worksheet()
        for number, cells in enumerate(columns):
            sheet.write_column(0, number, cells)
    return content.getvalue()


def load(path, **keys):
    """Load, and check that planning saw the same kind."""
    data = load_dataset(path, **keys)
    assert survey(Source.parse({"path": path, **keys}), path.parent).kind == data.reading.kind
    return data


def advised(path, key):
    """The setting of `key` that the refusal of `path` offers."""
    with pytest.raises(InputError) as refusal:
        load_dataset(path)
    return yaml.safe_load(re.search(f"`({key}: [^`]+)`", str(refusal.value))[1])


@pytest.mark.parametrize("name", PACKINGS)
@pytest.mark.parametrize(
    "files",
    [
        {"pos.txt": lines(GOOD), "neg.txt": lines(BAD).encode("gbk"), "stopwords.txt": "的\n了\n是\n"},
        {"data/reviews.pos": lines(GOOD), "data/reviews.neg": lines(BAD), "load.py": "pass"},
        {"pos.xlsx": workbook(GOOD), "neg.xlsx": workbook(["2024 年导出", "评论", *BAD])},
        {"pos.csv": lines(f'"{text}"' for text in GOOD), "neg.csv": lines(["text", *BAD])},
    ],
    ids=["txt", "suffixes", "workbooks", "csv"],
)
def test_a_file_for_each_class_needs_no_setting(write, name, files):
    data = load(write(name, files))
    assert (data.texts, data.labels) == (BAD + GOOD, ["neg"] * 3 + ["pos"] * 3)


def test_files_for_each_class_may_be_split_in_train_and_test(write):
    files = {f"{part}/{label}.txt": lines(GOOD) for part in ("train", "test") for label in ("pos", "neg")}
    reading = load(write("set", files)).reading
    assert (reading.parts, reading.classes) == ({"train": 6, "test": 6}, {"neg": 6, "pos": 6})


def test_workbooks_with_several_sheets_take_the_key_sheet(write, tmp_path):
    folder = write("set", {"about.md": "x"})
    for label in ("pos", "neg"):
        with xlsxwriter.Workbook(folder / f"{label}.xlsx") as book:
            book.add_worksheet("notes").write_column(0, 0, BAD)
            book.add_worksheet("texts").write_column(0, 0, GOOD)
    with pytest.raises(InputError, match="`sheet`"):
        load(folder)
    assert load(folder, sheet="texts").texts == GOOD * 2


def test_numbered_files_may_be_documents_so_the_user_is_asked(write):
    folder = write("set", {"0.txt": lines(BAD), "1.txt": lines(GOOD)})
    assert load(folder, **advised(folder, "format")).reading.classes == {"0": 3, "1": 3}


@pytest.mark.parametrize("name", PACKINGS)
def test_tables_with_labels_of_their_own_are_not_taken_for_classes(write, name):
    path = write(name, {"hotel.txt": titles("abab"), "food.txt": titles("cdcd")})
    assert load(path, **advised(path, "inside")).labels == list("cdcd")


@pytest.mark.parametrize(("name", "key"), [("set", "path"), ("set.zip", "inside")])
def test_a_workbook_of_several_columns_is_no_class(write, name, key):
    table = workbook(["text", *TITLES], ["label", *"abab"])
    path = write(name, {"hotel.xlsx": table, "food.xlsx": table})
    assert load_dataset(**{"path": path, **advised(path, key)}).labels == list("abab")


@pytest.mark.parametrize("name", PACKINGS)
def test_train_dev_test_and_class_files_are_a_given_split_with_class_names(write, name):
    files = {"train.txt": titles("0101"), "dev.txt": titles("000"), "test.txt": titles("01")}
    files |= {"class.txt": "体育\r\n财经\r\n", "vocab.pkl": "x"}
    data = load(write(name, {f"THUCNews/data/{file}": content for file, content in files.items()}))
    assert (data.texts, data.labels) == (TITLES + TITLES[:2], ["体育", "财经"] * 3)
    assert (data.reading.parts, data.reading.skipped["other_part"].count) == ({"train": 4, "test": 2}, 2)


@pytest.mark.parametrize("names", [("news.train.txt", "news.val.txt"), ("dev.tsv", "test.tsv")])
def test_dev_stands_in_for_a_missing_part(write, names):
    data = load(write("set", dict(zip(names, [titles("abab"), titles("ab")], strict=True))))
    assert data.reading.parts == {"train": 4, "test": 2}


@pytest.mark.parametrize(
    ("labels", "listed", "expected"),
    [
        ("1212", "sport\nmoney", ["sport", "money"]),
        ("0202", "sport\nart\nmoney", ["sport", "money"]),
        ("7373", "3\tmoney\n7\tsport", ["sport", "money"]),
        ("1010", "sport 1\nmoney 0", ["sport", "money"]),
        ("1212", "sport\nmoney\nart", ["1", "2"]),  # from 0 or from 1?
        ("abab", "b\na", ["a", "b"]),
    ],
)
def test_a_class_list_names_the_labels_only_where_its_numbering_is_certain(write, labels, listed, expected):
    assert load(write("set", {"train.txt": titles(labels), "classes.txt": listed})).labels[:2] == expected


def test_the_names_of_a_class_list_serve_other_keys(write):
    folder = write("set", {"train.txt": titles("0120"), "class.txt": "sport\nmoney\nart"})
    data = load(folder, classes=["sport", "cash"], class_names={"money": "cash"})
    assert data.labels == ["sport", "cash", "sport"]


def test_a_class_list_is_part_of_the_fingerprint(write, tmp_path):
    source = Source(path=write("set", {"train.txt": titles("0101"), "class.txt": "a\nb"}))
    before = survey(source, tmp_path).fingerprint
    write("set/class.txt", "b\na")
    assert survey(source, tmp_path).fingerprint != before


@pytest.mark.parametrize("name", PACKINGS)
@pytest.mark.parametrize("test", ["x\n1\n2\n", "x,label\n1,\n2,\n"])
def test_a_test_file_without_labels_is_left_for_predict(write, name, test):
    data = load(write(name, {"train.csv": "x,label\n1,a\n2,b\n", "test.csv": test}))
    assert (data.table["x"].tolist(), data.reading.parts) == ([1, 2], {})
    assert data.reading.left_out("files")["unlabelled_test"].examples[0].endswith("test.csv")


def test_the_column_that_a_test_file_lacks_is_the_label(write):
    rows = "sold,sex,age\n" + "0,m,1\n1,f,2\n" * 9
    assert (
        load(write("set", {"train.csv": rows, "test.csv": "sex,age\nm,3\n"})).reading.label_column == "sold"
    )


def test_a_labelled_test_file_that_lacks_a_feature_is_refused(write):
    path = write("set", {"train.csv": "x,z,label\n1,1,a\n2,2,b\n", "test.csv": "x,label\n1,a\n"})
    assert load(path, **advised(path, "inside")).table["z"].tolist() == [1, 2]


def test_several_training_files_are_chosen_among_or_read_as_classes(write):
    files = {f"{part}_{label}.txt": titles("abab") for part in ("train", "test") for label in ("pos", "neg")}
    folder = write("set", files)
    assert load(folder, **advised(folder, "format"), label_pattern="_([a-z]+)").reading.classes["pos"] == 8
    assert len(load_dataset(train=folder / "train_pos.txt", test=folder / "test_pos.txt")) == 8


@pytest.mark.parametrize("name", PACKINGS)
def test_the_only_table_of_a_folder_is_read(write, name):
    assert load(write(name, {"titles.tsv": titles("abab"), "about.txt": "x"})).texts == TITLES


def test_class_folders_win_over_lists_beside_them(write, news):
    assert load(write("set", news | {"train.txt": "x", "test.txt": "y"})).ids == list(news)


TREC = {
    "trec/data/000/000": MAIL.format("offer"),
    "trec/data/000/001": MAIL.format("lunch"),
    "trec/data/001/000": MAIL.format("prize"),
    "trec/full/index": "spam ../data/000/000\nham ../data/000/001\nspam ../data/001/000\n",
    "trec/delay/index": "Spam ../data/000/000\nHam ../data/000/001\n",
}


@pytest.mark.parametrize("name", [*PACKINGS, "set/trec/full", "set/trec/full/index"])
def test_an_index_gives_the_labels_of_the_files_that_it_lists(write, tmp_path, name):
    write(name.partition("/")[0], TREC)
    data = load(tmp_path / name)
    assert data.labels == ["spam", "ham", "spam"]
    assert data.texts == ["offer\n\nbody", "lunch\n\nbody", "prize\n\nbody"]


@pytest.mark.parametrize("name", PACKINGS)
def test_one_of_several_indexes_is_named(write, name):
    path = write(name, {member.replace("full", "partial"): content for member, content in TREC.items()})
    assert load(path, **advised(path, "inside")).labels == ["Spam", "Ham"]


@pytest.mark.parametrize(
    "index",
    [
        "docs/a b.txt 1\ndocs/2.txt 0\ndocs/3.txt 0",
        'file,label\r\n"docs/a b.txt",1\r\n\r\ndocs\\2.txt,0\r\n./docs/3.txt,0\r\ndocs/3.txt,0\r\n',
        "1\tdocs/a b.txt\n0\tdocs/2.txt\n0\tdocs/3.txt\n".encode("utf-16"),
        "List of files;\ndocs/a b.txt;1;\n;;\ndocs/2.txt;0;\ndocs/3.txt;0;\n",
        "id,file,label\nA7,docs/a b.txt,1\nA8,docs/2.txt,0\nA9,docs/3.txt,0\n",
        ",label,file\n0,1,docs/a b.txt\n1,0,docs/2.txt\n2,0,docs/3.txt\n",
    ],
    ids=range(6),
)
def test_an_index_may_have_either_order_and_a_header(write, index):
    folder = write(
        "set", {"docs/a b.txt": "one", "docs/2.txt": "two", "docs/3.txt": "three", "all.txt": index}
    )
    data = load(folder / "all.txt")
    assert (data.texts, data.labels) == (["one", "two", "three"], ["1", "0", "0"])


def test_an_index_with_two_columns_of_classes_is_not_studied_by_its_file_names(write):
    rows = [f"docs/{label} news {n}.txt,{label},{part}" for n in range(3) for label, part in ("ax", "by")]
    files = {row.split(",")[0]: "a text" for row in rows} | {"all.csv": lines(["file,label,part", *rows])}
    path = write("set", files) / "all.csv"
    assert list(load(path, **advised(path, "ignore")).table) == ["part"]


def test_a_table_of_texts_may_name_files(write):
    rows = [f"{n}.png,{text},{n % 2}" for n, text in enumerate(TITLES)]
    files = {f"{n}.png": "" for n in range(4)} | {"all.csv": lines(["file,text,label", *rows])}
    assert load(write("set", files) / "all.csv").texts == TITLES


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("ham ../data/9", "line 4: there is no file ../data/9"),
        ("ham", "line 4: it is not a label and a path"),
    ],
)
def test_a_fault_in_an_index_is_named_by_its_line(write, last, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write("set", TREC | {"trec/full/index": TREC["trec/full/index"] + last}))


def test_an_index_in_an_archive_reaches_no_file_outside_it(write):
    index = TREC["trec/full/index"] + f"ham {write('own.txt', 'private')}"
    with pytest.raises(InputError, match="line 4: there is no file"):
        load_dataset(write("set.zip", TREC | {"trec/full/index": index}))


def test_the_labels_of_a_second_file_are_part_of_the_fingerprint(write, tmp_path):
    source = Source(path=write("t.csv", "x,z\n1,2\n3,4\n"), labels=write("labels.csv", "label\na\nb\n"))
    before = survey(source, tmp_path).fingerprint
    write("labels.csv", "label\nb\na\n")
    assert survey(source, tmp_path).fingerprint != before


def test_a_label_in_an_index_is_part_of_the_fingerprint(write, tmp_path):
    source = Source(path=write("set", TREC))
    before = survey(source, tmp_path).fingerprint
    write("set/trec/full/index", TREC["trec/full/index"].replace("spam", "ham", 1))
    assert survey(source, tmp_path).fingerprint != before


@pytest.mark.parametrize(
    ("folder", "parts", "classes", "one"),
    [("short_zh/thucnews_titles", (10000, 10000), 10, "sports"), ("csl", (8000, 1000), 13, "工学")],
)
def test_a_published_split_folder_loads_as_it_is(real_data, folder, parts, classes, one):
    reading = load(real_data / folder).reading
    assert (tuple(reading.parts.values()), len(reading.classes)) == (parts, classes)
    assert one in reading.classes
