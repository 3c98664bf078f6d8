"""An index of labels and paths, as in TREC's spam corpora: `spam ../data/000/000`, or the path first."""

import csv
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.corpus.files import File, on_disk
from featsieve.datasets.corpus.layout import Document
from featsieve.datasets.decoding import decode
from featsieve.datasets.formats import suffix
from featsieve.datasets.streams import TextFile, check_file_count
from featsieve.errors import InputError

_NAMES = ("index", "index.txt", "index.csv", "index.tsv")
_SUFFIXES = ("", "txt", "csv", "tsv", "idx", "index", "list", "lst")
_RELATIVE_PATH = re.compile(r"\.\.?[/\\]\S+")
_ID = re.compile(r"[\w-]{1,40}", re.ASCII)
_SAMPLE_BYTES, _SAMPLE_LINES = 4096, 60  # enough for a label to recur


class _Layout(NamedTuple):
    delimiter: str
    width: int
    """Two cells a line; or three, of which one is an id."""
    path_at: int

    def cells(self, line: str) -> list[str]:
        """The line's path and then its other cells; or nothing if it has another number of cells."""
        if self.delimiter == " ":  # only the path may hold spaces
            cells = line.rsplit(None, 1) if self.path_at == 0 else line.split(None, 1)
        else:
            split = next(csv.reader([line[:10_000]], delimiter=self.delimiter, skipinitialspace=True))
            cells = [cell.strip() for cell in split if cell.strip()]
        return [cells.pop(self.path_at), *cells] if len(cells) == self.width else []


_LAYOUTS = [_Layout(each, n, at) for n in (2, 3) for each in "\t,;| " for at in reversed(range(n))]


def find_index(files: list[File], top: str, where: Path) -> File | None:
    """The file below the folder `top` that is named as an index, or the one that `top` itself names."""
    inside = (file for file in files if f"{file.name}/".startswith(top))
    found = [file for file in inside if f"{file.name}/" == top or file.base_name.lower() in _NAMES]
    # TREC has several, of which `full` lists every mail.
    found = [file for file in found if Path(file.folder).name == "full"] or found
    if len(found) > 1 and len(found) < 20 and all(_RELATIVE_PATH.search(str(f.read(200))) for f in found):
        raise InputError(
            f"{where} holds several indexes. Name one, as in {setting('inside', found[0].name)}."
        )
    return found[0] if len(found) == 1 else None


def read_index(index: File, part: str, members: dict[str, File], settings: Source) -> list[Document] | None:
    """None if the file does not list labels and paths. `members` are the files of its archive, if any."""
    if suffix(index.name) not in _SUFFIXES or not (found := _find_layout(index, members, settings)):
        return None
    (layout, label_at), where = found, index.path or index.name
    documents: dict[str, Document] = {}
    for number, line in _filled(TextFile(Path(where), settings, opener=index.open).lines()):
        cells = layout.cells(line) or [""] * layout.width
        path, label = cells[0], cells[label_at]
        file = _listed_file(index, path, members) if path else None
        if not file:
            if not documents and not re.search(r"[/\\]|\.\w", path):  # a title or a header
                continue
            cause = f"there is no file {path}" if path else "it is not a label and a path"
            raise InputError(f"{where}, line {number}: {cause}. Paths start from the index's own folder.")
        name = f"{part}/{file.name}" if part else file.name
        if documents.setdefault(name, Document(name, part, label, file)).label != label:
            documents[f"{name}#{label}"] = Document(f"{name}#{label}", part, label, file)  # its second label
        check_file_count(where, len(documents), settings)
    return list(documents.values())


def _find_layout(index: File, members: dict[str, File], settings: Source) -> tuple[_Layout, int] | None:
    """The layout in which most of the first lines name a file, and which of its `cells` is the label."""
    start = index.read(_SAMPLE_BYTES)
    whole_lines = start if len(start) < _SAMPLE_BYTES else start.rpartition(b"\n")[0]
    lines = [line for _, line in _filled(decode(whole_lines, settings.encoding).text.split("\n"))]
    for layout in _LAYOUTS:
        rows = filter(None, map(layout.cells, first := lines[:_SAMPLE_LINES]))
        # A path such as ../a counts even if it is missing, so that the error can name it.
        named = [it for it in rows if _RELATIVE_PATH.fullmatch(it[0]) or _listed_file(index, it[0], members)]
        if layout.width == 2 and 2 * len(named) > len(first):
            return layout, 1
        if 2 * len({row[0] for row in named}) <= len(first):
            continue
        recurring = [at for at in (1, 2) if len({row[at] for row in named}) < len(named)]
        if len(recurring) == 2:
            ignore = setting("ignore", [layout.path_at + 1])
            raise InputError(
                f"{index.path or index.name} lists files, and has two other columns that could be the label. "
                "To study the files, keep only their paths and labels; for a split, give two such lists as "
                f"`train` and `test`. To study the table itself, set {ignore}."
            )
        if recurring and all(_ID.fullmatch(row[3 - recurring[0]]) for row in named):
            return layout, recurring[0]
    return None


def _filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that hold more than delimiters, with their numbers."""
    return ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip().strip(",;|\t"))


def _listed_file(index: File, listed: str, members: dict[str, File]) -> File | None:
    """The file at a listed path, if there is one. In an archive it must be a member of that archive."""
    listed = posixpath.normpath(listed.replace("\\", "/"))
    if not index.path:
        file = members.get(posixpath.normpath(posixpath.join(index.folder, listed)))
        return file.named(listed) if file else None
    path = Path(index.path).parent / listed
    return on_disk(listed, path) if os.path.isfile(path) else None  # noqa: PTH113
