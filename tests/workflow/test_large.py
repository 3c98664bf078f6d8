"""A corpus that is studied on a sample, and whose model is fitted to all its rows."""

import json
import random
from itertools import product

import numpy as np
import pandas as pd
import pytest
from studies import featsieve, on_slurm, printed, run_here, small_study

from featsieve import load_model
from featsieve.config.source import Source
from featsieve.datasets.sampling import study_sample
from featsieve.storage.recounts import Recounts
from featsieve.workflow.planning import make_plan

WORDS = ["".join(each) for each in product("abcdefghijklmnopqrst", repeat=2)]


def rows(count, seed=0):
    """Each word leans a little to one side, so that more rows give a clearly better model."""
    rng, leaning = random.Random(seed), np.random.default_rng(0).normal(size=(len(WORDS), 2))
    drawn = [rng.sample(range(len(WORDS)), 25) for _ in range(count)]
    sums = np.array([leaning[each].sum(axis=0) for each in drawn])
    return pd.DataFrame(
        {
            "text": [" ".join(WORDS[at] for at in each) for each in drawn],
            "classes": np.where(sums[:, 0] > 0, "up", "down"),
            "number": sums[:, 0].round(3),
            "labels": [
                json.dumps([name for name, on in zip("ab", each > 0, strict=True) if on]) for each in sums
            ],
        }
    )


def study(folder, table, label="classes", test=None, classifiers=None, **keys):
    others = [name for name in ("classes", "number", "labels") if name != label]
    for name, part in (("train", table), ("test", table if test is None else test)):
        part.drop(columns=others).to_csv(folder / f"{name}.csv", index=False)
    place = {"path": "train.csv"} if test is None else {"train": "train.csv", "test": "test.csv"}
    data = {**place, "label": label, "text": {"column": "text", "tokens": "segmented"}, "sample": 300, **keys}
    selectors = ["correlation" if label == "number" else "chi"]
    return small_study(
        datasets={"d": data}, selectors=selectors, classifiers=classifiers, k=[400], export=True
    )


def export(folder, config):
    paths = run_here(folder, config, "results/data/d/export.json").of("d")
    return json.loads(paths.export.read_bytes()), load_model(paths.model), paths


@pytest.mark.parametrize("target", ["classes", "number", "labels"])
def test_the_mean_of_pieces_beats_the_sample_and_is_scored_on_the_test_part(tmp_path, monkeypatch, target):
    monkeypatch.setattr("featsieve.export.all_rows.PIECE_CELLS", 30_000)
    test = rows(300, seed=1)
    exported, model, paths = export(tmp_path, study(tmp_path, rows(3000), target, test))
    assert exported["rows_fitted"] == 3000 and 240 <= exported["rows_choosing"] <= 245
    score = exported["rescored"]["score"]
    assert score == model.about["score"] > json.loads(paths.choice.read_bytes())["score"] + 0.1

    from sklearn.metrics import f1_score, r2_score
    from sklearn.preprocessing import MultiLabelBinarizer

    truth, predicted = test[target], model.predict(test.text)
    if target == "labels":
        truth, predicted = map(
            MultiLabelBinarizer(classes=["a", "b"]).fit_transform, (truth.map(json.loads), predicted)
        )
    by_hand = (
        r2_score(truth, predicted) if target == "number" else f1_score(truth, predicted, average="macro")
    )
    assert score == pytest.approx(by_hand)


@pytest.mark.slow
def test_shards_as_slurm_jobs_give_the_same_model(tmp_path):
    table = rows(3000)
    table["text"] = (table.text + " ") * 60  # long enough for two shards
    models, target = [], "results/data/d/export.json"
    for name in ("slurm", "local"):
        (folder := tmp_path / name).mkdir()
        (folder / "study.yaml").write_text(json.dumps(study(folder, table)))
        on_slurm(folder, target) if name == "slurm" else featsieve(folder, "run", "study.yaml", "--", target)
        assert len(list(folder.glob("results/logs/recount/d/*.log"))) == 2
        files = [*folder.glob("results/models/d/arrays-*.npz"), folder / "results/models/d/model.json"]
        models.append({file.name: file.read_bytes() for file in files})
    assert len(models[0]) == 2 and models[0] == models[1]


def test_a_file_with_little_text_for_its_size_has_shards_without_rows(tmp_path):
    table = rows(600).assign(attachment="x" * 21_000)
    exported, _, paths = export(tmp_path, study(tmp_path, table, ignore=["attachment"]))
    assert paths.recount(1).exists() and exported["rows_fitted"] == 600


def test_the_answer_says_how_many_texts_chose_and_fitted(tmp_path):
    table = rows(1000)
    table = pd.concat([table, table[:50], table[:5].assign(text="")])
    answer = " ".join(printed(tmp_path, study(tmp_path, table)).split())
    assert "the model was fitted to 1,000. Every score is of models that were fitted to the sample" in answer
    assert "texts outside the random sample that was studied (755)" in answer


def test_no_copy_of_a_test_row_and_no_row_of_its_group_is_fitted(tmp_path):
    test, others = rows(100, seed=1), rows(1000)
    test["user"], others["user"] = [f"t{n}" for n in range(100)], [f"u{n // 2}" for n in range(1000)]
    copies = test[:20].assign(user="c")
    near = test[20:40].assign(user="n", text=lambda each: each.text + " aa")
    same_user = rows(20, seed=2).assign(user=test.user[40:60].tolist())
    table = pd.concat([others, copies, near, same_user])
    exported, _, paths = export(
        tmp_path, study(tmp_path, table, test=test, group="user", group_near_duplicates=True)
    )
    sampled = pd.read_parquet(paths.rows).id.to_numpy()
    scored = set(sampled[pd.read_parquet(paths.splits).test[0]])
    fitted = set(Recounts([paths.recount(0)]).facts.row)
    leaks = [1000 + n for n in range(60) if f"test:{n + 1}" in scored]
    assert len(leaks) > 30 and fitted.isdisjoint(leaks) and max(fitted) < 1060
    assert exported["rows_fitted"] == 1060 - len(leaks)


def test_rows_as_late_as_the_test_period_are_not_fitted(tmp_path):
    config = study(tmp_path, rows(1000).assign(day=range(1000)), time="day", evaluation={"test_size": 0.2})
    _, _, paths = export(tmp_path, config)
    days, splits = pd.read_parquet(paths.rows).time.to_numpy(), pd.read_parquet(paths.splits)
    facts = Recounts([paths.recount(0)]).facts
    assert sorted(facts.row) == list(range(int(days[splits.test[0]].min())))
    assert (
        facts.row[facts.withheld].min() == days[splits.test.iloc[-1]].min() > facts.row[~facts.withheld].max()
    )


def test_all_rows_lose_their_header_lines_and_get_the_terms_of_their_columns(tmp_path):
    table = rows(600)
    table["text"] = (
        table.classes.map({"up": "Newsgroups: aa talk\n", "down": "Newsgroups: ab misc\n"}) + table.text
    )
    table["shop"] = np.random.default_rng(0).choice(["north", "south"], len(table))
    config = study(tmp_path, table) | {"k": [500]}
    _, _, paths = export(tmp_path, config)
    counts = Recounts([paths.recount(0)])
    found = pd.DataFrame(counts[np.ones(600, bool)].toarray(), counts.facts.row, counts.terms).sort_index()
    assert found["aa"].tolist() == [text.split("\n")[1].split().count("aa") for text in table.text]
    assert found["shop = north"].tolist() == (table.shop == "north").tolist()


def test_a_classifier_that_cannot_be_averaged_takes_one_piece(tmp_path, monkeypatch):
    monkeypatch.setattr("featsieve.export.all_rows.PIECE_CELLS", 30_000)
    exported, model, _ = export(
        tmp_path, study(tmp_path, rows(2000), classifiers=["nb"]) | {"export": {"rule": "best"}}
    )
    assert 900 < exported["rows_fitted"] == sum(model.about["class_sizes"].values()) < 1100


@pytest.mark.parametrize(
    ("target", "common", "rare"), [("classes", "a", "b"), ("labels", '["a"]', '["a", "b"]')]
)
def test_a_sample_keeps_rare_classes_and_does_not_depend_on_the_order(target, common, rare):
    table = pd.DataFrame({"id": map(str, range(5000)), "label": [rare] * 30 + [common] * 4970, "part": ""})
    source = Source(path="x", sample=100)
    sample = study_sample(table, 0, target, source)
    assert (sample < 30).sum() == 20 and 100 < len(sample) <= 120
    backwards = study_sample(table[::-1].reset_index(drop=True), 0, target, source)
    assert sorted(4999 - backwards) == sample.tolist()


def test_by_default_long_texts_are_sampled_by_their_size():
    table = pd.DataFrame({"id": map(str, range(5000)), "label": "1", "part": ""})
    assert len(study_sample(table, 750_000_000, "number", Source(path="x"))) == 1000
    assert len(study_sample(table, 150_000_000, "number", Source(path="x"))) == 5000


@pytest.mark.parametrize(
    ("size", "evaluation", "folds"), [(10**6, {}, 5), (100, {}, 3), (100, {"folds": 5}, 5)]
)
def test_a_very_large_corpus_has_three_folds_by_default(tmp_path, monkeypatch, size, evaluation, folds):
    monkeypatch.setattr("featsieve.workflow.planning.THREE_FOLD_BYTES", size)
    plan = make_plan(study(tmp_path, rows(50), evaluation=evaluation), tmp_path)
    assert plan.datasets["d"].evaluation.folds == folds
