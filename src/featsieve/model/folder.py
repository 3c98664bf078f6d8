"""The files in a model's folder. Importing this loads no numeric library."""

from pathlib import Path

MANIFEST = "model.json"
NOTICE = "NOT_EXPORTED.txt"
ERRORS = "errors.csv"


def own_files(folder: Path) -> list[Path]:
    """The files that an export writes, as opposed to those that a user keeps beside them."""
    patterns = (MANIFEST, "arrays-*.npz", "model_card.md", "features.csv", ERRORS, "selected*")
    return [file for pattern in patterns for file in folder.glob(pattern)]
