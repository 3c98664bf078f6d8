import pytest

from featsieve import InputError
from featsieve.config.sizes import Sizes
from featsieve.config.study import Comparison


@pytest.mark.parametrize(
    ("kind", "n_features", "expected"),
    [
        ("table", 1, [1]),
        ("table", 4, [1, 2, 3]),
        ("table", 14, [1, 2, 3, 5, 7, 10]),
        ("table", 500, [3, 5, 10, 20, 50, 100, 200, 250]),
        ("text", 18_600, [100, 200, 500, 1000, 2000, 3100, 6200]),
        ("text", 120_000, [100, 200, 500, 1000, 2000, 5000, 20_000]),
    ],
)
def test_default_sizes_follow_the_data(kind, n_features, expected):
    assert Sizes(defaults_for=kind).within(n_features) == expected


def test_a_third_of_a_large_vocabulary_is_tried_only_with_many_texts():
    assert Sizes(defaults_for="text").within(120_000, 4000)[-2:] == [5000, 20_000]
    assert Sizes(defaults_for="text").within(120_000, 4001)[-2:] == [20_000, 40_000]


def test_a_percentage_is_of_all_features_and_at_least_one():
    k = Comparison.parse({"k": [100, "5%", " 0.01 ％"]}).k
    assert Sizes(tuple(k)).within(400) == [1, 20, 100]


@pytest.mark.parametrize("k", [0, 1.5, "101%", "0%", "many", True])
def test_other_sizes_are_refused(k):
    with pytest.raises(InputError, match="percentage"):
        Comparison.parse({"k": [k]})


def test_a_large_table_is_tried_at_fewer_sizes():
    assert Sizes(defaults_for="table").within(100, 16_000, 10) == [1, 3, 10, 50]


def test_a_usual_share_takes_the_place_of_half_unless_the_table_is_very_narrow():
    sizes = Sizes(defaults_for="table", usual_share=0.4)
    assert sizes.within(700)[-2:] == [200, 280]
    assert sizes.within(12) == [1, 2, 3, 4, 6]
    assert Sizes(defaults_for="text", usual_share=0.4).within(6000) == [100, 200, 500, 1000]


def test_with_few_labels_a_list_has_at_most_a_term_for_each_text_unless_more_are_asked_for():
    def largest(n_texts, *asked):
        return max(Sizes(asked, "text", has_few_labels=True).within(240_000, n_texts))

    assert (largest(1000), largest(45_000), largest(1000, 9000)) == (5000, 40_000, 9000)
