"""Fetching a data set. A file gets its final name only when it is whole and checked."""

import hashlib
import os
import re
import tarfile
import tempfile
import zipfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from featsieve.config.source import Source
from featsieve.datasets.catalog import CatalogEntry
from featsieve.datasets.corpus.files import below, find_inside, list_files
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import is_archive
from featsieve.datasets.location import Location, locate, with_entry_keys
from featsieve.datasets.reader import read_location
from featsieve.errors import InputError

_WEB_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?\s*(?=<).*<(!doctype\s+html|html|head|body|script|meta|form)\b", re.I | re.S
)


def fetch(source: Source, downloads: Path) -> None:
    """Download the data set's files, unless they are local or already here."""
    location = locate(source, downloads)
    if not location.downloaded or _is_here(location):
        return
    from filelock import FileLock

    home = location.first.parent
    home.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        with suppress(OSError):  # some network file systems have no locks
            stack.enter_context(FileLock(home / ".lock"))
        if _is_here(location):  # another job fetched it while this one waited
            return
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=home, prefix=".unchecked-")))
        staged = replace(location, parts={part: folder / path.name for part, path in location.parts.items()})
        if location.entry:
            _fetch_entry(location.entry, staged)
        else:
            _fetch_file(str(source.url), staged.first, staged)
        for part in reversed(staged.parts):  # the workflow waits for the first, so it is moved last
            staged.parts[part].replace(location.parts[part])


def _is_here(location: Location) -> bool:
    return all(path.exists() for path in location.parts.values())


def _fetch_entry(entry: CatalogEntry, staged: Location) -> None:
    """Tables are fetched one by one. A folder of documents comes only in the repository's archive."""
    mirror = os.environ.get("FEATSIEVE_MIRROR", "").rstrip("/")
    for inside, path in zip(entry.inside, staged.parts.values(), strict=True):
        url = f"https://raw.githubusercontent.com/{entry.repository}/{entry.commit}/{quote(inside)}"
        if staged.holds_files:
            url = f"https://github.com/{entry.repository}/archive/{entry.commit}.tar.gz"
        url = f"{mirror}/{url}" if mirror else url
        if not staged.holds_files:
            _fetch_file(url, path, staged)
            continue
        archive = path.with_name("repository.tar.gz")
        _fetch_file(url, archive, staged)
        with ExitStack() as stack, zipfile.ZipFile(path, "w") as packed:
            files = list_files(archive, staged.source, Reading(), stack)
            for file in below(files, find_inside(files, inside, archive)):
                packed.writestr(file.name, file.read())

    # The digest is of the rows as the catalog's own keys read them, whatever keys the user gave.
    as_published = with_entry_keys(Source(catalog=staged.source.catalog), entry, encoding=entry.encoding)
    reading = Reading()
    for _ in read_location(replace(staged, source=as_published), reading):
        pass
    if reading.digest != entry.digest:
        raise InputError(
            f"{url} does not hold the data set {staged.source.catalog!r} as the catalog knows it: "
            f"the digest of its {reading.rows:,} rows differs. Nothing was kept. "
            "Add `path:` to use a copy of your own."
        )


def _fetch_file(url: str, path: Path, location: Location) -> None:
    from featsieve.datasets.transfer import transfer

    transfer(url, path, location.source, title=location.source.catalog or path.name)
    _check_is_data(url, path)
    if checksum := location.source.checksum:
        algorithm, _, digits = checksum.partition(":")
        with path.open("rb") as file:
            found = hashlib.file_digest(file, algorithm).hexdigest()
        if found != digits:
            raise InputError(
                f"The file at {url} does not have the checksum {checksum}, so it was not kept. "
                f"It has {algorithm}:{found}. If the file was meant to change, update `checksum`."
            )


def _check_is_data(url: str, path: Path) -> None:
    """Refuse an empty file or a login page, which some servers send with the status 200."""
    with path.open("rb") as file:
        start = file.read(4096)
    if not start.strip():
        reply = "an empty file"
    elif _WEB_PAGE.match(start):
        reply = "a web page, such as a login or preview page"
    elif is_archive(path.name) and not (zipfile.is_zipfile(path) or tarfile.is_tarfile(path)):
        reply = "a file that is not an archive"
    else:
        return
    raise InputError(
        f"{url} gave {reply}, which was not kept. Give the address of the file itself, "
        "or download it in a browser and give your copy as `path:`."
    )
