"""Reading new input for a model, in the way that its training data was read."""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from featsieve.config.source import Source
from featsieve.datasets import formats
from featsieve.datasets.cells import as_text, join_texts, name_key
from featsieve.datasets.corpus.documents import read_documents
from featsieve.datasets.corpus.files import list_files, on_disk
from featsieve.datasets.corpus.layout import Corpus, Document, readable_files
from featsieve.datasets.dataset import Dataset, Reading, TextRow, in_batches
from featsieve.datasets.decoding import check_decoding
from featsieve.datasets.streams import TextFile
from featsieve.datasets.tables.delimited import Delimited, find_delimiter
from featsieve.datasets.tables.grid import Grid
from featsieve.datasets.tables.header import TEXT_NAMES
from featsieve.datasets.tables.labelled_lines import ENDS, find_label_end, is_fasttext
from featsieve.datasets.tables.opening import first_lines, open_sheet
from featsieve.datasets.tables.roles import text_candidates
from featsieve.datasets.tables.sheet import Sheet, match_columns, sparse_columns
from featsieve.errors import InputError

_PIPED = "standard input"
_OTHER_TEXT_NAMES = ["title", "headline", "abstract", "标题", "摘要"]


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
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), _PIPED) if piped else Path(str(input))
        if piped:
            with path.open("wb") as file:
                shutil.copyfileobj(sys.stdin.buffer if isinstance(input, str | Path | None) else input, file)
        if not path.exists():
            raise InputError(f"{path} does not exist. Give a file, a folder, or - for standard input.")
        source = Source.parse({**keys, "path": path, "format": form})
        try:
            for batch in _batches(source, piped, trained, id_column, now, stack):
                check_decoding(path, now)
                yield batch
            check_decoding(path, now)  # a file of lines is counted when it ends
        except InputError as error:
            raise InputError(str(error).replace(str(path), _PIPED) if piped else str(error)) from None


def _batches(
    source: Source, piped: bool, trained: Reading, id_column: str | None, now: Reading, stack: ExitStack
) -> Iterable[Dataset]:
    """Decide whether the input is a table, images, documents or a text a line, and read it so."""
    path = Path(str(source.path))
    many, ending = path.is_dir() or formats.is_archive(path.name), formats.suffix(path.name)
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
    by_lines, are_images = trained.header is not None or "lines" in trained.formats, trained.kind == "table"
    if many or are_images:
        now.image_size, files = trained.image_size, readable_files(files, are_images, now, path)
    elif ending in formats.IMAGES | formats.NOT_DOCUMENTS:
        raise InputError(
            f"{path} is not a text, a web page, a mail, a .docx file or a table. Save it as plain text."
        )
    elif piped or (by_lines and ending not in formats.DOCUMENT_FORMATS):
        return in_batches(_lines(path, source, now), now)
    documents = [Document(file.name, "", "", file) for file in files]
    return read_documents(Corpus(documents, "images" if are_images else "documents"), source, now)


def _is_table(path: Path, piped: bool, source: Source, trained: Reading, id_column: str | None) -> bool:
    """A .txt file or a pipe is a table if it has a header for texts, or is laid out as in training."""
    if trained.kind == "table" or trained.columns:
        return trained.kind == "text" or formats.suffix(path.name) not in formats.IMAGES
    if not (piped or formats.table_format(path.name)):
        return False
    if id_column or source.delimiter or formats.suffix(path.name) in formats.NOT_DOCUMENTS:
        return True
    if not trained.text_columns and not piped:
        return False
    file = TextFile(path, source)
    if _line_format(trained, file):
        return True
    lines = file.lines()
    line = next(lines, "")
    if "tsv" in trained.formats and line.count("\t") + 1 == len(trained.file_columns):
        return True
    names = {name_key(cell.strip('"\n')) for cell in re.split("[\t,;|]", line)}
    wanted = set(map(name_key, trained.text_columns))
    named = names >= wanted if wanted else bool(names & TEXT_NAMES)
    return named and (bool(next(lines, "")) if piped else len(names) > 1)


def _lines(path: Path, source: Source, now: Reading) -> Iterator[TextRow]:
    file = TextFile(path, source)
    for number, line in enumerate(file.lines(), 1):
        yield str(number), "", "", "", line.removesuffix("\n")
    file.note("lines", now)


def open_like(trained: Reading, path: Path, source: Source, id_column: str | None) -> Sheet:
    """Open a table whose header, if it has one, holds the training columns' names."""
    known = trained.text_columns + list(trained.columns)[:100] + _OTHER_TEXT_NAMES * (trained.kind == "text")
    known += [id_column] if id_column else []
    source = source.model_copy(update={"format": None})
    if trained.transposed:  # the new rows may come either way round
        with suppress(InputError):
            sheet = open_sheet(path, source.model_copy(update={"transpose": True}))
            if set(trained.columns) <= set(sheet.names):
                return sheet
    if trained.formats.keys() & ENDS and formats.table_format(path.name) in (None, "csv"):
        source = source.model_copy(update={"format": _line_format(trained, TextFile(path, source))})
    sheet = open_sheet(path, source, known)
    sheet.keeps_every_row = True
    if isinstance(sheet, Grid) and sheet.header and len(sheet.names) > 1:
        first = sheet.names[0]  # as a text or a category, Total may be a value like any other
        sheet.skips_totals = first not in trained.text_columns and trained.columns.get(first) != "categorical"
    if isinstance(sheet, Delimited):  # a workbook's numbers have no spelling
        sheet.expected_decimal = "," if trained.decimal == "," else "." if sheet.delimiter == ";" else None
    return sheet


def table_rows(sheet: Sheet, trained: Reading, id_column: str | None, now: Reading) -> Iterator[Dataset]:
    """What the model reads of the table, some rows at a time: its texts, or its columns."""
    id_at = sheet.find(id_column, "--id") if id_column else sheet.id_column
    if id_at is None and sheet.header and trained.id_column in sheet.names:
        id_at = sheet.names.index(trained.id_column)
    if trained.kind == "table" or trained.columns:
        yield from _feature_rows(sheet, trained, id_at, now)
    else:
        sheet.check_usable(columns := _text_columns(sheet, trained))
        rows = (
            (str(n) if id_at is None else row[id_at].strip(), "", "", "", join_texts(row[i] for i in columns))
            for n, row in enumerate(sheet.rows(), 1)
        )
        yield from in_batches(rows, now)
    sheet.note(now)


def _feature_rows(sheet: Sheet, trained: Reading, id_at: int | None, now: Reading) -> Iterator[Dataset]:
    from featsieve.datasets.tables.frames import Frame  # reading texts needs no NumPy

    names = [*trained.text_columns, *trained.columns]
    wanted = match_columns(sheet, names, trained) + ([] if id_at is None else [id_at])
    sheet.check_usable(wanted)
    decimal, done = sheet.decimal(), 0
    matrix = sparse_columns(sheet, names, trained) if trained.is_sparse else None
    # The matrix is one block, beside which only the ids are needed.
    for columns in sheet.blocks(wanted) if matrix is None else [[list(sheet.column_cells(id_at or 0))]]:
        numbers = range(done + 1, done + 1 + len(columns[0]))
        done += len(numbers)
        ids = [as_text(each).strip() for each in (numbers if id_at is None else columns.pop())]
        frame = Frame(names, numbers, columns.__getitem__, True, decimal, sheet.source.date_order, sheet.path)
        blank = [""] * len(ids)
        yield Dataset(ids, blank, blank, blank, now, table=replace(frame, matrix=matrix))


def _line_format(trained: Reading, file: TextFile) -> str | None:
    """The format of a file whose lines hold labels, as in training, or None if they are bare texts."""
    head = first_lines(file)
    if is_fasttext(head):
        return "fasttext"
    if trained.formats.keys() & ENDS:
        with suppress(InputError):  # either end may be a label, and the training file says which
            return end if (end := find_label_end(file)) in trained.formats else None
        return next(iter(trained.formats))
    delimiter = find_delimiter(head)[0] or ""
    as_wide = len(delimiter) > 1 and head[0].count(delimiter) + 1 == len(trained.file_columns)
    return "csv" if as_wide else None


def _text_columns(sheet: Sheet, trained: Reading) -> list[int]:
    if len(sheet.names) == 1 and len(trained.text_columns) <= 1:
        return [0]
    if sheet.usual_text is not None and (len(sheet.names) == 2 or not trained.text_columns):
        return [sheet.usual_text]
    if not trained.text_columns:
        if len(columns := text_candidates(sheet)) != 1:
            raise InputError(f"{sheet.path}: which column is the text? Name it with --text.")
        return columns
    columns = match_columns(sheet, trained.text_columns, trained)
    # A layout without a label is the user's own, from --text.
    by_position = trained.label_column and not (sheet.header and trained.header)
    if by_position and (texts := text_candidates(sheet)) and not set(texts) & set(columns):
        raise InputError(
            f"{sheet.path}: the training texts were in column {columns[0] + 1}, but here column "
            f"{texts[0] + 1} holds the text. Name the column to classify with --text."
        )
    return columns
