"""What a user's method can ask for beside the counts."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from studies import make_texts, run_here, small_study

from featsieve import InputError, make_selector, term_filter

TEXTS = ["red ball\nred red goal", "goal\nball", "vote\nred tax tax", "tax\nvote"]
LABELS = [0, 0, 1, 1]
COUNTER = CountVectorizer().fit(TEXTS)
COUNTS, TERMS = COUNTER.transform(TEXTS), COUNTER.get_feature_names_out()  # ball goal red tax vote

CHECKING = """
from pathlib import Path

WANTED = Path(__file__).with_name("wanted.txt").read_text(encoding="utf-8")


def score(X, y, terms, texts, titles, depends_on):
    assert [[text.split().count(term) for term in terms] for text in texts] == X.toarray().tolist()
    assert [title for title in titles if title not in ("", "头条")] == [] and len(set(titles)) == 2
    with depends_on[0].with_name("rows.txt").open("a") as log:
        print(len(texts), file=log)
    return terms == WANTED
"""


def test_a_study_and_its_refit_give_training_rows_only_and_follow_an_edited_file(tmp_path):
    labels, texts = zip(*make_texts(), strict=True)
    bodies = [text.replace("，", " ").rstrip("。") for text in texts]
    frame = pd.DataFrame({"title": ["头条", ""] * (len(texts) // 2), "body": bodies, "label": labels})
    frame.to_csv(tmp_path / "news.csv", index=False)
    (tmp_path / "mine.py").write_text(CHECKING, encoding="utf-8")
    text = {"column": ["title", "body"], "tokens": "segmented"}
    study = small_study(
        datasets={"news": {"path": "news.csv", "label": "label", "text": text}},
        selectors=[{"name": "mine", "method": "mine.py:score", "depends_on": ["wanted.txt"]}],
        k=[1],
        evaluation={"folds": 2, "repeats": 1},
        export={"selector": "mine", "k": 1},
    )
    for wanted in ("北京", "世界"):
        (tmp_path / "wanted.txt").write_text(wanted, encoding="utf-8")
        run_here(tmp_path, study)
        assert pd.read_csv(tmp_path / "results/models/news/features.csv")["feature"].tolist() == [wanted]
    sizes = [len(texts) // 2, len(texts) // 2, len(texts)]
    assert list(map(int, (tmp_path / "rows.txt").read_text().split())) == 2 * sizes


def test_terms_and_texts_stay_aligned_inside_other_methods_and_inner_folds():
    def aligned(x, y, terms, texts):
        assert (CountVectorizer(vocabulary=terms).transform(texts) != x).nnz == 0
        return terms == "tax"

    x, y, given = COUNTER.transform(5 * TEXTS), 5 * LABELS, {"terms": TERMS, "texts": 5 * TEXTS}
    for selector in (
        make_selector("stability", of=aligned, per_run=1, pairs=2),
        make_selector("chain", 1, pool="chi", pool_size=3, then=aligned),
        make_selector(aligned, "auto"),
    ):
        assert TERMS[selector.fit(x, y, **given).order_[0]] == "tax"


def test_a_title_is_the_first_line():
    selector = make_selector(lambda x, y, terms, titles: [" ".join(titles).count(each) for each in terms])
    assert selector.fit(COUNTS, LABELS, TERMS, TEXTS).scores_.tolist() == [1, 1, 1, 1, 1]


def test_a_term_filter_has_the_terms_and_the_variance_within_a_class():
    @term_filter
    def spread(t):
        assert t.tf_var.tolist() == [[0, 0], [0, 0], [2.25, 0.25], [0, 0.25], [0, 0]]
        return np.array([len(term) for term in t.terms])

    assert make_selector(spread).fit(COUNTS, LABELS, terms=TERMS).scores_.tolist() == [4, 4, 3, 3, 4]


def test_an_option_or_a_default_of_the_same_name_is_left_alone():
    selector = make_selector(lambda x, y, terms, texts=1: np.arange(5) == terms + texts, 1, terms=2)
    assert selector.fit(COUNTS, LABELS).order_.tolist() == [3]


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(InputError, match=r"asks for titles.*texts="):
        make_selector(lambda x, y, titles: 0).fit(COUNTS, LABELS)
    with pytest.raises(InputError, match="terms must be a list of 5 strings"):
        make_selector("chi").fit(COUNTS, LABELS, terms=TERMS[1:])
    (tmp_path / "mine.py").write_text("def score(X, y): ...")
    with pytest.raises(InputError, match=r"depends_on: .*absent\.npy cannot be read"):
        make_selector(f"{tmp_path}/mine.py:score", depends_on=["absent.npy"]).fit(COUNTS, LABELS)
