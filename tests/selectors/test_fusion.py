import numpy as np
import pytest
from plain_selectors import TOY, TOY_LABELS
from scipy.sparse import csr_array
from search_cases import problem_of, topics
from sklearn.datasets import load_iris, load_wine

from featsieve import InputError, make_selector
from featsieve.selectors.engine import select
from featsieve.selectors.fusion import g1_weights
from featsieve.selectors.selection import Selection
from featsieve.selectors.spec import resolve

G1 = {"parts": ["relieff", "fisher", "total_mi"], "rule": "rank_weighted"}


def scored(*scores):
    return Selection(np.argsort(-np.array(scores), kind="stable"), np.array(scores, dtype=float))


def ordered(*columns):
    return Selection(np.array(columns))


def fused(parts, k=None, **options):
    spec = resolve({"method": "fuse", "parts": ["ig"] * len(parts), **options}, "table")
    return select(spec, problem_of(np.eye(4), [0, 0, 1, 1]), k, parts)


def test_equal_scores_share_their_mean_rank():
    assert (-fused([scored(5, 5, 9, 1), scored(4, 3, 2, 1)]).scores).tolist() == [1.75, 2.25, 2, 4]


def test_features_that_a_part_left_out_share_the_remaining_ranks():
    assert (-fused([ordered(3), scored(4, 3, 2, 1)]).scores).tolist() == [2, 2.5, 3, 2.5]


def test_features_that_no_part_ranked_do_not_pad_the_result():
    result = fused([ordered(3), ordered(2, 3)])
    assert result.order.tolist() == [3, 2]
    assert "Raise depth" in result.notes[0]


def test_a_tie_goes_to_the_first_part():
    assert fused([ordered(3, 2, 1, 0), ordered(0, 1, 2, 3)]).order.tolist() == [3, 2, 1, 0]


def test_given_weights_are_scaled_to_sum_to_one():
    result = fused([ordered(0, 1, 2, 3), ordered(3, 2, 1, 0)], rule="rank_weighted", weights=[1, 3])
    assert (-result.scores).tolist() == [3.25, 2.75, 2.25, 1.75]


def test_scores_are_scaled_before_their_mean():
    result = fused([scored(0, 100, 50, 25), scored(3, 1, 2, 3)], rule="score_mean")
    assert result.scores.tolist() == [0.5, 0.5, 0.5, 0.625]


def test_score_mean_refuses_a_part_without_scores():
    with pytest.raises(InputError, match=r"part 2 gives only an order\. Use rule: rank_mean"):
        make_selector("fuse", parts=["ig", "mrmr"], rule="score_mean").fit(*topics())


def test_votes_count_the_top_k_and_mean_rank_breaks_ties():
    parts = [ordered(0, 1, 2, 3), ordered(2, 1, 3, 0), ordered(3, 1, 2, 0)]
    assert fused(parts, 2, rule="vote").order.tolist() == [1, 2]
    assert fused(parts, 1, rule="vote").order.tolist() == [2]


def test_g1_weights_follow_their_ratios():
    assert g1_weights([1.2, 1.2]) == pytest.approx([0.3956, 0.3297, 0.2747], abs=6e-5)
    assert g1_weights([1.0, 2.0]) == pytest.approx([0.4, 0.4, 0.2])


def test_g1_fusion_of_iris_and_wine():
    iris = make_selector("fuse", **G1).fit(*load_iris(return_X_y=True))
    assert -iris.scores_ == pytest.approx([3, 4, 1.3956, 1.6044], abs=6e-5)
    wine = make_selector("fuse", **G1).fit(*load_wine(return_X_y=True))
    assert (wine.order_ + 1).tolist() == [7, 12, 13, 1, 10, 6, 11, 2, 9, 8, 4, 5, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 2]}, "Set rule to rank_weighted"),
        ({"rule": "rank_weighted", "weights": [1]}, "2 parts need 2 weights"),
        ({"rule": "rank_weighted", "ratios": [0.5]}, "greater than or equal to 1"),
        ({"rule": "rank_weighted", "ratios": [1], "weights": [1, 1]}, "Give one of them"),
        ({"parts": []}, "at least 1 item"),
        ({"parts": ["ig", "pca"]}, "components"),
    ],
)
def test_a_fusion_that_cannot_work_is_refused_before_any_data(options, message):
    with pytest.raises(InputError, match=message):
        make_selector("fuse", **options)


def test_sf_fsf_weighs_votes_by_the_largest_class_frequency():
    # ig and chi vote for the first term, 8 of class a's 13 words; mi and ece for the third, 8 of c's 11.
    selector = make_selector("sf_fsf", 1).fit(csr_array(TOY), TOY_LABELS)
    assert selector.scores_ == pytest.approx([8 / 13 / 2, 0, 8 / 11 / 2, 0])
    assert selector.order_.tolist() == [2]


def test_a_chain_is_its_second_selector_on_the_pool_of_its_first():
    x, y = topics()
    pool = make_selector("chi", 12).fit(x, y).get_support(indices=True)
    expected = pool[make_selector("jmi", 11).fit(x[:, pool], y).order_]
    chain = make_selector("chain", 11, pool="chi", pool_size=12, then="jmi").fit(x, y)
    assert chain.order_.tolist() == expected.tolist()


def test_fd_as_a_pool_keeps_the_terms_that_reach_its_threshold():
    pool = {"method": "fd", "threshold": 0.6}
    chain = make_selector("chain", pool=pool, then="all").fit(csr_array(TOY), TOY_LABELS)
    assert chain.order_.tolist() == [1, 2]


def test_an_empty_fd_pool_names_its_settings_and_the_largest_score():
    with pytest.raises(InputError, match=r"empty.*ω = 3 .*n = 3.*largest score is 2\. Lower threshold"):
        make_selector("chain", pool={"method": "fd", "threshold": 3}).fit(csr_array(TOY), TOY_LABELS)
