"""The audit as plain data. `explanation.py` puts it into words."""

from typing import Any, Literal

from pydantic import Field

from featsieve.datasets.dataset import DataKind, Reading, Record

FindingKind = Literal[
    "leaking_line",
    "leaking_field",
    "leaking_mark",
    "leaking_column",
    "trusted_column",
    "id_column",
    "possible_counter",
    "subject_column",
    "possible_subject",
    "alike_names",
    "alike_rows",
    "blank_groups",
    "spells",
    "copied_rows",
    "made_rows",
    "copied_test_rows",
    "near_duplicates",
    "templated_texts",
    "shared_groups",
    "near_perfect",
    "safeguards_off",
    "undecodable",
    "mixed_encodings",
    "unseen_class",
]


class Finding(Record):
    kind: FindingKind
    subject: str
    """The line, term, column, row, file or class that it is about."""
    figures: dict[str, Any]
    """If the probe measured it, they include its scores `as_given` and `cautious`."""
    setting: str = ""
    """What removes it, as a line of YAML among the data set's keys; empty where no setting does."""
    handled: bool = False
    """Whether a safeguard dealt with it. Otherwise it remains in doubt."""
    asked: bool = False
    """Whether a run stops until the user has answered."""


class Lengths(Record):
    """Characters in a text, after cleaning."""

    min: int
    median: float
    mean: float
    max: int


class Audit(Record):
    kind: DataKind
    rows: int
    """As read, before anything is dropped."""
    classes: dict[str, int]
    kept: int
    """The rows that a study uses."""
    unused: dict[str, int] = Field(default_factory=dict)
    """The other rows, by the reason for which each is left out."""
    empty: int = 0
    duplicates: int = 0
    """Copies after the first, with the same label."""
    conflicts: int = 0
    """Rows whose content is also found under another label."""
    overlap: int = 0
    """Test rows whose content is in the training part."""
    near_duplicates: int = 0
    """Kept texts after the first of each group of near-duplicates."""
    group: str | None = None
    """The column whose rows stay in one fold, whether the user named it or it was found."""
    grouped: bool = False
    """Whether any rows must stay together, for that column or as near-duplicates."""
    examples: dict[str, list[str]] = Field(default_factory=dict)
    """A few ids for each of `empty`, `duplicates`, `conflicts` and `overlap`."""
    lengths: Lengths | None = None
    terms: int | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    """A table's features: `numeric`, `categorical` or `date`."""
    missing: dict[str, int] = Field(default_factory=dict)
    """Missing cells, for the columns that have any."""
    constant_columns: list[str] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    reading: Reading
