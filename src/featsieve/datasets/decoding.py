"""Bytes to text."""

import codecs
from collections.abc import Sequence
from typing import NamedTuple

CHINESE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs")
# Among documents, cp1252 takes one Chinese file in a hundred.
IN_TABLES = (*CHINESE, "cp1252")
UNRECOGNISED = "gb18030"
"""For bytes that no encoding fits. In real corpora they are GBK with a little damage."""

_ASCII, _VARIETY = bytes(range(128)), 48
# Files that say GB2312 or Big5 hold characters of the later, larger sets.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "ascii": "utf-8"}

# No decoder gives a lone surrogate, so these marks can be told from a U+FFFD that was in the file.
MARK_ERRORS, _MARK = "featsieve.mark", "\udcff"


def _mark(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _MARK * (error.end - error.start), error.end


codecs.register_error(MARK_ERRORS, _mark)


class Decoded(NamedTuple):
    text: str
    encoding: str
    undecodable: int


def codec_name(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    return _SUPERSETS.get(name, name)


def detect(data: bytes, among: Sequence[str] = CHINESE, default: str = UNRECOGNISED) -> str:
    """From as much of the start as shows a script's variety.

    More would only cost time, and one damaged byte in it would rule the right encoding out.
    """
    import chardet  # a declared encoding saves its import

    size = 1024  # in less, GBK may pass for Big5
    while size < len(data) and len(set(data[:size].translate(None, _ASCII))) < _VARIETY:
        size *= 2
    found = chardet.detect(data, max_bytes=size, include_encodings=among, no_match_encoding=default)
    return found["encoding"] or default  # None is "binary", said of real texts that hold a NUL


def unmark(text: str) -> tuple[str, int]:
    """Text decoded with MARK_ERRORS as users should see it, and its count of undecodable bytes."""
    if _MARK not in text:
        return text, 0
    return text.replace(_MARK, "\ufffd"), text.count(_MARK)


def decode(
    data: bytes, declared: str | None, among: Sequence[str] = CHINESE, default: str = UNRECOGNISED
) -> Decoded:
    encoding = codec_name(declared or detect(data, among, default))
    text, undecodable = unmark(data.decode(encoding, MARK_ERRORS))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text.removeprefix("\ufeff"), encoding, undecodable)
