"""From a user's files to a CSV of labels, a batch at a time."""

import csv
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from featsieve.csv_files import inert_field, write_csv
from featsieve.datasets.dataset import SKIP_REASONS, Dataset, Reading
from featsieve.datasets.unlabelled import read_unlabelled
from featsieve.datasets.workers import map_batches
from featsieve.errors import InputError
from featsieve.files import atomic
from featsieve.model.evidence import Evidence
from featsieve.model.folder import refuse_own_file
from featsieve.model.heads import Extras
from featsieve.model.labelled import layout_with_text
from featsieve.model.loading import load_model
from featsieve.model.parts import Batch
from featsieve.model.predictor import Model
from featsieve.plurals import fill

REASONS = 5


def label_input(
    model_path: Path,
    input: str,
    out: Path | None,
    extras: Extras,
    text: Sequence[str],
    id_column: str | None = None,
    **keys: Any,
) -> None:
    """`text` and `id_column` name columns of the input. `keys` describe the input, as in a study."""
    model = load_model(model_path)
    model.check_confidence(extras.min_confidence)
    # Before any input is read, this refuses the extras that the model lacks.
    header = ["id", *model.head.columns(model.no_rows, extras), *["reasons"] * extras.explain]
    layout = model.layout
    if text:
        layout = layout_with_text(model, Path(input), text, keys)
        keys["header"] = layout.header
    if input == "-" and sys.stdin.isatty():
        print("Type a text on each line, and end with Ctrl-D.", file=sys.stderr)
    rows = _rows(model, read_unlabelled(input, model.reader_keys | keys, layout, id_column), header, extras)
    if out is None or str(out) == "-":
        _print(rows)
        return
    _check_apart(out, input, model_path)
    if out.exists() and not out.is_file():  # such as /dev/null or a pipe, which must not be replaced
        write_csv(out, rows)
        return
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(atomic(out.resolve()))
            draft.touch()
        except OSError as error:
            raise InputError(f"--out: cannot write {out}: {error.strerror}. Choose another place.") from None
        write_csv(draft, rows)


def _rows(
    model: Model, batches: Iterator[Dataset], header: Sequence[object], extras: Extras
) -> Iterator[Sequence[object]]:
    first = next(batches, None)  # before the header, so that unreadable input prints nothing
    if first is None:
        yield header
        return
    # Without their Reading, which changes while a batch is on its way to a worker.
    bare = (replace(batch, reading=Reading()) for batch in chain([first], batches))
    evidence, waiting, unlabelled = Evidence(), [header], 0
    for rows, counted in map_batches(partial(_label, model, extras), bare):
        # One batch behind, so that a table of one batch prints nothing if it is refused.
        if evidence.rows:
            yield from waiting
            waiting = []
        waiting += rows
        evidence.add(counted)
        unlabelled += sum(row[1] == "" for row in rows) if extras.min_confidence else 0
    evidence.check(model.missing_shares)
    yield from waiting
    if unlabelled:
        note = "{n:,} of {rows:,} {rows:row/rows} got no label: the confidence is below {least:g}."
        print(fill(note, n=unlabelled, rows=evidence.rows, least=extras.min_confidence), file=sys.stderr)
    for note in evidence.notes():
        print(note, file=sys.stderr)
    for reason, tally in first.reading.skipped.items():
        examples = ", ".join(map(repr, tally.examples))
        print(f"Skipped {tally.count:,}, {SKIP_REASONS[reason]}: {examples}", file=sys.stderr)
    if undecodable := first.reading.undecodable_bytes:
        note = "{n:,} byte{n:/s} could not be decoded, as in {name!r}."
        print(fill(note, n=undecodable, name=first.reading.undecodable_files.examples[0]), file=sys.stderr)


def _label(model: Model, extras: Extras, batch: Dataset) -> tuple[list[Any], Evidence]:
    evidence = Evidence(batch.ids)
    cells = [row for each in model.batches(batch.inputs, evidence) for row in _cells(model, each, extras)]
    # A file's name may hold bytes that are no UTF-8.
    ids = [each.encode(errors="backslashreplace").decode() for each in batch.ids]
    return [(name, *row) for name, row in zip(ids, cells, strict=True)], evidence


def _cells(model: Model, batch: Batch, extras: Extras) -> Iterator[tuple[Any, ...]]:
    """The rows of the output, without their ids."""
    columns = list(model.head.columns(batch.decisions, extras).values())
    if extras.explain:
        columns.append(
            ["; ".join(f"{name} {by:+.3g}" for name, by in row) for row in model.reasons(batch, REASONS)]
        )
    return zip(*columns, strict=True)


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


def _check_apart(out: Path, input: str, model_path: Path) -> None:
    if out.is_dir():
        raise InputError(f"--out: {out} is a folder. Name a file, such as {out / 'labels.csv'}.")
    if input != "-" and Path(input).is_dir() and out.resolve().is_relative_to(Path(input).resolve()):
        raise InputError(f"--out: {out} is inside the input folder {input}. Write it elsewhere.")
    if not out.is_file():
        return
    given = sys.stdin.fileno() if input == "-" else input
    if (input == "-" or Path(input).exists()) and os.path.samestat(out.stat(), os.stat(given)):  # noqa: PTH116
        raise InputError(f"--out: {out} is the input, which would be lost. Choose another name.")
    refuse_own_file(out, model_path)
