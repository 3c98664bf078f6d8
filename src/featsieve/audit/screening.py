"""Which rows a study uses, and which of them must stay in one fold."""

from dataclasses import dataclass, replace

import numpy as np

from featsieve.audit.copied_rows import copy_reasons
from featsieve.audit.findings import Finding, FindingKind
from featsieve.audit.identifiers import class_follows
from featsieve.audit.near_duplicates import connected, near_duplicate_groups
from featsieve.audit.safeguards import Safeguards
from featsieve.datasets.arrays import Rows
from featsieve.datasets.duplicates import drop_reasons
from featsieve.errors import InputError
from featsieve.target.classes import coded


@dataclass(frozen=True)
class Screening:
    usable: np.ndarray
    """The rows to split. They are ordered by id, so that a folder and its archive give the same splits."""
    groups: np.ndarray | None
    """For every row, the group that stays in one fold. None if the rows are independent."""
    findings: list[Finding]
    near_duplicates: np.ndarray | None = None
    """The same as `groups`, without the subjects."""


def screen_table(rows: Rows, values: np.ndarray, safeguards: Safeguards) -> Screening:
    """`values` are the features that the safeguards left, so a fresh row number does not hide a copy."""
    is_test, act = rows.part == "test", safeguards.handles_copies
    reasons = copy_reasons(values, coded(rows.label)[1], is_test)
    findings = [
        *_counted("copied_rows", rows.id[reasons == "duplicate"], act),
        *_counted("copied_test_rows", rows.id[reasons == "in_training"], act, tested=int(is_test.sum())),
    ]
    usable = _by_id(rows.id)
    return _finish(rows, usable[reasons[usable] == ""] if act else usable, None, findings, safeguards)


def screen_texts(
    rows: Rows, digests: np.ndarray, signatures: np.ndarray, safeguards: Safeguards
) -> Screening:
    """Empty texts and exact repeats are always dropped. `digests` and `signatures` are those of Counted."""
    is_test, act = rows.part == "test", safeguards.handles_copies
    usable = usable_rows(rows.id, rows.label, is_test, digests)
    if not len(usable):
        return _finish(rows, usable, None, [], safeguards)
    near, templated = near_duplicate_groups(signatures[usable], coded(rows.label[usable])[1])

    repeats_training = is_test & (digests != 0) & np.isin(digests, digests[~is_test])
    copies_training = is_test[usable] & np.isin(near, near[~is_test[usable]])
    exact, nearly, tested = rows.id[repeats_training], usable[copies_training], int(is_test.sum())
    unscored = np.append(exact, rows.id[nearly]) if act else exact
    findings = _counted("copied_test_rows", unscored, True, tested=tested)
    if not act:
        findings += _counted("copied_test_rows", rows.id[nearly], False, tested=tested)

    findings += _counted("templated_texts", rows.id[usable[templated]], False)

    others = usable[~copies_training]
    _, first, group = np.unique(near[~copies_training], return_index=True, return_inverse=True)
    original = others[first[group]]
    repeats = np.flatnonzero(original != others)
    if len(repeats):
        figures = {"rows": len(repeats), "other": rows.id[others[repeats[0]]]}
        subject = rows.id[original[repeats[0]]]
        findings.append(Finding(kind="near_duplicates", subject=subject, figures=figures, handled=act))

    groups = None
    if act and len(repeats):
        groups = np.arange(len(rows.id))
        groups[others] = original
    return _finish(rows, others if act else usable, groups, findings, safeguards)


def usable_rows(ids: np.ndarray, labels: np.ndarray, is_test: np.ndarray, digests: np.ndarray) -> np.ndarray:
    """The texts that are neither empty nor exact repeats, ordered by id."""
    order = _by_id(ids)
    return order[drop_reasons(digests[order], labels[order], is_test[order]) == ""]


def check_test_rows(rows: Rows, screening: Screening) -> None:
    """Refuse a given split that has nothing left to score."""
    is_test = rows.part == "test"
    if is_test.any() and not is_test[screening.usable].any():
        raise InputError(
            f"none of the {is_test.sum():,} test rows can be scored: each is empty, copies or nearly copies "
            "a training row, or belongs to a subject of the training part. Give `test` new rows, or give the "
            "training part alone as `path` to cross-validate on it."
        )


def for_splits_by_time(rows: Rows, screening: Screening) -> Screening:
    """Where a subject's class varies, as with a customer's orders, it is fair to test on its later rows."""
    named = screening.usable[rows.group[screening.usable] != ""]
    if not len(named) or class_follows(coded(rows.group[named])[1], coded(rows.label[named])[1]):
        return screening
    return replace(screening, groups=screening.near_duplicates)


def with_untested(rows: Rows, screening: Screening, covered: np.ndarray) -> Screening:
    """Count the usable rows that splits by time leave out, because an earlier row has their group."""
    left_out = np.setdiff1d(screening.usable, covered)
    names = np.where(rows.group[left_out] != "", rows.group[left_out], rows.id[left_out])
    return replace(screening, findings=[*screening.findings, *_counted("shared_groups", names, True)])


def joint_groups(named: np.ndarray, near_duplicates: np.ndarray | None) -> np.ndarray | None:
    """Rows that share a named group or are near-duplicates, directly or through others."""
    has_name, n = named != "", len(named)
    if not has_name.any():
        return near_duplicates
    own = np.where(has_name, n + coded(named)[1], np.arange(n))
    return own if near_duplicates is None else connected(own, 2 * n + near_duplicates, 3 * n)[own]


def _finish(
    rows: Rows, usable: np.ndarray, near: np.ndarray | None, findings: list[Finding], safeguards: Safeguards
) -> Screening:
    """Add the named groups. A given split is used as it is, so it may have a group on both sides."""
    named = usable[rows.group[usable] != ""]
    subjects, is_test = coded(rows.group[named])[1], rows.part[named] == "test"
    shared = named[is_test & np.isin(subjects, subjects[~is_test])]
    if len(shared):
        # Where a subject's class varies, as with a customer's orders, testing on known subjects is fair.
        act = safeguards.enabled and class_follows(subjects, coded(rows.label[named])[1])
        findings = [*findings, *_counted("shared_groups", rows.group[shared], act)]
        usable = usable[~np.isin(usable, shared)] if act else usable
    return Screening(usable, joint_groups(rows.group, near), findings, near)


def _by_id(ids: np.ndarray) -> np.ndarray:
    """Shorter ids first, so that a table's numbered rows stay in their order."""
    return np.array(sorted(range(len(ids)), key=lambda row: (len(ids[row]), ids[row])))


def _counted(kind: FindingKind, subjects: np.ndarray, handled: bool, **figures: int) -> list[Finding]:
    """One finding that counts the subjects and names the first; or none."""
    figures["rows"] = len(subjects)
    return [Finding(kind=kind, subject=each, figures=figures, handled=handled) for each in subjects[:1]]
