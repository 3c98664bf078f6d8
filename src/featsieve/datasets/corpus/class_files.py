"""A file for each class, with a text on each line or row: pos.txt and neg.txt, or pos.xls and neg.xls."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets.corpus.files import File
from featsieve.datasets.dataset import Reading
from featsieve.datasets.formats import NOT_DOCUMENTS, is_list, part_named, suffix
from featsieve.datasets.streams import TextFile
from featsieve.datasets.tables.header import TEXT_NAMES
from featsieve.datasets.tables.opening import open_sheet
from featsieve.errors import InputError

_OF_LINES = ("", "txt", "text", "pos", "neg", "utf8")
_OF_ROWS = ("xls", "xlsx", "ods", "csv")
_MOST_CLASSES = 100


def find_class_files(files: list[File], declared: bool) -> list[File]:
    """The files that each hold one class. Empty if that is doubtful and `format: lines` is not `declared`."""
    lines, rows = ([file for file in files if suffix(file.name) in each] for each in (_OF_LINES, _OF_ROWS))
    if declared:
        return lines or rows
    lines = [file for file in lines if not is_list(file.base_name)]
    found = lines if len(lines) > 1 else rows
    documents = sum(suffix(file.name) not in NOT_DOCUMENTS for file in files)
    by_folder = defaultdict(list)
    for file in found:
        by_folder[file.folder].append(file)
    in_halves = {part_named(Path(folder).name) for folder in by_folder} >= {"train", "test"}
    if (len(by_folder) != 1 and not in_halves) or documents > 2 * len(found):
        return []
    if not all(map(_are_named_as_classes, by_folder.values())):
        return []
    return found if found is rows or 2 * sum(map(_is_list_of_texts, found)) > len(found) else []


def read_texts(name: str, file: File, source: Source, reading: Reading) -> Iterator[tuple[int, str]]:
    """Each text of a class file, with the number of its line or row."""
    if suffix(name) in _OF_ROWS:
        reading.note_file(name, "lines")
        yield from enumerate(_cells(name, file, source, reading), 1)
        return
    content = TextFile(Path(name), source, opener=file.open)
    yield from ((number, text) for number, line in enumerate(content.lines(), 1) if (text := line.strip()))
    content.note("lines", reading)


def _cells(name: str, file: File, source: Source, reading: Reading) -> list[str]:
    """The cells of a one-column sheet, below any header such as `text` and the titles above that."""
    with ExitStack() as stack:
        bare = source.model_copy(update={"format": None, "header": False})
        sheet = open_sheet(file.local_path(stack), bare)
        if len(sheet.names) > 1:
            key = setting("path", file.path) if file.path else setting("inside", name)
            raise InputError(
                f"{name} has {len(sheet.names)} columns, and a file for one class may have only its texts. "
                f"Remove the others. If it is a table with a column of labels, name it alone, as in {key}."
            )
        texts = [row[0].strip() for row in sheet.rows()]
    start = next((number for number, text in enumerate(texts[:6], 1) if text.lower() in TEXT_NAMES), 0)
    for title in texts[: max(0, start - 1)]:
        reading.skip("note", f"{name}: {title}")
    return texts[start:]


def _are_named_as_classes(files: list[File]) -> bool:
    """Whether the names look like classes: not numbered as documents are, and not train or test."""
    names = [file.base_name for file in files]
    alike = len(set(map(suffix, names))) == 1 or len({Path(name).stem for name in names}) == 1
    numbered = any(character.isdigit() for name in names for character in Path(name).stem)
    return 2 <= len(names) <= _MOST_CLASSES and alike and not numbered and not any(map(part_named, names))


def _is_list_of_texts(file: File) -> bool:
    """Whether it is empty, or has several lines that are not the rows of a table with tabs."""
    lines = [line for line in file.read(200_000).splitlines() if line.strip()]
    return not lines or (len(lines) >= 3 and not all(b"\t" in line.strip() for line in lines[:-1]))
