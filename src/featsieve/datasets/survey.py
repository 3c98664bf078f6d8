"""What planning needs to know of a data set, from a quick look and with no heavy import."""

import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from featsieve.config.plan import Survey
from featsieve.config.source import SPARSE_CELLS, Source
from featsieve.datasets import targets
from featsieve.datasets.cells import is_number, row_label
from featsieve.datasets.contents import Tables, find_contents
from featsieve.datasets.corpus.files import File, list_files, on_disk
from featsieve.datasets.corpus.layout import Corpus
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import is_archive, is_stray, mostly_images, part_named, suffix, table_format
from featsieve.datasets.location import Location, locate
from featsieve.datasets.spectra import band_columns
from featsieve.datasets.streams import readable
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.arff import label_files
from featsieve.datasets.tables.label_columns import with_label_columns
from featsieve.datasets.tables.libsvm import Libsvm
from featsieve.datasets.tables.opening import open_sheet
from featsieve.datasets.tables.reader import read_tables
from featsieve.datasets.tables.sheet import Sheet
from featsieve.errors import InputError
from featsieve.files import write_text
from featsieve.target.forms import FORMS, TargetKind

_UNKNOWN_SIZE = 30_000_000
_COMPRESSED = ("zip", "gz", "tgz", "xz", "txz", "bz2", "xlsx", "parquet", "mat")
_COMPRESSION = 3  # about what Chinese text gives
_MOST_DENSITY = 0.1  # the pixels of digits, at a fifth, are better studied as a table
_LOOK_BYTES, _LOOK_FILES = 200_000, 30
_QUICK_BYTES = 20_000_000  # hashed in a few hundredths of a second
_BYTES_PER_OPENING = 20_000  # opening a file takes as long as hashing these

_FIRST_ROWS = 500
_ROWS_FOR_A_LIST = 16_000
"""Few rows may have several labels, so this many are read before names are taken for classes."""
_MOST_CHARACTERS = 5_000_000
"""Labels are counted in this much text, where a row's own cost is that of 200 characters."""
_MOST_CELLS = 20_000_000
"""The look ends after about this much of the table. If the rest says otherwise, the run asks for `target`."""


def survey(source: Source, downloads: Path) -> Survey:
    """A data set's kind, target, size and fingerprint. Nothing is downloaded."""
    location = locate(source, downloads)
    source, entry, kind = location.source, location.entry, location.kind
    found: dict[str, Any] = {"kind": kind, "target": source.target or "classes"}
    if location.downloaded:
        size = entry.size if entry else _UNKNOWN_SIZE
        fingerprint = entry.digest if entry else source.checksum or str(source.url)
    else:
        files, contents = _look(location)
        if not (kind and entry):
            found |= _kinds_of(location, contents)
        size, fingerprint = measure(files)
        size *= _COMPRESSION if suffix(files[0].path) in _COMPRESSED else 1
    return Survey(
        paths=list(location.parts.values()),
        download=location.first if location.downloaded else None,
        size=size,
        fingerprint=fingerprint,
        text_defaults=dict(entry.text) if entry else {},
        positive=source.class_names.get(source.positive, source.positive) if source.positive else None,
        **found,
    )


@contextmanager
def unchanged(source: Source, downloads: Path, fingerprint: str) -> Iterator[None]:
    """Raise InputError unless the data has the survey's fingerprint throughout the block."""
    location = locate(source, downloads)
    files = [] if location.downloaded else _look(location)[0]
    changed = InputError("the data changed during the run. Run again.")
    if files and measure(files)[1] != fingerprint:
        raise changed
    yield
    if files and [file.stamp for file in _look(location)[0]] != [file.stamp for file in files]:
        raise changed


def _look(location: Location) -> tuple[list[File], Tables | Corpus | None]:
    """The files on disk that a local data set is read from, and its contents if they are in no archive."""
    paths, contents, files, source = location.parts.values(), None, [], location.source
    with ExitStack() as stack:
        if any(is_archive(path.name) and path.is_file() for path in paths):
            for path in paths:
                files += list_files(path, source, Reading(), stack) if path.is_dir() else [on_disk("", path)]
        else:
            contents = find_contents(location, Reading(), stack)
            files = contents.files
    labels = [source.labels]
    labels += [Path(each.path).with_suffix(".sas7bcat") for each in files if suffix(each.path) == "sas7bdat"]
    labels += [xml for each in files if suffix(each.path) == "arff" for xml in label_files(Path(each.path))]
    return files + [on_disk("labels", path) for path in labels if path and path.is_file()], contents


def _kinds_of(location: Location, contents: Tables | Corpus | None) -> dict[str, Any]:
    """The fields of the Survey that take a look inside the files."""
    with ExitStack() as stack:
        if contents is None:  # listing a whole archive is slow, so its first names must suggest tables
            names = _first_members(next(path for path in location.parts.values() if path.is_file()))
            if not (table_format(location.source.inside or "") or _may_be_tables(names)):
                return {"kind": location.kind or ("table" if mostly_images(names) else "text")}
            contents = find_contents(location, Reading(), stack)
        if isinstance(contents, Corpus):
            kind = location.kind or ("table" if contents.form == "images" else "text")
            return {"kind": kind, "n_labelled": None if contents.form == "lines" else len(contents.documents)}
        sheet = open_sheet(contents.files[0].local_path(stack), location.source, look=_LOOK_BYTES)
        sheet = with_label_columns(sheet)
        is_text, target = roles.text_columns(sheet), target_of_sheet(sheet)
        if is_text:
            labelled, unlabelled = count_labels(sheet, target)
            return {"kind": "text", "target": target, "n_labelled": labelled, "n_unlabelled": unlabelled}
        n_values, density = sheet.filling()
        if density < _MOST_DENSITY and n_values > density * SPARSE_CELLS and sheet.source.sparse is None:
            return {"kind": "table", "target": target, "is_sparse": True}
        is_spectrum = "spectrum" in FORMS[target].figures and bool(band_columns(sheet.names))
        return {"kind": "table", "target": target, "may_be_spectrum": is_spectrum}


def _may_be_tables(names: list[str]) -> bool:
    tables = [name for name in names if table_format(name)]
    plain = all(suffix(name) == "txt" and not part_named(Path(name).name) for name in tables)
    return len(names) < _LOOK_FILES and (len(tables) == 1 or not plain)


def _first_members(path: Path) -> list[str]:
    """The names of a zip's files, or of the first few in a tar, without strays."""
    with readable(path):
        if suffix(path.name) == "zip":
            with zipfile.ZipFile(path) as zipped:
                return [name for name in zipped.namelist() if not name.endswith("/") and _is_data(name)]
        names = []
        with tarfile.open(path) as archive:
            for member in islice(archive, 50 * _LOOK_FILES):
                if member.isfile() and _is_data(member.name):
                    names.append(member.name)
                if len(names) >= _LOOK_FILES or member.offset + member.size > 10 * _LOOK_BYTES:
                    break
        return names


def _is_data(name: str) -> bool:
    return not any(map(is_stray, name.removeprefix("./").split("/")))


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


def target_of_sheet(sheet: Sheet) -> TargetKind:
    declared = targets.declared_target(sheet.source, is_categorical=False)
    if declared and (sheet.source.target or not targets.may_list_labels(sheet.source, is_categorical=False)):
        return declared
    if isinstance(sheet, Libsvm) and sheet.source.label is None:  # its names would take a whole pass
        found = _target_of_cells(sheet.label_cells(), _MOST_CELLS // 100)
    elif (label := roles.label_before_reading(sheet)) is None:
        batch = next(read_tables({"": sheet}, Reading()), None) if roles.may_hold_no_classes(sheet) else None
        found = "classes" if batch is None else batch.reading.target
    elif label in roles.named_columns(sheet)["categorical"]:
        found = "classes"
    else:
        sheet.label_at = label
        found = _target_of_cells(sheet.column_cells(label), _MOST_CELLS // len(sheet.names))
    return found if found == "labels" else declared or found


def count_labels(sheet: Sheet, target: TargetKind) -> tuple[int | None, int]:
    """Among a table's first texts, those with a label and those without. None if there may be more."""
    label, texts = roles.label_before_reading(sheet), roles.text_columns(sheet)
    if label is None:
        return None, 0
    counts, characters = Counter[bool](), 0
    with suppress(InputError):
        for row in sheet.rows():
            length = sum(len(row[at]) for at in texts)
            counts[target == "labels" or bool(row_label(row[label]))] += length > 0
            if (characters := characters + length + 200) > _MOST_CHARACTERS:
                return counts[True] if counts[False] > 5 * counts[True] else None, counts[False]
    return counts[True], counts[False]


def _target_of_cells(cells: Iterable[str], most_rows: int) -> TargetKind:
    labels, counts = filter(None, map(row_label, cells)), Counter[str]()
    with suppress(InputError):  # reading will name the fault, with all that it knows
        while batch := list(islice(labels, max(_FIRST_ROWS, counts.total()))):
            counts.update(batch)
            for mark in targets.missing_labels(counts):
                del counts[mark]
            if counts.total() > most_rows or _is_settled(counts, batch):
                break
    if targets.read_lists(counts).names:
        return "labels"
    return "number" if targets.is_quantity(counts) else "classes"


def _is_settled(counts: Counter[str], last_rows: list[str]) -> bool:
    """Whether further rows are unlikely to change the answer."""
    if targets.is_quantity(counts):  # whole numbers may yet turn out to be many classes, each of which recurs
        return len(counts) > 1000 or any("." in label.rstrip("0").rstrip(".") for label in counts)
    if not any(map(is_number, counts)):
        return counts.total() >= _ROWS_FOR_A_LIST
    changes = sum(a != b for a, b in pairwise(last_rows))
    return changes > 2 * len(counts) and min(counts.values()) > 2  # not sorted, and every value recurs
