"""The files of a folder or an archive, behind one interface.

Nothing is ever written under a member's name, so no member can land outside a folder.
"""

import os
import shutil
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from featsieve.datasets.dataset import Reading
from featsieve.datasets.decoding import decode
from featsieve.datasets.formats import is_stray, suffix
from featsieve.datasets.limits import check_file_count, check_unpacked
from featsieve.datasets.source import Source
from featsieve.datasets.streams import readable
from featsieve.errors import InputError, suggest

# RuntimeError is zipfile's word for a password, and for a method that it lacks.
ARCHIVE_ERRORS = (tarfile.TarError, zipfile.BadZipFile, RuntimeError, UnicodeError)
_UTF8_NAME = 0x800


class File(NamedTuple):
    name: str
    """The path from the folder or the archive's root, with `/`."""
    size: int
    read: Callable[[], bytes]


def list_files(path: Path, source: Source, reading: Reading, stack: ExitStack) -> list[File]:
    """The files below `source.inside`, sorted, without strays. They can be read until `stack` closes."""
    with readable(path, *ARCHIVE_ERRORS):
        if path.is_dir():
            files = [
                File(name, status.st_size, partial(_read_file, f"{path}/{name}"))
                for name, status in walk(path, source, reading)
            ]
        elif suffix(path.name) == "zip":
            files = _zip_members(path, source, reading, stack)
        else:
            files = _tar_members(path, source, reading, stack)
    by_name = {}  # of two members with one name the later wins, as it does on unpacking
    for name, file in zip(_readable_names([file.name for file in files], source), files, strict=True):
        steps = [step for step in name.replace("\\", "/").split("/") if step not in ("", ".", "..")]
        name = "/".join(steps)
        if any(map(is_stray, steps)):
            reading.skip("stray", name)
        else:
            by_name[name] = file
    files = [File(name, file.size, file.read) for name, file in sorted(by_name.items())]
    return _inside(files, source.inside, path) if source.inside else files


def walk(folder: Path, source: Source, reading: Reading) -> Iterator[tuple[str, os.stat_result]]:
    """A folder's files in a fixed order. Links are followed, unless they lead in a circle."""
    count = 0
    pending = [("", (os.path.realpath(folder),))]
    while pending:
        prefix, ancestors = pending.pop()
        with readable(folder / prefix), os.scandir(folder / prefix) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        for entry in entries:
            name = prefix + entry.name
            if is_stray(entry.name):
                reading.skip("stray", _printable(name))
            elif entry.is_file():
                check_file_count(folder, count := count + 1, source)
                yield name, entry.stat()
            elif entry.is_dir() and (real := os.path.realpath(entry)) not in ancestors:
                pending.append((name + "/", (*ancestors, real)))
            else:
                reading.skip("link", _printable(name))


def _read_file(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs as much as the read)
        return file.read()


def _zip_members(path: Path, source: Source, reading: Reading, stack: ExitStack) -> list[File]:
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = archive.infolist()
    check_file_count(path, len(members), source)
    check_unpacked(path, sum(member.file_size for member in members), source)
    files = []
    for member in members:
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:
            name = name.encode("cp437", "replace").decode("ascii", "surrogateescape")
        if stat.S_ISLNK(member.external_attr >> 16):
            reading.skip("link", _printable(name))
        elif not member.is_dir():
            files.append(File(name, member.file_size, partial(_read_member, archive, member)))
    return files


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        return file.read(member.file_size + 1)  # bounded, whatever the member really holds


def _tar_members(path: Path, source: Source, reading: Reading, stack: ExitStack) -> list[File]:
    """A compressed tar can only be read in its own order, so it is unpacked once into one nameless file."""
    spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    files: dict[str, File] = {}
    count = unpacked = 0
    with tarfile.open(path) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            check_file_count(path, count := count + 1, source)
            if member.islnk() and member.linkname in files:
                files[member.name] = files[member.linkname]._replace(name=member.name)
                check_unpacked(path, unpacked := unpacked + files[member.name].size, source)
            elif member.isfile() and (content := archive.extractfile(member)):
                check_unpacked(path, unpacked := unpacked + member.size, source)
                read = partial(_read_span, spool, spool.tell(), member.size)
                files[member.name] = File(member.name, member.size, read)
                shutil.copyfileobj(content, spool)
            elif not member.isdir():
                reading.skip("link", _printable(member.name))
    return list(files.values())


def _read_span(spool: IO[bytes], start: int, size: int) -> bytes:
    spool.seek(start)
    return spool.read(size)


def _readable_names(names: list[str], source: Source) -> list[str]:
    """Names from Chinese Windows are GBK bytes. They are decoded together: one alone is too short to tell."""
    raw = [name for name in names if name != _printable(name)]
    decoded = {}
    if raw:
        data = "\n".join(name.replace("\n", " ").replace("\r", " ") for name in raw)
        text = decode(data.encode("utf-8", "surrogateescape"), None, ("utf-8", "gb18030", "big5hkscs")).text
        decoded = dict(zip(raw, text.split("\n"), strict=True))
    return [unicodedata.normalize("NFC", decoded.get(name, name)) for name in names]


def _printable(name: str) -> str:
    return name.encode("utf-8", "replace").decode()


def _inside(files: list[File], inside: str, path: Path) -> list[File]:
    """The files at or below `inside`, which may leave out the wrapper folders above it."""
    wanted = f"/{inside.strip('/')}/"
    places = {file.name: f"/{file.name}/".find(wanted) for file in files}
    found = [name[:start] for name, start in places.items() if start >= 0]
    if not found:
        near = {step for file in files for step in file.name.split("/")[:-1]} or set(places)
        raise InputError(f"{path} has no {inside!r}, which `inside` names. {suggest(inside, sorted(near))}")
    top = min(found, key=len) + wanted[1:]
    return [
        file._replace(name=file.name[len(top) :] or file.name.rpartition("/")[2])
        for file in files
        if f"{file.name}/".startswith(top)
    ]
