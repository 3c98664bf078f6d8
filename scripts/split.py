"""Drop empty texts and copies, group near-duplicates, and draw the splits."""

from dataclasses import replace

import numpy as np

from featsieve.audit.screening import (
    check_test_rows,
    for_splits_by_time,
    screen_table,
    screen_texts,
    with_untested,
)
from featsieve.evaluation.folds import vocabulary
from featsieve.evaluation.splits import make_splits, untrained
from featsieve.storage import Named
from featsieve.storage.content import read_times
from featsieve.storage.counts import read_counts, read_digests, read_signatures
from featsieve.storage.safeguards import read_features, read_grouped_rows, read_safeguards, write_screening
from featsieve.storage.splits import write_splits


def main(input: Named, output: Named, params: Named) -> None:
    rows, safeguards = read_grouped_rows(input), read_safeguards(input.safeguards)
    if input.counts:
        vocabulary(read_counts(input.counts), params.min_df)  # no term left: one message, not one a selector
        screening = screen_texts(rows, read_digests(input.counts), read_signatures(input.counts), safeguards)
    else:
        screening = screen_table(rows, read_features(input).values, safeguards)
    check_test_rows(rows, screening)
    if (times := read_times(input.rows)) is not None:
        screening = for_splits_by_time(rows, screening)
    groups, splitting = screening.groups, params.splitting
    # Fixed numbers of rows per class cannot keep near-duplicates together, so their test rows go instead.
    loose = groups is not None and not safeguards.group and splitting.holds_out and not splitting.test_size
    splits = make_splits(
        screening.usable,
        rows.label,
        rows.part == "test",
        None if loose else groups,
        splitting,
        params.inner_folds,
        times,
    )
    if loose and groups is not None:
        splits = [replace(each, test=untrained(each.test, each.train, groups)) for each in splits]
    if times is not None and groups is not None:
        covered = np.concatenate([splits[0].train, *(each.test for each in splits)])
        screening = with_untested(rows, screening, covered)
    write_screening(output.usable, screening)
    write_splits(output, splits, rows.label, groups)
