"""Reading a labelled table: as a stream of texts, or whole as features."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from featsieve.datasets.batching import TextRow, in_batches
from featsieve.datasets.classes import ClassFilter
from featsieve.datasets.dataset import ContentDigest, Dataset, Reading
from featsieve.datasets.tables import roles
from featsieve.datasets.tables.cells import as_label, as_text, name_key
from featsieve.datasets.tables.header import Row
from featsieve.datasets.tables.sheet import Sheet
from featsieve.errors import InputError, suggest


def read_tables(sheets: dict[str, Sheet], reading: Reading, digest: ContentDigest) -> Iterator[Dataset]:
    """`sheets` are by part. The first decides the columns' roles."""
    first = next(iter(sheets.values()))
    named = roles.named_columns(first)
    texts = roles.text_columns(first)
    reading.header, reading.file_columns = first.header, first.names
    reading.text_columns = [first.names[i] for i in texts]
    reading.group_column = next((first.names[i] for i in named["group"]), None)

    # A column with no name at the start is a row number, which gives the class away in a sorted file.
    unused = {*named["ignore"], *named["group"], *texts, *(first.unnamed & {0})}
    free = [i for i in range(len(first.names)) if i not in unused]
    label = named["label"][0] if named["label"] else roles.label_by_name(first, free)
    classes = ClassFilter(first.source, reading)
    if texts:
        if label is None:
            label = roles.label_by_values(first, roles.sample_profiles(first, free), len(first.sample), True)
        reading.label_column = first.names[label]
        yield from in_batches(classes.filter_texts(partial(_text_rows, sheets, reading), digest), reading)
    else:
        yield _read_features(sheets, free, label, classes, reading, digest)
    classes.check_classes_exist(first.path)
    used = {reading.label_column, reading.group_column, *reading.text_columns, *reading.columns}
    for name in first.names:
        if name not in used:
            reading.skip("unused_column", name)


def match_columns(sheet: Sheet, wanted: list[str], layout: Reading) -> list[int]:
    """Where another file has these columns of the first: by name, or by position if either has no names."""
    if sheet.names == layout.file_columns or not (sheet.header and layout.header):
        without_label = [name for name in layout.file_columns if name != layout.label_column]
        for order in (layout.file_columns, without_label, wanted):
            places = {name: i for i, name in enumerate(order)}
            if len(order) == len(sheet.names) and all(name in places for name in wanted):
                return [places[name] for name in wanted]
    places = {name_key(name): i for i, name in enumerate(sheet.names)} | {
        n: i for i, n in enumerate(sheet.names)
    }
    for name in wanted:
        if name not in places and name_key(name) not in places:
            if sheet.header and layout.header:
                raise InputError(f"{sheet.path} lacks the column {name!r}. {suggest(name, sheet.names)}")
            raise InputError(
                f"{sheet.path} has {len(sheet.names)} columns, and the training table "
                f"{len(layout.file_columns)}. Without a header they must be the same, in the same order."
            )
    return [places[name] if name in places else places[name_key(name)] for name in wanted]


def join_texts(row: Row, columns: list[int]) -> str:
    if len(columns) == 1:
        return row[columns[0]].strip()
    return "\n\n".join(filter(None, (row[i].strip() for i in columns)))  # one break would be a wrapped line


def _row_id(part: str, number: int) -> str:
    return f"{part}:{number}" if part else str(number)


def _label(cell: str) -> str:
    label = as_label(cell)
    return "" if label == "?" else label


def _text_rows(sheets: dict[str, Sheet], layout: Reading, reading: Reading) -> Iterator[TextRow]:
    marks = [name for name in (layout.label_column, layout.group_column) if name]
    for part, sheet in sheets.items():
        columns = match_columns(sheet, marks + layout.text_columns, layout)
        label, texts = columns[0], columns[len(marks) :]
        for number, row in enumerate(sheet.rows(reading), 1):
            group = as_label(row[columns[1]]) if layout.group_column else ""
            yield _row_id(part, number), _label(row[label]), part, group, join_texts(row, texts)


def _read_features(
    sheets: dict[str, Sheet],
    free: list[int],
    label: int | None,
    classes: ClassFilter,
    reading: Reading,
    digest: ContentDigest,
) -> Dataset:
    import numpy as np

    from featsieve.datasets.tables.features import FeatureTyper, as_frame, profile

    first = next(iter(sheets.values()))
    named = roles.named_columns(first)
    nominal = {*named["categorical"], *first.nominal}
    marks = {*named["group"], *([] if label is None else [label])}
    columns, rows = _stacked_columns(sheets, sorted({*free, *marks}), nominal | marks, reading)
    if not rows:
        raise InputError(f"{first.path} has no rows of data. Check `path`.")

    typer = FeatureTyper(first)
    features = {
        i: typer.convert(first.names[i], columns[i], "categorical" if i in nominal else None)
        for i in free
        if i != label
    }
    for i in first.unnamed & features.keys():
        if profile(features[i]).distinct == 0:  # left by a delimiter at the end of each line
            del features[i]
    if not first.header and features and profile(features[max(features)]).distinct == 0:
        del features[max(features)]
    if label is None:
        label = roles.label_by_values(
            first, {i: profile(each) for i, each in features.items()}, len(rows), False
        )
        del features[label]
    if not features:
        raise InputError(
            f"{first.path} has no column of features beside the label. Check `ignore` and `delimiter`."
        )
    reading.label_column = first.names[label]

    labels = [_label(cell) for cell in _strings(columns[label])]
    groups = (
        [as_label(cell) for cell in _strings(columns[named["group"][0]])]
        if named["group"]
        else [""] * len(rows)
    )
    columns.clear()
    named_features = {first.names[i]: features.pop(i) for i in list(features)}
    table = as_frame(named_features, first.path)

    classes.draw_sample((row_id, part, each) for (row_id, part), each in zip(rows, labels, strict=True))
    names = [classes.keep(row_id, each) or "" for (row_id, _), each in zip(rows, labels, strict=True)]
    kept = np.flatnonzero([bool(name) for name in names])
    if len(kept) < len(rows):
        table = table.iloc[kept].reset_index(drop=True)
    ids, parts = ([rows[i][field] for i in kept] for field in (0, 1))
    data = Dataset(ids, [names[i] for i in kept], parts, [groups[i] for i in kept], reading, table=table)
    describe_table(data, digest)
    return data


def describe_table(data: Dataset, digest: ContentDigest) -> None:
    import numpy as np

    assert data.table is not None
    numeric = data.table.select_dtypes("number")
    numbers, words = numeric.to_numpy(), data.table.select_dtypes("category").astype("str").fillna("")
    kinds = set(numeric.columns.tolist())
    data.reading.columns = {
        name: "numeric" if name in kinds else "categorical" for name in data.table.columns.tolist()
    }
    cells = words.to_numpy(dtype=object)
    for start in range(0, len(data), 1000):
        block = np.nan_to_num(numbers[start : start + 1000] + 0.0, nan=np.inf).astype("<f8", order="C")
        for i, row in enumerate(block, start):
            digest.add(data.parts[i], data.labels[i], row.tobytes() + "\0".join(cells[i]).encode())


def _stacked_columns(
    sheets: dict[str, Sheet], wanted: list[int], as_strings: set[int], reading: Reading
) -> tuple[dict[int, Any], list[tuple[str, str]]]:
    """The parts' columns end to end, so that each is typed once; and each row's id and part."""
    pieces, rows = [], []
    for part, sheet in sheets.items():
        places = match_columns(sheet, [reading.file_columns[i] for i in wanted], reading)
        strings = {place for i, place in zip(wanted, places, strict=True) if i in as_strings}
        columns = sheet.columns(strings, reading)
        pieces.append([columns[place] for place in places])
        rows += [(_row_id(part, number), part) for number in range(1, len(columns[0]) + 1)]
    return {i: _stack(each) for i, each in zip(wanted, zip(*pieces, strict=True), strict=True)}, rows


def _stack(pieces: tuple[Any, ...]) -> Any:
    if len(pieces) == 1:
        return pieces[0]
    import numpy as np
    import pyarrow as pa

    if any(getattr(piece, "type", None) == pa.string() for piece in pieces):
        return pa.array([cell for piece in pieces for cell in _strings(piece)], pa.string())
    return np.concatenate([np.asarray(piece, dtype=np.float64) for piece in pieces])


def _strings(column: Any) -> list[str]:
    return list(map(as_text, column.tolist() if hasattr(column, "tolist") else column.to_pylist()))
