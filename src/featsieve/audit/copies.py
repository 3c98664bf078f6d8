"""Suspects among a table's rows that were made from others: exact copies, and interpolations as by SMOTE."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from featsieve.audit import grouping
from featsieve.audit.probe import standardised
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.datasets.arrays import NumberTable
from featsieve.learning.row_batches import row_batches

_FEW_COPIES = 10
_NEIGHBOURS_ON_A_LINE = 48
_SURE = np.log(5 * _NEIGHBOURS_ON_A_LINE**2)  # so many pairs of neighbours are tried


def copies(cells: NumberTable, truth: Truth) -> Iterator[Suspect]:
    """Rows that equal an earlier one more often than their nature explains."""
    classes, numbers, ids, is_test = truth
    values = cells.values if numbers is None else np.column_stack([cells.values, numbers])
    digests = grouping.row_digests(values)
    if values.shape[1] < 2 or not grouping.repeats(grouping.compact(digests)).any():
        return
    (same, times), mixed = occurrences(digests, classes), times_when_mixed(values, classes)
    by_nature = np.max([np.bincount(classes, (each > 1) / each) for each in mixed], axis=0)
    excess = (np.bincount(classes, (times > 1) / times) / (by_nature + 0.1))[classes]
    is_disputed = _are_disputed(digests, classes)
    in_training = (excess > 4) & is_test & np.isin(same, same[~is_test]) & (not is_disputed)
    yield from _unused("copied_test_rows", ids, in_training, True, tested=int(is_test.sum()))

    is_later = ~np.isin(np.arange(len(ids)), np.unique(same, return_index=True)[1]) & ~in_training
    copied = is_later & (excess > 4) & padded_classes(digests, classes, 0.02)[classes]
    beyond_doubt = np.bincount(classes, copied & (excess > 10))
    is_sure = (beyond_doubt > np.maximum(25, 0.15 * np.bincount(classes))).any()
    # Among natural repeats, copies show only in that one class comes apart when mixed, and another does not.
    gain = np.min([np.bincount(classes, 1 / each) for each in mixed], 0) / np.bincount(classes, 1 / times)
    if not is_sure and gain.min() < 1.5:
        copied |= is_later & (gain > 1.25 * gain.min())[classes]
    yield from _unused("copied_rows", ids, copied & (copied.sum() >= 20), bool(is_sure))


def made_rows(cells: NumberTable, truth: Truth) -> Iterator[Suspect]:
    """Rows that were interpolated between others."""
    values, classes = grouping.some_columns(cells).numbers, truth.classes
    values, sizes = values[:, np.isfinite(values).all(axis=0)], np.bincount(classes)
    made = on_lines = interpolated(values, classes)
    # Interpolation also puts fractions into columns in which another class has only whole numbers.
    is_fraction = values % 1 > 0
    plainest = values[classes == (np.bincount(classes, is_fraction.sum(axis=1)) / sizes).argmin()]
    is_inside = (plainest.min(axis=0) < values) & (values < plainest.max(axis=0))
    is_odd = is_fraction & is_inside & ~(plainest % 1).any(axis=0)
    if len(plainest) >= 30 and len(np.unique(values[is_odd])) >= 10:
        made = on_lines | is_odd.any(axis=1)
    is_sure = 2 * on_lines.sum() > made.sum() and (np.bincount(classes, on_lines) > sizes / 4).any()
    return _unused("made_rows", truth.ids, made, bool(is_sure))


def times_when_mixed(values: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
    """How often each row occurs once half of its columns are swapped with a classmate's, for two such halves.

    Rows that repeat by nature still do then, while copies come apart.
    """
    cuts = slice(values.shape[1] // 2), slice(None, None, 2)
    halves = (grouping.row_digests(values, each) for each in cuts)
    whole, others = grouping.row_digests(values), grouping.classmates(classes)
    return [occurrences(whole - half + half[others], classes)[1] for half in halves]


def occurrences(digests: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A grouping of the rows that are equal and of one class, and for each row the size of its group."""
    same = grouping.compact(grouping.compact(digests) * (classes.max() + 1) + classes)
    return same, np.bincount(same)[same]


def padded_classes(digests: np.ndarray, classes: np.ndarray, least_share: float) -> np.ndarray:
    """For each class, whether that share of its distinct rows was copied.

    Nobody pads the largest class many times over, so that is a few patterns which repeat by nature.
    """
    times = occurrences(digests, classes)[1]
    distinct, repeated = np.bincount(classes, 1 / times), np.bincount(classes, (times > 1) / times)
    are_few = np.bincount(classes)[distinct.argmax()] <= _FEW_COPIES * distinct.max()
    are_many = repeated > np.maximum(2.5, least_share * distinct)
    return are_many & are_few & (not _are_disputed(digests, classes))


def _are_disputed(digests: np.ndarray, classes: np.ndarray) -> bool:
    """Whether equal rows often differ in class, as the orders of one product do. Copies never would."""
    equal, times = grouping.compact(digests), occurrences(digests, classes)[1]
    disputed = np.bincount(classes, (np.bincount(equal)[equal] > times) / times)
    return bool((disputed > 2 + np.bincount(classes, grouping.repeats(equal) / times) / 3).any())


def _unused(kind: str, ids: Any, unused: np.ndarray, certain: bool, **figures: int) -> Iterator[Suspect]:
    """A suspect that counts the rows of the mask `unused`, and names the first; if there are any."""
    if unused.any():
        yield Suspect(kind, (ids[unused][0],), {"rows": int(unused.sum()), **figures}, certain, unused=unused)


def interpolated(values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A mask of the rows that lie on the line between two others of their class, where that is no accident.

    Honest rows can also line up, as rounded cells and steady trends do, but then they do so in every class.
    """
    made = np.zeros(len(values), dtype=bool)
    members = [np.flatnonzero(classes == each) for each in np.flatnonzero(np.bincount(classes) >= 20)[:20]]
    if values.shape[1] < 3 or not members:
        return made
    gaps = np.diff(np.sort(values[:5000], axis=0), axis=0)
    rounding = np.where(gaps > 0, gaps, np.inf).min(axis=0)
    tried = (_on_a_line(values[each], grouping.some_rows(len(each), 60), rounding) for each in members)
    shares = [(odds > _SURE).mean() for odds in tried]
    by_nature = min(shares) if len(shares) > 1 else 0
    for rows, share in zip(members, shares, strict=True):
        if by_nature < 0.1 and share > 0.1 + 3 * by_nature:
            for _ in range(2):  # once most are gone, the rest have the ends of their lines as neighbours
                rows = rows[~made[rows]]
                odds = _on_a_line(values[rows], np.arange(len(rows)), rounding)
                made[rows] = odds > np.log(_NEIGHBOURS_ON_A_LINE)
    return made


def _on_a_line(values: np.ndarray, rows: np.ndarray, rounding: np.ndarray) -> np.ndarray:
    """For each of `rows` that lies between two neighbours, the log odds against that by chance; else 0."""
    spread = values.std(axis=0).clip(1e-300)
    slack = np.maximum(rounding / spread, 1e-3)
    x = standardised(values) * (slack < 0.5)  # a column of a few values says nothing of a direction
    # SMOTE seeks neighbours in the cells as they are, without scaling.
    n_neighbours = min(_NEIGHBOURS_ON_A_LINE, len(values) - 1)
    others = grouping.nearest(values - values.mean(axis=0), rows, n_neighbours)[0]
    count, odds = others.shape[1], np.empty(len(rows))
    for batch in row_batches(len(rows), count * max(count, x.shape[1])):
        arms = x[others[batch]] - x[rows[batch], None]
        lengths = np.linalg.norm(arms, axis=2).clip(1e-12)
        units, each = arms / lengths[..., None], np.arange(len(arms))
        cosines = (units @ units.transpose(0, 2, 1)).reshape(len(arms), -1)
        one, other = np.divmod(cosines.argmin(axis=1), count)  # the two most opposite neighbours
        share = (lengths[each, one] / (lengths[each, one] + lengths[each, other]))[:, None]
        off_line = (1 - share) * arms[each, one] + share * arms[each, other]
        # How unlikely that is: each column but the one that fixes the place on the line had room to miss it.
        room = np.log((arms.std(axis=1) / slack).clip(1))
        is_between = (np.abs(off_line) <= 1.5 * slack).all(axis=1) & (cosines.min(axis=1) < -0.9)
        odds[batch] = is_between * (room.sum(axis=1) - room.max(axis=1))
    return odds
