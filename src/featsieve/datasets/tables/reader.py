"""Reading a labelled table: as a stream of texts, or whole as features."""

from collections.abc import Iterator

from featsieve.config.advice import setting
from featsieve.datasets.cells import group_name, join_texts, name_key, row_label
from featsieve.datasets.dataset import Dataset, Reading, TextRow
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.label_columns import with_label_columns
from featsieve.datasets.tables.sheet import FORMAT_KEYS, Sheet, match_columns, row_id
from featsieve.errors import InputError


def read_tables(sheets: dict[str, Sheet], reading: Reading, found_test: str = "") -> Iterator[Dataset]:
    """`sheets` are by part. The first decides the columns' roles.

    `found_test` names a test file that was found in a folder. It is skipped if it has no labels.
    """
    sheets = {part: with_label_columns(sheet) for part, sheet in sheets.items()}
    first = next(iter(sheets.values()))
    named = roles.named_columns(first)
    first.check_usable(set(range(len(first.names))) - set(named["ignore"]))
    texts = roles.text_columns(first)
    reading.header, reading.file_columns = first.header, first.names
    reading.transposed = first.source.transpose
    reading.text_columns = [first.names[i] for i in texts]
    reading.group_column = next((first.names[i] for i in named["group"]), None)
    reading.time_column = next((first.names[i] for i in named["time"]), None)
    of_other_formats = (key for key in FORMAT_KEYS if not any(key in each.keys for each in sheets.values()))
    first.source.refuse(of_other_formats, first.path, f"the format is {first.format}")
    first.source.refuse(["label_pattern"], first.path, "this is a table, not a set of files")

    free = roles.free_columns(first, named, texts)
    label = named["label"][0] if named["label"] else roles.label_by_name(first, free)
    if found_test:
        is_unlabelled, label = _lacks_labels(first, sheets["test"], free, label)
        if is_unlabelled:
            sheets = {"": first}
            reading.skip("unlabelled_test", found_test)
    if texts:
        label = roles.label_beside_text(first, free) if label is None else label
        yield from _read_texts(sheets, free, label, named, reading)
    else:
        from featsieve.datasets.tables.whole import read_features

        yield read_features(sheets, free, label, reading)
    used = {reading.label_column, reading.group_column, reading.time_column}
    used |= {*reading.text_columns, *reading.columns, *reading.label_columns}
    for sheet in sheets.values():  # a later row may have shown it
        sheet.check_usable(i for i, name in enumerate(sheet.names) if name in used)
    for name in first.names:
        if name not in used:
            reading.skip("unused_column", name)


def _lacks_labels(train: Sheet, test: Sheet, free: list[int], label: int | None) -> tuple[bool, int | None]:
    """Whether `test` has no labels, and the label's column. If unknown, it is the one that `test` lacks."""
    if not (train.header and test.header):
        return len(test.names) == len(train.names) - 1, label
    test.expect(train.names)
    places = {name_key(name): i for i, name in enumerate(test.names)}
    absent = [i for i in free if name_key(train.names[i]) not in places]
    if label is None:
        return (True, absent[0]) if len(absent) == 1 else (False, None)
    if (at := places.get(name_key(train.names[label]))) is None:
        return True, label
    return not any(map(row_label, test.column_cells(at))), label


def _read_texts(
    sheets: dict[str, Sheet], free: list[int], label: int, named: dict[str, list[int]], reading: Reading
) -> Iterator[Dataset]:
    first = next(iter(sheets.values()))
    classes, id_column = roles.class_filter(first, label, reading), roles.id_column(sheets.values())
    batches = classes.filter_texts(lambda _: _text_rows(sheets, reading))
    others = roles.beside_text(list(sheets.values()), [i for i in free if i != label])
    wanted = [*others, *named["time"], *([] if id_column is None else [id_column])]
    ids, cells = _labelled_cells(sheets, wanted, reading)
    beside = times = None
    if others:
        from featsieve.datasets.tables.whole import features_beside_text

        beside = features_beside_text(first, ids, {i: cells[i] for i in others}, reading)
    if named["time"]:
        from featsieve.datasets.tables.typer import Coded

        times = first.typer(ids).times(Coded.of(cells[named["time"][0]]), reading)

    place_of = {each: place for place, each in enumerate(ids)}
    has_text = has_rows = False
    for batch in batches:
        places = [place_of[each] for each in batch.ids] if wanted else []
        batch.own_ids = None if id_column is None else [cells[id_column][at].strip() for at in places]
        batch.times = None if times is None else [times[at] for at in places]
        if beside is not None:
            batch.beside = beside.iloc[places].reset_index(drop=True)
            cells_of_rows = (repr(row).encode() for row in batch.beside.to_numpy().tolist())
            reading.add_to_digest(batch.parts, batch.labels, cells_of_rows)
        has_text, has_rows = has_text or any(batch.texts or ()), True
        yield batch
    for sheet in sheets.values():
        sheet.note(reading)
    if beside is None:
        idle = ["missing"] if first.source.time else ["missing", "decimal"]
        idle = [] if reading.target == "number" else idle
        idle += ["categorical"] if set(named["categorical"]) - {label} else []
        first.source.refuse(idle, first.path, "only the text is studied")
    if has_rows and not has_text:
        name = reading.text_columns[0]
        raise InputError(
            f"{first.path}: the column of text, {name!r}, is empty in every row. Name another with "
            f"{setting('text')}, or set {setting('ignore', [name])} to study the other columns."
        )


def _labelled_cells(
    sheets: dict[str, Sheet], wanted: list[int], layout: Reading
) -> tuple[list[str], dict[int, list[str]]]:
    """The ids of the labelled rows, and their cells in the `wanted` columns.

    It takes a pass of its own before the texts stream, since a column's type may show only in its last rows.
    """
    ids: list[str] = []
    columns: dict[int, list[str]] = {i: [] for i in wanted}
    names = [layout.label_column or "", *(layout.file_columns[i] for i in columns)]
    for part, sheet in sheets.items() if wanted else ():
        label, *places = match_columns(sheet, names, layout)
        for number, row in enumerate(sheet.rows(), 1):
            if row_label(row[label]) or layout.target == "labels":
                ids.append(row_id(part, number))
                for column, place in zip(columns.values(), places, strict=True):
                    column.append(row[place])
    return ids, columns


def _text_rows(sheets: dict[str, Sheet], layout: Reading) -> Iterator[TextRow]:
    marks = [name for name in (layout.label_column, layout.group_column) if name]
    for part, sheet in sheets.items():
        columns = match_columns(sheet, marks + layout.text_columns, layout)
        label, texts = columns[0], columns[len(marks) :]
        sheet.label_at = label
        for number, row in enumerate(sheet.rows(), 1):
            group = group_name(row[columns[1]]) if layout.group_column else ""
            text = join_texts(row[i] for i in texts) if len(texts) > 1 else row[texts[0]].strip()  # for speed
            yield row_id(part, number), row_label(row[label]), part, group, text
