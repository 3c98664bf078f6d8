"""The files of a folder or an archive, behind one interface.

Nothing is ever written under a member's path, so no member can land outside a folder.
"""

import io
import os
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import IO, NamedTuple
from unicodedata import normalize

from featsieve.config.source import Source
from featsieve.datasets.dataset import Reading
from featsieve.datasets.decoding import decode
from featsieve.datasets.formats import is_stray, suffix
from featsieve.datasets.streams import check_file_count, check_unpacked, readable
from featsieve.errors import InputError, suggest

_UTF8_NAME = 0x800


class File(NamedTuple):
    name: str
    """The path from the folder or the archive's root, with `/`."""
    size: int
    open: Callable[[], IO[bytes]]
    path: str = ""
    """Where it is on disk. Empty for a member of an archive."""
    stamp: tuple[int, ...] = ()
    """For a file on disk, its inode and the times of its last write and its last change of any kind."""

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def base_name(self) -> str:
        return self.name.rpartition("/")[2]

    def named(self, name: str) -> "File":
        return File(name, self.size, self.open, self.path, self.stamp)

    def read(self, most: int | None = None) -> bytes:
        """Its content, or the first `most` bytes. Never more than `size`, whatever an archive holds."""
        with readable(self.path or self.name), self.open() as content:
            return content.read(min(self.size, most or self.size))

    def local_path(self, stack: ExitStack) -> Path:
        """Its path, or that of a temporary copy which lasts until `stack` closes."""
        if self.path:
            return Path(self.path)
        name = re.sub(r"[^\w.-]", "_", self.base_name)
        path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / name
        with readable(self.name), self.open() as content, path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        return path


def on_disk(name: str, path: Path | os.DirEntry[str]) -> File:
    status, place = path.stat(), os.fspath(path)
    stamp = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    return File(name, status.st_size, partial(io.FileIO, place), place, stamp)


def list_files(path: Path, settings: Source, reading: Reading, stack: ExitStack) -> list[File]:
    """The files, sorted and without strays. They can be opened until `stack` closes."""
    with readable(path):
        if path.is_dir():
            files = _with_readable_names(list(_walk(path, settings, reading)))
        else:
            members = _zip_members if suffix(path.name) == "zip" else _tar_members
            files = _as_unpacked(_with_readable_names(members(path, settings, reading, stack)), reading)
    return sorted(files, key=attrgetter("name"))


def _walk(folder: Path, settings: Source, reading: Reading) -> Iterator[File]:
    """Links are followed, but no folder is read twice, and none that holds `folder` itself."""
    count = 0
    seen = {str(above) for above in folder.resolve().parents}
    pending = deque([""])
    while pending:
        prefix = pending.popleft()
        if (real := os.path.realpath(folder / prefix)) in seen:
            reading.skip("link", _printable(prefix.rstrip("/")))
            continue
        seen.add(real)
        with readable(folder / prefix), os.scandir(folder / prefix) as scan:
            entries = sorted(scan, key=attrgetter("name"))
        for entry in entries:
            name = prefix + entry.name
            if is_stray(entry.name):
                reading.skip("stray", _printable(name))
            elif (entry.is_symlink() and not Path(entry).exists()) or not (entry.is_file() or entry.is_dir()):
                reading.skip("link", _printable(name))  # it leads nowhere or to itself, or is a special file
            elif entry.is_file():
                check_file_count(folder, count := count + 1, settings)
                yield on_disk(name, entry)
            else:  # links come last, so that a folder is read under its own name
                (pending.append if entry.is_symlink() else pending.appendleft)(name + "/")


def _as_unpacked(members: list[File], reading: Reading) -> list[File]:
    """The members under the names that unpacking would give them, without stray files."""
    by_name = {}  # of two members with one name, the later wins
    for member in members:
        steps = [step for step in member.name.replace("\\", "/").split("/") if step not in ("", ".", "..")]
        name = "/".join(steps)
        if any(map(is_stray, steps)):
            reading.skip("stray", name)
        else:
            by_name[name] = member.named(name)
    return list(by_name.values())


def _zip_members(path: Path, settings: Source, reading: Reading, stack: ExitStack) -> list[File]:
    archive = stack.enter_context(zipfile.ZipFile(path))
    members = archive.infolist()
    check_file_count(path, len(members), settings)
    check_unpacked(path, sum(member.file_size for member in members), settings)
    files = []
    for member in members:
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:  # back to the bytes, as a folder or a tar gives them
            name = name.encode("cp437", "replace").decode("ascii", "surrogateescape")
        if stat.S_ISLNK(member.external_attr >> 16):
            reading.skip("link", _printable(name))
        elif not name.endswith(("/", "\\")) or member.file_size:
            files.append(File(name, member.file_size, partial(archive.open, member)))
    return files


def _tar_members(path: Path, settings: Source, reading: Reading, stack: ExitStack) -> list[File]:
    """A compressed tar can only be read in its own order, so it is copied once into a temporary zip."""
    spool = stack.enter_context(zipfile.ZipFile(stack.enter_context(tempfile.TemporaryFile()), "w"))  # noqa: SIM115
    files: dict[str, File] = {}
    count = unpacked = 0
    with tarfile.open(path) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            check_file_count(path, count := count + 1, settings)
            if member.islnk() and member.linkname in files:
                files[member.name] = files[member.linkname].named(member.name)
                check_unpacked(path, unpacked := unpacked + files[member.name].size, settings)
            elif member.isfile() and (content := archive.extractfile(member)):
                check_unpacked(path, unpacked := unpacked + member.size, settings)
                with spool.open(str(count), "w", force_zip64=True) as copy:
                    shutil.copyfileobj(content, copy)
                files[member.name] = File(member.name, member.size, partial(spool.open, str(count)))
            elif not member.isdir():
                reading.skip("link", _printable(member.name))
    return list(files.values())


def _with_readable_names(files: list[File]) -> list[File]:
    """Names from Chinese Windows are GBK bytes. They are decoded together: one alone is too short to tell."""
    if raw := [i for i, file in enumerate(files) if file.name != _printable(file.name)]:
        data = "\n".join(" ".join(files[i].name.splitlines()) for i in raw).encode("utf-8", "surrogateescape")
        for i, name in zip(raw, decode(data, None).text.split("\n"), strict=True):
            files[i] = files[i].named(name)
    # macOS stores accents apart from their letters.
    return [file if file.name.isascii() else file.named(normalize("NFC", file.name)) for file in files]


def _printable(name: str) -> str:
    return name.encode("utf-8", "replace").decode()


def find_inside(files: list[File], inside: str | None, path: Path) -> str:
    """The full name, ending in `/`, of the folder or file `inside`, which may omit wrapper folders."""
    if not inside:
        return ""
    wanted = f"/{inside.strip('/')}/"
    places = {file.name: f"/{file.name}/".find(wanted) for file in files}
    found = [name[:start] for name, start in places.items() if start >= 0]
    if not found:
        near = {step for file in files for step in file.name.split("/")[:-1]} or set(places)
        raise InputError(f"{path} has no {inside!r}, which `inside` names. {suggest(inside, sorted(near))}")
    return min(found, key=len) + wanted[1:]


def below(files: list[File], top: str) -> list[File]:
    """The files at or below `top`, as `find_inside` gives it, named from there."""
    inside = (file for file in files if f"{file.name}/".startswith(top))
    return [file.named(file.name[len(top) :] or file.base_name) for file in inside] if top else files
