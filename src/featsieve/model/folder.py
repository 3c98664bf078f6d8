"""The files in a model's folder. Importing this loads no numeric library."""

from pathlib import Path

from featsieve.errors import InputError

MANIFEST = "model.json"
NOTICE = "NOT_EXPORTED.txt"
ERRORS = "errors.csv"


def own_files(folder: Path) -> list[Path]:
    """The files that an export writes, as opposed to those that a user keeps beside them."""
    patterns = (MANIFEST, "arrays-*.npz", "model_card.md", "features.csv", ERRORS, "selected*")
    return [file for pattern in patterns for file in folder.glob(pattern)]


def refuse_own_file(out: Path, model_path: Path) -> None:
    folder = model_path if model_path.is_dir() else model_path.parent
    if out.exists() and any(file.exists() and out.samefile(file) for file in own_files(folder)):
        raise InputError(f"--out: {out} is a part of the model. Choose another name.")
