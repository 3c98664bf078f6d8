"""Bytes to text: in the declared encoding, or else in the one that charset-normalizer finds."""

import codecs
import io
from contextlib import suppress
from typing import Any, NamedTuple

import webencodings

from featsieve.config.advice import setting
from featsieve.datasets.dataset import Reading
from featsieve.errors import InputError

# Text in another encoding is almost never valid in the strict ones. The loose ones take nearly any bytes.
_STRICT, _LOOSE = ["utf-8", "gb2312"], ["gb18030", "big5hkscs", "cp1252"]
# Files that say GB2312 or Big5 hold characters of the later, larger sets.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "ascii": "utf-8"}
_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}

# Real corpora have one damaged byte in thousands of characters. A wrong encoding leaves far more.
_GARBLED_SHARE, _GARBLED_BYTES = 0.005, 20

# An error handler that puts a mark in place of each undecodable byte. The mark is a lone surrogate,
# which no decoder gives, so it can be told from a U+FFFD that was already in the file.
MARK_ERRORS, _MARK = "featsieve.mark", "\udcff"

# Latin-1 and ASCII are what software writes when it was told nothing, and they decode any bytes.
_SAYS_NOTHING = ("windows-1252", "x-user-defined", "replacement")


def _mark(error: Any) -> tuple[str, int]:
    return _MARK * (error.end - error.start), error.end


codecs.register_error(MARK_ERRORS, _mark)


class Decoded(NamedTuple):
    text: str
    encoding: str
    undecodable: int
    """How many bytes were replaced by U+FFFD."""
    sure: bool = True
    """False if no encoding was declared or found. GB18030 is then the guess, as for a subject of one word."""


def decode(data: bytes, declared: str | None) -> Decoded:
    """The text of `data`, with LF line ends and no byte order mark."""
    found = find_encoding(data, declared)
    encoding = found or "gb18030"
    text, undecodable = unmark(data.decode(encoding, MARK_ERRORS))
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return Decoded(text.removeprefix("\ufeff"), encoding, undecodable, sure=bool(found))


def find_encoding(data: bytes, declared: str | None) -> str | None:
    """The codec that a setting or a byte order mark declares, or else the one that is found, if any."""
    if declared := declared or _BYTE_ORDER_MARKS.get(data[:2]) or _BYTE_ORDER_MARKS.get(data[:3]):
        return _SUPERSETS.get(name := codecs.lookup(declared).name, name)
    for encoding in _STRICT:
        with suppress(UnicodeError):
            data.decode(encoding)
            return _SUPERSETS.get(encoding, encoding)
    from charset_normalizer import from_bytes

    # It is given one chunk, the whole file: its own samples would miss the few words in a table of numbers.
    found = from_bytes(data, steps=1, chunk_size=len(data), cp_isolation=_LOOSE, preemptive_behaviour=False)
    return best.encoding if (best := found.best()) else None


def unmark(text: str) -> tuple[str, int]:
    """Text that was decoded with MARK_ERRORS, with U+FFFD for each mark, and the number of marks."""
    if _MARK not in text:
        return text, 0
    return text.replace(_MARK, "\ufffd"), text.count(_MARK)


def unknown_encoding(name: object) -> InputError:
    return InputError(
        f"The encoding of {name} cannot be told: it has a damaged byte, too little text, or an unusual "
        f"encoding. {_remedy()}"
    )


def check_file(name: object, encoding: str, undecodable: int, characters: int) -> None:
    """Refuse one file whose detected encoding garbles it. In the totals of a folder it would pass unseen."""
    if undecodable > _GARBLED_SHARE * characters:
        raise InputError(f"{name} is garbled when read as {encoding}. {_remedy()}")


def check_decoding(name: object, reading: Reading) -> None:
    """Refuse a data set with many undecodable bytes."""
    if reading.undecodable_bytes > max(_GARBLED_BYTES, _GARBLED_SHARE * reading.characters):
        encoding = max(reading.encodings, key=reading.encodings.__getitem__)
        raise InputError(
            f"{name} is garbled when read as {encoding}: {reading.undecodable_bytes:,} bytes cannot be "
            f"decoded, as in {reading.undecodable_files.examples[0]}. {_remedy()}"
        )


def _remedy() -> str:
    return f"Set {setting('encoding')} to the one it was saved in: try utf-8, gbk, big5 or cp1252."


def decode_labelled(data: bytes, label: str | None, encoding: str | None) -> Decoded:
    """Decode by the charset `label` if it fits every byte, and otherwise as a file with no label."""
    charset = webencodings.lookup(label or "")
    codec = charset.codec_info.name if charset and charset.name not in _SAYS_NOTHING else None
    codec = "hz" if label == "hz-gb-2312" else codec  # browsers have dropped it, but old mail has it
    if not codec:
        return decode(data, encoding)
    if not (labelled := decode(data, codec)).undecodable:
        return labelled
    other = decode(data, encoding)
    return other if other.undecodable < labelled.undecodable and other.encoding != "cp1252" else labelled
