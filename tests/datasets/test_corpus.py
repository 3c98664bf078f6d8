import io
import tarfile

import docx
import numpy as np
import pytest
from PIL import Image

from featsieve import InputError, load_dataset
from featsieve.config.source import Source
from featsieve.datasets import dataset
from featsieve.datasets.loading import Reading, read_batches


def contents(data):
    return dict(zip(data.ids, data.texts, strict=True))


@pytest.mark.parametrize("name", ["news", "news.zip", "NEWS.ZIP", "news.tar", "news.tar.gz", "news.tar.xz"])
@pytest.mark.parametrize("wrapper", ["", "./", "download/语料/"])
def test_folders_and_archives_give_the_same_rows_in_the_same_order(write, news, name, wrapper):
    data = load_dataset(write(name, {wrapper + member: news[member] for member in reversed(news)}))
    assert list(contents(data).items()) == list(news.items())
    assert data.rows.to_dict("list") == {
        "id": list(news),
        "label": ["体育", "体育", "财经"],
        "part": [""] * 3,
        "group": [""] * 3,
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_the_encoding_does_not_change_the_texts(write, news, encoding):
    assert contents(load_dataset(write("news", {k: v.encode(encoding) for k, v in news.items()}))) == news


def test_big5_and_crlf_are_read(write):
    text = "今天的足球比賽非常精彩，\n觀眾都很高興，這是我們的勝利。"
    data = text.replace("\n", "\r\n").encode("big5")
    assert load_dataset(write("news", {"a/1": data, "b/1": data})).texts == [text, text]


def test_a_text_with_nul_bytes_is_not_taken_for_binary(write):
    text = "中华人民共和国法律" + "\0" * 30
    assert (
        load_dataset(write("law", {"a/1": text.encode("gbk"), "b/1": text[:9].encode("gbk")})).texts[0]
        == text
    )


def test_undecodable_bytes_are_counted_but_a_replacement_character_is_not(write):
    folder = write("news", {"a/1": b"ab\xff\xffc", "b/1": "\ufffd", "b/2": ""})
    data = load_dataset(folder, encoding="utf-8")
    assert data.texts == ["ab\ufffd\ufffdc", "\ufffd", ""]
    assert (data.reading.undecodable_bytes, data.reading.undecodable_files.examples) == (2, ["a/1"])


@pytest.mark.parametrize(("saved", "declared"), [("gbk", "utf-8"), ("utf-8", "gbk")])
def test_a_wrong_declared_encoding_is_refused(write, news, saved, declared):
    folder = write("news", {name: (f"{text}\n" * 40).encode(saved) for name, text in news.items()})
    with pytest.raises(InputError, match=r"garbled.*`encoding`"):
        load_dataset(folder, encoding=declared)


def test_a_zip_from_chinese_windows_has_readable_classes(write):
    # zipfile writes only ASCII or UTF-8 names, so the bytes are swapped afterwards.
    path = write("news.zip", {"AAAA/1.txt": "one", "BBBB\\1.txt": "two"})
    packed = path.read_bytes().replace(b"AAAA", "体育".encode("gbk")).replace(b"BBBB", "财经".encode("gbk"))
    path.write_bytes(packed)
    assert contents(load_dataset(path)) == {"体育/1.txt": "one", "财经/1.txt": "two"}


@pytest.mark.parametrize("name", ["news", "news.zip"])
def test_stray_files_are_neither_documents_nor_classes(write, news, name):
    strays = [
        ".DS_Store",
        "体育/Thumbs.db",
        "__MACOSX/体育/._1.txt",
        ".ipynb_checkpoints/1.txt",
        "体育/1.txt~",
    ]
    data = load_dataset(write(name, news | dict.fromkeys([*strays, "codes.txt", "财经/chart.pdf"], "x")))
    assert contents(data) == news
    skipped = {reason: tally.count for reason, tally in data.reading.skipped.items()}
    assert skipped == {"stray": 5, "outside_classes": 1, "not_a_document": 1}


def test_train_and_test_halves_are_found(write):
    files = {f"set/20news-{part}/{label}/1": part for part in ("train", "test", "dev") for label in "ab"}
    folder = write("news", files)
    for data in (
        load_dataset(folder),
        load_dataset(train=folder / "set/20news-train", test=folder / "set/20news-test"),
    ):
        assert data.ids == ["train/a/1", "train/b/1", "test/a/1", "test/b/1"]
        assert data.parts == data.texts
        assert data.reading.parts == {"train": 2, "test": 2}


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (["a/1.txt", "a/2.txt"], "only one class"),
        (["1.txt", "2.txt"], "format: lines"),
        (["x/a/1", "x/b/1", "y/a/1"], "a level too high"),
        (["normal/1", "spam/1", "train/1"], r"classes: \[normal, spam\]"),
        (["a/1.pdf", "b/1.pdf"], "holds no text"),
        (["2023.csv", "2024.csv"], "holds tables"),
    ],
)
def test_a_wrong_folder_is_explained(write, members, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write("news", dict.fromkeys(members, "text")))


def test_classes_are_chosen_and_renamed(write):
    folder = write("news", {f"{label}/deep/1": "x" for label in ("1", "2", "3", "test")})
    data = load_dataset(folder, classes=[1, "two"], class_names={2: "two"})
    assert data.labels == ["1", "two"]
    with pytest.raises(InputError, match="Did you mean 'test'"):
        load_dataset(folder, classes=[1, "tests"])


def test_inside_picks_a_folder_or_a_table_of_an_archive(write, news):
    files = {f"repo/data/{name}": text for name, text in news.items()}
    path = write("repo.tar.gz", files | {"repo/src/a/1.txt": "x", "repo/t.csv": "x,label\n1,a\n2,b\n"})
    assert contents(load_dataset(path, inside="data")) == news
    assert load_dataset(path, inside="t.csv").table["x"].tolist() == [1, 2]
    with pytest.raises(InputError, match="Did you mean 'data'"):
        load_dataset(path, inside="date")


def test_label_pattern_takes_the_class_from_the_name(write):
    folder = write("mail", {"ham_1.txt": "a", "sub/spam_2.txt": "b", "notes.txt": "c"})
    data = load_dataset(folder, label_pattern=r"^(\w+)_\d")
    assert (data.labels, data.reading.skipped["no_pattern"].examples) == (["ham", "spam"], ["notes.txt"])
    with pytest.raises(InputError, match="matches no file"):
        load_dataset(folder, label_pattern="zzz")


def test_the_cap_draws_a_seeded_sample_that_a_larger_one_holds(write):
    folder = write("news", {f"a/{i}": "x" for i in range(40)} | {"b/1": "y"})
    five = load_dataset(folder, max_per_class=5)
    assert five.reading.classes == {"a": 5, "b": 1}
    assert set(five.ids) < set(load_dataset(folder, max_per_class=10).ids)
    assert five.ids != load_dataset(folder, max_per_class=5, sample_seed=1).ids


@pytest.mark.parametrize("name", ["reviews", "reviews.zip", "reviews.tar.gz"])
def test_a_file_of_lines_is_a_class(write, name):
    files = {
        "pos.txt": "很好，我们非常满意\r\n\r\n不错\r\n".encode("gbk"),
        "neg.txt": "太差",
        "load.py": "pass",
    }
    data = load_dataset(write(name, files), format="lines")
    assert contents(data) == {"neg.txt:1": "太差", "pos.txt:1": "很好，我们非常满意", "pos.txt:3": "不错"}
    assert data.labels == ["neg", "pos", "pos"]


def test_texts_stream_in_batches(write, tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "BATCH_CHARACTERS", 2000)
    source, reading = Source(path=write("news", {f"{i % 2}/{i}": "x" * 1000 for i in range(5)})), Reading()
    assert [len(batch) for batch in read_batches(source, tmp_path, reading)] == [2, 2, 1]
    assert Reading.model_validate_json(reading.model_dump_json()).classes == {"0": 3, "1": 2}
    assert len(load_dataset(source.path).rows) == 5


def test_the_digest_follows_contents_and_classes_only(write):
    def digest(name, files):
        return load_dataset(write(name, files)).reading.digest

    first = digest("one", {"a/1": "x", "b/1": "y"})
    assert first == digest("two.zip", {"top/b/9": "y", "top/a/8": "x"})
    assert first != digest("three", {"a/1": "y", "b/1": "x"})


def test_members_cannot_leave_the_archive_and_links_are_not_followed(write, tmp_path):
    path = write("deep/news.tar", {"a/1": "x", "../b/1": "y", "/b/2": "z"})
    with tarfile.open(path, "a") as archive:
        for name, kind, target in [
            ("a/2", tarfile.SYMTYPE, write("own.txt", "mine")),
            ("a/3", tarfile.LNKTYPE, "a/1"),
        ]:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = kind, str(target)
            archive.addfile(link)
    before = set(tmp_path.rglob("*"))
    assert contents(load_dataset(path)) == {"a/1": "x", "a/3": "x", "b/1": "y", "b/2": "z"}
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("target", ["link", "nowhere", ".", "..", "../..", "../财经"])
def test_a_link_in_a_circle_or_to_nothing_new_is_skipped_and_counted(write, news, target):
    folder = write("news", news)
    write("beside/1.txt", "not of this corpus")
    (folder / "体育" / "link").symlink_to(target)
    data = load_dataset(folder)
    assert (contents(data), data.reading.skipped["link"].examples) == (news, ["体育/link"])


def test_a_link_to_a_folder_elsewhere_is_a_class(write, news):
    folder = write("news", news)
    (folder / "art").symlink_to(write("elsewhere", {"1.txt": "x"}))
    assert contents(load_dataset(folder)) == news | {"art/1.txt": "x"}


def test_a_test_folder_is_skipped_unasked_only_if_it_is_far_smaller_than_the_classes(write):
    files = {f"{label}/{n}": "x" for label in ("bug", "docs") for n in range(11)}
    folder = write("tickets", {**files, "test/1": "x"})
    reading = load_dataset(folder).reading
    assert (list(reading.classes), reading.left_out("classes")["class"].examples) == (
        ["bug", "docs"],
        ["test"],
    )
    write("tickets/test/2", "x")
    with pytest.raises(InputError, match=r"'test' may be a part.*`classes"):
        load_dataset(folder)
    reading = load_dataset(folder, classes=["bug", "test"]).reading
    assert (reading.classes, reading.skipped["class"].examples) == ({"bug": 11, "test": 2}, ["docs"])


def test_word_files_are_read_with_their_tables(write):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("合同").add_run("条款")
    document.add_table(1, 1).cell(0, 0).text = "甲方"
    document.save(saved)
    data = load_dataset(write("set", {"a/1.docx": saved.getvalue(), "b/1.txt": "x", "c/1.txt": "y"}))
    assert (data.labels, data.texts[0]) == (["a", "b", "c"], "合同条款\n\n甲方")
    with pytest.raises(InputError, match=r"a/2\.docx cannot be read"):
        load_dataset(write("set", {"a/2.docx": "not a zip"}))


@pytest.mark.parametrize("tops", [[""], ["wrapper/"], ["train/", "test/"]])
@pytest.mark.parametrize("others", ["b", "bc"])
def test_a_class_of_files_that_are_not_read_stops_the_reading(write, tops, others):
    names = ["a/1.pdf", *(f"{label}/1.txt" for label in others)]
    with pytest.raises(InputError, match=r"a' may be a class.*1\.pdf.*`classes"):
        load_dataset(write("set", {top + name: "x" for top in tops for name in names}))


def test_a_folder_of_pictures_inside_a_class_is_no_class(write):
    files = dict.fromkeys(["a/1.html", "a/1_files/logo.png", "b/1.html"], "x")
    assert load_dataset(write("set", files)).labels == ["a", "b"]


@pytest.mark.parametrize("name", ["news.zip", "news.tar.gz"])
@pytest.mark.parametrize("limit", [{"max_unpacked_gb": 0.001}, {"max_files": 2}, {"max_document_mb": 0.5}])
def test_input_past_a_limit_is_refused_with_the_key(write, name, limit):
    path = write(name, {f"{label}/1": "x" * 600_000 for label in "abc"})
    with pytest.raises(InputError, match=next(iter(limit))):
        load_dataset(path, **limit)


@pytest.mark.parametrize("name", ["news.zip", "news.tar.gz", "news.tar.xz"])
def test_a_truncated_archive_is_named(write, name):
    random = np.random.default_rng(0)
    path = write(name, {f"{i % 2}/{i}": random.bytes(9000).hex() for i in range(9)})
    path.write_bytes(path.read_bytes()[:40_000])
    with pytest.raises(InputError, match=f"{name} cannot be read"):
        load_dataset(path)


def picture(levels):
    content = io.BytesIO()
    Image.fromarray(np.array(levels, dtype=np.uint8)).save(content, "ppm")
    return content.getvalue()


def test_images_become_a_table_of_pixels(write):
    files = {"s1/1.pgm": picture([[0, 1, 2], [3, 4, 255]]), "s2/1.PGM": picture([[9] * 3] * 2), "README": "x"}
    data = load_dataset(write("faces", files))
    assert data.table.iloc[0].to_dict() == {
        "r1c1": 0,
        "r1c2": 1,
        "r1c3": 2,
        "r2c1": 3,
        "r2c2": 4,
        "r2c3": 255,
    }
    assert (data.labels, data.reading.image_size, data.texts) == (["s1", "s2"], (3, 2), None)


@pytest.mark.parametrize(
    ("other", "message"), [(picture([[1]]), "one size"), (b"P5 2 1 255 ", "cannot be read")]
)
def test_an_odd_image_is_named(write, other, message):
    with pytest.raises(InputError, match=f"s2/1.pgm.*{message}"):
        load_dataset(write("faces", {"s1/1.pgm": picture([[1, 2]]), "s2/1.pgm": other}))
