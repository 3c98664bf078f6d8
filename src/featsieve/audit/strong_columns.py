"""Columns that alone all but give a class while the others do not come close.

Each column ranks the rows, and its error on a class is 1 - AUC against the other classes. So a rare class
counts as much as a common one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from featsieve.datasets.arrays import Cells
from featsieve.learning.row_batches import row_batches

_LEAK_ERROR = 0.03
_FLAG_RECALL, _FLAG_FALSE_ALARMS = 0.7, 0.02  # a flag that is set for most of a class, and hardly otherwise
_MOST_LEAKS = 5  # with more such columns, the problem is simply easy
_EXACT_ERROR = 0.002
_CHANCE = 1e-3
_ROWS, _FEWEST_ROWS_A_CLASS = 6000, 30
_FEW_VALUES = 20
_BLOCK_CELLS = 1_000_000


class StrongColumn(NamedTuple):
    column: int
    class_code: int
    auc: float
    next_auc: float
    """Of the best ordinary column, on the same class."""


def strong_columns(cells: Cells, rows: np.ndarray, classes: np.ndarray) -> list[StrongColumn]:
    """Judged on a sample of `rows`. `classes` has a code for every row of `cells`."""
    rows = _sample(rows, classes)
    codes, y = np.unique(classes[rows], return_inverse=True)
    if len(codes) < 2 or len(cells.names) < 2:
        return []
    members = np.eye(len(codes), dtype=np.float32)[y]
    measured = zip(*_measure_blocks(cells, rows, members), strict=True)
    auc, is_flag, few_values = (np.concatenate(each) for each in measured)

    # Among many columns and few rows, one separates the classes by luck.
    sizes = np.bincount(y)
    z = (auc - 0.5) / np.sqrt((len(y) + 1) / (12 * sizes * (len(y) - sizes)))
    beyond_chance = log_ndtr(-z) < np.log(_CHANCE / len(auc) / (len(codes) - 1))
    errors = 1 - auc
    gives = ((errors <= _LEAK_ERROR) | is_flag) & beyond_chance

    found: dict[int, StrongColumn] = {}
    for each in np.argsort(sizes, kind="stable"):
        leaks, others = np.flatnonzero(gives[:, each]), errors[~gives[:, each], each]
        if not 0 < len(leaks) <= _MOST_LEAKS or not len(others):
            continue
        close = _close_error(errors[leaks], each, is_flag[leaks, each].any())
        rivals = np.flatnonzero(~gives[:, each] & (errors[:, each] <= close))
        if len(rivals):  # on a rare class, a rival with a high AUC may still flag mostly other rows
            leaks = leaks[is_flag[leaks, each]]
            if not len(leaks) or any(_is_precise(cells, rows, i, y == each) for i in rivals.tolist()):
                continue
        for i in leaks.tolist():
            found.setdefault(i, StrongColumn(i, codes[each], auc[i, each], 1 - others.min()))

    # The label under another name is a leak even where the problem is easy.
    exact = (errors <= _EXACT_ERROR).all(axis=1) & beyond_chance.any(axis=1)
    if 0 < exact.sum() <= _MOST_LEAKS and not exact.all():
        hardest = auc[~exact].max(axis=0).argmin()
        next_auc = auc[~exact, hardest].max()
        for i in np.flatnonzero(exact & (few_values | (exact.sum() == 1 and next_auc < 0.99))).tolist():
            found.setdefault(i, StrongColumn(i, codes[hardest], auc[i, hardest], next_auc))
    return sorted(found.values())


def _close_error(errors: np.ndarray, of_class: int, has_flag: bool) -> float:
    """The error up to which another column comes close to these, which are columns x classes."""
    best = errors[:, of_class].min()
    if len(errors) == 1 and errors.max() <= _LEAK_ERROR:  # one column that gives every class
        return max(0.05, 4 * best)
    if has_flag:
        return 0.15
    # Several good measurements, or one for one class, are common in honest data, as Iris's petals are.
    return 0.2 if best <= _LEAK_ERROR / 3 else 1


def _sample(rows: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """At most so many rows of each class, in random order."""
    order = np.random.default_rng(0).permutation(rows)
    most = max(_FEWEST_ROWS_A_CLASS, _ROWS // len(np.unique(classes[rows])))
    return order[pd.Series(order).groupby(classes[order]).cumcount().to_numpy() < most]


def _measure_blocks(
    cells: Cells, rows: np.ndarray, members: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each column and class the AUC, and whether it is a flag of that class; and if it has few values."""
    width = len(cells.names)
    for columns in row_batches(width, len(rows), _BLOCK_CELLS):
        block = cells.values[rows, columns]
        missing = np.isnan(block)
        ranks = _ranks(np.where(missing, -np.inf, block))
        auc = np.abs(_auc(ranks, members) - 0.5) + 0.5
        if missing.any():
            ranks_missing_last = _ranks(np.where(missing, np.inf, block))
            auc = np.maximum(auc, np.abs(_auc(ranks_missing_last, members) - 0.5) + 0.5)
        ordered = np.sort(ranks, axis=0)
        few_values = np.count_nonzero(np.diff(ordered, axis=0), axis=0) < min(_FEW_VALUES, len(rows) / 4)
        # A flag may also be an amount that is 0 or missing in the other rows.
        is_flag = _is_flag(ranks > ordered[0], members) | _is_flag(ranks < ordered[-1], members)
        is_flag |= _is_flag(ranks == ordered[0], members) | _is_flag(ranks == ordered[-1], members)
        for i in range(block.shape[1]):
            # A few numbers may be codes in no order. A wide table holds measurements, and trying is slow.
            if columns.start + i in cells.categories or (few_values[i] and width <= 1000):
                shares = _class_shares(np.unique(ranks[:, i], return_inverse=True)[1], members)
                by_value = _auc(_ranks(shares), members).diagonal()
                auc[i] = np.maximum(auc[i], by_value)
                is_flag[i] |= _is_flag(shares > 0.9, members).diagonal()
        yield auc, is_flag, few_values


def _is_precise(cells: Cells, rows: np.ndarray, column: int, in_class: np.ndarray) -> bool:
    """Whether a cut of the column that finds as much of the class as a flag must is mostly right."""
    scores = _ranks(np.nan_to_num(cells.values[rows, column : column + 1], nan=-np.inf))[:, 0]
    if column in cells.categories:
        scores = _class_shares(np.unique(scores, return_inverse=True)[1], np.eye(2)[in_class * 1])[:, 1]
    ends = (scores, -scores)
    return any(in_class[end >= np.quantile(end[in_class], 1 - _FLAG_RECALL)].mean() > 0.5 for end in ends)


def _ranks(columns: np.ndarray) -> np.ndarray:
    return pd.DataFrame(columns, copy=False).rank().to_numpy()


def _auc(ranks: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Columns x classes, by the Mann-Whitney rank sum."""
    sizes = members.sum(axis=0, dtype=float)
    return (ranks.T @ members - sizes * (sizes + 1) / 2) / (sizes * (len(members) - sizes))


def _is_flag(is_set: np.ndarray, members: np.ndarray) -> np.ndarray:
    sizes, hits = members.sum(axis=0), is_set.T @ members
    false_alarms = is_set.sum(axis=0)[:, None] - hits
    allowed = _FLAG_FALSE_ALARMS * np.minimum(sizes, len(members) - sizes)
    return (hits >= _FLAG_RECALL * sizes) & (false_alarms <= allowed)


def _class_shares(values: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each row, each class's share among the rows with its value. Those come from other folds only."""
    shares, fold = np.empty(members.shape), np.arange(len(values)) % 5
    for each in range(5):
        counts = np.zeros((values.max() + 1, members.shape[1]))
        np.add.at(counts, values[fold != each], members[fold != each])
        counts += 0.1 * members.mean(axis=0)  # an unseen value has the shares of all rows
        shares[fold == each] = (counts / counts.sum(axis=1, keepdims=True))[values[fold == each]]
    return shares
