"""From a user's files to a CSV of labels, a batch at a time."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from featsieve.cli.output import check_apart, write_rows
from featsieve.datasets.dataset import Dataset, Reading, skip_reason
from featsieve.datasets.workers import map_batches
from featsieve.model.evidence import Evidence
from featsieve.model.file_format import load_model
from featsieve.model.heads import Extras
from featsieve.model.labelled import unlabelled_batches
from featsieve.model.phrases import reasons_in_words
from featsieve.model.predictor import Model
from featsieve.wording import fill

REASONS = 5


def label_input(
    model_path: Path, input: str, out: Path | None, extras: Extras, *columns: Any, **keys: Any
) -> None:
    """`columns` and `keys` are those of `unlabelled_batches`."""
    model = load_model(model_path)
    # Before any input is read, this refuses the extras that the model lacks.
    header = ["id", *model.head.columns(model.no_rows, extras), *["reasons"] * extras.explain]
    if out:
        check_apart(out, input, model_path)
    if input == "-" and sys.stdin.isatty():
        print("Type a text on each line, and end with Ctrl-D.", file=sys.stderr)
    write_rows(_rows(model, unlabelled_batches(model, input, *columns, **keys), header, extras), out)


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
        print(f"Skipped {tally.count:,}, {skip_reason(reason)}: {examples}", file=sys.stderr)
    if undecodable := first.reading.undecodable_bytes:
        note = "{n:,} byte{n:/s} could not be decoded, as in {name!r}."
        print(fill(note, n=undecodable, name=first.reading.undecodable_files.examples[0]), file=sys.stderr)


def _label(model: Model, extras: Extras, batch: Dataset) -> tuple[list[Any], Evidence]:
    evidence = Evidence(batch.ids)
    parts = list(model.batches(batch.inputs, evidence))
    columns = (model.head.columns(decisions, extras).values() for _, decisions in parts)
    rows = [row for each in columns for row in zip(*each, strict=True)]
    if extras.explain:
        for at, reasons in enumerate(reasons_in_words(model, batch.inputs, parts, REASONS)):
            rows[at] += ("; ".join(f"{name} {by:+.3g}" for name, by in reasons),)
    # A file's name may hold bytes that are no UTF-8.
    ids = [each.encode(errors="backslashreplace").decode() for each in batch.ids]
    return [(name, *row) for name, row in zip(ids, rows, strict=True)], evidence
