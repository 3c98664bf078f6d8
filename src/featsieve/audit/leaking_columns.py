"""Suspects among a table's features: a few columns that give the answer away.

A strong honest column also raises the score, so a suspect needs a sign of a leak: a short rule on a few
columns is all but always right, a flag is set in one class only, or two amounts are equal in one class only.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from featsieve.audit.grouping import compact
from featsieve.audit.probe import standardised, strongest
from featsieve.audit.suspect import Suspect
from featsieve.audit.truth import Truth
from featsieve.datasets.arrays import NumberTable
from featsieve.learning.table_encoding import category_means
from featsieve.target.stratification import mid_ranks, places_in_class

NEAR_PERFECT, EXACT = 0.88, 0.98
"""The score from which a rule is suspect: on one column, and on several that each say something."""
_ROWS, _COLUMNS, _CLASSES = 2000, 500, 12
_FLAG_PURITY, _FLAG_RECALL, _CHANCE = 0.95, 0.08, 1e-5

MOST_COLUMNS = 6
_TREE_COLUMNS, _COMPARED_COLUMNS, _FOLDS = 50, 25, 3


Views = dict[tuple[int, ...], np.ndarray]
"""A rule's possible inputs, each under the columns that it is made of."""


def leaking_columns(cells: NumberTable, truth: Truth) -> Iterator[Suspect]:
    """Judged on a sample of the training rows. Columns that hide each other make one suspect."""
    rows = np.flatnonzero(~truth.is_test)
    largest = np.argsort(-np.bincount(truth.classes[rows]), kind="stable")[:_CLASSES]
    rows = rows[np.isin(truth.classes[rows], largest)]
    y = compact(truth.classes[rows])
    drawn = places_in_class(y, np.random.default_rng(0)) < max(30, _ROWS // (y.max() + 1))
    if y.max() == 0 or len(y) < max(20, 3 * y.max()):
        return
    values, truth = cells.values[rows[drawn]], truth.take(rows[drawn])._replace(classes=y[drawn])
    tried = np.union1d(strongest(values, truth.outputs, _COLUMNS), list(cells.categories)).astype(int)
    values, categories = values[:, tried], {at for at, each in enumerate(tried) if each in cells.categories}
    found, score = _in_rules(values, categories, truth)
    if truth.numbers is None:
        flags = _flags(values, truth.classes, (np.bincount(y) / np.bincount(y[drawn]))[y[drawn]])
        numbers = [at for at in range(values.shape[1]) if at not in categories]
        found |= {*flags.tolist(), *_equal_in_one_class(values, numbers, truth)}
    if 0 < len(found) <= MOST_COLUMNS:
        names = tuple(cells.names[at] for at in tried[sorted(found)])
        yield Suspect("leaking_column", names, leave_out=names, own_score=score)


def _in_rules(values: np.ndarray, categories: set[int], truth: Truth) -> tuple[set[int], float]:
    """The columns of the best rule and of those that would hide it, and its score; if they are suspect."""
    found: set[int] = set()
    others, best, is_exact = list(range(values.shape[1])), 0.0, False
    while others and len(found) <= MOST_COLUMNS:
        rules = _short_rules(values, categories, others, truth)
        score, used = next(each for each in rules if each.score >= max(rules).score - 0.015)
        is_one = len(used) == 1 or _cancel_out(values[:, [*used]], truth.outputs)
        least = NEAR_PERFECT if is_one else EXACT
        if not used or _lacking(score, truth) > 1 - least or score < best - 0.04:
            break
        if _lacking(score, truth) <= 1 - EXACT:
            # A cut through a sum has rows on its very edge, so least squares fits it badly.
            is_exact |= (
                is_one or truth.numbers is not None or explained(values[:, [*used]], truth.outputs) < 0.7
            )
        found, best = found | used, max(best, score)
        others = [at for at in others if at not in used]
    # If many columns give the answer, or measurements of kinds that are far apart, the problem is just easy.
    if len(found) > MOST_COLUMNS or (
        not is_exact and _are_measurements(values[:, [*found]], values[:, others], truth.outputs)
    ):
        return set(), 0
    return found, best


def _lacking(score: float, truth: Truth) -> float:
    """How far a score is from perfect. R² comes near 1 more easily than macro-F1 does."""
    return (1 - score) * (1 if truth.numbers is None else 3)


def _flags(values: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The columns that leave their resting value, such as 0 or a blank, in one class only.

    `weights` are the rows that each sampled row stands for.
    """
    from scipy.stats import mode

    blank, members = np.isnan(values), np.eye(y.max() + 1)[y].T
    filled = np.where(blank, np.inf, values)
    priors, is_flag = members @ weights / weights.sum(), np.zeros(values.shape[1], dtype=bool)
    for is_set in (filled != mode(filled).mode, blank, ~blank):
        counts, weighted = members @ is_set, members * weights @ is_set
        top = counts.argmax(axis=0)
        strays = 1 - np.take_along_axis(weighted, top[None], 0)[0] / weighted.sum(axis=0).clip(1e-9)
        is_luck = counts.max(axis=0) * np.log(members.mean(axis=1)[top]) > np.log(_CHANCE / len(is_flag))
        is_common = counts.max(axis=0) >= _FLAG_RECALL * members.sum(axis=1)[top]
        is_flag |= (strays <= (1 - _FLAG_PURITY) * (1 - priors[top])) & is_common & ~is_luck
    return np.flatnonzero(is_flag)


def _equal_in_one_class(values: np.ndarray, numbers: list[int], truth: Truth) -> Iterator[int]:
    """Two amounts that are equal to the last digit in one class, and seldom elsewhere, are no accident."""
    for pair, signs in differences(values, numbers, truth).items():
        equal = signs[:, 0] == 0
        shares = np.bincount(truth.classes, equal) / np.bincount(truth.classes)
        if len(np.unique(values[equal, pair[0]])) >= 20 and np.ptp(shares) > 0.7:
            yield from pair


class _Rule(NamedTuple):
    score: float
    """Macro-F1 or R²."""
    columns: frozenset[int]


def _short_rules(values: np.ndarray, categories: set[int], columns: list[int], truth: Truth) -> list[_Rule]:
    """Rules on those columns, the simpler first."""
    y, outputs, numbers = truth.classes, truth.outputs, [at for at in columns if at not in categories]
    fold = places_in_class(y, np.random.default_rng(0)) % _FOLDS
    nominal = [at for at in columns if at in categories]
    views: Views = {(at,): category_means(values[:, at], outputs[:, :30], fold, 0.1) for at in nominal}
    telling = strongest(np.nan_to_num(values[:, numbers], nan=-1e9), outputs, _TREE_COLUMNS)
    views |= {(numbers[at],): values[:, [numbers[at]]] for at in telling}
    if truth.numbers is not None:
        ranks = standardised(mid_ranks(truth.numbers)[:, None])
        ranked = {key: mid_ranks(np.nan_to_num(view[:, 0]))[:, None] for key, view in views.items()}
        alone = [_Rule(explained(each, ranks), frozenset(key)) for key, each in ranked.items()]
        rules = [max(alone), _best_sum(values, numbers, outputs)]
        if truth.numbers.min() > 0 and numbers:  # a product is a sum of logarithms
            logs = np.log(np.where(values > 0, values, np.nan))
            rules.append(_best_sum(logs, numbers, np.log(outputs)))
        return rules
    combined = differences(values, numbers, truth)
    total = _best_sum(values, numbers if y.max() <= 5 and np.bincount(y).min() >= 15 else [], outputs)
    if len(total.columns) > 1 and total.score > 0.15:
        combined[tuple(total.columns)] = _by_logistic(standardised(values[:, [*total.columns]]), y, fold)
    return [_small_tree(each, truth, fold) for each in (views, views | combined)[: 1 + bool(combined)]]


def differences(values: np.ndarray, numbers: list[int], truth: Truth) -> Views:
    """The signs of those differences of two columns that tell most of the class, as paid less due does."""
    pairs = list(combinations(numbers[:_COMPARED_COLUMNS], 2))
    first, second = np.array(pairs, dtype=int).reshape(-1, 2).T
    signs = np.sign(values[:, first] - values[:, second])
    best = strongest(np.hstack([signs, np.abs(signs)]), truth.outputs, 3) % max(len(pairs), 1)
    return {pairs[at]: signs[:, [at]] for at in np.unique(best)}


def _cancel_out(values: np.ndarray, outputs: np.ndarray) -> bool:
    """Whether columns explain far more together than they do apart, as the two sides of a difference do."""
    return explained(values, outputs) > 1.5 * sum(explained(each[:, None], outputs) for each in values.T)


def _are_measurements(own: np.ndarray, others: np.ndarray, outputs: np.ndarray) -> bool:
    """Whether columns move with others where the target is the same, as petals do with sepals.

    A record of the target depends on the target alone.
    """
    x, known = standardised(np.hstack([own, others[:, : len(own) // 10]])), standardised(outputs)
    x = x - known @ np.linalg.lstsq(known, x)[0]
    return all(explained(x[:, own.shape[1] :], each[:, None]) > 0.12 for each in x[:, : own.shape[1]].T)


def explained(x: np.ndarray, outputs: np.ndarray) -> float:
    """The adjusted R² of least squares."""
    x, outputs = standardised(x), standardised(outputs)
    left = (outputs - x @ np.linalg.lstsq(x, outputs)[0]).var(axis=0).mean()
    return float(1 - left * (len(x) - 1) / max(len(x) - x.shape[1] - 1, 1))


def _best_sum(values: np.ndarray, numbers: list[int], outputs: np.ndarray) -> _Rule:
    """Forward selection by least squares. It starts from the best pair, which may say nothing apart."""
    if len(numbers) < 2:
        return _Rule(0, frozenset())
    x, y = standardised(values[:, numbers]) / np.sqrt(len(values)), standardised(outputs)
    alike, told = x.T @ x, (x.T @ y) @ (y.T @ x)
    by_pair = (told.diagonal() + told.diagonal()[:, None] - 2 * alike * told) / (1 - alike**2).clip(1e-6)
    chosen = list(dict.fromkeys(divmod(int(by_pair.argmax()), len(numbers))))
    while len(chosen) < MOST_COLUMNS:
        rest, left = (each - x[:, chosen] @ np.linalg.lstsq(x[:, chosen], each)[0] for each in (x, y))
        gains = ((rest.T @ left) ** 2).sum(axis=1) / (rest**2).sum(axis=0).clip(1e-6)
        if gains.max() <= max(0.1 * (left**2).sum(), 1e-4 * y.size):
            break
        chosen.append(int(gains.argmax()))
    score = explained(x[:, chosen], y)
    for at in list(chosen):  # drop those that later ones made needless
        others = [each for each in chosen if each != at]
        if others and 1 - explained(x[:, others], y) < 1.1 * (1 - score) + 1e-4:
            chosen.remove(at)
    return _Rule(score, frozenset(numbers[at] for at in chosen))


def _by_logistic(x: np.ndarray, y: np.ndarray, fold: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    model = LogisticRegression(C=1e3, tol=1e-3, max_iter=1000)
    return cross_val_predict(model, x, y, cv=PredefinedSplit(fold))[:, None]


def _small_tree(views: Views, truth: Truth, fold: np.ndarray) -> _Rule:
    """Its cross-validated score, and the columns that it uses in every fold."""
    from sklearn.tree import DecisionTreeClassifier

    x, y = np.nan_to_num(np.hstack(list(views.values())), nan=-1e30).clip(-1e30, 1e30), truth.classes
    source = [key for key, view in views.items() for _ in range(view.shape[1])]
    # A split must remove a twentieth of what telling one class from the others would.
    limits = {"min_impurity_decrease": 0.05 / (y.max() + 1), "max_leaf_nodes": y.max() + 6}
    tree = DecisionTreeClassifier(**limits, random_state=0)
    predicted, used = np.empty(len(y)), []
    for train in (fold != each for each in range(_FOLDS)):
        predicted[~train] = tree.fit(x[train], y[train], np.bincount(y)[y[train]] ** -0.5).predict(x[~train])
        splits = np.flatnonzero(tree.feature_importances_)
        used.append(frozenset(at for split in splits for at in source[split]))
    return _Rule(truth.score(predicted, np.ones(len(y)))[0], frozenset.intersection(*used) or used[0])
