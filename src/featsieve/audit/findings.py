"""The audit as plain data. `explanation.py` puts it into words."""

from typing import Any

from pydantic import Field

from featsieve.datasets.dataset import DataKind, Reading, Record


class Finding(Record):
    kind: str
    """The name of its section in wording.toml."""
    subject: str = ""
    """The line, term, column, row, file or class that it is about."""
    figures: dict[str, Any] = Field(default_factory=dict)
    """If the probe measured it, they include its scores `as_given` and `cautious`."""
    setting: str = ""
    """What removes it, as a line of YAML among the data set's keys; empty where no setting does."""
    handled: bool = False
    """Whether a safeguard dealt with it. Otherwise it remains in doubt."""
    asked: bool = False
    """Whether a run stops until the user has answered."""


class Lengths(Record):
    min: int
    median: float
    mean: float
    max: int


class Audit(Record):
    """What `featsieve inspect --json` prints. The manual defines each key, in docs/audit.md."""

    kind: DataKind
    rows: int
    classes: dict[str, int]
    kept: int
    unused: dict[str, int] = Field(default_factory=dict)
    empty: int = 0
    duplicates: int = 0
    conflicts: int = 0
    overlap: int = 0
    near_duplicates: int = 0
    group: str | None = None
    grouped: bool = False
    examples: dict[str, list[str]] = Field(default_factory=dict)
    lengths: Lengths | None = None
    terms: int | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    missing: dict[str, int] = Field(default_factory=dict)
    constant_columns: list[str] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    reading: Reading
