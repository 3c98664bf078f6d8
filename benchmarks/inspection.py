"""`featsieve inspect` on the Fudan 20 archive, and on archives of one and of ten copies of it."""

import io
import random
import tarfile
import tempfile
from pathlib import Path

from benchmarks.commands import BIN, measure
from benchmarks.corpora import ARCHIVES, data_folder

FUDAN = ARCHIVES["fudan20"]


def write_copies(path: Path, copies: int) -> None:
    """Each copy of a file has its lines in another order, so that none is skipped as a repeat."""
    with tarfile.open(data_folder() / FUDAN) as archive:
        files = {each.name: content.read() for each in archive if (content := archive.extractfile(each))}
    shuffle = random.Random(0).shuffle
    with tarfile.open(path, "w:xz", preset=0) as archive:
        for copy in range(copies):
            for name, content in files.items():
                shuffle(lines := content.splitlines())
                content = b"\r\n".join(lines)
                member = tarfile.TarInfo(f"{name.removesuffix('.txt')}-{copy}.txt")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, inspect = Path(name), [BIN / "featsieve", "inspect"]
        print(f"as published: {measure([*inspect, data_folder() / FUDAN], folder)}", flush=True)
        for copies in (1, 10):
            write_copies(folder / "copies.tar.xz", copies)
            print(f"{copies:2} copies:    {measure([*inspect, 'copies.tar.xz'], folder)}", flush=True)


if __name__ == "__main__":
    main()
