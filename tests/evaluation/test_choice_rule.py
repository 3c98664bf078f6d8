"""Each step of the choice, on candidates whose scores and errors are given in points."""

import numpy as np
import pytest

from featsieve.evaluation.choice_rule import ChoiceRule


def chosen(scores, error, steadiness=None, is_text=False, usual_share=None):
    """`scores` is by size. The size 100 is `all`. Every difference has the same standard error."""
    sizes = list(scores)
    rule = ChoiceRule(
        np.column_stack([sizes, sizes]),
        error / 100 * (1 - np.eye(len(sizes))),
        np.full(len(sizes), sizes.index(100) if 100 in sizes else -1),
        np.array(steadiness or [np.nan] * len(sizes)),
        100,
        is_text,
        usual_share,
    )
    return sizes[rule.smallest_good(np.array([list(scores.values())]).T / 100)[0]]


@pytest.mark.parametrize(("error", "margin"), [(0.01, 0.3), (0.6, 0.6), (3, 1)])
@pytest.mark.parametrize(("is_text", "share"), [(False, 1), (True, 0.5)])
def test_the_margin_is_a_bounded_standard_error_and_half_of_that_on_text(error, margin, is_text, share):
    scores = {5: 90 - margin * share - 0.02, 10: 90 - margin * share + 0.02, 20: 90}
    assert chosen(scores, error, is_text=is_text) == 10


def test_all_features_win_only_if_every_selection_is_over_a_point_behind():
    assert chosen({10: 89.1, 100: 90}, error=0.1) == 10
    assert chosen({10: 88.9, 100: 90}, error=0.1) == 100


def test_a_short_list_must_make_up_for_a_noisy_comparison_with_all_features():
    assert chosen({10: 90.9, 100: 90}, error=3) == 100  # it loses 2 points, and is then 1.1 behind
    assert chosen({10: 91.1, 100: 90}, error=3) == 10
    assert chosen({60: 89.5, 100: 90}, error=3) == 60  # a long list loses nothing


def test_with_a_usual_share_every_other_size_must_make_up_for_the_noise():
    def among(scores, error=3):
        return chosen(scores, error, usual_share=0.4)

    assert among({10: 91.9, 40: 90, 100: 96.9}) == 40  # the others lose 3 points; 40 may trail by 1 + 3
    assert among({10: 92.1, 40: 90, 100: 90}) == 10
    assert among({10: 91.9, 40: 90, 100: 97.1}) == 100
    assert among({10: 89.5, 40: 90, 100: 90}, error=0.9) == 10
    assert chosen({2: 90, 10: 90, 100: 90}, error=3, usual_share=0.02) == 10  # 10 is short already


@pytest.mark.parametrize(
    ("short", "long", "gain", "expected"),
    [(10, 25, 0.16, 25), (10, 26, 0.16, 10), (10, 25, 0.14, 10), (30, 51, 0.5, 30)],
)
def test_a_much_steadier_list_wins_if_it_is_not_much_longer(short, long, gain, expected):
    assert chosen({short: 90, long: 90}, error=0.5, steadiness=[0.4, 0.4 + gain]) == expected
