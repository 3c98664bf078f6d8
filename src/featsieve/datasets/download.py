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
from typing import Any
from urllib.parse import quote

from featsieve.config.source import Source
from featsieve.datasets.catalog import CatalogEntry
from featsieve.datasets.corpus.files import below, find_inside, list_files
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import is_archive
from featsieve.datasets.location import Location, locate, with_entry_keys
from featsieve.datasets.reader import read_location
from featsieve.errors import InputError

_TAGS = rb"!doctype\s+html|html|head|body|script|meta|form"
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(?=<).*<(%b)\b" % _TAGS, re.I | re.S)
_RETRIES = 3
_WORTH_A_RETRY = (408, 429, 500, 502, 503, 504)


def fetch(source: Source, downloads: Path) -> None:
    """Download the data set's files, unless they are local or already here."""
    location = locate(source, downloads)
    if not location.downloaded or all(map(Path.exists, location.parts.values())):
        return
    from filelock import FileLock

    home = location.first.parent
    home.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        with suppress(OSError):  # some network file systems have no locks
            stack.enter_context(FileLock(home / ".lock"))
        if all(map(Path.exists, location.parts.values())):  # another job fetched it while this one waited
            return
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=home, prefix=".unchecked-")))
        staged = replace(location, parts={part: folder / path.name for part, path in location.parts.items()})
        if location.entry:
            _fetch_entry(location.entry, staged)
        else:
            _fetch_file(str(source.url), staged.first, source)
        for part in reversed(staged.parts):  # the workflow waits for the first, so it is moved last
            staged.parts[part].replace(location.parts[part])


def _fetch_entry(entry: CatalogEntry, staged: Location) -> None:
    """Tables are fetched one by one. A folder of documents comes only in the repository's archive."""
    mirror = os.environ.get("FEATSIEVE_MIRROR", "").rstrip("/")
    for inside, path in zip(entry.inside, staged.parts.values(), strict=True):
        url = f"https://raw.githubusercontent.com/{entry.repository}/{entry.commit}/{quote(inside)}"
        if staged.holds_files:
            url = f"https://github.com/{entry.repository}/archive/{entry.commit}.tar.gz"
        url = f"{mirror}/{url}" if mirror else url
        if not staged.holds_files:
            _fetch_file(url, path, staged.source)
            continue
        archive = path.with_name("repository.tar.gz")
        _fetch_file(url, archive, staged.source)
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


def _fetch_file(url: str, path: Path, source: Source) -> None:
    _transfer(url, path, source)
    _check_is_data(url, path)
    if checksum := source.checksum:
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


class _NoRetry(Exception):
    """pooch would try again after an InputError, since that is a ValueError."""


def _transfer(url: str, path: Path, settings: Source) -> None:
    """One HTTP download, by pooch. It tries again after a failure, and never keeps a part of a file."""
    import pooch
    import requests
    from tqdm import tqdm

    class Progress(tqdm):
        def __bool__(self) -> bool:  # pooch asks this, and tqdm says no when the size is unknown
            return True

        def update(self, n: float = 1) -> None:
            super().update(n)
            if max(self.n, self.total or 0) > settings.max_unpacked_gb * 1e9:
                raise _NoRetry(f"it is over {settings.max_unpacked_gb:g} GB, the limit in `max_unpacked_gb`")

    def check_reply(response: requests.Response, **_: Any) -> None:
        if response.status_code != 200 and not response.is_redirect:  # 202, 206 and 300 are not the file
            failure = requests.HTTPError if response.status_code in _WORTH_A_RETRY else _NoRetry
            raise failure(f"the server answered {response.status_code} {response.reason}")
        if path.suffix.lower() in (".gz", ".tgz"):  # a server may call the file's own packing an encoding
            response.raw.headers.discard("content-encoding")
        progress.reset()  # for each try

    pooch.get_logger().setLevel("WARNING")
    files = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: url}, retry_if_failed=_RETRIES)
    with Progress(desc=f"Downloading {settings.catalog or path.name}", unit="B", unit_scale=True) as progress:
        options = {"headers": {"Accept-Encoding": "identity"}, "hooks": {"response": check_reply}}
        try:
            files.fetch(path.name, downloader=pooch.HTTPDownloader(progress, 1 << 14, **options))
        except (requests.RequestException, _NoRetry) as error:
            raise InputError(
                f"{url} could not be downloaded: {_cause(error)}. Check the address and the network, and run "
                "again. If this machine is offline, download it elsewhere and give your copy as `path:`. "
                "For a data set of the catalog, FEATSIEVE_MIRROR can name a mirror."
            ) from None


def _cause(error: Exception) -> str:
    """The system's own words, from below the libraries' wrappers."""
    root: BaseException = error
    while inner := root.__cause__ or root.__context__:
        root = inner
    cause = str(getattr(root, "strerror", None) or root).rstrip(".")
    by_proxy = type(error).__name__ == "ProxyError" or "SOCKS" in str(error)
    return f"{cause}, through the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY" if by_proxy else cause
