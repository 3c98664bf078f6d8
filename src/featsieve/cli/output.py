"""Where the commands that use a model write to."""

import csv
import os
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from featsieve.csv_files import inert_field, write_csv
from featsieve.errors import InputError
from featsieve.files import atomic
from featsieve.model.folder import own_files


def check_apart(out: Path, input: str | Path | None, *models: Path) -> None:
    """Refuse an --out that would destroy the input, or a part of a model."""
    if out.is_dir():
        raise InputError(f"--out: {out} is a folder. Name a file in it.")
    if input and Path(input).is_dir() and out.resolve().is_relative_to(Path(input).resolve()):
        raise InputError(f"--out: {out} is inside the input folder {input}. Write it elsewhere.")
    if not out.is_file():
        return
    if input and (input == "-" or Path(input).exists()):
        given = os.fstat(sys.stdin.fileno()) if input == "-" else Path(input).stat()
        if os.path.samestat(out.stat(), given):
            raise InputError(f"--out: {out} is the input, which would be lost. Choose another name.")
    parts = (file for each in models for file in own_files(each if each.is_dir() else each.parent))
    if any(file.exists() and out.samefile(file) for file in parts):
        raise InputError(f"--out: {out} is a part of the model. Choose another name.")


def write_rows(rows: Iterable[Sequence[object]], out: Path | None) -> None:
    """As CSV. A file is written whole or not at all."""
    if out is None or str(out) == "-":
        _print(rows)
        return
    with ExitStack() as stack:
        if out.is_file() or not out.exists():  # but /dev/null or a pipe must not be replaced
            try:
                (draft := stack.enter_context(atomic(out.resolve()))).touch()
            except OSError as error:
                raise InputError(
                    f"--out: cannot write {out}: {error.strerror}. Choose another place."
                ) from None
            out = draft
        write_csv(out, rows)


def _print(rows: Iterable[Sequence[object]]) -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    with suppress(OSError):  # a stream with no file behind it
        # A file may be opened in a spreadsheet. A program that reads a pipe needs the labels as they are.
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            rows = (list(map(inert_field, row)) for row in rows)
    try:
        csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as head, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
