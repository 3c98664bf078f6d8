"""The formulas of the metrics for several labels. `metrics.py` lists them."""

from collections.abc import Callable

import numpy as np

from featsieve.target.base import Target, Tested
from featsieve.target.class_scores import macro_f1, macro_precision, macro_recall, micro_f1, rows_by_code
from featsieve.target.metrics import Metric
from featsieve.target.number_scores import sums_by_block
from featsieve.target.stratification import label_sets

__all__ = ["macro_f1", "macro_precision", "macro_recall", "micro_f1"]  # as for classes, from the same totals

_CELLS_AT_ONCE = 1_000_000


def class_totals(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """3 x labels x blocks: each label's right, true and predicted rows."""
    cells = map(np.nonzero, (tested.truth & tested.predicted, tested.truth, tested.predicted))
    blocks = np.zeros(len(tested.truth), dtype=np.intp) if blocks is None else blocks
    width, n_blocks = tested.truth.shape[1], blocks.max() + 1
    return np.stack([rows_by_code(labels, width, blocks[rows], n_blocks) for rows, labels in cells])


def counted_totals(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    return class_totals(target, tested, blocks)[:, tested.counted]


def set_sums(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """4 x blocks: the rows, and their F1, share of wrong labels and exactness. Two empty sets have F1 1."""
    sizes = tested.truth.sum(axis=1) + tested.predicted.sum(axis=1)
    wrong = (tested.truth != tested.predicted).sum(axis=1)
    f1 = 1 - wrong / np.maximum(sizes, 1)
    return sums_by_block([np.ones(len(sizes)), f1, wrong / tested.truth.shape[1], 1.0 * (wrong == 0)], blocks)


def ranking_sums(target: Target, tested: Tested, blocks: np.ndarray | None) -> np.ndarray:
    """6 x blocks: the rows; their ranking loss, coverage and precision; labelled rows and their one-error.

    As in scikit-learn, a tie counts against the true label, and a row without labels is ranked perfectly.
    Coverage is how far down the ranking the last true label is, from 1.
    """
    (n, width), (rows, labels) = tested.truth.shape, np.nonzero(tested.truth)
    rank, true_rank = np.zeros((2, len(rows)))
    for start in range(0, len(rows), step := _CELLS_AT_ONCE // width + 1):
        at = slice(start, start + step)
        is_above = tested.score[rows[at]] >= tested.score[rows[at], labels[at], None]
        rank[at], true_rank[at] = is_above.sum(axis=1), (is_above & tested.truth[rows[at]]).sum(axis=1)
    size, deepest = np.bincount(rows, minlength=n), np.zeros(n)
    np.maximum.at(deepest, rows, rank)
    loss = np.bincount(rows, rank - true_rank, n) / np.maximum(size * (width - size), 1)
    precision = np.bincount(rows, true_rank / rank, n) / np.maximum(size, 1) + (size == 0)
    is_top_wrong = (size > 0) & ~tested.truth[np.arange(n), tested.score.argmax(axis=1)]
    return sums_by_block([np.ones(n), loss, deepest, precision, 1.0 * (size > 0), 1.0 * is_top_wrong], blocks)


def _mean(place: int) -> Callable[[np.ndarray], np.ndarray]:
    """The metric that is the mean over the rows of one of the sums."""
    return lambda sums: sums[place] / sums[0]


example_f1, hamming_loss, subset_accuracy = _mean(1), _mean(2), _mean(3)  # of set_sums
ranking_loss, coverage, average_precision = _mean(1), _mean(2), _mean(3)  # of ranking_sums


def one_error(sums: np.ndarray) -> np.ndarray:
    """Over the rows that have a label."""
    return sums[5] / np.where(sums[4] > 0, sums[4], np.nan)


def guessing_score(metric: Metric, target: Target, trained: np.ndarray, truth: np.ndarray) -> float:
    """The best of giving every row the commonest set, or the 0, 1, 2, 4 ... commonest labels."""
    shares, (sets, codes) = trained.mean(axis=0), label_sets(trained)
    places = np.argsort(np.argsort(-shares, kind="stable"))
    guesses = [sets[np.bincount(codes).argmax()]]
    if metric.sums != ranking_sums.__name__:
        guesses += [places < 2**power // 2 for power in range(len(shares).bit_length() + 2)]
    scores = np.broadcast_to(shares, truth.shape)
    tested = (Tested(truth, np.broadcast_to(guess, truth.shape), scores) for guess in guesses)
    return metric.sign * max(metric.sign * metric.score(target, each) for each in tested)


def cost_of_unseen_errors(
    metric: Metric, target: Target, tested: Tested, score: float, rows_per_unit: float
) -> float:
    """A perfect score gives the bootstrap no error to draw, but by the rule of three 3 rows may have one."""
    return 3 * rows_per_unit / len(tested.truth) * (score == (1 if metric.higher_is_better else 0))
