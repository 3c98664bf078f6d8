"""Drop empty texts and copies, group near-duplicates, and draw the splits."""

from dataclasses import replace

import numpy as np

from featsieve.audit.explanation import question
from featsieve.audit.judging import Judgement
from featsieve.audit.screening import check_test_rows, note_shared, screen
from featsieve.errors import InputError
from featsieve.evaluation.folds import vocabulary
from featsieve.evaluation.splits import final_parts, make_splits, untrained
from featsieve.storage import Named
from featsieve.storage.content import read_reading, read_rows
from featsieve.storage.counts import read_counted
from featsieve.storage.safeguards import read_safeguards, read_screening, write_screening
from featsieve.storage.splits import write_splits
from featsieve.target.targets import TARGETS


def main(input: Named, output: Named, params: Named) -> None:
    rows = read_rows(input.rows)
    texts = read_counted(input.counts) if input.counts else None
    if texts is not None:
        vocabulary(texts.counts, params.min_df)  # if no term is left, say so once and not for each selector
    screening = read_screening(input.subjects)
    screen(Judgement(params.source, read_reading(input.reading), rows), texts, screening)
    if message := question(screening.findings, params.ask_in):
        raise InputError(message)
    check_test_rows(rows, screening)
    groups, splitting = screening.groups, params.splitting
    # Fixed numbers of rows per class cannot keep near-duplicates together, so their test rows go instead.
    loose = (
        groups is not None
        and not read_safeguards(input.safeguards).group
        and splitting.holds_out
        and not splitting.test_size
    )
    splits = make_splits(
        screening.usable(rows.id),
        rows.label,
        rows.part == "test",
        None if loose else groups,
        splitting,
        params.inner_folds,
        rows.time,
        params.target,
    )
    if loose and groups is not None:
        splits = [replace(each, test=untrained(each.test, each.train, groups)) for each in splits]
    if rows.time is not None and groups is not None:  # no split tests a row whose group has an earlier one
        covered = np.concatenate([splits[0].train, *(each.test for each in splits)])
        note_shared(rows, screening, (screening.reasons == "") & ~np.isin(np.arange(len(rows.id)), covered))
    write_screening(output.usable, screening)
    target = TARGETS[params.target].of(rows.label[final_parts(splits)["train"]])
    write_splits(output.splits, splits, target.with_positive(params.positive).noting(rows.label))
