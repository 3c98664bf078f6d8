"""A file of lines, decoded as it is read."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from featsieve.config.source import Source
from featsieve.datasets.dataset import Reading
from featsieve.datasets.decoding import MARK_ERRORS, check_file, find_encoding, unknown_encoding, unmark
from featsieve.datasets.formats import suffix
from featsieve.errors import InputError

ENCODING_SAMPLE = 16_000_000
_DAMAGE = (
    *(OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
    RuntimeError,  # zipfile raises it for a password or an unknown compression
)
_OPENERS: dict[str, Any] = {"gz": gzip.open, "xz": lzma.open, "bz2": bz2.open}
_BLOCK = 1 << 16
_MAY_CONTINUE_A_CHARACTER = bytes(range(0x30, 0x100))


def check_unpacked(name: object, size: int, settings: Source) -> None:
    if size > settings.max_unpacked_gb * 1e9:
        raise InputError(
            f"{name} unpacks to more than {settings.max_unpacked_gb:g} GB. "
            "If you trust it, raise `max_unpacked_gb`."
        )


def check_file_count(name: object, count: int, settings: Source) -> None:
    if count > settings.max_files:
        raise InputError(
            f"{name} holds more than {settings.max_files:,} files. If that is right, raise `max_files`."
        )


def check_document(name: object, size: int, settings: Source) -> None:
    if size > settings.max_document_mb * 1e6:
        raise InputError(
            f"{name} is larger than {settings.max_document_mb:g} MB. Remove it, or raise `max_document_mb`."
        )


@contextmanager
def readable(name: object, *errors: type[Exception], remedy: str = "") -> Iterator[None]:
    """Turn a library's error about a damaged file into an InputError that names the file."""
    damage: tuple[type[Exception], ...] = (*_DAMAGE, *errors)
    try:
        yield
    except InputError:
        raise
    except damage as error:
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0].rstrip(".:")
        message = f"{name} cannot be read: {cause}. Check that it is whole and of this format. {remedy}"
        raise InputError(message.rstrip()) from None


class TextFile:
    """A text file that can be read many times. `characters` and `undecodable` count the latest pass."""

    def __init__(
        self,
        path: Path,
        settings: Source,
        look: int = ENCODING_SAMPLE,
        opener: Callable[[], IO[bytes]] | None = None,
    ) -> None:
        """The encoding is told from the first `look` bytes. `opener` opens a member of an archive."""
        self.path, self._settings = path, settings
        self._open = opener or partial(_OPENERS.get(suffix(path.name), open), path, "rb")
        self.characters = self.undecodable = 0
        with readable(path), self._open() as file:
            start = b"" if settings.encoding else file.read(look)
        if len(start) == look:  # half a character at the cut would rule the right encoding out
            start = start.rstrip(_MAY_CONTINUE_A_CHARACTER)
        if not (encoding := find_encoding(start, settings.encoding)):
            raise unknown_encoding(path)
        self.encoding = encoding

    def blocks(self, whole_lines: bool = True) -> Iterator[str]:
        """The text in pieces, with LF line ends. A lone CR is a space, unless most lines end in one."""
        self.characters = self.undecodable = 0
        longest = int(self._settings.max_document_mb * 1e6)
        with readable(self.path), self._decoded(self._newline) as file:
            while block := file.read(_BLOCK):
                rest = file.readline(longest + 1) if whole_lines else ""
                check_document(f"A line of {self.path}", len(rest), self._settings)
                block, undecodable = unmark(block + rest)
                self.undecodable += undecodable
                self.characters += len(block)
                if not self._settings.encoding:
                    check_file(self.path, self.encoding, self.undecodable, self.characters)
                if suffix(self.path.name) in _OPENERS:
                    check_unpacked(self.path, self.characters, self._settings)
                if "\r" in block:  # CR CR LF is what Python's csv writes on Windows by mistake
                    block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", " ")
                yield block.replace("\ufeff", "")  # files that were joined have one in the middle

    def lines(self) -> Iterator[str]:
        for block in self.blocks():
            yield from io.StringIO(block)

    def note(self, form: str, reading: Reading) -> None:
        """Record a finished pass in `reading`."""
        reading.note_file(self.path.name, form, self.encoding, self.undecodable)
        reading.characters += self.characters

    @cached_property
    def _newline(self) -> str | None:
        """The `newline` to open the file with. None turns each CR into LF."""
        with self._decoded("") as file:
            start = file.read(_BLOCK)
        lone_crs = start.count("\r") - start.count("\r\n")
        return None if lone_crs > start.count("\n") else "\n"

    def _decoded(self, newline: str | None) -> io.TextIOWrapper:
        return io.TextIOWrapper(self._open(), self.encoding, MARK_ERRORS, newline=newline)
