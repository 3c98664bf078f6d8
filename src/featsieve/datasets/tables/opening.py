"""Choosing the reader for a table file."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

from featsieve.config.advice import setting
from featsieve.config.source import Source
from featsieve.datasets import formats
from featsieve.datasets.streams import ENCODING_SAMPLE, TextFile
from featsieve.datasets.tables.arff import Arff, is_arff
from featsieve.datasets.tables.delimited import Delimited, find_delimiter
from featsieve.datasets.tables.grid import Grid
from featsieve.datasets.tables.json_lines import JsonLines
from featsieve.datasets.tables.label_columns import WithLabels
from featsieve.datasets.tables.labelled_lines import ENDS, LabelledLines, find_label_end, is_fasttext
from featsieve.datasets.tables.libsvm import Libsvm, is_libsvm
from featsieve.datasets.tables.sheet import Sheet, take_sample
from featsieve.datasets.tables.transposed import Transposed
from featsieve.errors import InputError

_NO_TABLES = {*formats.IMAGES, *formats.DOCUMENT_FORMATS, *formats.NOT_DOCUMENTS} - {"gz", "xz", "bz2"}
_TEXT_READERS: dict[str, Callable[..., Sheet]] = {"arff": Arff, "jsonl": JsonLines, "libsvm": Libsvm}


def open_sheet(path: Path, source: Source, known: Sequence[str] = (), look: int = ENCODING_SAMPLE) -> Sheet:
    """`known` are names that a header may hold. The encoding is told from the first `look` bytes."""
    # With a file of labels, a name in `label` is that file's, and must not make a header here.
    changed = {"header": False} if source.transpose else {"label": None} if source.labels else {}
    sheet = _open_file(path, source.model_copy(update=changed), list(known), look)
    if source.transpose and isinstance(sheet, Grid):
        sheet = Transposed(sheet, source)
    sheet.source = source
    if labels := source.labels:
        if not labels.is_file():
            raise InputError(f"`labels`: {labels} does not exist. Check the path.")
        sheet = WithLabels(
            sheet, lambda header: _open_file(labels, Source(path=labels, header=header), [], look)
        )
    return sheet


def _open_file(path: Path, source: Source, known: list[str], look: int) -> Sheet:
    form = source.format or formats.table_format(path.name) or "csv"
    if form in formats.CORPUS_FORMATS:
        raise InputError(
            f"{path} is one file, but {setting('format', form)} reads a folder or an archive of files."
        )
    if not source.format and not formats.table_format(path.name) and formats.suffix(path.name) in _NO_TABLES:
        raise InputError(
            f"{path} is neither a table nor a zip or tar archive. Give a table, or a folder with a folder "
            "for each class (unpack any other archive first)."
        )
    # These import large libraries, which planning a run on other formats does without.
    if form == "excel":
        from featsieve.datasets.tables.workbook import Workbook

        return Workbook(path, source, known)
    if form == "parquet":
        from featsieve.datasets.tables.parquet import Parquet

        return Parquet(path, source)
    if form == "mat":
        from featsieve.datasets.tables.matlab import Matlab

        return Matlab(path, source)
    if form in ("spss", "stata", "sas"):
        from featsieve.datasets.tables.statistical import open_statistical

        return open_statistical(path, source, form)

    file = TextFile(path, source, look=look)
    csv.field_size_limit(max(csv.field_size_limit(), min(2**31 - 1, int(source.max_document_mb * 1e6))))
    head = [] if form in _TEXT_READERS else first_lines(file)  # a JSON list may be one very long line
    if form in ("csv", "tsv") and not (source.format or source.delimiter):
        form = _told_by_content(file, head, may_have_label=not known) or form
    if form in (*ENDS, "fasttext"):
        return LabelledLines(file, source, form)
    if form in _TEXT_READERS:
        return _TEXT_READERS[form](file, source)
    return Delimited(file, source, form, known, head)


def first_lines(file: TextFile) -> list[str]:
    """Enough lines to tell a format by."""
    return take_sample(file.lines(), most=200, fewest=4, size=200_000)


def _told_by_content(file: TextFile, head: list[str], may_have_label: bool) -> str | None:
    """The format of a file whose name, such as train.txt, does not say. None means delimited cells."""
    for form, fits in (("arff", is_arff), ("fasttext", is_fasttext), ("libsvm", is_libsvm)):
        if fits(head):
            return form
    if not may_have_label:
        return None
    delimiter, regularity = find_delimiter(head)
    return find_label_end(file) if delimiter != " " and regularity < 0.8 else None
