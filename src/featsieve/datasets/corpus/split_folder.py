"""Tables in a folder or an archive: train, dev and test files with a list of classes, or one table."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from featsieve.config.advice import setting
from featsieve.datasets.corpus.files import File
from featsieve.datasets.decoding import decode
from featsieve.datasets.formats import CLASS_LIST, NOT_DOCUMENTS, is_list, part_named, suffix, table_format
from featsieve.errors import InputError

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


def check_not_in_pieces(files: list[File], where: Path) -> None:
    """Refuse one table in several files, as Spark, Dask and Hugging Face write it."""
    by_part: dict[str | None, list[str]] = defaultdict(list)
    for file in files:
        if table_format(file.name) and suffix(file.name) in NOT_DOCUMENTS and _PIECE.search(file.name):
            by_part[part_named(file.name)].append(file.name)
    for names in by_part.values():
        if len(names) > 1:
            raise InputError(
                f"{where} holds a table in {len(names):,} pieces, such as {names[0]}. Join them into one "
                "file, or one each for `train` and `test`. For Parquet, pandas.read_parquet reads a folder "
                "or a list of files as one table."
            )


def find_split(files: list[File], where: Path) -> Tables | None:
    """The tables named train, dev and test. Dev stands in for a missing one, and is otherwise unused."""
    by_part: dict[str, list[File]] = defaultdict(list)
    others = []
    for file in files:
        if table_format(file.name) and (part := part_named(file.base_name)):
            by_part[part].append(file)
        elif suffix(file.name) not in NOT_DOCUMENTS:
            others.append(file)
    folders = {file.folder for found in by_part.values() for file in found}
    other_folders = {file.folder for file in others} - folders
    if len(by_part) < 2 or len(folders) > 1 or len(other_folders) > 1 or len(others) > _MOST_OTHER_FILES:
        return None
    used = [by_part[part] for part in ("train", "dev", "test") if part in by_part]
    for found in (used[0], used[-1]):
        if len(found) > 1:
            raise InputError(
                f"{where} holds both {found[0].name} and {found[1].name}. Name two tables with `train` and "
                f"`test`{'' if where.is_dir() else ', after unpacking it'}. If each file is a class with a "
                f"text a line, set {setting('format', 'lines')}, and `label_pattern` for its name."
            )
    return Tables({"train": used[0][0], "test": used[-1][0]}, _class_list(files, used[0][0].folder))


def find_only_table(files: list[File]) -> Tables | None:
    """The one table among a few files in one folder."""
    if len(files) > _MOST_OTHER_FILES or len({file.folder for file in files}) != 1:
        return None
    data = [file for file in files if not is_list(file.base_name)]
    tables = [file for file in data if table_format(file.name)]
    if len(tables) > 1:  # a .txt file beside a .csv file is a note
        tables = [file for file in tables if suffix(file.name) != "txt"]
    return Tables({"": tables[0]}, _class_list(files, tables[0].folder)) if len(tables) == 1 else None


def read_class_list(file: File, labels: Collection[str]) -> dict[str, str]:
    """The name of each label, from lines that are names, or names with their numbers.

    Empty if the labels are not these numbers, or if it is in doubt whether they count from 0 or from 1.
    """
    text = decode(file.read(), None).text
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    readings = [{str(number): name for number, name in enumerate(lines, first)} for first in (0, 1)]
    for pattern in (_NUMBERED_NAME, _NAME_AND_NUMBER):
        matches = list(filter(None, map(pattern.fullmatch, lines)))
        if len(matches) == len(lines):
            readings = [{each["number"]: each["name"] for each in matches}]
    fitting = [names for names in readings if names.keys() >= set(labels)]
    return {label: fitting[0][label] for label in labels} if len(fitting) == 1 else {}


def _class_list(files: list[File], folder: str) -> File | None:
    found = (file for file in files if file.folder == folder and CLASS_LIST.match(file.base_name))
    return next((file for file in found if file.size < 1_000_000), None)
