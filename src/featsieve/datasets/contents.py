"""What a located data set holds: a corpus of labelled files, or tables and perhaps a list of classes."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from featsieve.config.advice import setting
from featsieve.datasets import formats
from featsieve.datasets.corpus import layout
from featsieve.datasets.corpus.class_files import find_class_files
from featsieve.datasets.corpus.files import File, below, find_inside, list_files, on_disk
from featsieve.datasets.corpus.index import find_index, read_index
from featsieve.datasets.corpus.layout import Corpus, CorpusForm, Document
from featsieve.datasets.dataset import Reading
from featsieve.datasets.decoding import decode
from featsieve.datasets.location import Location
from featsieve.datasets.tables.sheet import FORMAT_KEYS
from featsieve.errors import InputError

_COLUMN_KEYS = ("text", "label", "labels", "ignore", "group", "time", "categorical", "missing", "date_order")
_MOST_OTHER_FILES = 10  # notes and the like. With more, the folder is a corpus
_PIECE = re.compile(r"(^|/)(part[-.]\d|\w+=[^/]*/)|-\d+-of-\d+")
_NUMBERED_NAME = re.compile(r"(?P<number>\d+)[\s,:]+(?P<name>.+)")
_NAME_AND_NUMBER = re.compile(r"(?P<name>.+?)[\s,:]+(?P<number>\d+)")


class Tables(NamedTuple):
    parts: dict[str, File]
    """The files of "train" and "test", or one file under the key ""."""
    class_list: File | None = None
    """A file that names the classes, where the tables number them."""

    @property
    def files(self) -> list[File]:
        return [*self.parts.values(), *filter(None, [self.class_list])]


def find_contents(location: Location, reading: Reading, stack: ExitStack) -> Tables | Corpus:
    """Files in an archive can be opened until `stack` closes. Skipped files are recorded in `reading`."""
    source = location.source
    if not location.holds_files:
        files = {part: on_disk(path.name, path) for part, path in location.parts.items()}
        return _indexed_corpus(files, {}, location) or Tables(files)

    listed = {part: list_files(path, source, reading, stack) for part, path in location.parts.items()}
    tops = {part: find_inside(listed[part], source.inside, path) for part, path in location.parts.items()}
    if "" in listed and (index := find_index(listed[""], tops[""], location.first)):
        members = {file.name: file for file in listed[""]}
        if corpus := _indexed_corpus({"": index}, members, location):
            return corpus

    listed = {part: below(files, tops[part]) for part, files in listed.items()}
    if source.format not in formats.CORPUS_FORMATS and not source.label_pattern:
        if formats.table_format(source.inside or ""):
            return Tables({part: files[0] for part, files in listed.items()})
        if "" in listed and (tables := _find_tables(listed[""], location.first, reading)):
            return _indexed_corpus(tables.parts, {}, location) or tables
    return _labelled_by_names(listed, location, reading)


def _find_tables(files: list[File], where: Path, reading: Reading) -> Tables | None:
    """A split into tables, or one table, with any list of classes beside it. Other files are skipped."""
    _check_not_in_pieces(files, where)
    if not (parts := _find_split(files, where) or _find_only_table(files)):
        return None
    folder = next(iter(parts.values())).folder
    lists = (file for file in files if file.folder == folder and formats.CLASS_LIST.match(file.base_name))
    tables = Tables(parts, next((file for file in lists if file.size < 1_000_000), None))
    for file in files:
        if file not in tables.files:
            reading.skip("other_part", file.name)
    return tables


def _indexed_corpus(files: dict[str, File], members: dict[str, File], location: Location) -> Corpus | None:
    """The corpus that `files` list, if each is an index. A download may not name files on this machine."""
    source = location.source
    is_table = source.text or source.ignore or source.format not in (None, "text", "html", "mail", "images")
    if is_table or location.entry or (location.downloaded and not location.holds_files):
        return None
    documents = []
    for part, file in files.items():
        if (listed := read_index(file, part, members, source)) is None:
            return None
        documents += listed
    images = _are_images([each.id for each in documents], location)
    return _corpus(documents, "images" if images else "documents", location)


def _labelled_by_names(listed: dict[str, list[File]], location: Location, reading: Reading) -> Corpus:
    """A corpus whose classes are in the names of its folders or files."""
    source = location.source
    declared = source.format == "lines"
    may_be_lines = declared or not (source.format or source.label_pattern)
    class_files = {part: find_class_files(files, declared) for part, files in listed.items() if may_be_lines}
    lines = may_be_lines and all(class_files.values())
    images = _are_images([file.name for files in listed.values() for file in files], location)
    documents = []
    for part, path in location.parts.items():
        if lines:
            files = class_files[part]
            for name in sorted({each.name for each in listed[part]} - {each.name for each in files}):
                reading.skip("not_a_document", name)
        else:
            files = layout.readable_files(listed[part], images, reading, path)
            if len(files) < len(listed[part]) and not (source.classes or source.label_pattern):
                layout.check_no_class_is_lost(listed[part], files, path)
        documents += layout.label_files(files, part, lines, source, reading, path)
    return _corpus(documents, "lines" if lines else "images" if images else "documents", location)


def _are_images(names: list[str], location: Location) -> bool:
    form = location.source.format
    return form == "images" if form else formats.mostly_images(names)


def _corpus(documents: list[Document], form: CorpusForm, location: Location) -> Corpus:
    """The corpus, unless the data set has a key that only tables take."""
    keys = [*_COLUMN_KEYS, *FORMAT_KEYS, *["format"] * (location.source.format not in formats.CORPUS_FORMATS)]
    if form == "lines" and any(formats.table_format(each.file.name) == "excel" for each in documents):
        keys.remove("sheet")
    location.source.refuse(keys, location, "this is a set of files, not a table (`inside` can name one)")
    return Corpus(documents, form)


def _check_not_in_pieces(files: list[File], where: Path) -> None:
    """Refuse one table in several files, as Spark, Dask and Hugging Face write it."""
    tables = (each.name for each in files if formats.table_format(each.name) and _PIECE.search(each.name))
    pieces = [name for name in tables if formats.suffix(name) in formats.NOT_DOCUMENTS]
    for part in dict.fromkeys(map(formats.part_named, pieces)):
        if len(names := [name for name in pieces if formats.part_named(name) == part]) > 1:
            raise InputError(
                f"{where} holds a table in {len(names):,} pieces, such as {names[0]}. Join them into one "
                "file, or one each for `train` and `test`. For Parquet, pandas.read_parquet reads a folder "
                "or a list of files as one table."
            )


def _find_split(files: list[File], where: Path) -> dict[str, File]:
    """The tables named train, dev and test. Dev stands in for a missing one, and is otherwise unused."""
    by_part: dict[str, list[File]] = defaultdict(list)
    others = []
    for file in files:
        if formats.table_format(file.name) and (part := formats.part_named(file.base_name)):
            by_part[part].append(file)
        elif formats.suffix(file.name) not in formats.NOT_DOCUMENTS:
            others.append(file)
    folders = {file.folder for found in by_part.values() for file in found}
    other_folders = {file.folder for file in others} - folders
    if len(by_part) < 2 or len(folders) > 1 or len(other_folders) > 1 or len(others) > _MOST_OTHER_FILES:
        return {}
    used = [by_part[part] for part in ("train", "dev", "test") if part in by_part]
    for found in (used[0], used[-1]):
        if len(found) > 1:
            raise InputError(
                f"{where} holds both {found[0].name} and {found[1].name}. Name two tables with `train` and "
                f"`test`{'' if where.is_dir() else ', after unpacking it'}. If each file is a class with a "
                f"text a line, set {setting('format', 'lines')}, and `label_pattern` for its name."
            )
    return {"train": used[0][0], "test": used[-1][0]}


def _find_only_table(files: list[File]) -> dict[str, File]:
    """The one table among a few files in one folder."""
    if len(files) > _MOST_OTHER_FILES or len({file.folder for file in files}) != 1:
        return {}
    data = [file for file in files if not formats.is_list(file.base_name)]
    tables = [file for file in data if formats.table_format(file.name)]
    if len(tables) > 1:  # a .txt file beside a .csv file is a note
        tables = [file for file in tables if formats.suffix(file.name) != "txt"]
    return {"": tables[0]} if len(tables) == 1 and not find_class_files(files, declared=False) else {}


def read_class_list(file: File, labels: Collection[str]) -> dict[str, str]:
    """The name of each label, from lines that are names, or names with their numbers.

    Empty if the labels are not these numbers, or if it is in doubt whether they count from 0 or from 1.
    """
    lines = list(filter(None, map(str.strip, decode(file.read(), None).text.splitlines())))
    readings = [{str(number): name for number, name in enumerate(lines, first)} for first in (0, 1)]
    for pattern in (_NUMBERED_NAME, _NAME_AND_NUMBER):
        matches = list(filter(None, map(pattern.fullmatch, lines)))
        if len(matches) == len(lines):
            readings = [{each["number"]: each["name"] for each in matches}]
    fitting = [names for names in readings if names.keys() >= set(labels)]
    return {label: fitting[0][label] for label in labels} if len(fitting) == 1 else {}
