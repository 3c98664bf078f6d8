"""Each step of the choice, on candidates whose scores and errors are given in points."""

import numpy as np
import pytest

from featsieve.evaluation.choice_rule import ChoiceRule


def chosen(scores, error, is_text=False):
    """`scores` is by size. The size 100 is `all`. Every difference has the same standard error."""
    sizes = np.array(list(scores))
    rule = ChoiceRule(
        np.column_stack([sizes, sizes]),
        error / 100 * (1 - np.eye(len(sizes))),
        sizes == 100,
        is_text,
        is_text,
    )
    return sizes[rule.smallest_good(np.array([list(scores.values())]).T / 100)[0]]


@pytest.mark.parametrize(("error", "margin"), [(0.01, 0.3), (0.6, 0.6), (1, 1)])
@pytest.mark.parametrize(("is_text", "share"), [(False, 1), (True, 0.5)])
def test_the_margin_is_a_bounded_standard_error_and_half_of_that_on_text(error, margin, is_text, share):
    scores = {5: 90 - margin * share - 0.02, 10: 90 - margin * share + 0.02, 20: 90}
    assert chosen(scores, error, is_text=is_text) == 10


@pytest.mark.parametrize(("is_text", "lead"), [(False, 3), (True, 1)])
def test_all_must_lead_by_a_point_and_on_a_table_by_a_standard_error_more(is_text, lead):
    assert chosen({10: 90, 100: 89.9 + lead}, error=2, is_text=is_text) == 10
    assert chosen({10: 90, 100: 90.1 + lead}, error=2, is_text=is_text) == 100


def test_a_short_list_must_make_up_for_a_noisy_comparison_with_the_longest():
    assert chosen({10: 90.9, 40: 90}, error=3) == 40  # it loses 2 points, and may trail by 1
    assert chosen({10: 91.1, 40: 90}, error=3) == 10


def test_a_wild_error_does_not_excuse_any_score():
    assert chosen({10: 50, 100: 61.1}, error=500) == 100
