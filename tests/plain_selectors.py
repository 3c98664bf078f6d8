"""Slow, literal versions of the formulas, on dense arrays. The fast code is held to these."""

from collections import Counter
from itertools import combinations, pairwise
from math import log2, sqrt
from statistics import NormalDist

import numpy as np

# Eight documents, four terms, three classes.
TOY = np.array(
    [[3, 4, 1, 0, 0, 3, 0, 0], [1, 0, 1, 3, 3, 0, 0, 1], [0, 0, 0, 1, 0, 0, 3, 5], [1, 1, 1, 1, 1, 1, 1, 1]]
).T
TOY_LABELS = np.array(list("aaabbbcc"))


def entropy(*columns):
    n = len(columns[0])
    return -sum(count / n * log2(count / n) for count in Counter(zip(*columns, strict=True)).values())


def information(first, second):
    return entropy(first) + entropy(second) - entropy(first, second)


def joint_information(first, second, y):
    return entropy(first, second) + entropy(y) - entropy(first, second, y)


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


def class_score(method, counts, term, y, label):
    """A per-class term filter, for one term and class."""
    column, inside, n, m = counts[:, term], y == label, len(y), len(set(y))
    a, b = int((column[inside] > 0).sum()), int((column[~inside] > 0).sum())
    c, d = inside.sum() - a, (~inside).sum() - b
    tpr, fpr = a / (a + c), b / (b + d)

    def relative_gap(first, second):
        return abs(first - second) / (min(first, second) or 1 / n)

    def rho(count):
        return relative_gap(np.mean(column[inside] == count), np.mean(column[~inside] == count)) / count

    def probit(rate):
        return NormalDist().inv_cdf(min(max(rate, 0.0005), 0.9995))

    def rate(of):
        return np.mean(column[y == of] >= 3)

    return {
        "ig": lambda: information(column > 0, inside),
        "chi": lambda: ratio(n * (a * d - b * c) ** 2, (a + b) * (c + d) * (a + c) * (b + d)),
        "mi_corrected": lambda: tpr * log2(a * n / (a + b) / (a + c)) if a else 0,
        "bns": lambda: abs(probit(tpr) - probit(fpr)),
        "odds_ratio": lambda: log2((a + 0.5) * (d + 0.5) / (b + 0.5) / (c + 0.5)),
        "ndm": lambda: relative_gap(tpr, fpr),
        "mmr": lambda: max(tpr, fpr) * relative_gap(tpr, fpr),
        "gss": lambda: (a * d - b * c) / n**2,
        "cmfs": lambda: (
            (column[inside].sum() + 1) ** 2 / (column.sum() + m) / (counts[inside].sum() + counts.shape[1])
        ),
        "fd": lambda: sum(max(0, rate(label) - rate(other)) ** 2 for other in set(y)),
        "rdc": lambda: sum((rho(count) + rho(count + 1)) / 2 for count in range(1, column.max() + 1)),
    }[method]()


def mdl_cuts(values, y):
    candidates = [(low + high) / 2 for low, high in pairwise(np.unique(values))]
    if not candidates:
        return []

    def impurity(cut):
        return sum(side.mean() * entropy(y[side]) for side in (values <= cut, values > cut))

    cut = min(candidates, key=lambda each: round(impurity(each), 10))
    low, high = values <= cut, values > cut
    spread = [len(set(labels)) * entropy(labels) for labels in (y, y[low], y[high])]
    cost = log2(len(candidates)) + log2(3 ** len(set(y)) - 2) - (spread[0] - spread[1] - spread[2])
    if entropy(y) - impurity(cut) <= max(cost / len(y), 1e-12):
        return []
    return [*mdl_cuts(values[low], y[low]), cut, *mdl_cuts(values[high], y[high])]


def mdl_codes(x, y):
    return np.column_stack([np.searchsorted(mdl_cuts(column, y), column) for column in x.T])


def forward(x, score, start=()):
    """Every column, by `score(candidate, chosen)`; constant ones last."""
    order = list(start)
    free = [column for column in range(x.shape[1]) if column not in order]
    constant = [column for column in free if len(set(x[:, column])) == 1]
    free = [column for column in free if column not in constant]
    while free:
        order.append(max(free, key=lambda column: round(score(column, order), 10)))
        free.remove(order[-1])
    return order + constant


def greedy(method, x, y, start=()):
    def score(candidate, chosen):
        f, picks = x[:, candidate], [x[:, each] for each in chosen]
        if not picks:
            return information(f, y)
        if method == "jmi":
            return sum(joint_information(f, s, y) for s in picks)
        if method == "cmim":
            return min(joint_information(f, s, y) - information(s, y) for s in picks)
        beta = 0.5 if method == "mifs" else 1 / len(picks)
        return information(f, y) - beta * sum(information(f, s) for s in picks)

    return forward(x, score, start)


def merit(codes, y, columns, zero_as_one=True):
    def su(first, second):
        return ratio(2 * information(first, second), entropy(first) + entropy(second))

    pairs = [su(codes[:, f], codes[:, g]) for f, g in combinations(columns, 2)]
    between = sum(1 if zero_as_one and each < 1e-6 else each for each in pairs)
    return sum(su(codes[:, f], y) for f in columns) / sqrt(len(columns) + 2 * between)


def relieff(difference, distance, y, n_neighbors):
    """From two functions of a pair of rows: their difference in each feature, and their distance."""
    weights = 0 * difference(0, 0)
    for row, own in enumerate(y):
        for label in set(y):
            others = [other for other in np.flatnonzero(y == label) if other != row]
            near = sorted(others, key=lambda other: round(distance(row, other), 9))[:n_neighbors]
            share = -1 if label == own else np.mean(y == label) / np.mean(y != own)
            for other in near:
                weights = weights + share * difference(row, other) / len(near)
    return weights / len(y)


def table_relieff(x, y, n_neighbors, nominal=False):
    span = np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)

    def difference(row, other):
        return np.where(nominal, x[row] != x[other], np.abs(x[row] - x[other]) / span)

    return relieff(difference, lambda row, other: difference(row, other).sum(), y, n_neighbors)
