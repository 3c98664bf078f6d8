from base64 import b64encode
from email.message import EmailMessage

import pytest

from featsieve import InputError, load_dataset
from featsieve.datasets.dataset import Reading
from featsieve.datasets.unlabelled import read_unlabelled

BODY = "朱镕基今天在北京会见了来访的客人，我们都很高兴。"
HEAD = b"Received: from relay\nFrom: a@example.com\nX-UIDL: 1\n"
PAGE = """<!DOCTYPE html><html><head><meta charset="gb2312"><title>体育新闻</title>
<meta name="Keywords" content="足球"><style>p {color: red}</style><script>var a = "代码";</script></head>
<body><!-- 注释 --><p>今天的<b>比</b>赛 &amp; 训练</p><ul><li>one</li><li>two</li></ul></body></html>"""


@pytest.fixture
def text_of(write):
    def text_of(content, name="1", **keys):
        return load_dataset(write("set", {f"a/{name}": content, f"b/{name}": content}), **keys).texts[0]

    return text_of


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("name", ["1.HTML", "1"])
def test_a_page_gives_its_visible_text_whatever_it_declares(text_of, name, encoding):
    assert text_of(PAGE.encode(encoding), name) == "体育新闻\n\n足球\n\n今天的比赛 & 训练\n\none\n\ntwo"


def test_the_title_and_keywords_can_count_more(text_of):
    text = text_of(PAGE, title_weight=3)
    assert (text.count("体育新闻"), text.count("足球"), text.count("训练")) == (3, 3, 1)


@pytest.mark.parametrize(
    "headers",
    [
        b"Content-Type: text/plain; charset=gb2312\n",
        b"Content-Type: text/plain; charset=utf-8\n",
        b"Content-Type: text/plain; charset=iso-8859-1\n",
        b"Content-Type: text/plain; charset=no-such\n",
        b"Content-Type: text/plain; charset=hex\n",
        b"Content-Type: text/plain; charset=cp037\n",
        b"Content-Transfer-Encoding: base64\n",
        b'Content-Type: multipart/mixed; boundary="absent"\n',
        b"",
    ],
)
def test_a_mail_gives_subject_and_body_whatever_it_declares(text_of, headers):
    subject = b"Subject: Re: =?gb2312?B?" + b64encode("镕".encode("gbk")) + b"?=\n"
    assert text_of(HEAD + subject + headers + b"\n" + BODY.encode("gbk")) == f"Re: 镕\n\n{BODY}"


def test_a_damaged_mail_that_declares_utf8_is_read_as_that(text_of):
    mail = HEAD + b"Content-Type: text/plain; charset=UTF-8\n\n\xff" + BODY.encode()
    assert text_of(mail) == f"\ufffd{BODY}"


def test_a_raw_subject_and_a_foreign_charset_are_read(text_of):
    assert text_of(HEAD + f"Subject: {BODY}\n\nhi".encode("gbk")) == f"{BODY}\n\nhi"
    russian = "Привет, как дела? Сегодня хорошая погода."
    assert (
        text_of(HEAD + b"Content-Type: text/plain; charset=koi8-r\n\n" + russian.encode("koi8-r")) == russian
    )


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable"])
def test_one_alternative_is_read_and_no_attachment(text_of, plain, transfer):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "会见", "a@example.com"
    mail.set_content(BODY if plain else "", charset="gbk", cte=transfer)
    mail.add_alternative(f"<p>{BODY}</p><script>x</script>", subtype="html", cte=transfer)
    mail.add_attachment("附件", filename="a.txt")
    assert text_of(mail.as_bytes(), "1.eml") == f"会见\n\n{BODY}"


def test_format_text_keeps_the_headers(text_of):
    assert text_of(HEAD + b"\nhi", format="text") == HEAD.decode() + "\nhi"


def test_a_text_that_starts_with_a_colon_is_no_mail(text_of):
    assert text_of("Subject: history\nof China") == "Subject: history\nof China"


@pytest.mark.parametrize("word", ["学习", "通知", "图片"])
def test_a_declared_charset_wins_where_the_bytes_are_also_valid_utf8(text_of, word):
    subject = b"Subject: =?gb2312?B?" + b64encode(word.encode("gbk")) + b"?=\n"
    mail = HEAD + subject + b"Content-Type: text/plain; charset=gb2312\n\n" + word.encode("gbk")
    assert text_of(mail) == f"{word}\n\n{word}"


def test_the_encoding_setting_is_for_raw_bytes_and_not_for_packed_parts(text_of):
    subject = b"Subject: =?gb2312?B?" + b64encode("会见".encode("gbk")) + b"?=\n"
    mail = HEAD + subject + b"Content-Type: text/plain; charset=gb2312\n\n" + "你好".encode()
    assert text_of(mail, encoding="utf-8") == "会见\n\n你好"


@pytest.mark.parametrize(
    ("charset", "text"), [("shift_jis", "こんにちは"), ("big5", "體育"), ("koi8-r", "Привет")]
)
def test_a_page_is_read_in_the_charset_that_it_declares(text_of, charset, text):
    page = f'<!-- saved from url=(0014)about:internet -->\n<html><meta charset="{charset}"><p>{text}</p>'
    assert text_of(page.encode(charset)) == text


@pytest.mark.parametrize("start", [b"<html>", HEAD + b"Content-Type: text/html\n\n"], ids=["page", "mail"])
@pytest.mark.parametrize("tags", [b"<div>", b"<UL><li>", b"<div></span>", b"<li><dd>", b"<div><!--</div>-->"])
def test_tags_nested_without_end_are_refused_and_can_be_read_as_text(text_of, start, tags):
    content = start + tags * 100_000
    with pytest.raises(InputError, match=r"a/1: .*nested more than 10,000 deep.*`format: text`"):
        text_of(content)
    assert text_of(content, format="text") == content.decode()


def test_a_long_page_with_unclosed_paragraphs_is_not_deep(text_of):
    assert text_of("<html>" + "<div><p>a<br></div>" * 11_000).count("a") == 11_000


@pytest.mark.parametrize("end", [b"\r", b"\r\n", b"\r\r\n"])
def test_a_mail_loses_its_headers_whatever_its_line_ends(text_of, end):
    assert text_of((HEAD + b"Subject: a\n b\n\none\ntwo").replace(b"\n", end)) == "a b\n\none\ntwo"


@pytest.mark.parametrize(("packing", "body"), [("base64 ", "Y2hlYXA="), ("Quoted-Printable (x)", "ch=65ap")])
def test_a_body_is_unpacked_whatever_follows_the_name_of_its_packing(write, packing, body):
    mail = f"Content-Transfer-Encoding: {packing}\n\n{body}\n"
    assert load_dataset(write("set", {"a/1.eml": mail, "b/1.eml": mail})).texts[0] == "cheap"


def test_hidden_text_is_read_only_for_a_model_that_was_trained_on_it(write):
    page = (
        '<p>shown</p><p hidden>one</p><div style="DISPLAY: none">two <b style="display:none">three</b></div>'
    )
    data = load_dataset(write("set", {"a/1.html": page, "b/1.html": page}))
    assert data.texts[0] == "shown"
    for layout, words in ((data.reading.for_prediction([]), 1), ({}, 4)):
        [batch] = read_unlabelled(write("new.html", page), {}, Reading(**layout))
        assert len(batch.texts[0].split()) == words


def test_an_article_that_a_script_reveals_is_read(write):
    page = '<p>menu</p><div style="visibility: hidden">the article itself</div><script>show()</script>'
    assert load_dataset(write("set", {"a/1.html": page, "b/1.html": page})).texts[0].endswith("itself")
