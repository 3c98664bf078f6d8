"""What reading gives: the rows, and the record of how they were read."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from featsieve.datasets.targets import LabelType, typed_labels
from featsieve.target.forms import TargetKind
from featsieve.wording import LANGUAGES, load_wording

if TYPE_CHECKING:
    import pandas as pd

DataKind = Literal["text", "table"]
ColumnKind = Literal["numeric", "categorical", "date"]

_LEFT_OUT = {
    "rows": ("no_label", "other_class", "over_cap", "note"),
    "files": ("not_a_document", "outside_classes", "other_part", "no_pattern", "link", "unlabelled_test"),
    "classes": ("class",),
}
EXAMPLES = 5
# What prediction needs of a Reading. The rest names the user's files.
_LAYOUT = {
    *("kind", "formats", "header", "file_columns", "text_columns", "transposed", "decimal", "image_size"),
    *("label_column", "label_unit", "label_type", "group_column", "time_column", "skips_hidden_html"),
    *("label_columns", "is_sparse"),
}
TextRow = tuple[str, str, str, str, str]
"""id, label, part, group and text."""

BATCH_CHARACTERS = 2_000_000
ROW_OVERHEAD = 50  # so that very short texts make batches of bounded size too


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Occurrences(Record):
    """How often something happened, and the first few places."""

    count: int = 0
    examples: list[str] = Field(default_factory=list)

    def add(self, example: str, times: int = 1) -> None:
        self.count += times
        if len(self.examples) < EXAMPLES:
            self.examples.append(example[:200])


class Reading(Record):
    """What was read and how. Reading fills it in, and prediction reads new input by it."""

    kind: DataKind = "text"
    rows: int = 0
    target: TargetKind = "classes"
    could_be: TargetKind | None = None
    """The other way to read labels such as stars or `a/b`, where no setting says which is meant."""
    classes: dict[str, int] = Field(default_factory=dict)
    """Empty for a number, and for several labels."""
    label_sizes: dict[str, int] = Field(default_factory=dict)
    """Where a row has several labels, the rows that have each."""
    label_unit: str = ""
    """The unit of a number whose cells give one, such as kg."""
    label_type: LabelType = "text"
    """The type that a model gives its labels back in."""
    respelled: dict[str, Occurrences] = Field(default_factory=dict)
    """By class, the rows that spell it another way, such as `Yes` for `yes`, and those spellings."""
    parts: dict[str, int] = Field(default_factory=dict)
    """Rows in `train` and `test`, where the split is given."""
    formats: dict[str, int] = Field(default_factory=dict)
    """Files by format."""
    encodings: dict[str, int] = Field(default_factory=dict)
    """Files by encoding."""
    characters: int = 0
    undecodable_bytes: int = 0
    undecodable_files: Occurrences = Field(default_factory=Occurrences)
    skipped: dict[str, Occurrences] = Field(default_factory=dict)
    """By reason, a key of wording.toml."""
    header: bool | None = None
    """Whether the table has a row of names. None where documents or images were read."""
    transposed: bool = False
    """Whether the file has a column for each sample."""
    file_columns: list[str] = Field(default_factory=list)
    """Every column of the table's file, in order."""
    text_columns: list[str] = Field(default_factory=list)
    label_column: str | None = None
    label_columns: list[str] = Field(default_factory=list)
    """The 0/1 columns, one for each label, that `label_column` was made from."""
    group_column: str | None = None
    time_column: str | None = None
    id_column: str | None = None
    """In a model, the column that the audit found to name the rows."""
    columns: dict[str, ColumnKind] = Field(default_factory=dict)
    """A table's features, or the columns beside a text. A date is a number: days since 1970."""
    date_orders: dict[str, str] = Field(default_factory=dict)
    """The order of day, month and year, for each column of dates such as 01/02/2024."""
    units: dict[str, str] = Field(default_factory=dict)
    """For each column of cells such as 51.3kg, the unit of its numbers. Times, `h:m:s`, are in hours."""
    other_units: dict[str, dict[str, int]] = Field(default_factory=dict)
    """By column, the units that cannot be converted to its own, with their rows. Such cells are missing."""
    censored: dict[str, Occurrences] = Field(default_factory=dict)
    """By column, the cells that give only a limit. <0.5 is read as half its limit, and >100 as 100."""
    skips_hidden_html: bool = False
    """False in models before format 4, which were trained on a page's hidden text too."""
    is_sparse: bool = False
    """Whether the table was read as a sparse matrix."""
    decimal: str = "."
    """The decimal mark of a table of features."""
    image_size: tuple[int, int] | None = None
    """Width and height."""
    digest: str = ""
    """Of the contents and their classes. File names, order and packing do not count."""
    credit: str = ""
    terms: str = ""

    def add_to_digest(self, parts: Iterable[str], labels: Iterable[str], contents: Iterable[bytes]) -> None:
        """The digest is a sum of the rows' hashes, so that it streams and does not depend on their order."""
        rows = zip(parts, labels, contents, strict=True)
        hashes = (sha256(f"{part}\0{label}\0".encode() + content).digest() for part, label, content in rows)
        self.digest = f"{sum(map(int.from_bytes, hashes), int(self.digest or '0', 16)) % 2**256:064x}"

    @property
    def predicted(self) -> str:
        """The target in brief, such as "3 classes"."""
        count = len(self.classes or self.label_sizes)
        return "a number to predict" if self.target == "number" else f"{count} {self.target}"

    def for_prediction(self, features: Collection[str]) -> dict[str, Any]:
        """What a model of these features must store to read new input in the same way."""
        kept = set(features)
        return self.model_dump(mode="json", include=_LAYOUT) | {
            key: {name: value for name, value in getattr(self, key).items() if name in kept}
            for key in ("columns", "date_orders", "units", "other_units")
        }

    def left_out(self, unit: Literal["rows", "files", "classes"]) -> dict[str, Occurrences]:
        """The part of `skipped` that counts rows, files or classes. Stray files are no loss."""
        return {reason: self.skipped[reason] for reason in _LEFT_OUT[unit] if reason in self.skipped}

    def skip(self, reason: str, example: str) -> None:
        if reason not in self.skipped:
            self.skipped[reason] = Occurrences()
        self.skipped[reason].add(example)

    def note_file(self, name: str, form: str, encoding: str = "", undecodable: int = 0) -> None:
        self.formats[form] = self.formats.get(form, 0) + 1
        if encoding:
            self.encodings[encoding] = self.encodings.get(encoding, 0) + 1
        if undecodable:
            self.undecodable_bytes += undecodable
            self.undecodable_files.add(name)


@dataclass(repr=False)
class Dataset:
    """Rows with their texts or their table. Plain lists, so that predicting need not import pandas."""

    ids: list[str]
    labels: list[str]
    parts: list[str]
    groups: list[str]
    reading: Reading
    texts: list[str] | None = None
    table: Any = None
    """A DataFrame; a NumberTable if it is sparse; or for a file's new rows a Frame, which the model types."""
    beside: "pd.DataFrame | None" = None
    """Of texts from a table, the other columns that are features."""
    times: list[float] | None = None
    """Each row's time, if `time` names a column: days since 1970, or the column's own numbers."""
    own_ids: list[str] | None = None
    """The cells of a table's column named id, if it has one. `ids` are then still the rows' numbers."""

    @property
    def inputs(self) -> Any:
        """The rows as a model takes them."""
        return self.table if self.texts is None else self.texts

    @property
    def typed_labels(self) -> list[Any]:
        """The labels in the type that a model predicts: numbers or booleans, if they all are."""
        if self.reading.target == "labels":
            return [typed_labels(json.loads(cell), self.reading.label_type) for cell in self.labels]
        return typed_labels(self.labels, self.reading.label_type)

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """id, label, part ("train", "test" or "") and group (or "")."""
        import pandas as pd

        columns = {"id": self.ids, "label": self.labels, "part": self.parts, "group": self.groups}
        return pd.DataFrame(columns, dtype="str")

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Dataset: {self.reading.kind}, {len(self):,} rows, {self.reading.predicted}>"


def skip_reason(key: str, language: str = "en") -> str:
    return load_wording(Path(__file__).parent)[f"skipped.{key}"][LANGUAGES.index(language)]


def in_batches(rows: Iterable[TextRow], reading: Reading) -> Iterator[Dataset]:
    for first in (stream := iter(rows)):
        batch, size = [], 0
        for row in chain([first], stream):
            batch.append(row)
            if (size := size + len(row[4]) + ROW_OVERHEAD) >= BATCH_CHARACTERS:
                break
        ids, labels, parts, groups, texts = ([row[field] for row in batch] for field in range(5))
        yield Dataset(ids, labels, parts, groups, reading, texts=texts)
