import pickle
import re
import tempfile
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from featsieve import InputError, Segmenter
from featsieve.config.text import TextSettings
from featsieve.learning.plain_rows import for_scipy
from featsieve.text.counting import count_terms, merge
from featsieve.text.segmenter import Vocabulary


@pytest.mark.parametrize(
    ("settings", "text", "terms"),
    [
        ({}, "我喜欢小狗。", "我 喜欢 小狗"),
        ({}, "猫 吃 鱼 小狗", "猫 吃 鱼 小狗"),
        ({}, "It's a Café, don’t_stop: MP3 42 3.5%", "it's a café don't stop mp3"),
        ({}, "喜欢Python和３个ＡＰＰ！", "喜欢 python 和 个 app"),
        ({}, "经济&nbsp发展&amp;市\0场", "经济 发展 市场"),
        ({}, "农业生\r\n产\n  问题", "农业 生产 问题"),
        ({}, "cafe\u0301 \ud800", "café"),
        ({"tokens": "han_words"}, "喜欢Python和3个", "喜欢 和 个"),
        ({"tokens": "chars"}, "小狗，吃 OK", "小 狗 小狗 吃 ok"),
        ({"tokens": "segmented"}, "我喜 欢小狗 。\n猫", "我喜 欢小狗 。 猫"),
        ({"tokens": "segmented"}, "101 2769 😀 Apple ，&amp;", "101 2769 😀 Apple ，&amp;"),
        ({"tokens": "segmented", "stop_words": ["The"]}, "The the", "the"),
        ({"tokens": "segmented", "normalise": True}, "Apple ，", "apple ,"),
        ({}, "⾦融⾏业", "金融 行业"),
        ({}, "汽⻋增⻓", "汽车 增长"),
        ({"user_dict": ["酒店 0"]}, "酒店很好", "酒 店 很 好"),
        ({"user_dict": ["酒店 0"], "pos": "n"}, "酒店，小狗", "酒 店 小狗"),
        ({"stop_words": ["我"], "drop_lines": "^我$"}, "我喜欢", "喜欢"),
        ({"min_length": 2}, "我喜欢小狗", "喜欢 小狗"),
        ({"stop_words": ["我", "The"]}, "我喜欢 the dog", "喜欢 dog"),
        ({"stop_words": True}, "我的小狗 the dog", "小狗 dog"),
        ({"pos": ["n"]}, "我喜欢小狗 dog", "小狗"),
        ({"pos": ["v", "eng"]}, "我喜欢小狗 dog", "喜欢 dog"),
        ({"pos": "n", "user_dict": ["特征选择器"]}, "这是特征选择器", "特征选择器"),
        ({"drop_lines": ["^作者："]}, "小狗\r\n作者：某人\r\n。猫", "小狗 猫"),
        ({"drop_text": "^【.*?】"}, "【标题】小狗\n【正文】猫", "小狗 猫"),
        ({"simplify": True}, "經濟發展", "经济 发展"),
        ({"user_dict": ["C++", "K近邻 10 n"]}, "用c++写K近邻，bc++", "用 c++ 写 k近邻 bc"),
    ],
)
def test_terms_of_a_text(settings, text, terms):
    assert Segmenter(**settings)(text) == terms.split()


@pytest.mark.parametrize(
    ("tokens", "text", "terms"),
    [
        ("words", "我喜欢，Dogs", ["我", "我 喜欢", "喜欢", "喜欢 dogs", "dogs"]),
        ("han_words", "我喜欢 dogs", ["我", "我 喜欢", "喜欢"]),
        ("segmented", "7 12", ["7", "7 12", "12"]),
    ],
)
def test_ngrams_of_words(tokens, text, terms):
    segmenter = Segmenter(tokens=tokens, ngrams=[1, 2])
    assert segmenter(text) == terms
    assert count_terms(segmenter, [text]).terms.to_pylist() == sorted(terms)
    assert for_scipy(Vocabulary(terms, segmenter).count([text])).toarray().tolist() == [[1] * len(terms)]


@pytest.mark.parametrize("tokens", ["mixed", "words", "han_words", "chars", "segmented"])
def test_every_key_changes_the_terms_or_is_refused(tokens):
    text = "作者 某人\n我 喜欢 特征选择器 經濟 Dog"
    values = {
        **{"ngrams": [2, 2], "min_df": 3, "min_length": 2, "stop_words": ["我"], "user_dict": ["特征选择器"]},
        **{"pos": "n", "drop_lines": "作者", "drop_text": "作者", "drop_headers": "作者", "simplify": True},
        "normalise": tokens == "segmented",
    }
    assert {"tokens", *values} == set(TextSettings.model_fields)
    plain, refused = Segmenter(tokens=tokens)(text), set()
    for key, value in values.items():
        try:
            assert Segmenter(tokens=tokens, **{key: value})(text) != plain, key
        except InputError as error:
            assert key in str(error)
            refused.add(key)
    assert refused <= {"min_df", "pos", "user_dict", "normalise"}


def test_a_study_has_mixed_terms_unless_it_filters_by_tag():
    keys = [{}, {"stop_words": True}, {"min_length": 2}, {"pos": "n"}]
    assert [TextSettings.parse(each).tokens for each in keys] == ["mixed", "mixed", "mixed", "words"]


@pytest.mark.parametrize(
    ("stored", "text", "counts"),
    [  # what release 0.1.1 counted
        ({"tokens": "words"}, "⾦融 小狗", {"金融": 0, "融": 1, "小狗": 1, "融 小狗": 0}),
        ({"tokens": "words", "user_dict": ["酒店 0"]}, "酒店很好", {"酒店": 1, "酒": 0}),
        ({"tokens": "words", "drop_lines": ["^(a+)+$", r"^\w$"]}, "aa\n①\nb c", {"aa": 0, "①": 0, "b": 1}),
        ({"tokens": "segmented"}, "Ａpple apple", {"apple": 2}),
        ({"tokens": "chars"}, "小狗", {"小": 1, "小狗": 1}),
    ],
)
def test_a_format_1_model_keeps_its_terms(stored, text, counts):
    segmenter = pickle.loads(pickle.dumps(Segmenter.of_model({"ngrams": [1, 2], **stored})))
    assert for_scipy(Vocabulary(list(counts), segmenter).count([text])).toarray().tolist() == [
        list(counts.values())
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_user_word_stays_whole_however_the_file_was_saved(tmp_path, encoding):
    (tmp_path / "words.txt").write_bytes("特征选择器\r\n\r\n云计算平台 5 n\r\n".encode(encoding))
    segmenter = Segmenter(user_dict=tmp_path / "words.txt")
    (tmp_path / "words.txt").unlink()
    assert segmenter("这是特征选择器")[-1] == "特征选择器"
    assert pickle.loads(pickle.dumps(segmenter))("这是特征选择器")[-1] == "特征选择器"
    assert "特征选择器" not in Segmenter()("这是特征选择器")


@pytest.mark.parametrize("entry", ["特征 选择", "big data"])
def test_a_user_word_that_can_never_match_is_refused(entry):
    with pytest.raises(InputError, match=r"line 2.*never match"):
        Segmenter(user_dict=["小狗", entry])


def test_jiebas_shared_cache_is_neither_read_nor_written(tmp_path, monkeypatch):
    import marshal

    poisoned = marshal.dumps(({"欢小": 9, "欢": 0}, 9))
    (tmp_path / "jieba.cache").write_bytes(poisoned)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert Segmenter(pos=["v", "n"])("我喜欢小狗") == ["喜欢", "小狗"]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [poisoned]


@pytest.mark.parametrize("tokens", ["words", "han_words"])
def test_chinese_words_are_jiebas(unpacked, tmp_path, tokens):
    import jieba

    reference = jieba.Tokenizer()
    reference.tmp_dir = str(tmp_path)
    segmenter, han = Segmenter(tokens=tokens), re.compile("[\u4e00-\u9fff]+")
    ours, theirs = Counter(), Counter()
    for file in sorted(unpacked("fudan10/fudan10_utf8.tar.xz").glob("*/*/*"))[::10]:
        text = file.read_text("utf-8", "replace")
        ours.update(filter(han.fullmatch, segmenter(text)))
        theirs.update(filter(han.fullmatch, reference.cut(segmenter.clean(text))))
    assert theirs.total() > 100_000
    assert ((ours - theirs) + (theirs - ours)).total() < theirs.total() / 5000


@given(st.lists(st.text("我喜欢小狗猫ab 1。\n", max_size=12), min_size=1, max_size=12), st.integers(0, 12))
def test_counts_in_shards_equal_count_vectorizers(texts, cut):
    texts = [*texts, "小狗", *texts[:2]]
    segmenter = Segmenter()
    counted = merge([count_terms(segmenter, texts[:cut]), count_terms(segmenter, texts[cut:])])
    vectorizer = CountVectorizer(analyzer=segmenter)
    np.testing.assert_array_equal(counted.counts.toarray(), vectorizer.fit_transform(texts).toarray())
    assert counted.terms.to_pylist() == list(vectorizer.get_feature_names_out())
    assert counted.counts.has_canonical_format


def test_texts_that_are_equal_after_cleaning_share_a_digest():
    digests = count_terms(Segmenter(), ["小狗１", " 小\n狗1\r\n", "小狗2", " \n"]).digests
    assert digests[0] == digests[1] != digests[2]
    assert digests[3] == 0


def test_merging_drops_the_terms_that_no_split_could_use_unless_they_are_kept():
    shards = [count_terms(Segmenter(), texts) for texts in (["a b b", "c"], ["a d d"])]
    counted = merge(shards, min_df=2, keep=["D"])
    assert counted.terms.to_pylist() == ["a", "d"]
    assert counted.counts.toarray().tolist() == [[1, 0], [0, 0], [1, 2]]


@pytest.mark.parametrize(
    ("text", "now", "before"),
    [
        ("हिन्दी", ["हिन्दी"], ["ह", "न", "द"]),
        ("a&section=3&copy=1 &eacute; &nbsp好", ["a", "section", "copy", "é", "好"], ["a", "ion", "é", "好"]),
    ],
)
def test_marks_and_entities_are_read_by_the_rules_of_the_models_format(text, now, before):
    stored = Segmenter().for_model()
    assert Segmenter.of_model(stored)(text) == now
    del stored["rules"]
    assert Segmenter.of_model(stored)(text) == before


def test_a_letter_whose_lower_case_is_far_away_is_counted_alike_in_prediction():
    segmenter, text = Segmenter(tokens="mixed"), "Ⱥb ᎠᎡ"
    terms = Counter(segmenter(text))
    counts = for_scipy(Vocabulary(list(terms), segmenter).count([text]))
    assert counts.toarray().tolist() == [list(terms.values())]
