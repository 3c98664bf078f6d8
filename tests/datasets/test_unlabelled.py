import io

import pytest
from PIL import Image

from featsieve import InputError, load_dataset
from featsieve.config.source import Source
from featsieve.datasets.unlabelled import read_unlabelled
from featsieve.export.recipe import reader_keys

REVIEWS = "id,review,label\n1,很好,a\n2,太差,b\n"


def reader_like(path, **keys):
    reading = load_dataset(path, **keys).reading
    before = reading.model_copy(deep=True)

    def read(new, **given):
        (batch,) = read_unlabelled(new, reader_keys(Source.parse({"path": path, **keys})) | given, reading)
        assert reading == before
        return batch

    return read


def columns(batch):
    return {name: list(batch.inputs.get(at)) for at, name in enumerate(batch.inputs.names)}


def test_a_stream_gives_a_text_a_line_with_empty_and_repeated_ones(write, news):
    content = io.BytesIO("今天的比赛很好\r\n\r\n今天的比赛很好".encode("gbk"))
    batch = reader_like(write("news", news), encoding="utf-8")(content)
    assert (batch.ids, batch.texts) == (["1", "2", "3"], ["今天的比赛很好", "", "今天的比赛很好"])


def test_a_text_file_is_read_as_the_training_texts_were(write, news):
    new = write("new.txt", "很好\n太差\n")
    assert reader_like(write("news", news))(new).texts == ["很好\n太差\n"]
    assert reader_like(write("t.csv", REVIEWS))(new).texts == ["很好", "太差"]


def test_a_txt_table_like_the_training_one_is_a_table(write):
    read = reader_like(write("train.txt", "很好\t1\n太差\t0\n"), text=1, label=2)
    assert read(write("test.txt", "不错\t1\n一般\t0\n")).texts == ["不错", "一般"]


@pytest.mark.parametrize("name", ["new", "new.zip"])
def test_a_folder_of_any_depth_gives_a_row_a_file(write, news, name):
    files = {
        "1.txt": "",
        "a/b/2.html": "<p>网页</p>",
        "a/3": "From: a\nSubject: hi\n\nthere",
        ".DS_Store": "",
    }
    batch = reader_like(write("news", news))(write(name, files))
    assert (batch.ids, batch.texts) == (["1.txt", "a/3", "a/b/2.html"], ["", "hi\n\nthere", "网页"])


@pytest.mark.parametrize(
    "content",
    ["x,REVIEW\n1,不错\n,\n3,不错\n", "review\n不错\n\n不错\n", "不错\n\n不错\n", "7,不错\n8,\n9,不错\n"],
)
def test_the_text_column_is_matched_and_every_row_kept(write, content):
    assert reader_like(write("t.csv", REVIEWS))(write("new.csv", content)).texts == ["不错", "", "不错"]


def test_a_table_gets_the_training_columns(write):
    read = reader_like(write("t.csv", "x,code,label\n1,a,p\n2,7,q\n"))
    assert columns(read(write("new.csv", "extra,Code,x\n0,7.0,\n0,8,2.5\n"))) == {
        "x": ["", "2.5"],
        "code": ["7.0", "8"],
    }
    assert columns(read(io.BytesIO(b"x,code\n5,a\n")))["x"] == ["5"]
    with pytest.raises(InputError, match="lacks the column 'code'"):
        read(write("new.csv", "x,kode\n1,a\n"))


@pytest.mark.parametrize("content", ["5,6\n", "p,5,6\n"])
def test_without_a_header_the_label_may_be_left_out(write, content):
    read = reader_like(write("t.data", "p,1,2\nq,3,4\n"), label=1)
    assert columns(read(write("new.data", content))) == {"column_2": ["5"], "column_3": ["6"]}


def test_an_image_gives_a_row_of_pixels(tmp_path):
    for label in "ab":
        (tmp_path / label).mkdir()
        Image.new("L", (2, 1), ord(label)).save(tmp_path / label / "1.png")
    assert reader_like(tmp_path)(tmp_path / "b/1.png").table.to_numpy().tolist() == [[98, 98]]


@pytest.mark.parametrize("rows", [1, 40])
def test_garbled_input_is_refused_and_a_declared_encoding_mends_it(write, rows):
    read = reader_like(write("t.csv", REVIEWS))
    new = write(
        "new.csv", ("id,review\n" + "1,这家酒店的服务很好，房间也干净。\n" * rows).encode() + b"2,\xff\n"
    )
    with pytest.raises(InputError, match=r"new\.csv.*--encoding"):
        read(new)
    assert read(new, encoding="utf-8").texts[-2:] == ["这家酒店的服务很好，房间也干净。", "\ufffd"]


def test_input_in_another_encoding_than_declared_is_refused(write):
    with pytest.raises(InputError, match=r"^standard input is garbled"):
        reader_like(write("t.csv", REVIEWS))(io.BytesIO("服务很好\n".encode("gbk") * 40), encoding="utf-8")


@pytest.mark.parametrize("content", ["id,review\n1,不错\n2,一般\n", "review\n不错\n一般\n", "不错\n一般\n"])
def test_a_piped_table_is_told_by_its_header(write, news, content):
    for trained in (write("t.csv", REVIEWS), write("news", news)):
        assert reader_like(trained)(io.BytesIO(content.encode())).texts == ["不错", "一般"]


def test_a_message_calls_a_pipe_standard_input(write):
    with pytest.raises(InputError, match=r"^standard input lacks the column 'x'"):
        reader_like(write("t.csv", "x,z,label\n1,2,p\n2,3,q\n"))(io.BytesIO(b"w,z\n1,2\n"))


@pytest.mark.parametrize(
    "content", ["id,date,title\n1,2024-01-02,今天的比赛非常精彩好看\n", "今天的比赛非常精彩好看,0,1\n"]
)
def test_a_column_that_is_no_text_is_not_classified_for_its_position(write, content):
    read = reader_like(write("train.csv", "1,很好,a\n2,太差,b\n"), text=2, label=3)
    with pytest.raises(InputError, match=r"column 2, but here column [13] holds the text.*--text"):
        read(write("new.csv", content))


def test_a_header_that_training_lacked_is_no_text(write):
    read = reader_like(write("train.csv", "很好,a\n太差,b\n"), text=1, label=2)
    assert read(write("new.csv", "title\n很好\n太差\n")).texts == ["很好", "太差"]
