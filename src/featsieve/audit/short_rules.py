"""The best short rule for the target: one column, a small tree, or a sum of a few columns."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from featsieve.audit.probe import standardised, strongest
from featsieve.audit.truth import Truth
from featsieve.target.stratification import mid_ranks, places_in_class

MOST_COLUMNS = 6
_TREE_COLUMNS, _COMPARED_COLUMNS, _FOLDS = 50, 25, 3


Views = dict[tuple[int, ...], np.ndarray]
"""A rule's possible inputs, each under the columns that it is made of."""


class Rule(NamedTuple):
    score: float
    """Macro-F1 or R²."""
    columns: frozenset[int]


def short_rules(values: np.ndarray, categories: set[int], columns: list[int], truth: Truth) -> list[Rule]:
    """Rules on those columns, the simpler first."""
    y, numbers = truth.classes, [at for at in columns if at not in categories]
    fold = places_in_class(y, np.random.default_rng(0)) % _FOLDS
    views: Views = {
        (at,): _by_category(values[:, at], truth.outputs, fold) for at in columns if at in categories
    }
    views |= {
        (numbers[at],): values[:, [numbers[at]]]
        for at in strongest(np.nan_to_num(values[:, numbers], nan=-1e9), truth.outputs, _TREE_COLUMNS)
    }
    if truth.numbers is not None:
        ranks, logs = (
            standardised(mid_ranks(truth.numbers)[:, None]),
            np.log(np.where(values > 0, values, np.nan)),
        )
        alone = [
            Rule(explained(mid_ranks(np.nan_to_num(view[:, 0]))[:, None], ranks), frozenset(key))
            for key, view in views.items()
        ]
        sums = [(values, truth.outputs)] + [(logs, np.log(truth.outputs))] * bool(
            truth.numbers.min() > 0 and numbers
        )
        return [max(alone), *(_best_sum(x, numbers, outputs) for x, outputs in sums)]
    combined = dict(differences(values, numbers, truth))
    if (
        y.max() <= 5
        and np.bincount(y).min() >= 15
        and len((total := _best_sum(values, numbers, truth.outputs)).columns) > 1
        and total.score > 0.15
    ):
        combined[tuple(total.columns)] = _by_logistic(standardised(values[:, [*total.columns]]), y, fold)
    return [_small_tree(each, truth, fold) for each in (views, views | combined)[: 1 + bool(combined)]]


def differences(
    values: np.ndarray, numbers: list[int], truth: Truth
) -> list[tuple[tuple[int, ...], np.ndarray]]:
    """The signs of those differences of two columns that tell most of the class, as paid less due does."""
    pairs = list(combinations(numbers[:_COMPARED_COLUMNS], 2))
    first, second = np.array(pairs, dtype=int).reshape(-1, 2).T
    signs = np.sign(values[:, first] - values[:, second])
    best = strongest(np.hstack([signs, np.abs(signs)]), truth.outputs, 3) % max(len(pairs), 1)
    return [(pairs[at], signs[:, [at]]) for at in np.unique(best)]


def cancel_out(values: np.ndarray, outputs: np.ndarray) -> bool:
    """Whether columns explain far more together than they do apart, as the two sides of a difference do."""
    return explained(values, outputs) > 1.5 * sum(explained(each[:, None], outputs) for each in values.T)


def are_measurements(own: np.ndarray, others: np.ndarray, outputs: np.ndarray) -> bool:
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


def _best_sum(values: np.ndarray, numbers: list[int], outputs: np.ndarray) -> Rule:
    """Forward selection by least squares. It starts from the best pair, which may say nothing apart."""
    if len(numbers) < 2:
        return Rule(0, frozenset())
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
        if (
            len(chosen) > 1
            and 1 - explained(x[:, [each for each in chosen if each != at]], y) < 1.1 * (1 - score) + 1e-4
        ):
            chosen.remove(at)
    return Rule(score, frozenset(numbers[at] for at in chosen))


def _by_category(column: np.ndarray, outputs: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """For each row, the mean outputs of the rows of other folds that have its category."""
    codes, outputs = np.unique(column, return_inverse=True)[1], outputs[:, :30]
    sums = np.zeros((_FOLDS, codes.max() + 1, outputs.shape[1] + 1))
    np.add.at(sums, (fold, codes), np.column_stack([outputs, np.ones(len(codes))]))
    others = (sums.sum(axis=0) - sums)[fold, codes]
    return (others[:, :-1] + 0.1 * outputs.mean(axis=0)) / (others[:, -1:] + 0.1)


def _by_logistic(x: np.ndarray, y: np.ndarray, fold: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    model = LogisticRegression(C=1e3, tol=1e-3, max_iter=1000)
    return cross_val_predict(model, x, y, cv=PredefinedSplit(fold))[:, None]


def _small_tree(views: Views, truth: Truth, fold: np.ndarray) -> Rule:
    """Its cross-validated score, and the columns that it uses in every fold."""
    from sklearn.tree import DecisionTreeClassifier

    x, y = np.nan_to_num(np.hstack(list(views.values())), nan=-1e30).clip(-1e30, 1e30), truth.classes
    source = [key for key, view in views.items() for _ in range(view.shape[1])]
    # A split must remove a twentieth of what telling one class from the others would.
    tree = DecisionTreeClassifier(
        min_impurity_decrease=0.05 / (y.max() + 1), max_leaf_nodes=y.max() + 6, random_state=0
    )
    predicted, used = np.empty(len(y)), []
    for train in (fold != each for each in range(_FOLDS)):
        predicted[~train] = tree.fit(x[train], y[train], np.bincount(y)[y[train]] ** -0.5).predict(x[~train])
        used.append(
            frozenset(at for split in np.flatnonzero(tree.feature_importances_) for at in source[split])
        )
    return Rule(truth.score(predicted, np.ones(len(y)))[0], frozenset.intersection(*used) or used[0])
