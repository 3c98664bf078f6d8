"""An index of labels and paths, as in TREC's spam corpora: `spam ../data/000/000`, or the path first."""

import csv
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.corpus.files import File, on_disk
from featsieve.datasets.corpus.layout import Document
from featsieve.datasets.decoding import decode
from featsieve.datasets.formats import suffix
from featsieve.datasets.limits import check_file_count
from featsieve.datasets.streams import TextFile
from featsieve.errors import InputError

_NAMES = ("index", "index.txt", "index.csv", "index.tsv")
_SUFFIXES = ("", "txt", "csv", "tsv", "idx", "index", "list", "lst")
_RELATIVE_PATH = re.compile(r"\.\.?[/\\]\S+")
_ID = re.compile(r"[\w-]{1,40}", re.ASCII)
_SAMPLE_BYTES, _SAMPLE_LINES = 4096, 10
_LINES_WITH_IDS = 60  # enough for a label to recur


class _Layout(NamedTuple):
    delimiter: str
    label_at: int
    path_at: int
    width: int = 2
    """With three cells a line, the other is an id."""

    def parse(self, line: str) -> tuple[str, str] | None:
        """The label and the path, if the line has the right number of cells."""
        if self.delimiter == " ":  # only the path may hold spaces
            cells = line.rsplit(None, 1) if self.path_at == 0 else line.split(None, 1)
        else:
            cells = _cells(line, self.delimiter)
        return (cells[self.label_at], cells[self.path_at]) if len(cells) == self.width else None


_DELIMITERS = "\t,;|"
_LAYOUTS = [_Layout(delimiter, *places) for delimiter in f"{_DELIMITERS} " for places in ((0, 1), (1, 0))]


def find_index(files: list[File], top: str, where: Path) -> File | None:
    """The file below the folder `top` that is named as an index, or the one that `top` itself names."""
    found = [
        file
        for file in files
        if f"{file.name}/" == top or (file.base_name.lower() in _NAMES and file.name.startswith(top))
    ]
    # TREC has several, of which `full` lists every mail.
    found = [file for file in found if Path(file.folder).name == "full"] or found
    if len(found) > 1 and len(found) < 20 and all(_RELATIVE_PATH.search(str(f.read(200))) for f in found):
        raise InputError(
            f"{where} holds several indexes. Name one, as in {setting('inside', found[0].name)}."
        )
    return found[0] if len(found) == 1 else None


def read_index(index: File, part: str, members: dict[str, File], settings: Source) -> list[Document] | None:
    """None if the file does not list labels and paths. `members` are the files of its archive, if any."""
    if suffix(index.name) not in _SUFFIXES or not (layout := _find_layout(index, members, settings)):
        return None
    where = index.path or index.name
    documents: dict[str, Document] = {}
    for number, line in _filled(TextFile(Path(where), settings, opener=index.open).lines()):
        label, path = layout.parse(line) or ("", "")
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


def _find_layout(index: File, members: dict[str, File], settings: Source) -> _Layout | None:
    """The layout in which most of the first lines name a file. Paths like ../a count even if missing."""
    start = index.read(_SAMPLE_BYTES)
    whole_lines = start if len(start) < _SAMPLE_BYTES else start.rpartition(b"\n")[0]
    lines = [line for _, line in _filled(decode(whole_lines, settings.encoding).text.split("\n"))]
    first = lines[:_SAMPLE_LINES]
    for layout in _LAYOUTS:
        paths = [found[1] for found in map(layout.parse, first) if found]
        named = [
            path for path in paths if _RELATIVE_PATH.fullmatch(path) or _listed_file(index, path, members)
        ]
        if 2 * len(named) > len(first):
            return layout
    return _layout_with_ids(index, members, lines)


def _layout_with_ids(index: File, members: dict[str, File], lines: list[str]) -> _Layout | None:
    """The layout of lines with three cells: a file, a label that recurs, and an id that does not."""
    for delimiter, path_at in product(_DELIMITERS, range(3)):
        split = (_cells(line, delimiter) for line in lines[:_LINES_WITH_IDS])
        rows = [cells for cells in split if len(cells) == 3 and _listed_file(index, cells[path_at], members)]
        if 2 * len({cells[path_at] for cells in rows}) <= len(lines[:_LINES_WITH_IDS]):
            continue
        others = {at: [cells[at] for cells in rows] for at in range(3) if at != path_at}
        recurring = [at for at, cells in others.items() if len(set(cells)) < len(cells)]
        if len(recurring) == 2:
            raise InputError(
                f"{index.path or index.name} lists files, and has two other columns that could be the label. "
                "To study the files, keep only their paths and labels; for a split, give two such lists as "
                f"`train` and `test`. To study the table itself, set {setting('ignore', [path_at + 1])}."
            )
        if recurring:
            [ids] = (cells for at, cells in others.items() if at not in recurring)
            if all(map(_ID.fullmatch, ids)):
                return _Layout(delimiter, recurring[0], path_at, width=3)
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    """The cells of a line that are not empty."""
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]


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
