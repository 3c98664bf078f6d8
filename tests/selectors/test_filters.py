import numpy as np
import plain_selectors as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_selectors import TOY, TOY_LABELS
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency
from scipy.stats.contingency import crosstab
from search_cases import awkward_codes, topics
from sklearn.datasets import load_iris, load_wine
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import f_classif

from featsieve import InputError, make_selector
from featsieve.selectors.ranking import rank, round_robin

Y = [0, 0, 1, 1]
BY_HAND = {
    "df": (4, 5, 3),
    "wf": (11, 9, 9),
    "ig": (0.6556, 0.0157, 0.6101),
    "ece": (0.3019, 0.0063, 0.3325),
    "chi": (4.8, 0.1778, 4.4444),
    "mi": (1, 0.0931, 1.4150),
    "mi_corrected": (1, 0.0621, 1.4150),
    "fd": (0.5556, 0.8889, 2),
    "rdc": (1.8389, 2.6889, 2.14),
    "bns": (4.1321, 0.4307, 4.2579),
    "dfs": (0.7353, 0.5061, 0.7327),
    "gini": (0.5694, 0.1522, 0.4568),
    "odds_ratio": (4.3923, 0.2515, 4.1964),
    "ndm": (3.1333, 0.1667, 3.1250),
    "mmr": (2.5689, 0.1111, 2.3600),
    "cmfs": (0.3403, 0.2402, 0.4500),
    "gss": (0.1875, 0.0156, 0.1562),
}
PER_CLASS = ["ig", "chi", "mi_corrected", "bns", "odds_ratio", "ndm", "mmr", "gss", "cmfs", "fd", "rdc"]


def columns(*values):
    return np.column_stack(values)


@pytest.mark.parametrize("method", BY_HAND)
def test_term_filter_matches_the_hand_calculation(method):
    selector = make_selector(method).fit(csr_array(TOY), TOY_LABELS)
    assert selector.scores_[:3] == pytest.approx(BY_HAND[method], abs=6e-5)


@pytest.mark.parametrize("method", [*BY_HAND, "fisher", "relieff", "relieff_prob"])
def test_constant_terms_score_finitely_and_rank_last(method):
    selector = make_selector(method).fit(csr_array(columns(np.zeros(8), TOY[:, ::-1])), TOY_LABELS)
    assert np.isfinite(selector.scores_).all()
    assert selector.order_[3:].tolist() == [0, 1]


@pytest.mark.parametrize("method", PER_CLASS)
@given(awkward_codes())
def test_class_rules_combine_the_plain_scores(method, case):
    x, y = case
    scores = np.array([[plain.class_score(method, x, t, y, c) for t in range(x.shape[1])] for c in set(y)])
    expected = {"max": scores.max(axis=0), "sum": scores.sum(axis=0), "avg": np.bincount(y) @ scores / len(y)}
    for combine, values in expected.items():
        selector = make_selector(method, combine=combine).fit(csr_array(x), y)
        assert selector.scores_ == pytest.approx(values, abs=1e-10)


def test_mi_is_smoothed_when_classes_are_averaged():
    selector = make_selector("mi", combine="avg").fit(csr_array(columns([1, 1, 0, 0])), Y)
    assert selector.scores_ == pytest.approx([(np.log2(3 / 4 / 0.5) + np.log2(1 / 4 / 0.5)) / 2])


@pytest.mark.parametrize("kind", ["counts", "table"])
@pytest.mark.parametrize("method", ["ig", "chi"])
def test_round_robin_serves_the_classes_in_label_order(method, kind):
    y = np.repeat(["b", "c", "a"], 10)
    x = columns(y == "c", y == "c", y == "b", y == "a")
    assert make_selector(method, 3, kind=kind, combine="round_robin").fit(x, y).order_.tolist() == [3, 2, 0]


def test_round_robin_skips_what_is_taken_and_outlasts_short_lists():
    assert round_robin([np.array([4, 1, 2, 3]), np.array([4, 0])]).tolist() == [4, 0, 1, 2, 3]


def test_a_global_score_refuses_a_class_rule():
    with pytest.raises(InputError, match="combine for several labels only"):
        make_selector("dfs", kind="counts", combine="max").fit([[1, 0], [0, 1]], ["a", "b"])


@given(
    st.lists(st.tuples(st.integers(-3, 3), st.integers(-2, 2), st.booleans()), min_size=1), st.integers(1, 9)
)
def test_ranking_ignores_rounding_noise_and_prefers_the_lower_index(entries, k):
    whole, noise, constant = map(np.array, zip(*entries, strict=True))
    expected = sorted(range(len(whole)), key=lambda at: np.inf if constant[at] else -whole[at])
    assert rank(whole * (1 + noise * 1e-15) / 7, constant, k).tolist() == expected[:k]


def test_scores_do_not_depend_on_the_blocks_of_a_large_matrix():
    x, y = topics(n_rows=60, n_terms=15_000)
    sample = np.arange(0, 15_000, 499)
    expected = [plain.information(column, y) for column in (x[:, sample].toarray() > 0).T]
    assert make_selector("ig").fit(x, y).scores_[sample] == pytest.approx(expected, abs=1e-12)


def test_chi_counts_absence_too():
    assert make_selector("chi").fit(csr_array(columns([1, 1, 0, 0])), Y).scores_ == pytest.approx([4])


def test_category_codes_are_not_counts():
    assert make_selector("chi", categorical=[0]).fit(columns([0, 2, 1, 1]), Y).scores_ == pytest.approx([4])


def test_a_weight_is_not_a_category():
    x = csr_array(columns([0.1, 0.2, 0.3, 0.4], [0.5, 0.5, 0, 0]))
    assert make_selector("ig").fit(x, Y).scores_ == pytest.approx([0, 1])


@pytest.mark.parametrize("method", ["wf", "fd", "rdc", "cmfs", "mrdc", "sf_fsf", "relieff_prob"])
def test_a_method_on_counts_refuses_fractions(method):
    with pytest.raises(InputError, match=f"{method}: it needs raw term counts.*before TF-IDF"):
        make_selector(method).fit(csr_array(TOY / 2), TOY_LABELS)


@pytest.mark.parametrize("dtype", [int, float])
def test_integers_and_floats_mean_the_same(dtype):
    selector = make_selector("ig", 1).fit(columns([1, 2, 3, 4]).astype(dtype), [0, 1, 0, 1])
    assert (selector.scores_.tolist(), selector.order_.tolist()) == ([0], [0])


@given(awkward_codes())
def test_table_ig_and_chi_use_the_full_table_of_categories(case):
    x, y = case
    nominal = np.ones(x.shape[1], dtype=bool)
    ig, chi = (make_selector(method, categorical=nominal).fit(x, y).scores_ for method in ("ig", "chi"))
    assert ig == pytest.approx([plain.information(column, y) for column in x.T], abs=1e-12)
    assert chi == pytest.approx([chi2_contingency(crosstab(column, y).count, False)[0] for column in x.T])
    one_against_rest = make_selector("chi", categorical=nominal, combine="sum").fit(x, y).scores_
    expected = [sum(chi2_contingency(crosstab(f, y == c).count, False)[0] for c in set(y)) for f in x.T]
    assert one_against_rest == pytest.approx(expected)


def test_fisher_and_total_mi_on_iris():
    x, y = load_iris(return_X_y=True)
    assert make_selector("fisher").fit(x, y).scores_ == pytest.approx(
        [1.6226, 0.6688, 16.0566, 13.0613], abs=6e-5
    )
    assert make_selector("total_mi").fit(x, y).scores_ == pytest.approx(
        [3.005, 2.1656, 3.5458, 3.4019], abs=6e-5
    )


def test_fisher_on_text_is_proportional_to_the_anova_f_of_tfidf():
    x, y = topics()
    anova = f_classif(TfidfTransformer(sublinear_tf=True).fit_transform(x), y)[0]
    assert make_selector("fisher").fit(x, y).scores_ == pytest.approx(anova * (3 - 1) / (len(y) - 3))


def test_fisher_ranks_first_a_column_without_variance_in_any_class():
    selector = make_selector("fisher").fit(columns([0, 0.01, 5, 5], [0.1, 0.1, 0.3, 0.3], [7, 7, 7, 7]), Y)
    assert selector.order_.tolist() == [1, 0, 2]
    assert np.isfinite(selector.scores_).all()


def test_fisher_pools_the_indicators_of_a_category_column():
    # The indicators have between-class variances 1/16, 1/16, 1/4, and within-class ones 1/8, 1/8, 0.
    assert make_selector("fisher", categorical=[0]).fit(columns([0, 2, 1, 1]), Y).scores_ == pytest.approx(
        [1.5]
    )


def test_total_mi_from_a_sample_of_partners_is_near_the_full_sum_and_says_so():
    x, y = load_wine(return_X_y=True)
    full, sampled = (make_selector("total_mi", max_partners=size).fit(x, y) for size in (13, 10))
    assert sampled.scores_ == pytest.approx(full.scores_, rel=0.15)
    assert "10 of the 13" in sampled.notes_[0]
    assert not full.notes_


def test_igfss_gives_each_class_its_quota_before_the_global_ranking_fills_up():
    y = np.repeat([0, 1, 2], 6)
    weak_1, weak_2 = (y == 1) & (np.arange(18) % 2 == 0), (y == 2) & (np.arange(18) % 3 == 0)
    x = csr_array(columns(y == 0, y == 0, y != 0, weak_1, weak_2))
    assert make_selector("igfss", 3).fit(x, y).order_.tolist() == [0, 3, 4]
    assert make_selector("igfss", 3, negative_share=1).fit(x, y).order_.tolist() == [2, 0, 1]


def test_all_keeps_every_column_and_random_follows_its_seed():
    x, y = topics()
    assert make_selector("all").fit(x, y).get_support().all()
    first, again, other = (
        make_selector("random", 5, random_state=seed).fit(x, y).order_ for seed in (1, 1, 2)
    )
    assert first.tolist() == again.tolist() != other.tolist()


def test_the_gain_ratio_of_a_term_is_its_information_over_its_entropy():
    held = plain.TOY.T > 0
    expected = [plain.ratio(plain.information(term, plain.TOY_LABELS), plain.entropy(term)) for term in held]
    selector = make_selector("gain_ratio", kind="counts").fit(plain.TOY, plain.TOY_LABELS)
    assert selector.scores_ == pytest.approx(expected)
