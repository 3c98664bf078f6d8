"""Each tuned limit of the readers, with an input on either side of it."""

from hashlib import md5

import numpy as np
import pytest

from featsieve import InputError, load_dataset
from featsieve.datasets.tables.header import most_classes
from featsieve.datasets.tables.typer import Typer
from featsieve.datasets.targets import why_names
from featsieve.text.indicators import indicators_of


@pytest.fixture
def read(write):
    def read(header, row, rows=40, **keys):
        """The Reading of a table whose cells before the label are `row(n)`."""
        lines = [f"{header},label", *(f"{row(n)},{'ab'[n % 2]}" for n in range(rows))]
        return load_dataset(write("t.csv", "\n".join(lines)), **keys).reading

    return read


def word(n):
    return "".join(chr(97 + byte % 26) for byte in md5(str(n).encode()).digest()[:6])


@pytest.mark.parametrize(("length", "used"), [(50, True), (51, False)])
def test_long_cells_beside_a_text_are_another_text_and_no_categories(read, length, used):
    assert bool(read("text,kind", lambda n: f"hi,{'uv'[n % 2] * length}", text="text").columns) == used


@pytest.mark.parametrize(("distinct", "used"), [(37, True), (38, False)])
def test_a_name_for_nearly_every_row_is_no_feature_beside_a_text(read, distinct, used):
    assert bool(read("text,who", lambda n: f"hi,{word(n % distinct)}", text="text").columns) == used


def test_a_text_beside_many_numbers_is_asked_about(read):
    assert read("text,a,b,c,d,e", lambda n: "hi" + f",{n}" * 5).kind == "text"
    with pytest.raises(InputError, match="both text and many columns of numbers"):
        read("text,a,b,c,d,e,f", lambda n: "hi" + f",{n}" * 6)


@pytest.mark.parametrize(("words", "kind"), [(6, "table"), (7, "text")])
def test_among_other_columns_a_sentence_is_a_text_and_an_address_is_not(read, words, kind):
    assert read("a,b,c,d", lambda n: "1,2,3," + f"{word(n)} " * words).kind == kind


@pytest.mark.parametrize(("width", "kind"), [(100, "text"), (101, "table")])
def test_no_text_is_looked_for_in_a_wide_table(read, width, kind):
    header = ",".join(["text", *map(word, range(width - 2))])
    assert read(header, lambda n: "hi" + ",u" * (width - 2), rows=4).kind == kind


@pytest.mark.parametrize(("titles", "found"), [(29, True), (30, False)])
def test_the_header_is_looked_for_among_the_first_rows(write, titles, found):
    path = write("t.csv", "Report,,,\n" * titles + "x,y,z,label\n" + "1,2,3,a\n2,3,4,b\n" * 40)
    assert load_dataset(path, label=4).reading.header == found


@pytest.mark.parametrize(("first", "is_header"), [("好" * 11, True), ("好" * 12, False)])
def test_a_first_cell_as_long_as_a_short_sentence_is_no_name(write, first, is_header):
    rows = "".join(f"{'很' * 30}{chr(0x4E00 + n)},{'ab'[n % 2]}\n" for n in range(20))
    assert load_dataset(write("t.csv", f"{first},c\n{rows}"), text=1, label=2).reading.header == is_header


def test_a_guessed_label_has_few_values_for_its_rows():
    assert [most_classes(rows) for rows in (3, 10, 100, 10_000)] == [2, 5, 20, 200]


@pytest.mark.parametrize(("classes", "refused"), [(20, False), (21, True)])
def test_many_labels_of_one_row_each_are_names(classes, refused):
    assert bool(why_names({word(n): 1 for n in range(classes)})) == refused


@pytest.mark.parametrize(("files", "are_classes"), [(100, True), (101, False)])
def test_very_many_files_of_lines_are_not_a_class_each(write, files, are_classes):
    folder = write("set", {f"{word(n)}.txt": "a\nb\nc" for n in range(files)})
    if are_classes:
        assert len(load_dataset(folder).reading.classes) == files
    else:
        with pytest.raises(InputError, match="no folder per class"):
            load_dataset(folder)


def test_a_split_is_found_among_a_few_notes_but_not_in_a_corpus(write):
    tables = dict.fromkeys(["train.csv", "test.csv"], "x,label\n1,a\n2,b\n")
    folder = write("set", tables | {f"{n}.md": "note" for n in range(10)})
    assert load_dataset(folder).reading.parts == {"train": 2, "test": 2}
    with pytest.raises(InputError, match="no folder per class"):
        load_dataset(write("set", {"10.md": "note"}))


def test_a_spreadsheets_serial_number_is_not_taken_for_days_since_1970():
    assert Typer("t", [1]).days("day", np.array([36_500.0]), None).tolist() == [36_500]
    with pytest.raises(InputError, match="holds dates"):
        Typer("t", [1]).days("day", np.array([45_000.0]), None)


@pytest.mark.parametrize(
    ("damaged", "characters", "refused"),
    [(20, 100, False), (21, 100, True), (21, 4000, True), (21, 4400, False)],
)
def test_a_declared_encoding_that_leaves_many_bytes_undecoded_is_refused(write, damaged, characters, refused):
    folder = write("set", {"a/1": b"\xff" * damaged, "b/1": "x" * characters})
    if refused:
        with pytest.raises(InputError, match="garbled"):
            load_dataset(folder, encoding="utf-8")
    else:
        assert load_dataset(folder, encoding="utf-8").reading.undecodable_bytes == damaged


def test_a_column_beside_a_text_gives_a_bounded_number_of_terms():
    assert len(list(indicators_of("kind", np.arange(300.0), list(map(word, range(300)))))) == 200
    cuts = [each.value for each in indicators_of("amount", np.arange(1001.0), None)]
    assert cuts == [20, 100, 200, 300, 400, 500, 600, 700, 800, 900, 950, 1000]
