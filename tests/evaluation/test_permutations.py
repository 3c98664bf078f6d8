import numpy as np
import pytest

from featsieve.classifiers.spec import ClassifierSpec
from featsieve.config.study import SplitSettings
from featsieve.evaluation.folds import Matrix
from featsieve.evaluation.permutations import Procedure, p_value, permuted_score, shuffled
from featsieve.evaluation.splits import make_splits
from featsieve.selectors.spec import resolve
from featsieve.target.classes import Classes
from featsieve.target.metrics import METRICS


def p_of(signal, seed, count=9):
    random, y = np.random.default_rng(seed), np.arange(40) % 2
    x = random.normal(size=(40, 30))
    x[:, 3] += signal * y
    splits = make_splits(np.arange(40), y, y < 0, None, SplitSettings(folds=2, repeats=2), False)
    selectors, classifiers = {"fisher": resolve("fisher", "table")}, {"nb": ClassifierSpec(method="nb")}
    procedure = Procedure(selectors, classifiers, [1, 5], METRICS["accuracy"], 1, seed)
    matrix = Matrix(x, np.arange(30), y, Classes(["a", "b"], "b"))
    real, *others = (permuted_score(procedure, matrix, splits, None, number) for number in range(count + 1))
    return p_value(real, others)


def test_a_real_signal_beats_every_shuffle():
    assert p_of(4, seed=0) == 0.1


def test_on_noise_the_p_value_is_spread_evenly():
    assert np.mean([p_of(0, seed) for seed in range(15)]) == pytest.approx(0.55, abs=0.2)


def test_groups_of_one_class_keep_one_class():
    groups = np.repeat(np.arange(20), 3)
    found = shuffled(groups % 2, groups, np.random.default_rng(0)).reshape(20, 3)
    assert (found == found[:, :1]).all()
    assert found.sum() == 30
    assert found[:, 0].tolist() != [0, 1] * 10
