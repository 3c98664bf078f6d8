"""What a selector chose: a row for each split and run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from featsieve.errors import Refusal
from featsieve.evaluation.choice import Cell
from featsieve.evaluation.selecting import SplitSelection
from featsieve.files import add_notes, parquet_reader, parquet_writer, read_notes, read_parquet
from featsieve.selectors.selection import Note
from featsieve.storage import Named

_SCHEMA = pa.schema(
    {
        "split": pa.int32(),
        "sizing": pa.string(),
        "k": pa.int64(),
        "order": pa.list_(pa.int32()),
        "scores": pa.list_(pa.float64()),
        "natural_size": pa.int64(),
        "components": pa.list_(pa.float64()),
        "notes": pa.list_(pa.struct({"en": pa.string(), "zh": pa.string()})),
        "history": pa.list_(pa.float64()),
        "seconds": pa.float64(),
    }
)
_ARRAYS = ("order", "scores", "components")


def write_selections(path: Path, selections: Iterable[SplitSelection]) -> None:
    """A Refusal while the selections are made is stored as the result."""
    refusal = None
    with parquet_writer(path, _SCHEMA) as writer:
        try:
            for selection in selections:
                row = vars(selection) | {"notes": [note.translations for note in selection.notes]}
                row["components"] = None if selection.components is None else selection.components.ravel()
                writer.write_table(pa.table({name: [row[name]] for name in _SCHEMA.names}, schema=_SCHEMA))
        except Refusal as error:
            refusal = str(error)
        add_notes(writer, {"refusal": refusal})


def by_selector(files: Sequence[Path], shares: Sequence[int]) -> list[list[Path]]:
    """Divide a rule's flat list of selection files, given how many each selector has."""
    rest = iter(files)
    return [list(islice(rest, count)) for count in shares]


def selection_of(cell: Cell, split: int, input: Named, params: Named) -> SplitSelection:
    """What a cell was given on one split. The rule has `selections`, `selectors` and `selection_shares`."""
    files = by_selector(input.selections, params.selection_shares)[params.selectors.index(cell.selector)]
    on_split = (each for each in read_selections(files) if each.split == split)
    return next(each for each in on_split if cell.k in each.served([cell.k] if cell.k else []))


def read_selections(files: Sequence[Path], without: Sequence[str] = ()) -> Iterator[SplitSelection]:
    """A selector's selections by split, leaving out large columns that are not needed. Raises its Refusal."""
    places = []
    for path in files:
        if refusal := read_notes(path)["refusal"]:
            raise Refusal(refusal)
        splits = read_parquet(path, ["split"])["split"].to_pylist()
        places += [(split, row, path) for row, split in enumerate(splits)]
    names = [name for name in _SCHEMA.names if name not in without]
    for _, row, path in sorted(places):
        with parquet_reader(path) as file:  # each row is a row group
            cells = zip(names, file.read_row_group(row, names, use_threads=False).columns, strict=True)
        fields: dict[str, Any] = {
            name: np.asarray(cell.values) if name in _ARRAYS and cell.is_valid else cell.as_py()
            for name, (cell,) in cells
        }
        if fields.get("components") is not None:
            fields["components"] = fields["components"].reshape(-1, len(fields["order"]))
        fields["notes"] = [Note(**each) for each in fields["notes"]]
        yield SplitSelection(**fields)
