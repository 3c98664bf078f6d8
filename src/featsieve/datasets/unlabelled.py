"""Reading new input for a model, in the way that its training data was read."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from featsieve.config.source import Source
from featsieve.datasets.batching import unlabelled_batches
from featsieve.datasets.corpus.documents import TextExtractor, read_bytes
from featsieve.datasets.corpus.files import File, list_files, on_disk
from featsieve.datasets.corpus.layout import readable_files
from featsieve.datasets.dataset import Dataset, Reading
from featsieve.datasets.decoding import check_decoding
from featsieve.datasets.formats import (
    DOCUMENT_FORMATS,
    IMAGES,
    NOT_DOCUMENTS,
    is_archive,
    suffix,
    table_format,
)
from featsieve.datasets.streams import TextFile
from featsieve.datasets.tables.new_rows import open_like, starts_like, table_rows
from featsieve.errors import InputError

_PIPED = "standard input"


def read_unlabelled(
    input: str | Path | IO[bytes] | None,
    keys: Mapping[str, Any],
    trained: Reading,
    id_column: str | None = None,
) -> Iterator[Dataset]:
    """A row for each text or table row of `input`, in order, with empty labels.

    `input` is a path, a binary stream, or "-" or None for standard input, and `keys` describe it as in a
    study. `trained` is how the training data was read. The batches share a new Reading.
    A table's ids are in `id_column`, or else in a column named id, or else they count its rows.
    """
    form = keys.get("format") if keys.get("format") in ("text", "html", "mail") else None
    now = Reading(kind=trained.kind, skips_hidden_html=trained.skips_hidden_html)
    with ExitStack() as stack:
        piped = not isinstance(input, str | Path) or str(input) == "-"
        path = _spool(input, stack) if piped else Path(str(input))
        if not path.exists():
            raise InputError(f"{path} does not exist. Give a file, a folder, or - for standard input.")
        source = Source.parse({**keys, "path": path, "format": form})
        try:
            for batch in _batches(path, piped, source, trained, id_column, now, stack):
                check_decoding(path, now)
                yield batch
            check_decoding(path, now)  # a file of lines is counted when it ends
        except InputError as error:
            if not piped:
                raise
            raise InputError(str(error).replace(str(path), _PIPED)) from None


def _batches(
    path: Path,
    piped: bool,
    source: Source,
    trained: Reading,
    id_column: str | None,
    now: Reading,
    stack: ExitStack,
) -> Iterable[Dataset]:
    """Decide whether the input is a table, images, documents or a text a line, and read it so."""
    many, ending = path.is_dir() or is_archive(path.name), suffix(path.name)
    is_table = not many and _is_table(path, piped, source, trained, id_column)
    sheet = open_like(trained, path, source, id_column) if is_table else None
    if trained.kind == "text" and trained.columns and (not sheet or len(sheet.names) == 1):
        needed = ", ".join([*trained.text_columns, *trained.columns])
        raise InputError(f"{path}: this model reads more than a text. Give a table with {needed}.")
    if sheet:
        return table_rows(sheet, trained, id_column, now)
    if id_column:
        raise InputError(f"--id names a column, but {path} is not a table. Leave it out.")
    if trained.kind == "table" and not trained.image_size:
        raise InputError(
            f"{path}: this model was trained on a table. Give one table file with the same columns."
        )
    files = list_files(path, source, now, stack) if many else [on_disk(path.name, path)]
    if trained.kind == "table":
        now.image_size = trained.image_size
        return [_images(readable_files(files, True, now, path), source, now)]

    by_lines = trained.header is not None or "lines" in trained.formats
    if many:
        files = readable_files(files, False, now, path)
    elif ending in IMAGES | NOT_DOCUMENTS:
        raise InputError(
            f"{path} is not a text, a web page, a mail, a .docx file or a table. Save it as plain text."
        )
    elif piped or (by_lines and ending not in DOCUMENT_FORMATS):
        return unlabelled_batches(_lines(path, source, now), now)
    text_of = TextExtractor(files, source, now)
    rows = ((file.name, text_of(file.name, read_bytes(file.name, file, source))) for file in files)
    return unlabelled_batches(rows, now)


def _is_table(file: Path, piped: bool, source: Source, trained: Reading, id_column: str | None) -> bool:
    if trained.kind == "table":
        return suffix(file.name) not in IMAGES
    if trained.columns or not (piped or table_format(file.name)):
        return bool(trained.columns)
    return bool(id_column) or suffix(file.name) in NOT_DOCUMENTS or starts_like(trained, file, source, piped)


def _spool(stream: object, stack: ExitStack) -> Path:
    path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / _PIPED
    with path.open("wb") as file:
        shutil.copyfileobj(stream if hasattr(stream, "read") else sys.stdin.buffer, file)
    return path


def _lines(path: Path, source: Source, now: Reading) -> Iterator[tuple[str, str]]:
    file = TextFile(path, source)
    for number, line in enumerate(file.lines(), 1):
        yield str(number), line.removesuffix("\n")
    file.note("lines", now)


def _images(files: list[File], source: Source, now: Reading) -> Dataset:
    from featsieve.datasets.corpus.images import pixel_table

    images, blank = ((file.name, read_bytes(file.name, file, source)) for file in files), [""] * len(files)
    table = pixel_table(images, len(files), source, now)
    return Dataset([file.name for file in files], blank, blank, blank, now, table=table)
