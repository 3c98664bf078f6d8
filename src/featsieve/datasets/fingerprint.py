"""A digest of files' names and contents, by which a study knows that its data has changed."""

from contextlib import suppress
from hashlib import sha256

from platformdirs import user_cache_path

from featsieve.datasets.corpus.files import File
from featsieve.datasets.streams import readable
from featsieve.files import write_text

_QUICK_BYTES = 20_000_000  # hashed in a few hundredths of a second
_BYTES_PER_OPENING = 20_000  # opening a file takes as long as hashing these


def measure(files: list[File]) -> tuple[int, str]:
    """The files' total size and their digest.

    The digest of large data is remembered in the user's cache folder, under the files' sizes and times.
    It is hashed again only when those change. A change of permissions alone gives the same digest.
    """
    size = sum(file.size for file in files)
    if size + _BYTES_PER_OPENING * len(files) < _QUICK_BYTES:
        return size, _digest(files)
    stamps = "\0".join(f"{file.name} {file.size} {file.stamp}" for file in files)
    remembered = user_cache_path("featsieve") / "fingerprints" / sha256(stamps.encode()).hexdigest()
    with suppress(OSError):
        return size, remembered.read_text(encoding="utf-8")
    digest = _digest(files)
    with suppress(OSError):  # a read-only home costs only time
        write_text(remembered, digest)
    return size, digest


def _digest(files: list[File]) -> str:
    digest = sha256()
    for file in files:
        digest.update(f"{file.name}\0{file.size}\0".encode())
        with readable(file.name or "The data"), file.open() as content:
            while block := content.read(min(file.size, 1 << 20)):
                digest.update(block)
    return digest.hexdigest()
