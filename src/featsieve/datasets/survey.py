"""What planning needs to know of a data set, from a quick look and with no heavy import."""

import tarfile
import zipfile
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from os import stat_result
from pathlib import Path
from typing import Any

from featsieve.datasets.corpus.files import ARCHIVE_ERRORS, walk
from featsieve.datasets.dataset import Kind, Reading
from featsieve.datasets.formats import is_archive, is_stray, mostly_images, suffix, table_format
from featsieve.datasets.location import Location, locate
from featsieve.datasets.source import Source
from featsieve.datasets.streams import readable
from featsieve.datasets.tables.opening import open_sheet
from featsieve.datasets.tables.roles import text_columns
from featsieve.errors import InputError

_UNKNOWN_SIZE = 30_000_000
_COMPRESSION = 3  # about what Chinese text gives
_LOOK_BYTES, _LOOK_FILES = 200_000, 30


@dataclass(frozen=True)
class Survey:
    kind: Kind
    paths: list[Path]
    """The files or folders that reading uses, whether or not they are downloaded yet."""
    download: Path | None
    """The file that `fetch` makes, whether or not it has. None for local data."""
    size: int
    """An estimate of the unpacked bytes, the same before and after a download."""
    fingerprint: str
    """Changes when a file is added, edited or removed."""
    text_defaults: dict[str, Any]
    positive: str | None


def survey(source: Source, downloads: Path) -> Survey:
    location = locate(source, downloads)
    source, entry = location.source, location.entry
    names: list[str] = []
    if location.downloaded:
        size = entry.size if entry else _UNKNOWN_SIZE
        fingerprint = entry.digest if entry else source.checksum or str(source.url)
    else:
        size, digest = 0, sha256()
        for part, path in location.parts.items():
            for name, status in _files(path, source):
                names.append(name)
                size += status.st_size * (1 if path.is_dir() else _expansion(path))
                stamp = f"{part}/{name}\0{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\0"
                digest.update(stamp.encode("utf-8", "surrogateescape"))
        fingerprint = digest.hexdigest()
    return Survey(
        kind=planned_kind(location) or _look(location, names),
        paths=list(location.parts.values()),
        download=location.first if location.downloaded else None,
        size=size,
        fingerprint=fingerprint,
        text_defaults=dict(entry.text) if entry else {},
        positive=source.class_names.get(source.positive, source.positive) if source.positive else None,
    )


def planned_kind(location: Location) -> Kind | None:
    """The kind, where it is settled without a look: by the keys, or because no look is possible."""
    source = location.source
    if source.text:
        return "text"
    if location.entry:
        return location.entry.kind
    if location.is_corpus:
        if source.format or location.downloaded:
            return "table" if source.format == "images" else "text"
        return None
    unseen = location.downloaded or bool(source.inside)
    return "table" if unseen or (source.format or table_format(location.first.name)) == "mat" else None


def _files(path: Path, source: Source) -> list[tuple[str, stat_result]]:
    if not path.is_dir():
        return [("", path.stat())]
    files = list(walk(path, source, Reading()))
    if not files:
        raise InputError(f"{path} holds no files. Give a folder with a folder of documents for each class.")
    return files


def _expansion(path: Path) -> int:
    return _COMPRESSION if suffix(path.name) not in ("", "tar") and _is_packed(path) else 1


def _is_packed(path: Path) -> bool:
    return is_archive(path.name) or suffix(path.name) in ("gz", "xz", "bz2", "xlsx", "parquet", "mat")


def _look(location: Location, names: list[str]) -> Kind:
    path = location.first
    if not location.is_corpus:
        return "text" if text_columns(open_sheet(path, location.source, look=_LOOK_BYTES)) else "table"
    if not path.is_dir():
        with readable(path, *ARCHIVE_ERRORS):
            names = [
                name for name in _first_members(path) if not any(map(is_stray, name.strip("./").split("/")))
            ]
    return "table" if mostly_images(names) else "text"


def _first_members(path: Path) -> list[str]:
    if suffix(path.name) == "zip":
        with zipfile.ZipFile(path) as zipped:
            return [member.filename for member in zipped.infolist() if not member.is_dir()]
    names = []
    with tarfile.open(path) as archive:
        for member in islice(archive, 50 * _LOOK_FILES):
            names += [member.name] * member.isfile()
            if len(names) >= _LOOK_FILES or member.offset + member.size > 10 * _LOOK_BYTES:
                break
    return names
