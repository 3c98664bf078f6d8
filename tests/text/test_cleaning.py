import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from featsieve import InputError, Segmenter
from featsieve.text import patterns
from featsieve.text.code_points import as_text, split
from featsieve.text.patterns import is_plain


def texts_of(*parts):
    return st.lists(st.lists(st.sampled_from(parts), max_size=10).map("".join), max_size=5)


@pytest.mark.parametrize("tokens", ["mixed", "words", "segmented"])
@given(texts=texts_of(*"猫狗⾦aＡ \n\r\t\0\u3000\u200b\u2028\u0301\x01\ud800&", "&amp", "&#10;", "\r\n"))
def test_a_batch_is_cleaned_like_each_text_alone(tokens, texts):
    clean = Segmenter(tokens=tokens).clean
    assert split(as_text(clean.points(texts))) == list(map(clean, texts))


LINE_PATTERNS = [
    *(r"^a", r"^\s*b:", r"^\s*\:a", r"^a?b", r"^a|b$", r"^(a|:)b", r"^[|(]|:", r"^\s*$", r"^[^:]*$", r"^\W"),
    *(r"a\s+b", r"a(?!\s)", r"(?<!\s)b", r"\Aa", r"b\Z", r"(?i)^A", r"(a)\1", r"^a\s*+$", r"^ a", r"^a{0}b"),
]


@given(st.lists(st.sampled_from(LINE_PATTERNS), min_size=1, max_size=3), texts_of(*"ab: \n\n"))
def test_the_lines_dropped_are_those_that_re_finds_line_by_line(sources, texts):
    kept = [
        [line for line in text.splitlines() if not any(re.search(source, line) for source in sources)]
        for text in texts
    ]
    cleaned = split(as_text(Segmenter(drop_lines=sources).clean.points(texts)))
    assert cleaned == [" ".join(" ".join(lines).split()) for lines in kept]


def test_a_header_is_cut_from_the_start_of_a_line_unless_the_text_has_one_line():
    clean = Segmenter(drop_headers=[r"^\s*Subject:", r"\d+ lines$"]).clean
    texts = [" Subject: cats\r\n12 lines\nRe Subject: 3 lines", "Subject: dogs\n"]
    assert split(as_text(clean.points(texts))) == ["cats Re Subject: 3 lines", "Subject: dogs"]


@pytest.mark.parametrize("key", ["drop_lines", "drop_text", "drop_headers"])
@pytest.mark.parametrize("pattern", ["^(a+)+$", "^(a|aa)+$"])
def test_a_pattern_that_would_hang_gives_a_message(monkeypatch, key, pattern):
    monkeypatch.setattr(patterns, "_SECONDS", 0.02)
    with pytest.raises(InputError, match=f"text.{key}: the pattern .* too long"):
        Segmenter(**{key: pattern})("a" * 80 + "!\nb")


def test_a_pattern_that_is_slow_only_across_lines_still_works():
    assert Segmenter(drop_lines="^[^:]*[;#]").clean("a\n" * 20_000 + ":\nb;") == "a " * 20_000 + ":"


def test_a_header_pattern_that_could_backtrack_keeps_its_time_limit():
    assert is_plain(r"^\s*【\s*日\s*期\s*】\s*\d+\s*\-\s*\d+.*")
    assert not any(map(is_plain, [r"^a\d+\s*\d+\s*\d+x", r"^a\d+1\d+1x", r"^a\s*\s*\s*x", r"^a.*.*x"]))
