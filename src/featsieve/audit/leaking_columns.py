"""Suspects among a table's features: a few columns that give the class away.

A strong honest column also raises the score, so a suspect needs a sign of a leak. There are two: a short
rule on a few columns is all but always right, or a flag is set in one class only.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from featsieve.audit.grouping import compact
from featsieve.audit.probe import macro_f1, standardised, strongest
from featsieve.audit.suspect import Suspect
from featsieve.datasets.arrays import Cells
from featsieve.target.stratification import places_in_class

NEAR_PERFECT, EXACT = 0.9, 0.98
"""The macro-F1 from which a rule is suspect: on one column, and on several that each say something."""
_ROWS, _COLUMNS, _COMPARED_COLUMNS = 2000, 100, 25
_MOST_LEAKS = 6  # if more columns than this give the class, the problem is simply easy
_FLAG_PURITY, _FLAG_RECALL, _CHANCE = 0.95, 0.15, 1e-5
_MOVES_WITH_OTHERS = 0.12  # a share of the variance


def leaking_columns(cells: Cells, classes: np.ndarray, rows: np.ndarray) -> Iterator[Suspect]:
    """Judged on a sample of `rows`. Columns that hide each other make one suspect."""
    place = places_in_class(classes[rows], np.random.default_rng(0))
    rows = rows[place < max(30, _ROWS // len(np.unique(classes[rows])))]
    y, weights = (
        compact(classes[rows]),
        np.bincount(classes)[classes[rows]] / np.bincount(classes[rows])[classes[rows]],
    )
    if y.max() == 0 or len(y) < 20:
        return
    values, fold = cells.values[rows], places_in_class(y, np.random.default_rng(0)) % 3
    blanks = np.isnan(values)
    tried = np.union1d(strongest(values, y, _COLUMNS), strongest(blanks * 1.0, y, 5)).tolist()
    tried += [at for at in cells.categories if at not in tried][:_COLUMNS]
    found = {
        at for at in tried if _is_flag(values[:, at], at in cells.categories, y, weights, len(cells.names))
    }

    numbers = [at for at in tried if at not in cells.categories]
    views = {(at,): _by_class_share(values[:, at], y, fold) for at in tried if at in cells.categories}
    views |= {(at,): values[:, [at]] for at in numbers}
    for pair, signs in _differences(values, numbers, y):
        views[pair] = signs
        # Two amounts that are equal to the last digit in one class, and seldom elsewhere, are no accident.
        equal = signs[:, 0] == 0
        if (
            len(np.unique(values[equal, pair[0]])) >= 20
            and np.ptp(np.bincount(y, equal) / np.bincount(y)) > 0.7
        ):
            found |= set(pair)
    views |= _weighted_sum(values, numbers, y, fold)
    ruled: set[int] = set()
    best = 0.0
    while views and len(ruled) <= _MOST_LEAKS:
        score, used = _short_rule(views, y, fold)
        if len(used) > 1 and (singles := {key: view for key, view in views.items() if len(key) == 1}):
            alone = _short_rule(singles, y, fold)
            score, used = alone if alone[0] >= score - 0.02 else (score, used)
        is_one = len(used) == 1 or _cancel_out(values[:, [*used]], y)
        # A later rule hides the first only if it is about as good.
        if not used or score < max(NEAR_PERFECT if is_one else EXACT, best - 0.04):
            break
        best, ruled = max(best, score), ruled | used
        views = {key: view for key, view in views.items() if ruled.isdisjoint(key)}
    others = [at for at in tried if at not in ruled]
    is_exact = best >= EXACT and len(ruled) <= 3  # with more columns, distinct classes are simply far apart
    if len(ruled) <= _MOST_LEAKS and (is_exact or not _are_measurements(values, [*ruled], others, y)):
        found |= ruled
    if 0 < len(found) <= _MOST_LEAKS:
        names = tuple(cells.names[at] for at in sorted(found))
        yield Suspect("leaking_column", names, leave_out=names, own_score=best if ruled <= found else 0)


def _is_flag(
    column: np.ndarray, is_category: bool, y: np.ndarray, weights: np.ndarray, n_columns: int
) -> bool:
    """Whether a column leaves its resting value, such as 0 or a blank, in one class only."""
    codes = np.unique(column, return_inverse=True)[1]
    sizes, priors = np.bincount(codes), np.bincount(y, weights) / weights.sum()
    if not is_category and sizes.max() < 0.2 * len(y):
        return False
    for is_set in (codes != sizes.argmax(), np.isnan(column), ~np.isnan(column)):
        counts = np.bincount(y, is_set, len(priors))
        shares = np.bincount(y, weights * is_set, len(priors)) / max(weights @ is_set, 1e-9)
        top = counts.argmax()
        is_pure = 1 - shares[top] <= (1 - _FLAG_PURITY) * (1 - priors[top])
        is_luck = counts[top] * np.log((y == top).mean()) > np.log(_CHANCE / n_columns)
        if is_pure and not is_luck and counts[top] >= _FLAG_RECALL * (y == top).sum():
            return True
    return False


def _by_class_share(column: np.ndarray, y: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """For each row, the share of each class among the rows of other folds that have its category."""
    codes = np.unique(column, return_inverse=True)[1]
    counts = np.zeros((fold.max() + 1, codes.max() + 1, y.max() + 1))
    np.add.at(counts, (fold, codes, y), 1)
    others = (counts.sum(axis=0) - counts)[fold, codes] + 0.1 * np.bincount(y) / len(y)
    return (others / others.sum(axis=1, keepdims=True))[:, : 1 if y.max() == 1 else 30]


def _differences(
    values: np.ndarray, numbers: list[int], y: np.ndarray
) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
    """The signs of those differences of two columns that tell most of the class, as paid less due does."""
    pairs = list(combinations(numbers[:_COMPARED_COLUMNS], 2))
    if pairs:
        first, second = np.array(pairs).T
        signs = np.sign(values[:, first] - values[:, second])
        told = np.hstack([signs, np.abs(signs)])
        for at in np.unique(strongest(told, y, 3) % len(pairs)):
            yield pairs[at], signs[:, [at]]


def _weighted_sum(
    values: np.ndarray, numbers: list[int], y: np.ndarray, fold: np.ndarray
) -> dict[tuple[int, ...], np.ndarray]:
    """A sum of a few columns, if the class is a cut of it, as a pass is of the total of three marks."""
    from sklearn.linear_model import LogisticRegression

    x, members = standardised(values[:, numbers]), np.eye(y.max() + 1)[y]
    if len(numbers) < 2 or y.max() > 5 or np.bincount(y).min() < 15:
        return {}
    chosen: list[int] = []
    rest, left = x.copy(), members - members.mean(axis=0)
    while len(chosen) < min(_MOST_LEAKS, len(numbers)):  # forward selection by least squares
        gains = ((rest.T @ left) ** 2).sum(axis=1) / (rest**2).sum(axis=0).clip(1e-6)
        if gains.max() < 12 * (left**2).sum() / len(y):
            break
        chosen.append(int(gains.argmax()))
        unit = rest[:, chosen[-1]] / np.linalg.norm(rest[:, chosen[-1]])
        rest, left = rest - np.outer(unit, unit @ rest), left - np.outer(unit, unit @ left)
    if len(chosen) < 2 or (left**2).sum() > 0.85 * members.var(axis=0).sum() * len(y):
        return {}
    sizes = np.abs(np.linalg.lstsq(x[:, chosen], members - members.mean(axis=0))[0]).max(axis=1)
    chosen, predicted = np.array(chosen)[sizes > sizes.max() / 4].tolist(), np.empty(len(y))
    for each in range(fold.max() + 1):
        fitted = LogisticRegression(C=1e3, tol=1e-3, max_iter=1000).fit(
            x[fold != each][:, chosen], y[fold != each]
        )
        predicted[fold == each] = fitted.predict(x[fold == each][:, chosen])
    return {tuple(numbers[at] for at in chosen): predicted[:, None]}


def _short_rule(
    views: dict[tuple[int, ...], np.ndarray], y: np.ndarray, fold: np.ndarray
) -> tuple[float, set[int]]:
    """The cross-validated macro-F1 of a small tree, and the columns that the trees of all folds use."""
    from sklearn.tree import DecisionTreeClassifier

    x = np.nan_to_num(np.hstack(list(views.values())), nan=-1e30).clip(-1e30, 1e30)
    source = [key for key, view in views.items() for _ in range(view.shape[1])]
    predicted, used = np.empty(len(y), dtype=np.intp), []
    for each in range(fold.max() + 1):
        # A split must remove a twentieth of what telling one class from the others would.
        tree = DecisionTreeClassifier(
            min_impurity_decrease=0.05 / (y.max() + 1), max_leaf_nodes=y.max() + 6, random_state=0
        )
        train = fold != each
        tree.fit(x[train], y[train], np.bincount(y)[y[train]] ** -0.5)
        predicted[~train] = tree.predict(x[~train])
        used.append({at for split in np.flatnonzero(tree.feature_importances_) for at in source[split]})
    return macro_f1(y, predicted, np.ones(len(y))), set.intersection(*used) or used[0]


def _cancel_out(values: np.ndarray, y: np.ndarray) -> bool:
    """Whether columns explain far more together than they do apart, as the two sides of a difference do."""
    x, members = standardised(values), standardised(np.eye(y.max() + 1)[y])
    together = (x @ np.linalg.lstsq(x, members)[0]).var(axis=0).sum()
    return bool(together > 1.5 * ((x.T @ members / len(y)) ** 2).sum())


def _are_measurements(values: np.ndarray, ruled: list[int], others: list[int], y: np.ndarray) -> bool:
    """Whether they all move with other columns within a class, as a petal's length does with its sepal's.

    A record of the class depends on the class alone.
    """
    x, members = standardised(values[:, ruled + others[: len(y) // 10]]), np.eye(y.max() + 1)[y]
    x = standardised(x - members @ (members.T @ x / members.sum(axis=0)[:, None]))
    own, rest = x[:, : len(ruled)], x[:, len(ruled) :]
    unexplained = (own - rest @ np.linalg.lstsq(rest, own)[0]).var(axis=0) * len(y) / (len(y) - rest.shape[1])
    return bool((1 - unexplained > _MOVES_WITH_OTHERS).all())
