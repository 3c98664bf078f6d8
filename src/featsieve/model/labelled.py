"""New labelled rows for a model, from a file, a folder or memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from featsieve.config.source import Source, labels_cell
from featsieve.datasets.cells import matcher, name_key, row_label
from featsieve.datasets.dataset import Dataset, Reading
from featsieve.datasets.decoding import check_decoding
from featsieve.datasets.formats import CORPUS_FORMATS, is_archive
from featsieve.datasets.tables.frames import as_frame, is_frame
from featsieve.datasets.tables.header import LABEL_NAMES, LIKELY_LABEL_NAMES
from featsieve.datasets.tables.label_columns import join_label_columns
from featsieve.datasets.tables.opening import open_sheet
from featsieve.datasets.tables.sheet import Sheet
from featsieve.datasets.targets import known_lists, label_cell
from featsieve.datasets.unlabelled import open_like, read_unlabelled, table_rows
from featsieve.errors import InputError, suggest
from featsieve.model.parts import ModelParts


class Labelled(NamedTuple):
    inputs: Any
    """The rows as a model takes them."""
    labels: Sequence[str]
    decimal: str = "."
    """The decimal mark of labels that are numbers."""
    ids: Sequence[str] = ()
    """The files' names, if the rows come from a folder."""


def labelled_batches(
    model: ModelParts, data: Any, labels: Any, keys: Mapping[str, Any]
) -> Iterable[Labelled]:
    """The arguments are those of `Model.score`."""
    batches = _as_given(model, data, labels, keys)
    if model.head.target.kind != "labels":
        return batches
    return (batch._replace(labels=_stored_lists(model, batch.labels)) for batch in batches)


def _stored_lists(model: ModelParts, cells: Sequence[str]) -> list[str]:
    """Each row's labels as a study stores them, under the model's names; "" if they are not known."""
    names, renamed = model.head.target.names, model.reader_keys.get("class_names", {})
    match = matcher([*names, *model.about["set_aside"], *renamed])
    lists = known_lists(set(filter(row_label, cells)), {*names, *renamed}, model.layout.label_columns)
    stored = {
        cell: labels_cell(renamed.get(name, name) for name in (match(each) or each for each in listed))
        for cell, listed in lists.items()
    }
    blank = "" if model.layout.label_columns or [] in lists.values() else labels_cell([])
    return [stored.get(cell, blank) for cell in cells]


def _as_given(model: ModelParts, data: Any, labels: Any, keys: Mapping[str, Any]) -> Iterable[Labelled]:
    names_a_column = labels is None or isinstance(labels, str)
    if isinstance(data, PathLike | str) and names_a_column:
        return _from_path(model, Path(data).expanduser(), labels, dict(keys))
    if keys or isinstance(data, PathLike):
        raise InputError("give a file with the name of its label column and its keys, or rows with labels.")
    holder, names = data if labels is None else labels, model.layout.label_columns
    if names and is_frame(holder) and set(names) <= set((flags := as_frame(holder)).names):
        return [Labelled(data, _spelled(zip(*(flags.get(flags.names.index(n)) for n in names), strict=True)))]
    if not names_a_column:
        return [Labelled(data, _spelled(labels))]
    if isinstance(data, list | tuple) and not any(isinstance(row, Mapping) for row in data):
        raise InputError("these rows have no labels. Pass them too, as in model.score(texts, labels).")
    frame = as_frame(data)
    at = _find_label(frame.names, labels or model.layout.label_column, "the table", "labels")
    return [Labelled(data, _spelled(frame.get(at)))]


def unlabelled_batches(
    model: ModelParts, input: str | Path, text: Sequence[str] = (), id_column: str | None = None, **keys: Any
) -> Iterator[Dataset]:
    """The input of `featsieve predict`. `id_column` and `text` name its columns, and `keys` describe it."""
    layout = _layout(model, Path(input), text, keys)
    return read_unlabelled(input, model.reader_keys | keys, layout, id_column)


def _layout(model: ModelParts, path: Path, text: Sequence[str], keys: dict[str, Any]) -> Reading:
    """The training layout, or that of a table with its texts in the columns `text`, which sets `header`."""
    if not text:
        return model.layout
    if model.layout.kind != "text" or not path.is_file():
        raise InputError("--text names a column of a table file, for a model of texts. Leave it out.")
    if model.layout.columns:
        names = ", ".join(model.layout.text_columns)
        raise InputError(f"--text: this model finds all its columns by name. Call the text's column {names}.")
    source = Source.parse({**model.reader_keys, **keys, "path": path, "format": None})
    sheet = open_sheet(path, source, [name for name in text if not name.isdigit()])
    columns = [sheet.names[sheet.find(name, "--text")] for name in text]
    keys["header"] = sheet.header
    formats = {sheet.format: 1}
    return Reading(formats=formats, header=sheet.header, file_columns=sheet.names, text_columns=columns)


def _from_path(model: ModelParts, path: Path, label: str | None, keys: dict[str, Any]) -> Iterator[Labelled]:
    if not path.exists():
        raise InputError(
            f"{path} does not exist. Give a labelled table, or a folder with a folder for each class."
        )
    if path.is_dir() or is_archive(path.name):
        yield from _from_folder(model, path, label, keys)
        return
    text, now = keys.pop("text", None) or [], Reading(kind=model.layout.kind)
    layout = _layout(model, path, list(map(str, text if isinstance(text, list | tuple) else [text])), keys)
    source = Source.parse({**model.reader_keys, **keys, "path": path, "format": None})
    sheet = open_like(layout, path, source, label or (layout.label_column if layout.header else None))
    if not label and (names := model.layout.label_columns) and set(names) <= set(sheet.names):
        sheet = join_label_columns(sheet, list(map(sheet.names.index, names)))
        label = sheet.names[-1]
    sheet.label_at = _label_of_sheet(sheet, label, model.layout)
    column = sheet.names[sheet.label_at]
    # The rows are read as for prediction, with the labels in the place of the ids.
    batches = table_rows(sheet, layout, column, now)
    decimal = sheet.decimal() if model.head.target.kind == "number" else "."
    yield from (Labelled(batch.inputs, batch.ids, decimal) for batch in batches)
    check_decoding(path, now)


def _from_folder(
    model: ModelParts, path: Path, label: str | None, keys: dict[str, Any]
) -> Iterator[Labelled]:
    """As a study reads it. Of a folder with a training part and a test part, only the test part counts."""
    from featsieve.datasets.location import locate
    from featsieve.datasets.reader import read_location

    carried = {key: value for key, value in model.reader_keys.items() if key != "class_names"}
    if carried.get("format") not in CORPUS_FORMATS:
        carried.pop("format", None)
    source = Source.parse({**carried, **keys, "path": path, "label": label, "target": model.head.target.kind})
    for batch in read_location(locate(source, Path()), Reading()):
        rows = [row for row, part in enumerate(batch.parts) if part != "train"]
        if (batch.texts is None) != (model.layout.kind == "table"):
            raise InputError(f"{path} does not hold what this model reads: {model.layout.kind}s.")
        inputs = batch.inputs.iloc[rows] if batch.texts is None else [batch.texts[row] for row in rows]
        yield Labelled(inputs, [batch.labels[row] for row in rows], ids=[batch.ids[row] for row in rows])


def _label_of_sheet(sheet: Sheet, given: str | None, trained: Reading) -> int:
    if given:
        return sheet.find(given, "--label")
    as_wide = len(sheet.names) == len(trained.file_columns)
    if not (sheet.header and trained.header) and as_wide and trained.label_column in trained.file_columns:
        return trained.file_columns.index(trained.label_column)
    if not sheet.header and sheet.usual_label is not None:
        return sheet.usual_label
    return _find_label(sheet.names, trained.label_column if trained.header else None, sheet.path, "--label")


def _find_label(names: list[str], wanted: str | None, table: object, option: str) -> int:
    """The column called `wanted`, or without one, a column with a usual name for labels."""
    keys = list(map(name_key, names))
    for fitting in [{name_key(wanted)}] if wanted else [LABEL_NAMES, LIKELY_LABEL_NAMES]:
        if found := [at for at, key in enumerate(keys) if key in fitting]:
            return found[0]
    lack = f"lacks the label column {wanted!r}" if wanted else "has no column that is clearly the label"
    raise InputError(f"{table} {lack}. Name it with {option}. {suggest(wanted or '', names)}")


def _spelled(labels: Any) -> list[str]:
    """Labels of any type as text, and missing ones as empty text. A row of a table is a list."""
    rows = labels.toarray() if hasattr(labels, "toarray") else labels
    rows = rows.to_numpy() if hasattr(rows, "columns") else rows
    return list(map(label_cell, rows.to_pylist() if hasattr(rows, "to_pylist") else rows))
