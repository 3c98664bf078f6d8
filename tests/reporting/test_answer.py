"""The answer's sentences, from choices written by hand."""

import pytest
import yaml

from featsieve.config.study import ExportSettings
from featsieve.config.variants import Titles
from featsieve.evaluation.choice import Alternative, Cell, Choice, Exported
from featsieve.reporting.answer import Answer
from featsieve.reporting.words import Words


def cell(k, selector="sieve"):
    return Cell(selector=selector, classifier="svm", k=k)


def answer(language="en", keeps="some", exported=None, titles=None, **changes):
    choice = {
        "cell": cell(500),
        "rule": "one_standard_error",
        "metric": "macro_f1",
        "n_features": 500,
        "score": 0.8812,
        "interval": (0.874, 0.889),
        "estimate": "bias_corrected",
        "guessing_score": 0.5,
        "validation_score": 0.885,
        "all_features_score": 0.887,
    }
    words = Words(language, titles=titles or Titles())
    return Answer(Choice(**choice | changes), exported or Exported(), words, keeps)


def test_with_a_test_part_the_comparison_with_all_features_is_given_for_both_sets_of_rows():
    scores = {"validation_score": 0.8, "all_features_score": 0.744, "score": 0.7}
    assert answer(**scores, all_features_test_score=0.745).against_all == (
        "In cross-validation on the training rows, keeping all features scored 5.6 points lower. "
        "On the test part, keeping all features scored 4.5 points higher."
    )


def test_it_says_what_to_use_what_to_expect_and_what_guessing_scores():
    assert answer().sentences() == [
        "Keep 500 features, chosen by sieve, and classify with svm.",
        "On new data, expect macro-F1 of about 88.1% (95% interval 87.4 to 88.9). Guessing scores 50.0%.",
        "Keeping all features scored 0.2 points higher.",
    ]


def test_the_size_and_the_features_are_the_exported_models_own():
    features = [("好", 3.0), (",", 2.0), ("\x1b[2J", 1.0), ("not good", 0.5)]
    first, *_, last = answer(exported=Exported(features=features)).sentences()
    assert first.startswith("Keep 4 features")
    assert last == r"Features: 好, “,”, “\x1b[2J”, not good."


def test_a_model_of_all_features_lists_none_and_is_not_compared_with_itself():
    exported = Exported(features=[(f"t{n}", None) for n in range(20_000)])
    first, *others = answer(keeps="all", exported=exported, cell=cell(None, "all")).sentences()
    assert (first, len(others)) == ("Keep all 20,000 features, and classify with svm.", 2)


@pytest.mark.parametrize(("language", "start"), [("en", "No model is recommended"), ("zh", "不推荐任何模型")])
def test_what_does_not_beat_guessing_is_not_recommended(language, start):
    smaller = [Alternative(within=1, cell=cell(100), n_features=100, score=0.88)]
    found = answer(
        language,
        exported=Exported(obstacle="Check the labels and the features, or add rows."),
        beats_guessing=False,
        alternatives=smaller,
    )
    assert found.headline.startswith(start)
    assert "50.0%" in found.expectation
    assert (found.against_all, found.trade_offs) == ("", [])
    assert ("add rows" in found.not_exported) == (language == "en")


def test_the_permutation_test_is_quoted_if_there_was_one():
    assert answer(permutations=199, permutation_p=0.005).expectation.endswith(
        "shuffled 199 times, the chance of doing as well was p\xa0=\xa00.005."
    )


def test_each_smaller_model_is_offered_once_and_the_chosen_one_is_not():
    alternatives = [
        Alternative(within=1, cell=cell(500), n_features=500, score=0.885),
        Alternative(within=2, cell=cell(100), n_features=100, score=0.869),
        Alternative(within=5, cell=cell(100), n_features=100, score=0.869),
    ]
    exported = Exported(alternative_bytes=[11_000, 8_000, 8_000])
    assert answer(exported=exported, alternatives=alternatives).trade_offs == [
        (
            "100 features by sieve with svm",
            "1.6 points lower, 8.0 kB",
            "export: {selector: sieve, classifier: svm, k: 100}",
        )
    ]


@pytest.mark.parametrize("name", ["ichi-0.5", "no", "1.0", "卡方"])
def test_the_line_that_exports_a_smaller_model_is_a_valid_setting(name):
    smaller = [Alternative(within=2, cell=cell(100, name), n_features=100, score=0.87)]
    [offer] = answer(alternatives=smaller).trade_offs
    assert ExportSettings.parse(yaml.safe_load(offer.setting)["export"]).selector == name


def test_titles_replace_names():
    titles = Titles(selectors={"sieve": "CHI+词频"}, classifiers={"svm": "SVM"})
    assert answer("zh", titles=titles).headline == "建议保留 CHI+词频选出的 500 个特征，分类器用 SVM。"
