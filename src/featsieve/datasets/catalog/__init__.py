"""Well-known data sets, by name."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from featsieve.errors import InputError, suggest


@dataclass(frozen=True)
class CatalogEntry:
    """The fields are described at the top of catalog.toml."""

    kind: Literal["text", "table"]
    credit: str
    terms: str
    size: int
    digest: str
    inside: list[str]
    repository: str = ""
    commit: str = ""
    package: str = ""
    loader: str = ""
    copies: list[str] = field(default_factory=list)
    encoding: str | None = None
    keys: dict[str, Any] = field(default_factory=dict)
    text: dict[str, Any] = field(default_factory=dict)


@cache
def entries() -> dict[str, CatalogEntry]:
    content = tomllib.loads(Path(__file__).with_name("catalog.toml").read_text(encoding="utf-8"))
    return {name: CatalogEntry(**fields) for name, fields in content.items()}


def find_entry(name: str) -> CatalogEntry:
    if name not in entries():
        raise InputError(f"catalog: there is no data set {name!r}. {suggest(name, entries())}")
    return entries()[name]
