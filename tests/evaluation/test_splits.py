import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold

from featsieve import InputError
from featsieve.audit.grouping import joined
from featsieve.audit.safeguards import Screening
from featsieve.config.study import SplitSettings
from featsieve.evaluation.folds import Fold, Matrix
from featsieve.evaluation.splits import make_splits
from featsieve.learning.plain_rows import sparse_rows
from featsieve.target.classes import Classes

LABELS = np.array(["a"] * 30 + ["b"] * 10, dtype=object)


def split(labels=LABELS, is_test=None, groups=None, inner=False, **settings):
    is_test = np.zeros(len(labels), bool) if is_test is None else is_test
    return make_splits(np.arange(len(labels)), labels, is_test, groups, SplitSettings(**settings), inner)


def sizes(rows):
    return [int((LABELS[rows] == label).sum()) for label in "ab"]


def test_each_repeat_tests_every_row_once_in_stratified_folds():
    splits = split(repeats=2)
    assert [sizes(each.test) for each in splits] == [[6, 2]] * 10
    for repeat in (splits[:5], splits[5:]):
        assert sorted(np.concatenate([each.test for each in repeat])) == list(range(40))
    assert all(sorted([*each.train, *each.test]) == list(range(40)) for each in splits)
    assert list(splits[0].test) != list(splits[5].test)


@pytest.mark.parametrize(
    ("settings", "train", "test"),
    [
        ({"test_size": 0.3}, [21, 7], [9, 3]),
        ({"train_per_class": 4}, [4, 4], [26, 6]),
        ({"test_per_class": 2}, [28, 8], [2, 2]),
        ({"train_per_class": 5, "test_per_class": 3}, [5, 5], [3, 3]),
    ],
)
def test_hold_out_sizes(settings, train, test):
    [only] = split(**settings)
    assert (only.purpose, sizes(only.train), sizes(only.test)) == ("test", train, test)
    assert not set(only.train) & set(only.test)


def test_inner_folds_never_hold_a_row_of_the_given_test_part():
    is_test = np.arange(40) % 4 == 0
    outer, *inner = split(is_test=is_test, inner=True)
    assert list(outer.test) == list(np.flatnonzero(is_test))
    assert [each.purpose for each in inner] == ["validation"] * 5
    assert all(sorted([*each.train, *each.test]) == list(outer.train) for each in inner)


@given(st.integers(0, 1000), st.sampled_from([{}, {"test_size": 0.25}]))
def test_a_group_is_never_on_both_sides(seed, settings):
    random = np.random.default_rng(seed)
    labels, groups = random.choice(["a", "b", "c"], 300), random.integers(60, size=300)
    for each in split(labels, groups=groups, seed=seed, **settings):
        assert not set(groups[each.train]) & set(groups[each.test])
        share = [(labels[each.test] == label).sum() / (labels == label).sum() for label in "abc"]
        assert share == pytest.approx([settings.get("test_size", 0.2)] * 3, abs=0.06)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folds": 11}, "class 'b' has 10 usable row.*folds: 11"),
        ({"train_per_class": 10}, "class 'b' has 10 usable row.*needs 11"),
        ({"labels": LABELS[:30]}, "only the class 'a'"),
        ({"labels": np.array(list("aabbc")), "is_test": np.arange(5) == 4}, "'c' is in the test part only"),
        ({"groups": np.minimum(np.arange(40), 30)}, "class 'b' has no training row"),
    ],
)
def test_classes_that_cannot_be_split_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        split(**arguments)


def test_usable_rows_do_not_depend_on_the_order_of_reading():
    ids = np.array(["a/10", "a/2", "b/1", "a/1", "b/2"])
    assert list(ids[Screening(np.array(["", "", "", "", "empty"])).usable(ids)]) == [
        "a/1",
        "a/2",
        "b/1",
        "a/10",
    ]


def test_groups_and_near_duplicates_chain_together():
    joint = joined(np.array(["x", "x", "y", "", ""], dtype=object), np.array([0, 1, 1, 2, 3]))
    assert joint[0] == joint[1] == joint[2]
    assert len({joint[0], joint[3], joint[4]}) == 3


def test_missing_cells_are_filled_from_training_rows_only():
    nan = np.nan
    table = np.array([[1, 0, nan], [3, 1, nan], [nan, 1, nan], [8, nan, nan], [1000, 0, 5], [nan, nan, nan]])
    matrix = Matrix(table, np.array(list("xyz")), np.array([0, 1] * 3), Classes(["a", "b"]), {1: ["p", "q"]})
    assert Fold(matrix, np.arange(4)).rows(np.array([5])).tolist() == [[3, 1, 0]]


@given(st.lists(st.integers(5, 23), min_size=2, max_size=6), st.integers(2, 5), st.integers(0, 2**31 - 1))
def test_the_folds_are_scikit_learns(class_sizes, folds, seed):
    labels = np.random.default_rng(seed).permutation(
        np.repeat(list("abcdef")[: len(class_sizes)], class_sizes)
    )
    theirs = StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels)
    ours = split(labels.astype(object), folds=folds, seed=seed)
    assert [each.test.tolist() for each in ours] == [test.tolist() for _, test in theirs]


def test_the_vocabulary_comes_from_training_rows_only():
    counts = sparse_rows([1, 1, 1, 1, 1], [0, 1, 0, 1, 2], [0, 2, 3, 5], 3)
    matrix = Matrix(counts, np.array(list("xyz")), np.array([0, 1, 1]), Classes(["a", "b"]))
    problem, columns = Fold(matrix, np.arange(2)).problem(min_df=2, seed=0, threads=1)
    assert (list(columns), problem.x.toarray().tolist()) == ([0], [[1], [1]])
    with pytest.raises(InputError, match="no terms are left"):
        Fold(matrix, np.arange(2)).problem(min_df=3, seed=0, threads=1)


def by_time(times, groups=None, inner=False, **settings):
    labels, rows = np.array(["a", "b"] * (len(times) // 2), dtype=object), np.arange(len(times))
    return make_splits(rows, labels, rows < 0, groups, SplitSettings(**settings), inner, times)


@pytest.mark.parametrize("settings", [{}, {"test_size": 0.3, "inner": True}])
def test_with_times_every_split_trains_on_the_past_alone(settings):
    times = np.random.default_rng(0).integers(40, size=200).astype(float)
    splits = by_time(times, **settings)
    assert len(splits) == (6 if settings else 5)
    assert all(times[each.train].max() < times[each.test].min() for each in splits)
    tested = np.concatenate([each.test for each in splits])
    assert len(set(tested)) == len(tested)
    assert times[tested].max() == times.max()


def test_with_times_a_copy_of_an_earlier_row_is_not_tested():
    groups = np.append(np.arange(39), 0)
    assert by_time(np.arange(40.0), groups, test_size=0.1)[0].test.tolist() == [36, 37, 38]


def test_one_time_for_all_rows_is_refused():
    with pytest.raises(InputError, match="too few different values"):
        by_time(np.zeros(40))


def test_too_many_classes_are_refused():
    with pytest.raises(InputError, match="2,000 classes, and the limit is 1,000"):
        split(np.repeat(np.arange(2000).astype(str), 5))
