"""Refusing text that was read in the wrong encoding."""

from featsieve.datasets.dataset import Reading
from featsieve.datasets.decoding import UNRECOGNISED
from featsieve.datasets.source import Source
from featsieve.errors import InputError

# Real corpora have a stray byte in thousands of characters. A wrong encoding has far more.
_GARBLED_SHARE, _GARBLED_BYTES = 0.005, 20
_REMEDY = (
    "Set `encoding` (--encoding) to the right one, such as utf-8, gbk or big5: "
    "one damaged byte is enough to mislead its detection."
)


def check_guess(name: object, encoding: str, undecodable: int, characters: int, source: Source) -> None:
    """Damaged UTF-8 is not recognised. One such file would pass unseen in the totals of a folder."""
    if not source.encoding and encoding == UNRECOGNISED and undecodable > _GARBLED_SHARE * characters:
        raise InputError(f"{name} is garbled when read as {encoding}. {_REMEDY}")


def check_decoding(name: object, reading: Reading) -> None:
    if reading.undecodable_bytes > max(_GARBLED_BYTES, _GARBLED_SHARE * reading.characters):
        encoding = max(reading.encodings, key=reading.encodings.__getitem__)
        raise InputError(
            f"{name} is garbled when read as {encoding}: {reading.undecodable_bytes:,} bytes cannot be "
            f"decoded, as in {reading.undecodable_files.examples[0]}. {_REMEDY}"
        )
