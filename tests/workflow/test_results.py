"""What a run computes."""

import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from studies import (
    make_texts,
    run_here,
    scores,
    snakemake,
    write_corpus,
    write_study,
)

from featsieve import Segmenter, load_dataset, make_selector

pytestmark = pytest.mark.xdist_group("results")

LIBRARY = {
    "ig": {"method": "ig"},
    "chi_rr": {"method": "chi", "combine": "round_robin"},
    "mrmr": {"method": "mrmr"},
    "sf_fsf": {"method": "sf_fsf"},
    "ranks": {"method": "fuse", "parts": ["ig", "mrmr"], "depth": 8},
    "scaled": {"method": "fuse", "parts": ["ig", "df"], "rule": "score_mean"},
    "narrow": {"method": "chain", "pool": "ig", "pool_size": 15, "then": "cfs"},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    write_corpus(folder / "news")
    shutil.make_archive(folder / "packed", "zip", folder, "news")
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(60, 5000))).add_prefix("x").assign(label=["a", "b"] * 30)
    noise.to_csv(folder / "noise.csv", index=False)
    rare = pd.DataFrame([*make_texts(), ("体育", "球队喝豆浆")], columns=["label", "text"])
    rare.to_csv(folder / "rare.csv", index=False)
    (folder / "mine.py").write_text(
        "from sklearn.feature_selection import SelectKBest, chi2\nbest = SelectKBest(chi2)\n"
    )
    study = write_study(
        folder,
        datasets={
            "news": "news",
            "rare": {
                "path": "rare.csv",
                "selectors": [
                    {"method": "fuse", "parts": ["ig", "df"], "rule": "score_mean", "keep": ["豆浆"]}
                ],
            },
            "packed": {"path": "packed.zip", "selectors": ["ig"]},
            "noise": {"path": "noise.csv", "label": "label", "selectors": ["fisher"], "k": 20},
            "held": {
                "catalog": "wine",
                "selectors": ["pca"],
                "evaluation": {"test_size": 0.3},
                "export": True,
            },
        },
        text={"tokens": "words"},
        selectors=[*({"name": name, **spec} for name, spec in LIBRARY.items()), "mine.py:best"],
    )
    run_here(folder, study, "results/tables/scores.csv")
    return folder


@pytest.mark.parametrize("name", [*LIBRARY, "best"])
def test_the_workflow_equals_a_pipeline_of_the_library(folder, name):
    data = load_dataset(folder / "news")
    texts, labels = np.array(data.texts), np.array(data.labels)
    splits = pd.read_parquet(folder / "results/data/news/splits.parquet")
    stored = pd.read_parquet(folder / f"results/runs/news/{name}/nb/predictions.parquet")
    table = scores(folder).query("dataset == 'news' and selector == @name")
    assert len(table) == (5 if name == "narrow" else 10)
    for row in table.itertuples():
        k, split = None if pd.isna(row.k) else int(row.k), splits.iloc[row.split]
        selector = SelectKBest(chi2, k=k) if name == "best" else make_selector(k=k, **LIBRARY[name])
        steps = (
            CountVectorizer(analyzer=Segmenter(tokens="words"), min_df=2),
            selector,
            TfidfTransformer(sublinear_tf=True),
        )
        pipeline = make_pipeline(*steps, MultinomialNB(alpha=0.01)).fit(
            texts[split.train], labels[split.train]
        )
        expected = pipeline.predict(texts[split.test])
        found = stored[(stored.split == row.split) & (stored.k.isna() | (stored.k == k))]
        assert list(found.predicted) == list(expected)
        assert row.macro_f1 == pytest.approx(
            f1_score(labels[split.test], expected, average="macro"), abs=1e-6
        )
        assert row.n_features == selector.get_support().sum()


def test_a_kept_term_is_chosen_however_rare_it_is(folder):
    terms = pd.read_parquet(folder / "results/data/rare/terms.parquet").term
    picks = pd.read_parquet(folder / "results/selections/rare/fuse/fuse-0.parquet")
    assert [terms[order[0]] for order in picks.order] == ["豆浆"] * 5


def test_selecting_from_noise_scores_at_chance(folder):
    assert 0.3 < scores(folder).query("dataset == 'noise'").accuracy.mean() < 0.7


def test_an_archive_scores_as_its_folder_does(folder):
    by_dataset = scores(folder).query("selector == 'ig'").groupby("dataset").macro_f1.apply(list)
    assert by_dataset["packed"] == by_dataset["news"]


def test_inner_folds_are_not_reported_beside_the_test_split(folder):
    held = scores(folder).query("dataset == 'held'")
    assert held[["k", "split", "n_features"]].to_numpy().tolist() == [[5, 0, 5], [10, 0, 10]]


def test_pandas_opens_every_cached_file(folder):
    files = list((folder / "results").rglob("*.parquet"))
    assert len(files) > 40
    empty = {file.parent.name for file in files if not len(pd.read_parquet(file).columns)}
    assert empty == {"all"}  # which only a corpus that is sampled fills


@pytest.mark.slow
def test_scores_do_not_depend_on_cores_hash_seed_or_interface(folder):
    target = "again/results/tables/scores.csv"
    snakemake(folder, target, "--config", "output=again/results", PYTHONHASHSEED=2)
    assert scores(folder / "again").equals(scores(folder))
