"""Loading the sentences that users read, which TOML files hold in every language."""

import tomllib
from functools import cache
from pathlib import Path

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
