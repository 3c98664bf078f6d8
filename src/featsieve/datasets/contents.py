"""What a located data set holds: tables, or a corpus of labelled files."""

from contextlib import ExitStack

from featsieve.datasets.corpus.class_files import find_class_files
from featsieve.datasets.corpus.files import File, below, find_inside, list_files, on_disk
from featsieve.datasets.corpus.index import find_index, read_index
from featsieve.datasets.corpus.layout import Corpus, check_no_class_is_lost, label_files, readable_files
from featsieve.datasets.corpus.split_folder import Tables, check_not_in_pieces, find_only_table, find_split
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import CORPUS_FORMATS, mostly_images, table_format
from featsieve.datasets.location import Location
from featsieve.errors import InputError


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
    if source.format not in CORPUS_FORMATS and not source.label_pattern:
        if table_format(source.inside or ""):
            return Tables({part: files[0] for part, files in listed.items()})
        if "" in listed and (tables := _find_tables(listed[""], location, reading)):
            return _indexed_corpus(tables.parts, {}, location) or tables
    return _labelled_by_names(listed, location, reading)


def _find_tables(files: list[File], location: Location, reading: Reading) -> Tables | None:
    check_not_in_pieces(files, location.first)
    tables = find_split(files, location.first)
    if not tables and not find_class_files(files, declared=False):
        tables = find_only_table(files)
    if tables:
        for file in files:
            if file not in tables.files:
                reading.skip("other_part", file.name)
    return tables


def _indexed_corpus(files: dict[str, File], members: dict[str, File], location: Location) -> Corpus | None:
    """The corpus that `files` list, if each is an index. A download may not name files on this machine."""
    source = location.source
    is_table = source.text or source.ignore or source.format not in (None, "text", "html", "mail", "images")
    if is_table or location.entry:
        return None
    if location.downloaded and not location.holds_files:
        return None
    documents = []
    for part, file in files.items():
        if (listed := read_index(file, part, members, source)) is None:
            return None
        documents += listed
    _check_no_table_keys(location)
    images = _are_images([each.id for each in documents], location)
    return Corpus(documents, "images" if images else "documents")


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
            files = readable_files(listed[part], images, reading, path)
            if len(files) < len(listed[part]) and not (source.classes or source.label_pattern):
                check_no_class_is_lost(listed[part], files, path)
        documents += label_files(files, part, lines, source, reading, path)
    _check_no_table_keys(location)
    return Corpus(documents, "lines" if lines else "images" if images else "documents")


def _are_images(names: list[str], location: Location) -> bool:
    form = location.source.format
    return form == "images" if form else mostly_images(names)


def _check_no_table_keys(location: Location) -> None:
    source = location.source
    keys = [key for key in ("text", "label", "group", "categorical") if getattr(source, key)]
    keys += ["format"] if source.format not in (None, *CORPUS_FORMATS) else []
    if keys:
        remedy = "Remove it, or name a table in it with `inside`" if location.holds_files else "Remove it"
        raise InputError(f"{location}: `{keys[0]}` is for tables, but this is not a table. {remedy}.")
