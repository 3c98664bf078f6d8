"""From the names of files to their parts and classes."""

import re
from collections import defaultdict
from operator import attrgetter
from pathlib import Path
from posixpath import commonpath
from typing import Literal, NamedTuple

from featsieve.config.advice import setting
from featsieve.config.source import Source, as_label
from featsieve.datasets.corpus.files import File
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import IMAGES, NOT_DOCUMENTS, part_named, suffix, table_format
from featsieve.errors import InputError

CorpusForm = Literal["documents", "images", "lines"]
"""Whether a file is one text, one image, or many texts of one class."""
_TRAIN_NAMES, _TEST_NAMES = {"train", "训练集"}, {"test", "测试集"}
_UNLABELLED_SHARE = 0.1  # of the smallest class. A larger folder `test` may well be a class itself


class Document(NamedTuple):
    id: str
    part: str
    label: str
    file: File


class Corpus(NamedTuple):
    documents: list[Document]
    form: CorpusForm

    @property
    def files(self) -> list[File]:
        """Named with their labels, so that a fingerprint follows the labels of an index too."""
        return [each.file.named(f"{each.label} {each.id}") for each in self.documents]


def readable_files(files: list[File], images: bool, reading: Reading, where: Path) -> list[File]:
    """The images among `files`, or the documents. The others are recorded as skipped."""
    kept = []
    for file in files:
        ending = suffix(file.name)
        if (ending in IMAGES) == images and ending not in NOT_DOCUMENTS:
            kept.append(file)
        else:
            reading.skip("not_a_document", file.name)
    if kept:
        return kept
    if tables := [file.name for file in files if table_format(file.name)]:
        key = setting("path", str(where / tables[0])) if where.is_dir() else setting("inside", tables[0])
        raise InputError(f"{where} holds tables, not documents. Name one, as in {key}.")
    others = f", only files such as {files[0].name}" if files else ""
    raise InputError(f"{where} holds no text, web pages, mail, .docx files or images{others}. Check `path`.")


def check_no_class_is_lost(files: list[File], readable: list[File], where: Path) -> None:
    """Stop at a folder beside the class folders in which no file is `readable`, such as one of PDFs."""
    used = {folder for file in readable for folder in _folders_above(file.name)}
    top = commonpath({file.folder for file in readable if file.folder} or [""])
    # The classes are in the deepest folder that all share, or in its training and test folders.
    inner = (folder for folder in used if folder.rpartition("/")[0] == top)
    halves = [folder for folder in inner if part_named(folder[len(top) :])]
    parents = halves if len(halves) > 1 else [top]
    if not any(folder.rpartition("/")[0] in parents for folder in used):  # only one class is left
        parents = [top.rpartition("/")[0]] if top else []
    for file in sorted(set(files) - set(readable), key=attrgetter("name")):
        for folder in _folders_above(file.name):
            if folder not in used and folder.rpartition("/")[0] in parents:
                raise InputError(
                    f"{where}: the folder {folder!r} may be a class, but it holds only files that are not "
                    f"read, such as {file.base_name}. Save them in the format of the other classes, or list "
                    f"the classes to study in {setting('classes')}."
                )


def _folders_above(name: str) -> list[str]:
    return [name[:at] for at, character in enumerate(name) if character == "/"]


def label_files(
    files: list[File], part: str, lines: bool, source: Source, reading: Reading, where: Path
) -> list[Document]:
    """Each file's part and class, from the folders below any wrappers. With `lines`, files are classes."""
    named_by_file = bool(source.label_pattern) or lines
    top, loose, folders = _unwrap(files, reading)
    if not part and (halves := _halves(folders, named_by_file)):
        for file in loose + [f for name in folders if name not in halves.values() for f in folders[name]]:
            reading.skip("other_part", file.name)
        documents = []
        for half, name in halves.items():
            documents += label_files(folders[name], half, lines, source, reading, where / top / name)
        return documents

    if not source.classes and not source.label_pattern:
        _drop_unlabelled_test(folders, reading)
    prefix = f"{part}/" if part else ""
    nested = [(name, f"{name}/{file.name}", file) for name, inner in folders.items() for file in inner]
    if source.label_pattern:
        named = [(file.name, file) for file in loose] + [(name, file) for _, name, file in nested]
        found = [Document(prefix + name, part, "", file) for name, file in named]
        return _matched(found, source.label_pattern, reading, where)
    if lines and not folders:
        labels = [Path(file.name).stem for file in loose]
        if len(loose) > 1 and len(set(labels)) == 1:  # as in reviews.pos and reviews.neg
            labels = [suffix(file.name) for file in loose]
        pairs = zip(loose, labels, strict=True)
        return [Document(prefix + file.name, part, as_label(label), file) for file, label in pairs]
    if not folders and part and top:  # a training or test folder may hold just one class
        label = top.rpartition("/")[2]
        return [Document(f"{prefix}{label}/{file.name}", part, as_label(label), file) for file in loose]

    _check_level(loose, folders, source, where / top)
    for file in loose:
        reading.skip("outside_classes", file.name)
    return [Document(prefix + name, part, as_label(label), file) for label, name, file in nested]


def _unwrap(files: list[File], reading: Reading) -> tuple[str, list[File], dict[str, list[File]]]:
    """Descend through wrapper folders. Gives the path taken, and the files and the folders at its end."""
    steps: list[str] = []
    while True:
        loose, folders = [], defaultdict(list)
        for file in files:
            first, slash, rest = file.name.partition("/")
            if slash:
                folders[first].append(file.named(rest))
            else:
                loose.append(file)
        if len(folders) != 1 or 2 * len(loose) > len(files):
            return "/".join(steps), loose, folders
        for file in loose:
            reading.skip("outside_classes", "/".join([*steps, file.name]))
        ((name, files),) = folders.items()
        steps.append(name)


def _halves(folders: dict[str, list[File]], named_by_file: bool) -> dict[str, str]:
    """The folders of "train" and "test", or nothing unless there is one of each with classes inside."""
    halves = {}
    for half in ("train", "test"):
        names = [name for name in folders if part_named(name) == half]
        if len(names) != 1 or not (named_by_file or any("/" in file.name for file in folders[names[0]])):
            return {}
        halves[half] = names[0]
    return halves


def _drop_unlabelled_test(folders: dict[str, list[File]], reading: Reading) -> None:
    """A small folder `test` beside large class folders holds texts to be classified, as in CCERT's mail."""
    sizes = [len(files) for name, files in folders.items() if name.lower() not in _TEST_NAMES]
    for name in [name for name in folders if name.lower() in _TEST_NAMES and len(sizes) >= 2]:
        if len(folders[name]) < _UNLABELLED_SHARE * min(sizes):
            reading.skip("class", name)
            for file in folders.pop(name):
                reading.skip("other_part", f"{name}/{file.name}")


def _check_level(loose: list[File], folders: dict[str, list[File]], source: Source, where: Path) -> None:
    if len(folders) < 2:
        raise InputError(
            f"{where} holds {len(loose):,} files, such as {loose[0].name}, but no folder per class, so "
            "there is only one class. Give the folder that holds two or more class folders. If each file is "
            f"a class with a text a line, set {setting('format', 'lines')}; if its name holds its class, "
            "`label_pattern`. If one file is a table, or lists labels and paths, name it, as in "
            f"{setting('inside', loose[0].name)}."
        )
    if source.classes:
        return
    deep = [name for name, inner in folders.items() if all("/" in file.name for file in inner)]
    if 2 * len(deep) > len(folders):
        raise InputError(
            f"{where} seems a level too high: its folders hold only more folders, as in "
            f"{deep[0]}/{folders[deep[0]][0].name}. Give the folder that holds the classes "
            f"with {setting('inside', deep[0])}, or, if these are the classes, list them in `classes`."
        )
    if parts := [name for name in folders if name.lower() in _TRAIN_NAMES | _TEST_NAMES]:
        others = [name for name in folders if name not in parts] or parts
        raise InputError(
            f"{where}: the folder {parts[0]!r} may be a part of a split rather than a class. "
            f"List the classes, with or without it, as in {setting('classes', others)}, "
            "or set `label_pattern`."
        )


def _matched(documents: list[Document], pattern: str, reading: Reading, where: Path) -> list[Document]:
    labelled = []
    for document in documents:
        found = re.search(pattern, document.file.base_name)
        if found and (label := as_label(found[min(1, found.re.groups)] or "")):
            labelled.append(document._replace(label=label))
        else:
            reading.skip("no_pattern", document.id)
    if not labelled:
        raise InputError(
            f"{where}: `label_pattern` ({pattern}) matches no file's name, such as "
            f"{documents[0].file.base_name}. Put the class in its first group, as in '^([a-z]+)_'."
        )
    return labelled
