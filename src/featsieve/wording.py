"""The sentences that users read: loading them from TOML files in every language, and filling them in."""

import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LANGUAGES = ("en", "zh")


@cache
def load_wording(folder: Path) -> dict[str, list[str]]:
    """Every text of the folder's TOML files. A key is `section.name`, and has a text for each language."""
    return {
        f"{section}.{key}": texts
        for file in sorted(folder.glob("*.toml"))
        for section, keys in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for key, texts in keys.items()
    }


class _Agreeing(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        one, slash, many = format_spec.partition("/")
        if slash:
            return one if value in (1, "1") else many
        return format(value, format_spec)


def fill(template: str, /, **fields: Any) -> str:
    """As str.format, but a field may also choose between a singular and a plural.

    >>> fill("{n:,} {n:text is/texts are} empty", n=1)
    '1 text is empty'
    """
    return _Agreeing().vformat(template, (), fields)
