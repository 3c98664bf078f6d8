import pickle
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from featsieve import Segmenter
from featsieve.learning.plain_rows import for_scipy
from featsieve.text import counting
from featsieve.text.counting import count_terms, merge
from featsieve.text.segmenter import Vocabulary

PARTS = [
    *"计算机中华人民共和国的目 \n\0aBé1２'’+，😀␣İΣกß\u0301\ufe0f\x01\x02",
    "计算机",
    "中华人民",
    "c++",
    "&amp;",
]
TEXTS = st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=8)
SEGMENTERS = [
    Segmenter(tokens="mixed", **keys)
    for keys in (
        {},
        {"ngrams": (2, 3)},
        {"stop_words": ["的", "人民", "a", "b 1"], "min_length": 2},
        {"user_dict": ["c++", "1a算机", "计算机 0"]},
    )
]


@pytest.mark.parametrize(
    ("keys", "text", "terms"),
    [
        ({}, "小狗，吃", "小|小狗|狗|狗,|,|,吃|吃"),
        ({}, "计算机", "计|计算|计算机|算|算机|机"),
        ({}, "Don’t buy MP3s!", "don't|don't buy|buy|buy mp3s|mp3s|mp3s!|!"),
        ({}, "call 080", "call|call 0|0|08|8|80|0"),
        ({}, "用 Python 写", "用|用python|python|python写|写"),
        ({}, "赢 输", "赢|赢␣|␣|␣输|输"),
        ({}, "好❤\ufe0f\u200d\ue000😀", "好|好❤|❤|❤😀|😀"),
        ({}, "हिंदी भाषा", "हिंदी|हिंदी भाषा|भाषा"),
        ({}, "すしไก", "す|すし|し|しไ|ไ|ไก|ก"),
        ({}, " \n", ""),
        ({"ngrams": (1, 1)}, "小狗吃", "小|小狗|狗|吃"),
        ({"ngrams": (3, 3)}, "a b c d", "a b c|b c d"),
        ({"min_length": 2}, "小狗 OK", "小狗|狗ok|ok"),
        ({"stop_words": ["京东"]}, "上京东买", "上|买"),
        ({"stop_words": ["的"]}, "猫的目的", "猫|目|目的"),
        ({"stop_words": ["The"]}, "in the big theatre", "in|big|big theatre|theatre"),
        ({"user_dict": ["C++"]}, "c++", "c|c+|c++|+|++|+"),
        ({"user_dict": ["酒店 0"]}, "酒店", "酒|店"),
    ],
)
def test_terms_of_a_text(keys, text, terms):
    assert "|".join(Segmenter(tokens="mixed", **keys)(text)) == terms


def test_chinese_ngrams_are_scikit_learns_and_long_words_are_substrings(unpacked):
    files = sorted(unpacked("fudan10/fudan10_utf8.tar.xz").glob("*/*/*"))[::50]
    texts = [re.sub("[^\u4e00-\u9fff。、0-9]", "", file.read_text("utf-8", "replace")) for file in files]
    counted = count_terms(SEGMENTERS[0], texts)
    terms = counted.terms.to_pylist()
    short = [column for column, term in enumerate(terms) if len(term) <= 2]
    vectorizer = CountVectorizer(analyzer="char", ngram_range=(1, 2))
    assert (counted.counts[:, short] != vectorizer.fit_transform(texts)).nnz == 0
    assert [terms[column] for column in short] == list(vectorizer.get_feature_names_out())
    totals, whole = dict(zip(terms, counted.counts.sum(axis=0), strict=True)), "\n".join(texts)
    long = [term for term in terms if len(term) > 2]
    assert len(long) > 500
    assert all(totals[term] == len(re.findall(f"(?={term})", whole)) for term in long[::20])


def test_english_terms_are_scikit_learns_words_and_pairs():
    text = "The quick brown fox and the Quick mp3 player"
    assert Counter(SEGMENTERS[0](text)) == Counter(CountVectorizer(ngram_range=(1, 2)).build_analyzer()(text))


@pytest.mark.parametrize("segmenter", SEGMENTERS)
@settings(max_examples=40)
@given(texts=TEXTS, others=TEXTS, step=st.integers(1, 3))
def test_prediction_counts_as_training_did_whatever_the_shards(segmenter, texts, others, step):
    counted = merge([count_terms(segmenter, texts), count_terms(segmenter, others)])
    terms, dense = counted.terms.to_pylist(), counted.counts.toarray()
    assert terms == sorted(set(terms))
    assert all(term.isprintable() and term == term.strip() for term in terms)
    for row, text in zip(dense, texts + others, strict=True):
        assert {terms[column]: row[column] for column in row.nonzero()[0]} == Counter(segmenter(text))
    predicted = for_scipy(Vocabulary(terms[::-step], segmenter).count(texts + others))
    np.testing.assert_array_equal(predicted.toarray(), dense[:, ::-step])
    assert predicted.has_canonical_format and counted.counts.has_canonical_format


def test_many_terms_are_counted_alike_in_small_chunks_and_from_threads(monkeypatch):
    random = np.random.default_rng(0)  # enough pairs that some share a slot of the hash table
    texts = ["".join(map(chr, 0x4E00 + random.integers(300, size=size))) for size in range(300)]
    counted = count_terms(SEGMENTERS[0], texts)
    monkeypatch.setattr(counting, "_CHUNK_CHARACTERS", 5000)
    assert (count_terms(SEGMENTERS[0], iter(texts)).counts != counted.counts).nnz == 0
    half = Vocabulary(counted.terms.to_pylist()[::2], pickle.loads(pickle.dumps(SEGMENTERS[0])))
    with ThreadPoolExecutor(3) as pool:
        found = map(for_scipy, pool.map(half.count, [texts] * 3))
        assert all((each != counted.counts[:, ::2]).nnz == 0 for each in found)


def test_prediction_loads_no_dictionary_and_no_heavy_library():
    code = (
        "import sys; from featsieve import Segmenter; from featsieve.text.segmenter import Vocabulary\n"
        "assert Vocabulary(['计算机'], Segmenter(tokens='mixed')).count(['计算机']).data.sum() == 1\n"
        "print(*{'jieba', 'rjieba', 'pyarrow', 'numba', 'pandas', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert not subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip()
