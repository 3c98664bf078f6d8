"""What a given split, or a split by time, does with subjects that are on both of its sides."""

from dataclasses import replace

import numpy as np

from featsieve.audit.grouping import agreement, compact, typical_size
from featsieve.audit.repeated_texts import screen_texts
from featsieve.audit.safeguards import Screening, counted
from featsieve.audit.truth import Truth
from featsieve.config.source import Source
from featsieve.datasets.arrays import NumberTable, Rows
from featsieve.datasets.dataset import Reading
from featsieve.errors import InputError
from featsieve.text.counting import Counted


def screen(
    source: Source, reading: Reading, rows: Rows, features: NumberTable | Counted | None, screening: Screening
) -> Screening:
    """Complete the screening that `decide` began. Only a corpus's `features` are needed."""
    truth = Truth.of(rows, reading)
    if isinstance(features, Counted):
        screening = screen_texts(source, rows, truth, features, screening)
    if (subjects := screening.subjects) is None:
        return screening
    groups, quarter = screening.groups, len(subjects) / 4
    if groups is not None and typical_size(compact(groups)) > quarter > typical_size(compact(subjects)):
        # Near-duplicates link most subjects into one group, which no split could keep whole.
        found = [
            each.model_copy(update={"handled": each.handled and each.kind != "near_duplicates"})
            for each in screening.findings
        ]
        screening = replace(screening, near_duplicates=None, findings=found)
    used, is_test = screening.reasons == "", rows.part == "test"
    # Where a subject's class varies, as with a customer's orders, it is fair to test on known subjects.
    fixes_class = agreement(compact(subjects[used]), truth.classes[used]) >= 0.9
    if source.time and not fixes_class:
        return replace(screening, subjects=None)
    shared = used & is_test & np.isin(subjects, subjects[used & ~is_test])
    act = source.safeguards and (fixes_class or bool(source.group_near_duplicates))
    return _with_shared(rows, screening, shared, act)


def check_test_rows(rows: Rows, screening: Screening) -> None:
    """Refuse a given split that has nothing left to score."""
    is_test = rows.part == "test"
    if is_test.any() and (screening.reasons[is_test] != "").all():
        raise InputError(
            f"none of the {is_test.sum():,} test rows can be scored: each is empty, copies or nearly copies "
            "a training row, or belongs to a subject of the training part. Give `test` new rows, or give the "
            "training part alone as `path` to cross-validate on it."
        )


def with_untested(rows: Rows, screening: Screening, covered: np.ndarray) -> Screening:
    """Count the usable rows that splits by time leave out, because an earlier row has their group."""
    untested = (screening.reasons == "") & ~np.isin(np.arange(len(rows.id)), covered)
    return _with_shared(rows, screening, untested, True)


def _with_shared(rows: Rows, screening: Screening, shared: np.ndarray, act: bool) -> Screening:
    found = counted("shared_groups", np.where(rows.group != "", rows.group, rows.id)[shared], act)
    reasons = np.where(shared & act, "shared_groups", screening.reasons)
    return replace(screening, reasons=reasons, findings=[*screening.findings, *found])
