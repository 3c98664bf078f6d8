import pytest

from featsieve import InputError, load_dataset
from featsieve.config.source import Source
from featsieve.datasets.decoding import decode
from featsieve.datasets.survey import survey

REVIEW = "这家酒店的服务很好，房间也干净。早餐品种丰富，离地铁站只有五分钟路程，晚上比较安静。"
TRADITIONAL = (
    "今天的足球比賽非常精彩，觀眾都很高興。經濟發展帶來許多機會，也造成環境問題。"
    "醫生建議病人按時服藥，注意休息，並且每週運動三次以維持健康。學校圖書館晚上十點關門。"
)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("很好", "gbk"),
        ("太差", "gbk"),
        ("＝" * 600 + TRADITIONAL * 10, "big5"),
        ("An abstract in English.\n" * 5000 + REVIEW, "gbk"),
        ("赞赞！！！~~~★☆★☆", "utf-8"),
        ("Herr Müller wohnt in Köln.", "cp1252"),
    ],
    ids=range(6),
)
def test_a_text_comes_back_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding), None).text == text


def test_a_declared_encoding_wins_over_valid_utf8():
    assert decode("学习".encode("gbk"), "gb2312").text == "学习"


@pytest.mark.parametrize("values", [("男", "女"), ("是", "否"), ("正常", "违约")])
@pytest.mark.parametrize("pairs", [1, 3, 20])
def test_a_gbk_table_with_few_different_characters_is_read(write, values, pairs):
    rows = "age,label\n" + "31,{}\n42,{}\n".format(*values) * pairs
    assert load_dataset(write("t.csv", rows.encode("gbk"))).labels[:2] == list(values)


def test_a_few_accents_in_a_table_of_numbers_are_found():
    text = "0.25," * 1500 + "Köln,Müller\n" * 20 + "0.25," * 5000
    assert decode(text.encode("cp1252"), None).text == text


def test_a_western_table_keeps_its_accents(write):
    data = load_dataset(write("t.csv", ("Größe,label\n" + "31,Müller\n42,PROMOÇÃO\n" * 20).encode("cp1252")))
    assert (list(data.table), data.labels[:2]) == (["Größe"], ["Müller", "PROMOÇÃO"])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_damaged_table_is_refused_with_the_encoding_that_reads_it(write, encoding):
    rows = "x,label\n" + "1,Paris\n" * 3000 + f"2,{REVIEW}\n" * 5
    table = write("t.csv", rows.encode(encoding) + b"3,Par\xff is\n")
    with pytest.raises(InputError, match=rf"t\.csv.*damaged byte.*--encoding.*{encoding}"):
        load_dataset(table)
    data = load_dataset(table, encoding=encoding)
    assert (data.labels[-2], data.reading.undecodable_bytes) == (REVIEW, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5"])
def test_a_damaged_document_is_read_in_the_encoding_of_the_others(write, encoding):
    whole = (TRADITIONAL * 5).encode(encoding)
    data = load_dataset(write("news", {"a/0": whole + b"\xff\n", "a/1": whole, "b/1": whole, "b/2": "x"}))
    assert (data.texts[0], data.reading.undecodable_bytes) == (TRADITIONAL * 5 + "\ufffd\n", 1)


def test_a_document_that_changes_its_encoding_is_refused(write):
    text = f"{REVIEW}\n" * 60
    with pytest.raises(InputError, match=r"a/1 is garbled when read as utf-8"):
        load_dataset(write("news", {"a/1": text.encode() + text.encode("gbk"), "b/1": text * 500}))


def test_a_byte_order_mark_declares_the_encoding_of_a_damaged_table(write):
    rows = "review,label\n" + f"{REVIEW},好\n" * 20
    data = load_dataset(write("t.csv", rows.encode("utf-8-sig") + b"\xff," + "差\n".encode()))
    assert (data.reading.classes, data.reading.undecodable_bytes) == ({"好": 20, "差": 1}, 1)


@pytest.mark.parametrize("shift", range(3))
@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_look_that_ends_inside_a_character_finds_the_encoding(write, tmp_path, encoding, shift):
    rows = "review,label\n" + "x" * shift + f"{REVIEW},好\n" * 3000
    assert survey(Source(path=write("t.csv", rows.encode(encoding))), tmp_path).kind == "text"


def test_a_corpus_in_another_encoding_is_refused_and_read_once_it_is_declared(write):
    text = "Привет, как дела? Сегодня хорошая погода, и мы идём гулять в парк."
    folder = write("news", {name: text.encode("koi8-r") for name in ("a/1", "b/1")})
    with pytest.raises(InputError, match="--encoding"):
        load_dataset(folder)
    assert load_dataset(folder, encoding="koi8-r").texts == [text, text]


def test_a_damaged_document_in_another_encoding_is_not_garbled_unseen(write):
    whole = (TRADITIONAL * 50).encode("gbk")
    folder = write("news", {"a/0.txt": b"\xff" + "這是好的\n".encode() * 9, "a/1": whole, "b/1": whole})
    with pytest.raises(InputError, match=r"a/0\.txt.*`encoding`"):
        load_dataset(folder)


def test_gbk_with_a_stray_byte_or_cut_short_is_read(write):
    gbk = REVIEW.encode("gbk")
    data = load_dataset(
        write("news", {"a/1": gbk * 20 + b"\xff" + gbk, "b/1": gbk[:-1], "b/2": gbk, "b/3": gbk})
    )
    assert [text[:4] for text in data.texts] == ["这家酒店"] * 4
    assert data.reading.undecodable_bytes == 2


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("一\r二\n三\n", ["一 二", "三"]),
        ("一\r二\r\n三\r\n", ["一 二", "三"]),
        ("一\r二\r三", ["一", "二", "三"]),
        ("一\r\r\n二\r\r\n", ["一", "二"]),
    ],
)
def test_a_lone_cr_ends_a_line_only_where_most_lines_end_so(write, content, texts):
    data = load_dataset(write("set", {"a.txt": content, "b.txt": "x"}), format="lines")
    assert data.texts == [*texts, "x"]


def test_gbk_that_is_half_punctuation_is_not_taken_for_big5():
    text = "音乐，舞台，电影。" * 9
    assert decode(text.encode("gbk"), None).text == text
