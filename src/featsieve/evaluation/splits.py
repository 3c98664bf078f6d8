"""The splits that every method of a study shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from featsieve.config.advice import setting
from featsieve.config.study import SplitSettings
from featsieve.datasets.targets import could_be_either
from featsieve.errors import InputError
from featsieve.target.classes import coded
from featsieve.target.forms import TargetKind
from featsieve.target.labels import FEWEST_ROWS, Labels
from featsieve.target.number import Number
from featsieve.target.stratification import Pair, deal_groups, stratified_folds

Purpose = Literal["validation", "test"]
MAX_CLASSES = 1000
"""A linear model's weights, and the confusion matrix, grow with the number of classes."""
LATER_SHARE = 0.5
"""With a time column, folds test this latest share of the rows. The rest is the least that they train on."""
Strata = tuple[list[str], np.ndarray]
"""The classes, if any, that every split must train on; and each row's class, range or labels."""


@dataclass(frozen=True)
class Split:
    """Row numbers. A model is chosen on validation splits, and never sees a test split."""

    number: int
    purpose: Purpose
    train: np.ndarray
    test: np.ndarray


def final_parts(splits: Sequence[Split]) -> dict[str, np.ndarray]:
    """The rows that the exported model is fitted to, and any that were held out for the test."""
    for split in splits:
        if split.purpose == "test":
            return {"train": split.train, "test": split.test}
    every = [rows for split in splits for rows in (split.train, split.test)]
    return {"train": np.unique(np.concatenate(every))}


def selecting_split(splits: Sequence[Split], by_time: bool) -> Split:
    """The rows that the exported model's features are chosen on, as a split that tests none.

    A column that merely drifts with the class can come first on all rows, though no split chose it.
    So with folds by time, the model keeps the features of the last fold, which were tested on later rows.
    """
    parts = final_parts(splits)
    train = splits[-1].train if by_time and "test" not in parts else parts["train"]
    return Split(0, "test", train, train[:0])


def untrained(test: np.ndarray, train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The test rows whose group has no training row."""
    return test[~np.isin(groups[test], groups[train])]


def make_splits(
    rows: np.ndarray,
    labels: np.ndarray,
    is_test: np.ndarray,
    groups: np.ndarray | None,
    settings: SplitSettings,
    inner_folds: bool,
    times: np.ndarray | None = None,
    kind: TargetKind = "classes",
) -> list[Split]:
    """Split `rows`; the other arrays cover the whole data set.

    A single split is a test split. With `inner_folds`, validation folds of its training rows follow it.
    With `times`, every split trains on earlier rows than it tests.
    """
    classes, labels = _STRATA[kind](labels, rows, is_test, settings)
    if is_test.any() and not is_test[rows].any():
        raise InputError("every row of the test part is empty, or repeats a training row. Check `test`.")
    seeds = range(settings.seed, settings.seed + settings.repeats)
    if is_test.any():
        pairs = [(rows[~is_test[rows]], rows[is_test[rows]])]
    elif times is not None:
        if settings.repeats > 1 or settings.train_per_class or settings.test_per_class:
            raise InputError("a split by `time` is not drawn at random. Set only `folds` or `test_size`.")
        count = 1 if settings.test_size else settings.folds
        pairs = list(_by_time(rows, times, groups, count, settings.test_size or LATER_SHARE))
    elif settings.holds_out:
        pairs = [_hold_out(rows, labels, groups, settings, seed) for seed in seeds]
    else:
        by_seed = (stratified_folds(rows, labels, groups, settings.folds, seed) for seed in seeds)
        pairs = [pair for each in by_seed for pair in each]
    if len(pairs) > 1:
        splits = [Split(number, "validation", *pair) for number, pair in enumerate(pairs)]
    else:
        splits = [Split(0, "test", *pairs[0])]
        if inner_folds:
            if times is None:
                inner = _inner_folds(pairs[0][0], labels, classes, groups, settings)
            else:
                inner = _by_time(pairs[0][0], times, groups, settings.folds, LATER_SHARE)
            splits += [Split(number, "validation", *pair) for number, pair in enumerate(inner, 1)]
    if not all(len(split.train) and len(split.test) for split in splits):
        raise InputError("the groups are too few or too unequal to fill every split. Ask for fewer folds.")
    for split in splits if classes else ():
        if len(lost := np.setdiff1d(labels[rows], labels[split.train])):
            cause = "all in one group" if times is None else "all later than that split's training rows"
            raise InputError(
                f"class {classes[lost[0]]!r} has no training row in split {split.number}: its rows are too "
                f"few, or {cause}. Leave it out with classes:, or add rows."
            )
    return splits


def _classes(labels: np.ndarray, rows: np.ndarray, is_test: np.ndarray, settings: SplitSettings) -> Strata:
    check_classes(labels[rows], is_test[rows], settings)
    return coded(labels)


def _ranges(labels: np.ndarray, rows: np.ndarray, is_test: np.ndarray, settings: SplitSettings) -> Strata:
    trained, target = rows[~is_test[rows]], Number()
    y, strata = target.parse(labels[trained]), np.zeros(len(labels), dtype=np.intp)
    _check_rows(len(y), settings, "a number")
    if not np.ptp(y):
        raise InputError(f"every training row has the number {y[0]:g}, so there is nothing to learn.")
    strata[trained] = target.strata(y)
    return [], strata


def _label_sets(labels: np.ndarray, rows: np.ndarray, is_test: np.ndarray, settings: SplitSettings) -> Strata:
    trained = rows[~is_test[rows]]
    _check_rows(len(trained), settings, "several labels")
    target = Labels.of(labels[trained])
    if not 2 <= (varying := (~target.parse(labels[trained]).all(axis=0)).sum()) <= MAX_CLASSES:
        raise InputError(
            f"{varying:,} label(s) are on {FEWEST_ROWS} or more rows but not on all, and from "
            f"2 to {MAX_CLASSES:,} are needed. Check the labels, or keep some with classes:."
        )
    return [], target.parse(labels)


def _check_rows(n_rows: int, settings: SplitSettings, target: str) -> None:
    if settings.train_per_class or settings.test_per_class:
        raise InputError(f"the target is {target}, so there are no classes to take rows of. Use test_size.")
    if n_rows < (needed := 2 * settings.folds):  # R² is undefined on one row
        raise InputError(
            f"{n_rows} usable row(s) are left, and evaluation.folds: {settings.folds} needs {needed}. "
            "Ask for fewer folds, or add rows."
        )


_STRATA = {"classes": _classes, "number": _ranges, "labels": _label_sets}


def check_classes(labels: np.ndarray, is_test: np.ndarray, settings: SplitSettings) -> None:
    """Refuse classes that cannot be split as asked."""
    classes, codes = coded(labels[~is_test])
    sizes = np.bincount(codes)
    if len(classes) < 2:
        found = f"only the class {classes[0]!r}" if len(classes) else "no training row"
        raise InputError(f"{found} is left to learn from. Two classes or more are needed; check the labels.")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"there are {len(classes):,} classes, and the limit is {MAX_CLASSES:,}. Check the label "
            "column, merge classes with class_names, or keep some with classes:."
        )
    if is_test.any():
        if unseen := sorted(set(labels[is_test]) - set(classes)):
            raise InputError(
                f"class {str(unseen[0])!r} is in the test part only. Name the classes to keep with classes:."
            )
        return
    if settings.holds_out:
        needed, key = (settings.train_per_class or 1) + (settings.test_per_class or 1), "the hold-out split"
    else:
        needed, key = settings.folds, f"evaluation.folds: {settings.folds}"
    if sizes.min() < needed:
        may_be_number = could_be_either(classes, "classes")
        other = f" To predict a number, set {setting('target', 'number')}." if may_be_number else ""
        raise InputError(
            f"class {classes[sizes.argmin()]!r} has {sizes.min()} usable row(s), and {key} needs "
            f"{needed}. Ask for fewer, leave the class out with classes:, or add rows.{other}"
        )


def _hold_out(
    rows: np.ndarray, labels: np.ndarray, groups: np.ndarray | None, settings: SplitSettings, seed: int
) -> Pair:
    """One split that tests a share of each class, or that has fixed numbers of rows of each."""
    if groups is None and labels.ndim == 1:
        random, (trained, tested) = np.random.default_rng(seed), np.zeros((2, len(rows)), dtype=bool)
        for label in np.unique(labels[rows]):
            members = random.permutation(np.flatnonzero(labels[rows] == label))
            if settings.test_size:
                n_test = min(max(round(settings.test_size * len(members)), 1), len(members) - 1)
            else:
                n_test = settings.test_per_class or len(members) - (settings.train_per_class or 0)
            tested[members[:n_test]] = True
            trained[members[n_test:][: settings.train_per_class]] = True
        return rows[trained], rows[tested]
    if not settings.test_size:
        raise InputError(
            "fixed numbers of rows per class cannot keep groups or copies together. Use test_size, or to "
            "repeat a published protocol set safeguards: false."
        )
    shares = np.array([1 - settings.test_size, settings.test_size])
    tested = deal_groups(labels[rows], rows if groups is None else groups[rows], shares, seed) == 1
    return rows[~tested], rows[tested]


def _by_time(
    rows: np.ndarray, times: np.ndarray, groups: np.ndarray | None, count: int, tested_share: float
) -> Iterator[Pair]:
    """The latest share of the rows, in `count` periods. Each is tested after training on all earlier rows.

    Rows with the same time stay on one side. A row whose group was trained on is not tested.
    """
    when, known = times[rows], np.unique(times[rows])
    starts = np.quantile(when, np.linspace(1 - tested_share, 1, count + 1)[:-1], method="higher")
    starts = np.unique(np.maximum(starts, known[min(1, len(known) - 1)]))
    if len(known) < 2 or len(starts) < min(count, 2):
        raise InputError(
            f"`time` has too few different values ({len(known)}) to test on later rows. Remove it."
        )
    for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
        train, test = rows[when < start], rows[(when >= start) & (when < end)]
        if groups is not None and not len(test := untrained(test, train, groups)):
            raise InputError(
                "every row of one period is of a subject that earlier rows have too, with the same class, so "
                "none is left to test. Remove `time`, to test on other subjects instead."
            )
        yield train, test


def _inner_folds(
    train: np.ndarray,
    labels: np.ndarray,
    classes: list[str],
    groups: np.ndarray | None,
    settings: SplitSettings,
) -> Iterator[Pair]:
    present, sizes = np.unique(labels[train], return_counts=True)
    fewest = int(sizes.min()) if classes else max(len(train) // 2, 2)
    if fewest < 2:
        raise InputError(
            f"class {classes[present[sizes.argmin()]]!r} has one training row, too few to choose a model by "
            "inner folds. Set export: false, or leave the class out with classes:."
        )
    return stratified_folds(train, labels, groups, min(settings.folds, fewest), settings.seed)
