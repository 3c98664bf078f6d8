"""Reading a labelled table: as a stream of texts, or whole as features."""

from collections.abc import Iterator
from functools import partial

from featsieve.datasets.batching import TextRow, in_batches
from featsieve.datasets.classes import ClassFilter
from featsieve.datasets.dataset import ContentDigest, Dataset, Reading
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.cells import as_label
from featsieve.datasets.tables.matching import join_texts, match_columns, row_id, row_label
from featsieve.datasets.tables.sheet import Sheet


def read_tables(sheets: dict[str, Sheet], reading: Reading, digest: ContentDigest) -> Iterator[Dataset]:
    """`sheets` are by part. The first decides the columns' roles."""
    first = next(iter(sheets.values()))
    named = roles.named_columns(first)
    texts = roles.text_columns(first)
    reading.header, reading.file_columns = first.header, first.names
    reading.text_columns = [first.names[i] for i in texts]
    reading.group_column = next((first.names[i] for i in named["group"]), None)

    unused = {*named["ignore"], *named["group"], *texts, *first.row_names}
    free = [i for i in range(len(first.names)) if i not in unused]
    label = named["label"][0] if named["label"] else roles.label_by_name(first, free)
    classes = ClassFilter(first.source, reading)
    if texts:
        if label is None:
            label = roles.label_beside_text(first, free)
        reading.label_column = first.names[label]
        yield from in_batches(classes.filter_texts(partial(_text_rows, sheets, reading), digest), reading)
    else:
        from featsieve.datasets.tables.whole import read_features

        yield read_features(sheets, free, label, classes, reading, digest)
    classes.check_classes_exist(first.path)
    used = {reading.label_column, reading.group_column, *reading.text_columns, *reading.columns}
    for name in first.names:
        if name not in used:
            reading.skip("unused_column", name)


def _text_rows(sheets: dict[str, Sheet], layout: Reading, reading: Reading) -> Iterator[TextRow]:
    marks = [name for name in (layout.label_column, layout.group_column) if name]
    for part, sheet in sheets.items():
        columns = match_columns(sheet, marks + layout.text_columns, layout)
        label, texts = columns[0], columns[len(marks) :]
        for number, row in enumerate(sheet.rows(reading), 1):
            group = as_label(row[columns[1]]) if layout.group_column else ""
            yield row_id(part, number), row_label(row[label]), part, group, join_texts(row, texts)
