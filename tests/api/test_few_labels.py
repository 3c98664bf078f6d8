"""Few labels, unlabelled texts, a teacher and rivals, through `compare`."""

import numpy as np
import pandas as pd
import pytest

from featsieve import compare, make_selector
from featsieve.errors import InputError
from featsieve.workflow import teaching_plan
from featsieve.workflow.planning import make_plan

QUICK = {"text": {"column": "text", "tokens": "segmented"}, "label": "label", "progress": False}


def texts_on_topics(n_rows, seed):
    """Each topic has 150 words of its own, far more than a few labelled texts can show."""
    random = np.random.default_rng(seed)
    topics = np.arange(n_rows) % 3
    words = [[f"{'abc'[topic]}{word}" for word in random.choice(150, 4)] for topic in topics]
    noise = random.choice([f"n{word}" for word in range(20)], (n_rows, 2)).tolist()
    texts = [" ".join(own + other) for own, other in zip(words, noise, strict=True)]
    return pd.DataFrame({"text": texts, "label": np.array(["news", "=sport", "tax"])[topics]})


FEW, POOL, NEW = texts_on_topics(45, 0), texts_on_topics(1500, 1), texts_on_topics(300, 2)
AS_TARGET = {
    "classes": lambda labels: labels,
    "number": lambda labels: labels.str.len() + 0.5,
    "labels": lambda labels: labels.map({"news": "p|q", "=sport": "q", "tax": "r"}),
}


def accuracy(result):
    return (result.model.predict(NEW.text.tolist()) == NEW.label).mean()


def test_unlabelled_texts_teach_terms_that_no_labelled_text_has(here):
    (here / "pool.txt").write_text("\n".join(POOL.text))
    alone, taught = compare(FEW, **QUICK), compare(FEW, unlabelled="pool.txt", **QUICK)
    assert accuracy(taught) > 0.9 > accuracy(alone) + 0.1
    assert abs(taught.model.about["score"] - accuracy(taught)) < 0.1
    unseen = taught.features[~taught.features.feature.isin(" ".join(FEW.text).split())]
    topic = unseen.feature.str[0].map({"a": "news", "b": "=sport", "c": "tax"})
    assert len(unseen) > 20 and (unseen.commonest_in.str.lstrip("'") == topic).mean() > 0.9
    assert "unlabelled texts" in str(taught)


@pytest.mark.parametrize("target", AS_TARGET)
def test_teaching_serves_every_target(here, target):
    POOL[["text"]].to_csv("pool.csv", index=False)
    data = FEW.assign(label=AS_TARGET[target](FEW.label))
    scores = compare(data, unlabelled="pool.csv", target=target, selectors=["sieve"], k=[300], **QUICK).scores
    means = scores.groupby("selector")["r2" if target == "number" else "macro_f1"].mean()
    assert means["taught"] > means["all"] + 0.05


def test_rows_with_an_empty_label_are_a_pool(here):
    result = compare(pd.concat([FEW, POOL.assign(label=None)], ignore_index=True), **QUICK)
    assert result.model.about["selector"] == "taught" and accuracy(result) > 0.9


def test_a_pool_cannot_make_shuffled_labels_look_learnable(here):
    """The pool holds the labelled texts too, and a teacher that saw a test row would pass its label on."""
    data = texts_on_topics(150, 3).assign(label=np.random.default_rng(0).permutation(["x", "y"] * 75))
    pd.concat([POOL, data, data.assign(text=data.text + " n1")])[["text"]].to_csv("pool.csv", index=False)
    scores = compare(data, unlabelled="pool.csv", selectors=["taught"], k=[400], **QUICK).scores
    assert scores[scores.selector == "taught"].accuracy.mean() < 0.6


def test_a_pool_that_misleads_leaves_the_plain_model(here):
    """The labels follow one word, while the pool's texts only know topics."""
    data = texts_on_topics(120, 4).assign(label=["yes", "no"] * 60)
    data["text"] += " " + np.where(np.arange(120) % 20 < 18, data.label, "maybe")
    POOL[["text"]].to_csv("pool.csv", index=False)
    result = compare(data, unlabelled="pool.csv", safeguards=False, **QUICK)
    assert result.model.about["selector"] != "taught" and "did not clearly help" in str(result)


@pytest.mark.parametrize(("n_rows", "min_df", "weight"), [(2000, 1, "balanced"), (2001, 2, "sqrt")])
def test_the_defaults_follow_the_number_of_labels(here, n_rows, min_df, weight):
    texts_on_topics(n_rows, 0).to_csv("data.csv", index=False)
    plan = make_plan({"datasets": {"d": {"path": "data.csv", "text": "text"}}}, here).datasets["d"]
    assert (plan.min_df, plan.classifiers["svm"].options["class_weight"]) == (min_df, weight)


def test_what_teaching_lacks_is_named(here, monkeypatch):
    POOL[["text"]].to_csv("pool.csv", index=False)
    FEW[["text"]].to_csv("same.csv", index=False)
    for keys, message in [
        ({"unlabelled": "none.csv"}, "unlabelled: .*none.csv does not exist"),
        ({"unlabelled": "same.csv"}, "no text but copies"),
        ({"selectors": ["taught"]}, "taught needs texts"),
        (
            {"unlabelled": "pool.csv", "selectors": [{"name": "fuse", "parts": ["taught", "chi"]}]},
            "outermost",
        ),
    ]:
        with pytest.raises(InputError, match=message):
            compare(FEW, **QUICK, **keys)
    with pytest.raises(InputError, match="taught needs unlabelled texts"):
        make_selector("taught", kind="counts").fit(np.eye(4), [0, 0, 1, 1])
    monkeypatch.setattr(teaching_plan, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install ".\[teacher\]"'):
        compare(FEW, unlabelled="pool.csv", teacher="some/encoder", **QUICK)


def folds_and_rival(data, **keys):
    """The file of folds, and a function that runs the study again with a table of predictions."""
    keys |= {"selectors": ["ig"], "k": [10], "output": "out", "report": {"tables": "csv", "figures": []}}

    def with_rival(predictions):
        predictions.to_csv("mine.csv", index=False)
        scores = compare(data, rivals=[{"name": "mine", "predictions": "mine.csv"}], **keys, **QUICK).scores
        return scores[scores.selector == "mine"]

    compare(data, **keys, **QUICK)
    return pd.read_csv("out/folds/data.csv", dtype=str), with_rival


def test_a_rivals_predictions_are_scored_on_the_folds_and_must_match_the_rows(here):
    folds, with_rival = folds_and_rival(FEW)
    assert ((folds.filter(like="split_") == "test").sum(axis=1) == 1).all()
    mine = folds.assign(predicted=folds.label.where(folds.split_0 != "test", "tax"))[::-1]
    assert with_rival(mine).accuracy.tolist() == pytest.approx([1 / 3, 1, 1, 1, 1])
    resaved = mine.assign(id=mine.id + ".0").rename(columns=str.title)
    assert with_rival(resaved).accuracy.tolist() == pytest.approx([1 / 3, 1, 1, 1, 1])
    for faulty, message in [
        (mine[1:], "44 rows do not match the 45"),
        (pd.concat([mine, mine[:1]]), "46 rows do not match"),
        (mine.assign(id=np.roll(mine.id, 1)), "differs from the data's labels"),
        (mine.assign(predicted="taxes"), "no label 'taxes'. Did you mean 'tax'"),
        (mine.assign(**dict.fromkeys(mine.label.str.upper(), "")), "has no number for id"),
        (mine.drop(columns="predicted"), "needs the columns `id`"),
    ]:
        with pytest.raises(InputError, match=f"rivals.mine: .*{message}"):
            with_rival(faulty)


@pytest.mark.parametrize(("target", "metric"), [("number", "r2"), ("labels", "macro_f1")])
def test_a_rival_may_predict_any_target_and_name_its_splits(here, target, metric):
    data = FEW.assign(label=AS_TARGET[target](FEW.label))
    folds, with_rival = folds_and_rival(data, target=target, evaluation={"repeats": 2, "folds": 2})
    with pytest.raises(InputError, match="needs a column `split`"):
        with_rival(folds.assign(predicted=folds.label))
    long = folds.melt(["id", "label"], var_name="split").query("value == 'test'")
    assert set(with_rival(long.assign(predicted=long.label))[metric]) == {1}


def test_a_rivals_vectors_get_a_linear_layer_and_are_never_exported(here):
    np.save("good.npy", pd.get_dummies(FEW.label).to_numpy() + np.random.default_rng(0).random((45, 3)) / 9)
    np.save("short.npy", np.ones((44, 3)))
    result = compare(FEW, rivals=[{"name": "vectors", "embeddings": "good.npy"}], output="out", **QUICK)
    assert set(result.scores.query("selector == 'vectors'").accuracy) == {1}
    assert result.model.about["selector"] != "vectors"
    assert "vectors" in (here / "out" / "report.html").read_text()
    with pytest.raises(InputError, match="each of the 45 labelled rows"):
        compare(FEW, rivals=[{"name": "vectors", "embeddings": "short.npy"}], **QUICK)


@pytest.mark.slow
def test_a_real_encoder_teaches_words_by_their_meaning(here):
    pytest.importorskip("sentence_transformers")
    kinds = {
        "animal": "dog cat horse cow sheep goat lion tiger bear wolf fox deer rabbit mouse "
        "pig zebra monkey camel",
        "city": "paris london berlin rome madrid tokyo vienna moscow cairo lisbon oslo dublin athens prague "
        "warsaw seoul lima boston",
    }
    frames = [
        "I saw {}",
        "we talked about {}",
        "a book on {}",
        "{} is nice",
        "my picture of {}",
        "she likes {}",
    ]
    rows = [
        {"text": frame.format(word), "label": label, "is_known": at < 8}
        for label, words in kinds.items()
        for at, word in enumerate(words.split())
        for frame in frames
    ]
    rows = pd.DataFrame(rows)
    rows[~rows.is_known][["text"]].to_csv("pool.csv", index=False)
    result = compare(
        rows[rows.is_known][::6][["text", "label"]],
        unlabelled="pool.csv",
        teacher="sentence-transformers/all-MiniLM-L6-v2",
        export={"selector": "taught", "k": 40},
        **QUICK,
    )
    assert result.scores.query("selector == 'teacher'").accuracy.mean() > 0.9
    assert result.model.predict(["look a zebra", "off to seoul"]).tolist() == ["animal", "city"]
