"""Which files in a results folder featsieve wrote. It overwrites or deletes no other.

Each file that a job writes gets a receipt under .state/written/: its digest, or for the large files of the
cache its size. Importing this loads no numeric library.
"""

import filecmp
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path

from featsieve.config.paths import Paths

_CACHE = ("data", "selections", "runs", "logs", ".state")
_UNFINISHED = "being written"


class Receipts:
    def __init__(self, paths: Paths) -> None:
        self._root, self.state = paths.root.absolute(), paths.state.absolute()
        self._folder = self.state / "written"

    def claim(self, file: Path) -> None:
        """Note that `file` is about to be written, so that what a killed job leaves is known as ours."""
        self._write(file, _UNFINISHED)

    @contextmanager
    def writing(self, files: Sequence[Path]) -> Iterator[None]:
        """Give receipts to the files that the block writes."""
        for file in files:
            self.claim(file)
        try:
            yield
        except BaseException:
            for file in files:
                if not file.exists():  # the name is free again, for a file of the user's
                    self._receipt(file).unlink(missing_ok=True)
            raise
        for file in files:
            self._write(file, self._describe(file))

    def is_intact(self, file: Path) -> bool:
        """Whether `file` is there as a job finished it."""
        return file.is_file() and self._read(file) == self._describe(file)

    def is_ours(self, file: Path) -> bool:
        """False for a file that the user wrote, and for a table, figure, page or model that they edited."""
        receipt = self._read(file)
        if self._is_cache(file):
            return receipt is not None
        return receipt == _UNFINISHED or self.is_intact(file)

    def files_in(self, folder: Path) -> list[Path]:
        """The files below `folder` that have a receipt, whether or not they still exist."""
        receipts = sorted((self._folder / self._relative(folder)).rglob("*.receipt"))
        return [self._root / receipt.relative_to(self._folder).with_suffix("") for receipt in receipts]

    def protect(self, file: Path) -> Path | None:
        """Copy a file that is not ours, and whose name is needed, to NAME.old.SUFFIX. Returns a new copy."""
        if file.is_file() and not self.is_ours(file):
            kept = file.with_stem(f"{file.stem}.old")
            while kept.exists() and not filecmp.cmp(file, kept, shallow=False):
                kept = kept.with_stem(f"{kept.stem}.old")
            if not kept.exists():
                shutil.copy2(file, kept)
                return kept
        return None

    def move(self, file: Path, folder: Path) -> None:
        """Move a file to the same place below `folder` as it has among the results."""
        destination = folder / self._relative(file)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, destination)
        self.remove(file)

    def remove(self, file: Path) -> None:
        """Delete `file` if it is ours, with its receipt and the folders that this leaves empty."""
        if file.is_file() and self.is_ours(file):
            file.unlink()
        self._receipt(file).unlink(missing_ok=True)
        with suppress(OSError):  # a folder holds other files
            for folder in self._relative(file).parents[:-1]:
                (self._root / folder).rmdir()

    def withdraw(self, folders: Iterable[Path], keep: Iterable[Path | str] = ()) -> None:
        """Delete our files in these folders, except those to keep."""
        # By identity, since a file system that ignores case has two names for one file.
        kept = {_identity(Path(file)) for file in keep}
        for file in (file for folder in folders for file in self.files_in(folder)):
            if not (file.is_file() and _identity(file) in kept):
                self.remove(file)

    @contextmanager
    def replacing(self, folder: Path, last: str) -> Iterator[Path]:
        """An empty folder, whose files replace ours in `folder` if the block ends well.

        The file named `last` moves in after the others, and goes even if there is no new one.
        """
        staging = folder / ".featsieve.partial"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        try:
            yield staging
            names = sorted((file.name for file in staging.iterdir()), key=lambda name: name == last)
            self.protect(folder / last)
            if last not in names:
                (folder / last).unlink(missing_ok=True)
            for file in (folder / name for name in names):
                if not (file.is_file() and filecmp.cmp(file, staging / file.name, shallow=False)):
                    self.protect(file)
                with self.writing([file]):
                    (staging / file.name).replace(file)
            self.withdraw([folder], keep=[folder / name for name in names])
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _relative(self, file: Path) -> Path:
        return file.absolute().relative_to(self._root)

    def _is_cache(self, file: Path) -> bool:
        return self._relative(file).parts[0] in _CACHE

    def _describe(self, file: Path) -> str:
        if self._is_cache(file):
            return f"{file.stat().st_size} bytes"
        with file.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()

    def _receipt(self, file: Path) -> Path:
        return self._folder / f"{self._relative(file)}.receipt"

    def _read(self, file: Path) -> str | None:
        try:
            return self._receipt(file).read_text(errors="replace")
        except OSError:
            return None

    def _write(self, file: Path, text: str) -> None:
        self._receipt(file).parent.mkdir(parents=True, exist_ok=True)
        self._receipt(file).write_text(text)


def _identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino
