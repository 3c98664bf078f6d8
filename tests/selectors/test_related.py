import numpy as np
import pytest
from scipy.stats import false_discovery_control, spearmanr
from search_cases import problem_of, run

from featsieve.selectors.problem import Problem
from featsieve.selectors.related import _Tests, confirmed, p_values
from featsieve.target.number import Number


def noise(n_rows, n_columns, seed=0):
    return np.random.default_rng(seed).normal(size=(n_rows, n_columns))


def for_a_number(x, y):
    return Problem(x, y, np.zeros(x.shape[1], dtype=bool), target=Number())


def found(problem, groups=None):
    return set(np.flatnonzero(confirmed(p_values(problem, groups))).tolist())


@pytest.mark.parametrize("seed", range(5))
def test_confirming_is_scipys_benjamini_hochberg(seed):
    p = np.random.default_rng(seed).random(40) ** 3
    assert (confirmed(p) == (false_discovery_control(p) <= 0.1)).all()


def test_the_test_of_a_column_alone_is_close_to_spearmans():
    x = noise(2000, 6)
    y = 0.05 * x[:, 0] + noise(2000, 1, 1)[:, 0]
    expected = [spearmanr(each, y).pvalue for each in x.T]
    assert _Tests(for_a_number(x, y), None).alone() == pytest.approx(expected, rel=0.25)


def test_the_false_discovery_rate_holds_among_correlated_and_skewed_noise():
    shares = []
    for seed in range(60):
        x = noise(150, 41, seed)
        x[:, 6:40] = np.exp(x[:, 6:40] + x[:, 5:39] + x[:, [5]])
        picks = found(problem_of(x[:, :40], x[:, :5].sum(axis=1) + x[:, 40] > 1))
        assert len(picks) >= 3
        shares.append(len(picks - set(range(5))) / len(picks))
    assert np.mean(shares) < 0.1


def test_two_near_copies_are_both_confirmed():
    x = noise(300, 12)
    x[:, 1] = x[:, 0] + 0.01 * x[:, 1]
    assert {0, 1} <= found(problem_of(x[:, :11], x[:, 0] + 2 * x[:, 11] > 0))


@pytest.mark.parametrize(
    ("formula", "columns"),
    [
        (lambda x: x[:, 3] ** 2, {3}),
        (lambda x: x[:, 3] * x[:, 8], {3, 8}),
        (lambda x: 20 * x[:, 0] + 0.5 * x[:, 4], {0, 4}),
    ],
    ids=["curve", "pair", "beside a far stronger column"],
)
def test_an_effect_that_correlation_misses_is_confirmed(formula, columns):
    x = noise(400, 21)
    p = p_values(for_a_number(x[:, :20], formula(x) + x[:, 20]))
    assert set(np.flatnonzero(p < 1e-4)) == columns


def test_a_weak_column_shows_in_a_wide_table_once_the_strong_ones_are_allowed_for():
    x = noise(100, 401)
    assert 2 in found(for_a_number(x[:, :400], 6 * x[:, 0] + 6 * x[:, 1] + x[:, 2] + 0.3 * x[:, 400]))


def test_a_flag_in_three_rows_is_no_evidence_even_if_all_three_are_of_the_rare_class():
    x, y = noise(602, 5), np.arange(602) < 30
    x[:, 0] = np.arange(602) < 3
    assert p_values(problem_of(x, y))[0] > 0.1


def test_being_missing_is_evidence():
    x, y = noise(200, 4), np.arange(200) % 2
    missing = np.zeros(x.shape, dtype=bool)
    missing[:100, 2] = y[:100]
    x[missing] = 0
    assert p_values(Problem(x, y, np.zeros(4, dtype=bool), missing=missing))[2] < 1e-6


def test_a_subjects_repeated_rows_count_once():
    groups = np.arange(600) // 20
    problem = problem_of(noise(30, 40)[groups], groups % 2)
    assert len(found(problem)) > 10
    assert not found(problem, groups)


def test_related_is_stricter_the_more_junk_there_is_and_always_keeps_a_column(monkeypatch):
    def kept(p):
        monkeypatch.setattr("featsieve.selectors.related.p_values", lambda _: np.array(p))
        return run("related", problem_of(noise(10, len(p)), np.arange(10) % 2)).order.tolist()

    assert kept([0.08, 1e-5, 0.5, 0.11, 0.2, 0.2]) == [1, 0]
    assert kept([0.08, 1e-5, *[0.5] * 10]) == [1]
    assert kept([0.015, 1e-5, *[0.5] * 100]) == [1, 0]
    assert kept([0.9, 0.5, 0.7]) == [1]


def test_the_unit_of_a_number_changes_no_p_value():
    x = noise(120, 4)
    y = x[:, 0] + noise(120, 1, 1)[:, 0]
    assert p_values(for_a_number(x, y * 1e-12)) == pytest.approx(p_values(for_a_number(x, y)), rel=1e-4)
